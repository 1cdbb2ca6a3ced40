//! Values as they cross the boundary: from the slots of an entry point, and back.
//!
//! These slots follow from a signature's type alone, which the runtime knows too. Those of a
//! [form](super::form) follow from the whole program.

use super::form::Form;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::ir::{self, Diverged, Structured, Ty};
use crate::types::{ArrayType, Dtype, Exception, Layout, Scalar, Type};

/// Each slot of some values, with the type that it is a part of.
pub fn slots(types: &[Type]) -> Vec<(Ty, &Type)> {
    let mut found = Vec::new();
    for ty in types {
        match ty {
            Type::Scalar(class) => {
                found.extend(Ty::element(class.dtype).iter().map(|&it| (it, ty)))
            }
            Type::Array(array) => found.push((Ty::Array(*array), ty)),
            Type::Str | Type::Bytes => found.extend(ty.characters().map(|it| (Ty::Array(it), ty))),
            Type::Optional(_) => {
                found.extend([(Ty::BOOL, ty)].into_iter().chain(slots(ty.parts())))
            }
            _ => found.extend(slots(ty.parts())),
        }
    }
    found
}

pub fn slot_types(types: &[Type]) -> Vec<Ty> {
    slots(types).into_iter().map(|(ty, _)| ty).collect()
}

/// The type of a number that has any of these forms.
fn common_number(variants: &[Form]) -> Option<Type> {
    let has_number = variants.iter().any(|it| it.scalar().is_some());
    let class = |variant: &Form| match variant {
        Form::Array(array) if has_number => Some(Scalar::numpy(array.dtype)),
        _ => variant.scalar(),
    };
    let classes: Vec<Scalar> = variants.iter().map(class).collect::<Option<_>>()?;
    // The Python int of `s = 0` takes the type of the NumPy integers that are added to it.
    let unsigned = classes.iter().any(|class| class.dtype == Dtype::U64);
    let dtypes = classes
        .iter()
        .map(|class| match unsigned && *class == Scalar::INT {
            true => Dtype::U64,
            false => class.dtype,
        });
    (dtypes.reduce(Dtype::promote)).map(|dtype| Type::Scalar(Scalar::parameter(dtype)))
}

impl Specializer<'_> {
    /// The type that a result is given when the signature leaves it out.
    pub(super) fn inferred(&mut self, form: &Form) -> Option<Type> {
        let mut variants = form.variants().to_vec();
        variants.retain(|variant| *variant != Form::Static(Static::None));
        let ty = match &variants[..] {
            [] => Type::None,
            _ if variants.iter().all(Form::is_str) => Type::Str,
            [Form::Compound(Tag::Bytes, _)] => Type::Bytes,
            [Form::Static(Static::Wide(value))] if u64::try_from(*value).is_ok() => {
                Type::Scalar(Scalar::numpy(Dtype::U64))
            }
            [Form::Array(array)] => {
                let layout = if array.rank == 0 {
                    Layout::C
                } else {
                    Layout::Strided
                };
                Type::Array(ArrayType { layout, ..*array })
            }
            // Real or complex, as the eigenvalues of a real matrix are. The complex case raises.
            [Form::Array(a), Form::Array(b)]
                if a.rank == b.rank && a.dtype.part() == b.dtype.part() =>
            {
                let dtype = a.dtype.part();
                self.inferred(&Form::Array(ArrayType { dtype, ..*a }))?
            }
            [Form::Compound(Tag::Tuple, items)] => Type::Tuple(
                items
                    .iter()
                    .map(|it| self.inferred(it))
                    .collect::<Option<_>>()?,
            ),
            _ => common_number(&variants)?,
        };
        Some(if variants.len() < form.variants().len() {
            ty.optional()
        } else {
            ty
        })
    }

    /// Takes the slots of one argument from the front of `slots`.
    pub(super) fn received(&mut self, ty: &Type, slots: &mut &[ir::Value]) -> Eval {
        let mut take = |count| slots.split_off(..count).expect("the type gave the slots");
        Ok(match ty {
            Type::None => Value::NONE,
            Type::Scalar(class) => Value::number(*class, take(class.dtype.parts())),
            Type::Array(_) => Value::Array(take(1)[0]),
            Type::Str | Type::Bytes => self.string_of(take(1)[0]),
            Type::Tuple(items) => {
                let items = items.iter().map(|item| self.received(item, slots));
                Value::tuple(items.collect::<Eval<Vec<_>>>()?)
            }
            Type::Optional(inner) => {
                let is_some = take(1)[0];
                let (is_none, value) = (self.b().not(is_some), self.received(inner, slots)?);
                Value::Union([(is_some, value), (is_none, Value::NONE)].into())
            }
            Type::Container(..) | Type::Class(..) => {
                return self.refuse(format!("`{ty}` is not supported in signatures"));
            }
        })
    }

    fn is_array_like(&self, value: &Value, ty: ArrayType) -> bool {
        matches!(value, Value::Array(array) if self.f()[*array].ty.join(Ty::Array(ty)).is_some())
    }

    /// The slots of a result, converted to its type.
    pub(super) fn sent(&mut self, value: &Value, ty: &Type) -> Eval<ir::Values> {
        let is_none = self.identical(value, &Value::NONE)?;
        if let Type::Optional(inner) = ty {
            return self.slots_by_case(is_none, |this, is_none| {
                let slots = match is_none {
                    true => this.placeholders(&slot_types(ty.parts())),
                    false => this.sent(value, inner)?,
                };
                Ok([this.b().boolean(!is_none)]
                    .into_iter()
                    .chain(slots)
                    .collect())
            });
        }
        if matches!(value, Value::Union(_)) && *ty != Type::None {
            let (is_some, message) = (
                self.b().not(is_none),
                format!("the function returned None, not {ty}"),
            );
            self.require(is_some, Exception::TypeError, &message);
        }
        if let (Value::Union(variants), Type::Array(declared)) = (value, ty) {
            self.require_no_imaginary_parts(variants, *declared);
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
                self.sent(&array, ty)
            }
            (Value::Compound(Tag::Tuple, items), Type::Tuple(types)) => self.all_sent(items, types),
            (bytes @ Value::Compound(Tag::Bytes, _), Type::Bytes) => Ok(bytes.leaves()),
            (text, Type::Str) if text.variants().all(Value::is_str) => {
                Ok([self.codes_of(text)][..].into())
            }
            (
                number @ (Value::Real(..)
                | Value::Compound(Tag::Complex(_), _)
                | Value::Union(_)
                | Value::Array(_)
                | Value::Static(Static::Wide(_))),
                Type::Scalar(class),
            ) => self.converted(number.clone(), class.dtype),
            _ => self.mismatch(),
        }
    }

    fn require_no_imaginary_parts(&mut self, variants: &[(ir::Value, Value)], ty: ArrayType) {
        for (is_it, variant) in variants {
            if let Form::Array(array) = self.form(variant)
                && array.dtype != ty.dtype
                && array.dtype.part() == ty.dtype
            {
                let message = "the result is complex: declare a complex type in the signature";
                let is_real = self.b().not(*is_it);
                self.require(is_real, Exception::ValueError, message);
            }
        }
    }

    pub(super) fn all_sent(&mut self, values: &[Value], types: &[Type]) -> Eval<ir::Values> {
        if values.len() != types.len() {
            return self.mismatch();
        }
        let slots = values
            .iter()
            .zip(types)
            .map(|(value, ty)| self.sent(value, ty));
        Ok(slots.collect::<Eval<Vec<_>>>()?.concat().into())
    }

    pub(super) fn mismatch<T>(&self) -> Eval<T> {
        self.refuse("the result does not have its declared type")
    }

    /// Like `if_else`, for arms that may find errors.
    pub(super) fn slots_by_case(
        &mut self,
        condition: ir::Value,
        mut arm: impl FnMut(&mut Self, bool) -> Eval<ir::Values>,
    ) -> Eval<ir::Values> {
        let mut error = None;
        let slots = self.if_else(condition, |this, truth| {
            arm(this, truth).map_err(|stop| {
                error = error
                    .take()
                    .or((!matches!(stop, Stop::Diverged)).then_some(stop));
                Diverged
            })
        });
        error.map_or(Ok(()), Err)?;
        Ok(slots?)
    }
}
