//! The forms of values, and the way from a value to its slots and back.

use super::Specializer;
use super::heap::Object;
use super::value::{Static, Tag, Value};
use crate::ir::{self, Binary, Interval, Number, Op, Structured, Ty};
use crate::types::{Dtype, Scalar};

use super::form::{Form, share};

impl Specializer<'_> {
    pub(super) fn form(&self, value: &Value) -> Form {
        self.form_keeping(value, &|_| false)
    }

    /// The form of a value, in which constants of the chosen classes stay constants.
    pub(super) fn form_keeping(&self, value: &Value, keep: &impl Fn(Scalar) -> bool) -> Form {
        match value {
            Value::Real(scalar, value) => match self.f().bits(*value) {
                Some(bits) if keep(*scalar) => Form::Constant(*scalar, bits),
                _ => Form::Real(*scalar),
            },
            Value::Array(array) => Form::Array(self.f().array_type(*array)),
            Value::Object(object, _) => Form::Object(object.clone()),
            Value::Static(value) => Form::Static(value.clone()),
            // A default such as `keepdims=False` decides types, so it must stay a constant.
            Value::Compound(tag @ Tag::Function(function), held) => {
                let defaults = function
                    .code
                    .params
                    .iter()
                    .filter(|it| it.has_default)
                    .count();
                let form = |(position, item): (usize, &Value)| match *item {
                    Value::Real(Scalar::BOOL, flag)
                        if let Some(bits) = self.f().bits(flag).filter(|_| position < defaults) =>
                    {
                        Form::Constant(Scalar::BOOL, bits)
                    }
                    _ => self.form_keeping(item, keep),
                };
                Form::Compound(tag.clone(), held.iter().enumerate().map(form).collect())
            }
            Value::Compound(tag, items) => {
                let items = items.iter().map(|item| self.form_keeping(item, keep));
                Form::Compound(tag.clone(), items.collect())
            }
            Value::Union(variants) => Form::Union(
                variants
                    .iter()
                    .map(|(_, variant)| self.form(variant))
                    .collect(),
            ),
            Value::Conflict(conflict) => Form::Conflict(conflict.clone()),
            Value::Poison => Form::Poison,
        }
    }

    /// Lets a Python number share the slot of a narrower NumPy variant, if that can hold it in each
    /// of the values. In `m = 0; for x in a: m = max(m, x)`, both cases are then the same code.
    pub(super) fn tightened<'v>(
        &self,
        form: &Form,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Form {
        let (&[
            Form::Real(weak @ Scalar { python: true, .. }),
            Form::Real(strong),
        ]
        | &[
            Form::Real(strong),
            Form::Real(weak @ Scalar { python: true, .. }),
        ]) = form.variants()
        else {
            return form.clone();
        };
        let is_narrower =
            strong.dtype.size() < weak.dtype.size() && Scalar::python(strong.dtype.kind()) == weak;
        let fits = |variant: &Value| match *variant {
            Value::Real(class, number) => {
                class == strong || self.holds_exactly(strong.dtype, number)
            }
            _ => false,
        };
        match is_narrower && values.into_iter().flat_map(Value::variants).all(fits) {
            true => Form::Union(vec![Form::Narrow(weak, strong.dtype), Form::Real(strong)]),
            false => form.clone(),
        }
    }

    fn holds_exactly(&self, dtype: Dtype, number: ir::Value) -> bool {
        let f = self.f();
        match (dtype, f.number(number), f.expression(number)) {
            (Dtype::F32, Some(Number::Float(x)), _) => f64::from(x as f32) == x,
            (Dtype::F32, _, Some((Op::Cast, &[inner]))) if f.dtype(inner) == dtype => true,
            (Dtype::F32, ..) => f[number].range.magnitude() <= 1 << f32::MANTISSA_DIGITS,
            _ => f[number].range.within(Interval::of(Ty::Real(dtype))),
        }
    }

    /// The type of a value, for a message.
    pub(super) fn describe(&self, value: &Value) -> String {
        self.form(value).to_string()
    }

    pub(super) fn placeholders(&mut self, types: &[Ty]) -> ir::Values {
        types.iter().map(|&ty| self.b().constant(ty, 0)).collect()
    }

    /// The slots of a value in a form that holds it.
    pub(super) fn flatten(&mut self, value: &Value, form: &Form) -> ir::Values {
        if let (
            Value::Object(Object { ty, .. }, _) | Value::Compound(Tag::List(ty), _),
            Some(other),
        ) = (value, form.object())
        {
            self.heap.unify(*ty, other.ty);
        }
        match (value, form) {
            // This round will be dropped, and its errors with it.
            (Value::Compound(Tag::List(_), _), Form::Object(_)) => (self.realised(value.clone()))
                .map_or_else(|_| self.placeholders(&[Ty::Object]), |list| list.leaves()),
            (_, Form::Constant(..) | Form::Static(_) | Form::Conflict(_) | Form::Poison) => {
                ir::Values::new()
            }
            (Value::Poison, _) => self.placeholders(&form.slots()),
            // Only Numba's unification asks for these two.
            (Value::Static(Static::Unbound), _) if form.scalar().is_some() => {
                self.placeholders(&form.slots())
            }
            (Value::Real(..), Form::Compound(Tag::Complex(_), parts)) => {
                let zero = Value::Static(Static::Unbound);
                [value, &zero]
                    .into_iter()
                    .flat_map(|it| self.flatten(it, &parts[0]))
                    .collect()
            }
            (Value::Union(sources), _) => self.flatten_variants(sources, form),
            (_, Form::Union(_)) => {
                let certain = self.b().boolean(true);
                self.flatten_variants(&[(certain, value.clone())], form)
            }
            (_, Form::Compound(Tag::Str, _)) => [self.codes_of(value)][..].into(),
            (Value::Real(_, value), Form::Real(Scalar { dtype, .. }) | Form::Narrow(_, dtype)) => {
                [self.b().cast(*value, *dtype)][..].into()
            }
            (Value::Compound(_, items), Form::Compound(_, forms)) => (items.iter().zip(forms))
                .flat_map(|(item, form)| self.flatten(item, form))
                .collect(),
            _ => value.leaves(),
        }
    }

    fn flatten_variants(&mut self, sources: &[(ir::Value, Value)], form: &Form) -> ir::Values {
        let variants = form.variants();
        let (types, places) = share(variants);
        let mut flags = self.placeholders(&vec![Ty::BOOL; variants.len()]);
        let mut slots = vec![None; types.len()];
        for (flag, source) in &self.with_strings_gathered(sources, form) {
            let like = |form: Form| variants.iter().position(|variant| variant.is_like(&form));
            let position = like(self.form(source)).or_else(|| like(Form::Real(Scalar::FLOAT)));
            let position =
                position.or_else(|| variants.iter().position(|it| it.scalar().is_some()));
            let position = position.expect("the form is a join of the value's");
            flags[position] = self.b().binary(Binary::Or, flags[position], *flag);
            let values = self.flatten(source, &variants[position]);
            for (&slot, value) in places[position].iter().zip(values) {
                let other = slots[slot].unwrap_or(value);
                slots[slot] = Some(self.b().select(*flag, value, other));
            }
        }
        let unused = self.placeholders(&types);
        let slots = slots
            .into_iter()
            .zip(unused)
            .map(|(slot, unused)| slot.unwrap_or(unused));
        flags.retain(|_| variants.len() > 1);
        flags.into_iter().chain(slots).collect()
    }

    /// Takes the slots of one value from the front of `slots`.
    pub(super) fn unflatten(&mut self, form: &Form, slots: &mut &[ir::Value]) -> Value {
        let mut take = |count| slots.split_off(..count).expect("the form gave the slots");
        match form {
            Form::Real(scalar) => Value::Real(*scalar, take(1)[0]),
            Form::Narrow(scalar, _) => {
                Value::Real(*scalar, self.b().cast(take(1)[0], scalar.dtype))
            }
            Form::Array(_) => Value::Array(take(1)[0]),
            Form::Object(Object { sort, ty }) => {
                let (sort, ty) = (sort.clone(), self.heap.root(*ty));
                Value::Object(Object { sort, ty }, take(1)[0])
            }
            Form::Constant(scalar, bits) => {
                Value::Real(*scalar, self.b().constant(Ty::Real(scalar.dtype), *bits))
            }
            Form::Static(value) => Value::Static(value.clone()),
            Form::Compound(tag, items) => Value::compound(
                tag.clone(),
                items.iter().map(|item| self.unflatten(item, slots)),
            ),
            Form::Union(variants) => {
                let (types, places) = share(variants);
                let (flags, shared) = (take(variants.len()), take(types.len()));
                let variants = variants.iter().zip(places).map(|(variant, places)| {
                    let own: ir::Values = places.iter().map(|&slot| shared[slot]).collect();
                    self.unflatten(variant, &mut own.as_slice())
                });
                Value::Union(flags.iter().copied().zip(variants).collect())
            }
            Form::Conflict(conflict) => Value::Conflict(conflict.clone()),
            Form::Poison => Value::Poison,
        }
    }
}
