//! The entry point of one signature, which calls the function and converts its result.

use std::rc::Rc;

use indexmap::IndexMap;

use super::form::Form;
use super::iteration::SLICES_ARE_ITERATORS;
use super::value::{Callee, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir;
use crate::ir::{self, End, Structured, Ty};
use crate::types::{ArrayType, Dtype, Exception, Layout, Scalar, Type};

/// The form of a parameter. With `dense`, an array of any strides is taken to be in C order.
pub fn parameter_form(ty: &Type, dense: bool) -> Form {
    match ty {
        Type::None => Form::Static(Static::None),
        Type::Scalar(class) if class.dtype.parts() == 1 => Form::Real(*class),
        Type::Scalar(class) => {
            let dtype = class.dtype.part();
            Form::Compound(
                Tag::Complex(*class),
                vec![Form::Real(Scalar { dtype, ..*class }); 2],
            )
        }
        Type::Array(array) if dense && array.layout == Layout::Strided => Form::Array(ArrayType {
            layout: Layout::C,
            ..*array
        }),
        Type::Array(array) => Form::Array(*array),
        Type::Tuple(items) => Form::Compound(
            Tag::Tuple,
            items
                .iter()
                .map(|item| parameter_form(item, dense))
                .collect(),
        ),
    }
}

/// The type that a result is given when the signature leaves it out.
fn inferred(form: &Form) -> Option<Type> {
    match form {
        Form::Static(Static::None) => Some(Type::None),
        Form::Static(Static::Wide(value)) if u64::try_from(*value).is_ok() => {
            Some(Type::Scalar(Scalar::numpy(Dtype::U64)))
        }
        Form::Array(array) => {
            let layout = if array.rank == 0 {
                Layout::C
            } else {
                Layout::Strided
            };
            Some(Type::Array(ArrayType { layout, ..*array }))
        }
        Form::Compound(Tag::Tuple, items) => items
            .iter()
            .map(inferred)
            .collect::<Option<_>>()
            .map(Type::Tuple),
        _ => {
            let has_number = form.variants().iter().any(|it| it.scalar().is_some());
            let class = |variant: &Form| match variant {
                Form::Array(array) if has_number => Some(Scalar::numpy(array.dtype)),
                _ => variant.scalar(),
            };
            let classes: Vec<Scalar> = form.variants().iter().map(class).collect::<Option<_>>()?;
            // The Python int of `s = 0` takes the type of the NumPy integers that are added to it.
            let unsigned = classes.iter().any(|class| class.dtype == Dtype::U64);
            let dtypes = classes.iter().map(|class| {
                if unsigned && *class == Scalar::INT {
                    Dtype::U64
                } else {
                    class.dtype
                }
            });
            dtypes
                .reduce(Dtype::promote)
                .map(|dtype| Type::Scalar(Scalar::parameter(dtype)))
        }
    }
}

impl Specializer<'_> {
    pub(super) fn check_arity(&self, code: &hir::Function, count: usize) -> Eval<()> {
        let required = code
            .params
            .iter()
            .rposition(|param| !param.has_default)
            .map_or(0, |last| last + 1);
        if (required..=code.params.len()).contains(&count) {
            return Ok(());
        }
        let (name, takes) = (
            &code.name,
            if count < required {
                required
            } else {
                code.params.len()
            },
        );
        let plural = if takes == 1 { "" } else { "s" };
        let error = self.fault(format!(
            "`{name}` has {takes} parameter{plural}, but this signature gives {count}"
        ));
        self.stop(error.label(code.span, "defined here"))
    }

    /// Calls the function and returns its result, which sets `result` if that is still open.
    pub(super) fn entry(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        forms: &[Form],
        result: &mut Option<Type>,
    ) -> Eval<()> {
        let (code, params) = (&function.code, self.f().params().to_vec());
        let mut slots = params.as_slice();
        let mut defaults = held.iter();
        let args = code.params.iter().enumerate().map(|(position, param)| {
            let default = param.has_default.then(|| defaults.next()).flatten();
            match forms.get(position) {
                Some(form) => self.unflatten(form, &mut slots),
                None => default.expect("the arity has been checked").clone(),
            }
        });
        let args: Vec<Value> = args.collect();
        if let Some(declared) = result {
            self.b().f.results = parameter_form(declared, false).slots();
        }
        let value = self.call_instance(function, held, &args)?;
        let (name, form) = (&code.name, self.form(&value));
        let Some(ty) = result.clone().or_else(|| inferred(&form)) else {
            let mut error =
                Diagnostic::error(format!("`{name}` returns `{form}`, which an export cannot"));
            (error.notes).extend(
                value
                    .holds_iterator()
                    .then(|| SLICES_ARE_ITERATORS.to_owned()),
            );
            let help = "return a number, an array of one dtype or a tuple of them on every path, or None on all";
            return self.blame_returns(error.help(help), function, held, &args);
        };
        self.cx.converting = Some(ir::Frame {
            span: code.span,
            function: (**name).into(),
        });
        let slots = match self.returned(&value, &ty) {
            Err(Stop::Error(_)) => {
                let error = Diagnostic::error(format!(
                    "`{name}` returns `{form}`, but its signature says `{ty}`"
                ));
                let error = error.help("correct the return type, or leave it out");
                return self.blame_returns(error, function, held, &args);
            }
            slots => slots?,
        };
        self.b().f.results = self.f().types(&slots);
        self.b().set_end(End::Return(slots));
        *result = Some(ty);
        Ok(())
    }

    /// Refuses a result, showing one `return` of each type and then the signature.
    fn blame_returns(
        &mut self,
        mut error: Diagnostic,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval<()> {
        let returns = self.returns_of(function, held, args)?;
        let by_type: IndexMap<_, _> = (returns.iter())
            .map(|(span, form)| (form.to_string(), *span))
            .collect();
        for (form, span) in by_type.into_iter().rev() {
            error = error.label(span, form);
        }
        if returns.is_empty() {
            error = error.label(function.code.span, "has no `return`");
        }
        self.stop(error.label(self.cx.at, "exported here"))
    }

    fn is_array_like(&self, value: &Value, ty: ArrayType) -> bool {
        matches!(value, Value::Array(array) if self.f()[*array].ty.join(Ty::Array(ty)).is_some())
    }

    /// The slots of a result, converted to its type.
    fn returned(&mut self, value: &Value, ty: &Type) -> Eval<ir::Values> {
        if let Value::Union(variants) = value
            && let Some((is_none, _)) = variants
                .iter()
                .find(|(_, variant)| *variant == Value::NONE && *ty != Type::None)
        {
            let is_some = self.b().not(*is_none);
            self.require(
                is_some,
                Exception::TypeError,
                &format!("the function returned None, not {ty}"),
            );
        }
        match (&self.narrow(value), ty) {
            (Value::Static(Static::None), Type::None) => Ok(ir::Values::new()),
            (array, Type::Array(ty)) if self.is_array_like(array, *ty) => Ok(array.leaves()),
            // As when a loop that would make an array one of floats does not run.
            (union @ Value::Union(_), Type::Array(declared))
                if (union.parts()).any(|variant| self.is_array_like(variant, *declared)) =>
            {
                let dtype = Value::Static(Static::Dtype(declared.dtype));
                let array =
                    self.call_prelude("numpy/creation", "asarray", &[union.clone(), dtype])?;
                self.returned(&array, ty)
            }
            (Value::Compound(Tag::Tuple, items), Type::Tuple(types))
                if items.len() == types.len() =>
            {
                let slots = items
                    .iter()
                    .zip(types)
                    .map(|(item, ty)| self.returned(item, ty));
                Ok(slots.collect::<Eval<Vec<_>>>()?.concat().into())
            }
            (
                number @ (Value::Real(..)
                | Value::Compound(Tag::Complex(_), _)
                | Value::Union(_)
                | Value::Array(_)
                | Value::Static(Static::Wide(_))),
                Type::Scalar(class),
            ) => self.converted(number.clone(), class.dtype),
            _ => self.refuse("the result does not have its declared type"),
        }
    }
}
