//! The type of a value, and how values of one type pass through a merge or a call.
//!
//! A *form* is a value without its IR values. Those travel in *slots*, whose types the form gives.
//! A union has a flag for each variant, then slots that the variants share: `float | np.float64`
//! takes two flags and one `f8`.

use std::fmt;
use std::rc::Rc;

use super::Specializer;
use super::classes::Defined;
use super::conflict::Conflict;
use super::heap::{Object, Sort, TypeId};
use super::value::{Class, Static, Tag, Value};
use crate::ir::{self, Binary, Interval, Number, Op, Structured, Ty};
use crate::types::{ArrayType, Dtype, Kind, Layout, Scalar};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    Real(Scalar),
    /// A Python number whose slot has a narrower dtype, which holds it exactly.
    Narrow(Scalar, Dtype),
    Constant(Scalar, u64),
    Array(ArrayType),
    Object(Object),
    Static(Static),
    Compound(Tag, Vec<Form>),
    Union(Vec<Form>),
    Conflict(Rc<Conflict>),
    /// Joins with anything, so that one error does not cause others.
    Poison,
}

impl Form {
    pub fn variants(&self) -> &[Self] {
        match self {
            Self::Union(variants) => variants,
            single => std::slice::from_ref(single),
        }
    }

    /// The items of a compound, or the variants of a union.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Compound(_, parts) | Self::Union(parts) => parts,
            _ => &[],
        }
    }

    /// Whether it, or a part of it at any depth, passes a test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Conflict(conflict) => conflict.forms().any(|side| side.holds(test)),
            _ => test(self) || self.parts().iter().any(|part| part.holds(test)),
        }
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// What it is as an object, or would be if it were a real list.
    pub fn object(&self) -> Option<Object> {
        match *self {
            Self::Object(ref object) => Some(object.clone()),
            Self::Compound(Tag::List(ty), _) => Some(Object {
                sort: Sort::List,
                ty,
            }),
            _ => None,
        }
    }

    /// Those of the objects and lists that are in it, at any depth.
    pub fn object_types(&self) -> Vec<TypeId> {
        let inner = self.parts().iter().flat_map(Self::object_types);
        inner.chain(self.object().map(|object| object.ty)).collect()
    }

    /// The class of an instance.
    pub fn class(&self) -> Option<&Defined> {
        match self {
            Self::Object(Object {
                sort: Sort::Instance(class),
                ..
            })
            | Self::Compound(Tag::Instance(class, _), _) => Some(class),
            _ => None,
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Real(scalar)
            | Self::Narrow(scalar, _)
            | Self::Constant(scalar, _)
            | Self::Compound(Tag::Complex(scalar), _) => Some(*scalar),
            _ => None,
        }
    }

    /// The least form that holds both, if there is one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Conflict(_), _) | (_, Self::Poison) => return Some(self.clone()),
            (_, Self::Conflict(_)) | (Self::Poison, _) => return Some(other.clone()),
            _ => {}
        }
        let all = || self.variants().iter().chain(other.variants());
        let has_float =
            all().any(|form| form.scalar().is_some_and(|s| s.dtype.kind() == Kind::Float));
        let mut variants: Vec<Self> = Vec::new();
        for variant in all() {
            let variant = match has_float && variant.scalar() == Some(Scalar::INT) {
                true => &Self::Real(Scalar::FLOAT),
                false => variant,
            };
            match variants.iter().position(|known| known.is_like(variant)) {
                Some(position) => variants[position] = variants[position].merge(variant)?,
                None if variants.iter().any(|known| known.clashes(variant)) => return None,
                None => variants.push(variant.clone()),
            }
        }
        Self::gather_strings(&mut variants);
        Some(<[Self; 1]>::try_from(variants).map_or_else(Self::Union, |[single]| single))
    }

    /// Whether two forms that are not unions belong in the same variant of one.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            _ if let (Some(a), Some(b)) = (self.object(), other.object()) => a.sort == b.sort,
            (Self::Array(a), Self::Array(b)) => (a.dtype, a.rank) == (b.dtype, b.rank),
            (Self::Compound(Tag::Text, _), _) => self.reads_like(other),
            // Each method stays with the instance that it belongs to.
            (Self::Compound(Tag::Method, x), Self::Compound(Tag::Method, y)) => {
                x.iter().zip(y).all(|(a, b)| a == b || a.is_like(b))
            }
            (Self::Compound(a, x), Self::Compound(b, y)) => a == b && x.len() == y.len(),
            (Self::Static(a), Self::Static(b)) => a == b,
            _ => self.scalar().is_some() && self.scalar() == other.scalar(),
        }
    }

    fn merge(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::Array(a), Self::Array(b)) => {
                let layout = a.layout.join(b.layout);
                Self::Array(ArrayType { layout, ..*a })
            }
            (Self::Compound(tag, a), Self::Compound(_, b)) if a.len() == b.len() => {
                let items = a.iter().zip(b).map(|(a, b)| a.join(b));
                Self::Compound(tag.clone(), items.collect::<Option<_>>()?)
            }
            // The two types become one when a value is flattened.
            _ if let Some(object) = self.object() => Self::Object(object),
            _ => Self::Real(self.scalar()?),
        })
    }

    /// An array or a sequence shares a variable only with static values such as None, and an array
    /// with others of its rank. One of rank 0 counts as a number.
    fn clashes(&self, other: &Self) -> bool {
        if let (Self::Array(a), Self::Array(b)) = (self, other) {
            return a.rank != b.rank;
        }
        let is_static = |form: &Self| matches!(form, Self::Static(_));
        let is_collection = |form: &Self| {
            matches!(
                form,
                Self::Array(ArrayType { rank: 1.., .. })
                    | Self::Compound(Tag::Tuple | Tag::List(_), _)
                    | Self::Object(Object {
                        sort: Sort::List,
                        ..
                    })
            )
        };
        !is_static(self) && !is_static(other) && (is_collection(self) || is_collection(other))
    }

    pub fn slots(&self) -> Vec<Ty> {
        match self {
            Self::Real(scalar) => vec![Ty::Real(scalar.dtype)],
            Self::Narrow(_, dtype) => vec![Ty::Real(*dtype)],
            Self::Array(array) => vec![Ty::Array(*array)],
            Self::Object(_) => vec![Ty::Object],
            Self::Compound(_, items) => items.iter().flat_map(Self::slots).collect(),
            Self::Union(variants) => [vec![Ty::BOOL; variants.len()], share(variants).0].concat(),
            Self::Constant(..) | Self::Static(_) | Self::Conflict(_) | Self::Poison => Vec::new(),
        }
    }
}

/// The slots that variants share, and which of them each variant uses.
fn share(variants: &[Form]) -> (Vec<Ty>, Vec<Vec<usize>>) {
    let mut shared = Vec::new();
    let mut place = |variant: &Form| {
        let mut used = Vec::new();
        for ty in variant.slots() {
            let free = (0..shared.len()).find(|slot| shared[*slot] == ty && !used.contains(slot));
            used.push(free.unwrap_or(shared.len()));
            shared.extend(free.is_none().then_some(ty));
        }
        used
    };
    let places = variants.iter().map(&mut place).collect();
    (shared, places)
}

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

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |forms: &[Self], separator| {
            let forms: Vec<_> = forms.iter().map(Self::to_string).collect();
            forms.join(separator)
        };
        let word = match self {
            Self::Real(scalar)
            | Self::Narrow(scalar, _)
            | Self::Constant(scalar, _)
            | Self::Compound(Tag::Complex(scalar), _) => {
                return scalar.fmt(f);
            }
            // Layouts never make a program wrong, so messages leave them out.
            Self::Array(array) => {
                let layout = Layout::Strided;
                return ArrayType { layout, ..*array }.fmt(f);
            }
            Self::Union(variants) => {
                let mut bound = variants.clone();
                bound.retain(|variant| *variant != Self::Static(Static::Unbound));
                &list(&bound, " | ")
            }
            Self::Compound(Tag::Tuple, items) => &format!("tuple[{}]", list(items, ", ")),
            Self::Compound(Tag::List(_), _)
            | Self::Object(Object {
                sort: Sort::List, ..
            }) => "list",
            Self::Compound(Tag::Instance(class, _), _) if &*class.body.name == "LongTuple" => {
                "tuple[...]"
            }
            Self::Object(Object {
                sort: Sort::Instance(class),
                ..
            })
            | Self::Compound(Tag::Instance(class, _), _) => &class.body.name,
            Self::Static(Static::Defined(class)) => &format!("type[{}]", class.body.name),
            Self::Object(Object {
                sort: Sort::Generator(_),
                ..
            }) => "generator",
            Self::Static(Static::NotImplemented) => "NotImplemented",
            Self::Compound(Tag::Super(_), _) => "super",
            Self::Compound(Tag::Range, _) => "range",
            Self::Compound(Tag::Slice, _) => "slice",
            Self::Compound(Tag::Bytes, _) => "bytes",
            Self::Compound(Tag::Str | Tag::Text | Tag::Formatted, _)
            | Self::Static(Static::Str(_)) => "str",
            Self::Compound(Tag::Function(_) | Tag::Method | Tag::Item, _)
            | Self::Static(Static::Intrinsic(_)) => "function",
            Self::Compound(
                Tag::Counted { .. } | Tag::Nested | Tag::Stepped | Tag::Generator,
                _,
            ) => "iterator",
            Self::Compound(Tag::Exception(class), _) => class.name(),
            Self::Compound(Tag::Caught(_), _) => "exception",
            Self::Static(Static::None) => "None",
            Self::Static(Static::Ellipsis) => "ellipsis",
            Self::Static(Static::Wide(_)) => "int beyond 64 bits",
            Self::Static(Static::Dtype(dtype)) => &format!("np.dtype({})", dtype.name()),
            Self::Static(Static::Class(Class::Scalar(scalar))) => &format!("type[{scalar}]"),
            Self::Static(Static::Class(_)) => "type",
            Self::Static(Static::Module(_)) => "module",
            Self::Compound(Tag::Record(_) | Tag::Cell | Tag::Rest, _)
            | Self::Object(_)
            | Self::Static(Static::Unbound | Static::Foreign(_) | Static::Sealed(_))
            | Self::Conflict(_)
            | Self::Poison => "object",
        };
        f.write_str(word)
    }
}
