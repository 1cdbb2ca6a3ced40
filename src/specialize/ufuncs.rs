//! The functions that are exported as ufuncs or gufuncs, as other compiled code sees them.
//!
//! A call with arrays goes to an object that `prelude/numpy/elementwise` makes of the function.

use std::rc::Rc;

use indexmap::IndexMap;

use super::call::Keywords;
use super::form::Form;
use super::modules::ModuleId;
use super::targets::Target;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir;
use crate::manifest::{self, Signature};
use crate::types::{Cores, Length, Literal, Type};

pub const CUSTOM: &str = "numpy/elementwise/custom";
const GENERALIZED: &str = "numpy/elementwise/generalized";

/// By position in the manifest.
pub type Ufuncs = IndexMap<usize, Rc<Declared>>;

pub struct Declared {
    /// What the manifest names.
    function: Form,
    export: manifest::Export,
    listed: usize,
    pub ufunc: manifest::Ufunc,
}

impl Value {
    /// The function inside a vectorised one, or else the value itself.
    pub fn unwrapped(&self) -> Self {
        self.field("__wrapped__").unwrap_or(self).clone()
    }
}

impl Declared {
    /// Whether these are arguments for the function itself, rather than arrays of them.
    fn is_plain_call(
        &self,
        code: &hir::Function,
        ranks: &[Option<usize>],
        keywords: &Keywords,
    ) -> bool {
        let named = || code.params.iter().map(|it| &code.locals[it.local]);
        let fits = |signature: &Signature| {
            let mut pairs = signature.params.iter().zip(ranks);
            pairs.all(|(ty, &rank)| rank == Some(ty.rank()))
                && (self.ufunc.cores.is_none()
                    || ranks.len() + keywords.len() >= signature.params.len())
        };
        ranks.len() <= code.params.len()
            && (keywords.iter()).all(|(keyword, _)| named().any(|name| name == keyword))
            && self.export.signatures.iter().any(fits)
    }
}

/// A class, or a tuple of them. None for anything but numbers.
pub fn classes(ty: &Type) -> Value {
    let class = |ty: &Type| match ty {
        Type::Scalar(class) => Some(Value::class(*class)),
        _ => None,
    };
    match ty {
        Type::Tuple(items) if !items.is_empty() => {
            (items.iter().map(class).collect::<Option<Vec<_>>>()).map(Value::tuple)
        }
        _ => class(ty),
    }
    .unwrap_or(Value::NONE)
}

impl Specializer<'_> {
    pub(super) fn declare_ufunc(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
        listed: usize,
    ) -> Eval<()> {
        if let Some(ufunc) = export.ufunc.clone() {
            let home = self.home_of(source, export)?;
            let function = self.callee(&Target::Global(home, export.function.clone()))?;
            let (function, export) = (self.form(&function), export.clone());
            (self.ufuncs).insert(
                listed,
                Rc::new(Declared {
                    function,
                    export,
                    listed,
                    ufunc,
                }),
            );
        }
        Ok(())
    }

    /// To an entry point, which is outside the user's code, a function is only itself.
    fn declaration_of(&self, function: &Value) -> Option<Rc<Declared>> {
        let Value::Compound(Tag::Function(callee), _) = function else {
            return None;
        };
        let is_it = |it: &&Rc<Declared>| {
            matches!(&it.function, Form::Compound(Tag::Function(own), _) if own == callee)
                && it.function == self.form(function)
        };
        let found = self.ufuncs.values().find(is_it).cloned();
        found.filter(|_| self.cx.frames.iter().any(|frame| frame.is_users))
    }

    /// The ufunc that a function is exported as, for its attributes.
    pub(super) fn exported_ufunc(&mut self, function: &Value) -> Eval<Option<Value>> {
        let declared = self.declaration_of(function);
        declared
            .map(|it| self.ufunc_object(function, &it))
            .transpose()
    }

    /// The ufunc that a function is exported as, if the arguments are for that.
    pub(super) fn called_ufunc(
        &mut self,
        function: &Value,
        args: &[Value],
        keywords: &Keywords,
    ) -> Eval<Option<Value>> {
        let (Some(declared), Value::Compound(Tag::Function(callee), _)) =
            (self.declaration_of(function), function)
        else {
            return Ok(None);
        };
        let rank = |value: &Value| {
            let of = |form: &Form| match form {
                Form::Array(array) => Some(array.rank),
                Form::Compound(Tag::Tuple | Tag::List(_) | Tag::Range, _) | Form::Object(_) => None,
                _ => Some(0),
            };
            self.form(value)
                .variants()
                .iter()
                .try_fold(0, |most, it| Some(of(it)?.max(most)))
        };
        match declared.is_plain_call(
            &callee.code,
            &Vec::from_iter(args.iter().map(rank)),
            keywords,
        ) {
            true => Ok(None),
            false => self.ufunc_object(function, &declared).map(Some),
        }
    }

    fn ufunc_object(&mut self, function: &Value, declared: &Declared) -> Eval {
        let signatures = declared.export.signatures.iter();
        let own = self.cx.dialect.clone();
        let function = self.as_exported(function.clone(), declared.listed);
        self.cx.dialect = own;
        let name = Value::str(&declared.export.symbol);
        if let Some(cores) = &declared.ufunc.cores {
            let loops = Value::tuple(Vec::from_iter(signatures.map(|it| self.core_types(it))));
            let args = [function, name, self.cores_value(cores), loops];
            return self.call_prelude(GENERALIZED, "gufunc", &args);
        }
        let loops = Value::tuple(signatures.map(|it| {
            let inputs = Value::tuple(it.params.iter().map(classes));
            Value::tuple([inputs, it.result.as_ref().map_or(Value::NONE, classes)])
        }));
        let identity = match declared.ufunc.identity.map(|(it, _)| it.literal()) {
            Some(Literal::Bool(truth)) => self.boolean(truth),
            Some(Literal::Int(value)) => self.integer(value),
            Some(Literal::Float(value)) => {
                Value::Real(crate::types::Scalar::FLOAT, self.float(value))
            }
            Some(Literal::Str(word)) => Value::str(&word),
            _ => Value::NONE,
        };
        self.call_prelude(CUSTOM, "ufunc", &[function, name, loops, identity])
    }

    /// For each parameter of a gufunc, its class, and its rank if it is an array.
    pub(super) fn core_types(&mut self, signature: &Signature) -> Value {
        let types = signature.params.iter().map(|ty| match ty {
            Type::Array(array) => {
                let dtype = Value::Static(Static::Dtype(array.dtype));
                Value::tuple([dtype, self.integer(array.rank as i128)])
            }
            _ => Value::tuple([classes(ty), Value::NONE]),
        });
        Value::tuple(types)
    }

    /// The inputs and the outputs. Each is a tuple of names and lengths.
    pub(super) fn cores_value(&mut self, cores: &Cores) -> Value {
        let mut axis = |&position: &usize| match &cores.dimensions[position].length {
            Length::Fixed(length) => self.integer((*length).into()),
            Length::Named(_) => Value::str(&cores.dimensions[position].to_string()),
        };
        let operands = cores.operands.iter();
        let mut inputs =
            Vec::from_iter(operands.map(|core| Value::tuple(core.iter().map(&mut axis))));
        let outputs = inputs.split_off(cores.inputs);
        Value::tuple([Value::tuple(inputs), Value::tuple(outputs)])
    }
}
