//! The options that hold for one function of the user's.
//!
//! A function value carries what its decorator says. When it is called, whatever that leaves open
//! comes from the caller, as Numba compiles a helper with its caller's flags. The first caller is the
//! export, whose options are the manifest's. A function of the prelude inherits nothing, so it means
//! what it says in Python.

use std::rc::Rc;

use super::form::Form;
use super::value::{Callee, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::manifest::Options;
use crate::types::Arithmetic;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub arithmetic: Option<Arithmetic>,
    /// Whether a division by zero gives what NumPy's does, under Numba's arithmetic.
    pub numpy_errors: Option<bool>,
    pub fast_math: Option<bool>,
    pub bounds_check: Option<bool>,
    pub nogil: Option<bool>,
    /// Whether Numba's `prange` uses threads in this function.
    pub parallel: Option<bool>,
    /// What the manifest says of that, for the functions that do not say.
    pub stated_parallel: Option<bool>,
    /// The export asks for threads, which settles that for each function that does not say.
    pub is_export_parallel: bool,
    /// A record of the signatures and the types of locals that the decorator lists.
    pub declared: Option<Rc<Form>>,
}

impl Dialect {
    pub fn is_numba(&self) -> bool {
        self.arithmetic == Some(Arithmetic::Numba)
    }

    /// What a function gets from one that calls it, or that it is nested in.
    pub fn inherited(&self) -> Self {
        Self {
            nogil: None,
            parallel: None,
            declared: None,
            ..self.clone()
        }
    }

    /// Only a manifest can ask for Python's arithmetic, and that overrules decorators.
    fn under(&self, caller: &Self) -> Self {
        Self {
            arithmetic: match caller.arithmetic {
                Some(Arithmetic::Python) => caller.arithmetic,
                _ => self.arithmetic.or(caller.arithmetic),
            },
            numpy_errors: self.numpy_errors.or(caller.numpy_errors),
            fast_math: self.fast_math.or(caller.fast_math),
            bounds_check: self.bounds_check.or(caller.bounds_check),
            stated_parallel: caller.stated_parallel,
            is_export_parallel: self.is_export_parallel || caller.is_export_parallel,
            ..self.clone()
        }
    }

    /// That of an exported function, without what the manifest overrules.
    fn exported(&self, options: &Options) -> Self {
        let stated = options.stated;
        Self {
            arithmetic: options.arithmetic.or(self.arithmetic),
            fast_math: self.fast_math.filter(|_| !stated.fast_math),
            bounds_check: self.bounds_check.filter(|_| !stated.bounds_check),
            nogil: self.nogil.filter(|_| !stated.nogil),
            parallel: self.parallel.filter(|_| !stated.parallel),
            is_export_parallel: options.parallel
                || (self.parallel == Some(true) && !stated.parallel),
            stated_parallel: stated.parallel.then_some(options.parallel),
            ..self.clone()
        }
    }
}

impl Callee {
    /// The function that `njit` was given, if this is what it gave.
    pub fn undecorated(&self) -> Option<Self> {
        (self.dialect.is_numba()).then(|| self.speaking(Dialect::default()))
    }

    fn speaking(&self, dialect: Dialect) -> Self {
        Self {
            dialect,
            ..self.clone()
        }
    }
}

impl Specializer<'_> {
    /// That of the user's innermost function, or of the export in its entry point.
    pub(super) fn dialect(&self) -> &Dialect {
        let frame = self.cx.frames.iter().rfind(|frame| frame.is_users);
        frame.map_or(&self.cx.dialect, |frame| &frame.dialect)
    }

    /// Whether the running code follows Numba's rules.
    pub(super) fn is_numba(&self) -> bool {
        self.running_dialect().is_numba()
    }

    pub(super) fn running_dialect(&self) -> &Dialect {
        (self.cx.frames.last()).map_or(&self.cx.dialect, |frame| &frame.dialect)
    }

    /// Checks are dropped from a whole export, so one function that wants its own keeps all of them.
    pub(super) fn keep_wanted_checks(&mut self, unit: &crate::ir::Unit, listed: usize) {
        let options = &mut self.options[listed];
        let mut functions = self.instances.functions_in(unit);
        options.bounds_check |= functions.any(|it| {
            let usually = !options.stated.bounds_check && !self.modules[it.module].is_prelude();
            it.dialect.bounds_check.unwrap_or(usually)
        });
    }

    /// A function as it runs when it is called from here.
    pub(super) fn as_called(&self, function: &Callee) -> Callee {
        match self.modules[function.module].is_prelude() {
            true => function.clone(),
            false => function.speaking(function.dialect.under(self.dialect())),
        }
    }

    /// Gives an entry point the dialect of the export at a position of the manifest, and that export
    /// the options of its decorator.
    pub(super) fn as_exported(&mut self, callee: Value, listed: usize) -> Value {
        let options = &mut self.options[listed];
        let Value::Compound(Tag::Function(function), held) = callee else {
            self.cx.dialect = Dialect::default().exported(options);
            return callee;
        };
        let dialect = function.dialect.exported(options);
        options.bounds_check = dialect.bounds_check.unwrap_or(options.bounds_check);
        options.nogil = dialect.nogil.unwrap_or(options.nogil);
        options.parallel = dialect.parallel.unwrap_or(options.parallel);
        self.cx.dialect = dialect.inherited();
        Value::Compound(Tag::Function(function.speaking(dialect)), held)
    }

    /// The `caller_dialect` intrinsic.
    pub(super) fn caller_dialect(&mut self) -> Value {
        self.answers.questions += 1;
        let dialect = self.dialect();
        let parallel = match dialect.stated_parallel {
            Some(false) => false,
            stated => dialect.parallel.or(stated).unwrap_or(false),
        };
        let flags = [dialect.is_numba(), parallel].map(|flag| self.boolean(flag));
        Value::compound(
            Tag::Record(["is_numba".into(), "parallel".into()].into()),
            flags,
        )
    }

    /// The `jitted` intrinsic.
    pub(super) fn jitted(&mut self, function: &Value, options: &Value) -> Eval {
        let Value::Compound(Tag::Function(function), held) = function else {
            return self.expected("a function", function);
        };
        let flag = |name| match options.field(name) {
            None | Some(Value::Static(Static::None)) => Ok(None),
            Some(value) => self.constant_operand(value).map(|it| Some(it != 0)),
        };
        let declared = options.field("declared").filter(|it| **it != Value::NONE);
        let dialect = Dialect {
            arithmetic: Some(Arithmetic::Numba),
            numpy_errors: flag("numpy_errors")?,
            fast_math: flag("fast_math")?,
            bounds_check: flag("bounds_check")?,
            nogil: flag("nogil")?,
            parallel: flag("parallel")?,
            stated_parallel: None,
            is_export_parallel: false,
            declared: declared.map(|it| self.form_keeping(it, &|_| true).into()),
        };
        let function = Tag::Function(function.speaking(dialect));
        Ok(Value::Compound(function, held.clone()))
    }
}
