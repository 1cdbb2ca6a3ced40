//! The type of a value, and how values of one type pass through a merge or a call.
//!
//! A *form* is a value without its IR values. Those travel in *slots*, whose types the form gives.
//! A union has a flag for each variant, then slots that the variants share: `float | np.float64`
//! takes two flags and one `f8`.

use std::fmt;
use std::rc::Rc;

use super::classes::Defined;
use super::conflict::Conflict;
use super::heap::{Object, Sort, TypeId};
use super::value::{Class, Static, Tag};
use crate::ir::Ty;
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
        self.join_keeping(other, false)
    }

    /// `keeps_seed` lets an array share the form with its [seed](super::seeds), as it may if it
    /// does so already.
    pub fn join_keeping(&self, other: &Self, keeps_seed: bool) -> Option<Self> {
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
                Some(position) => {
                    variants[position] = variants[position].merge(variant, keeps_seed)?
                }
                None => variants.push(variant.clone()),
            }
        }
        let groups = match keeps_seed || self.has_seed() || other.has_seed() {
            true => Self::seeds_apart(&variants),
            false => [variants.iter().collect(), Vec::new()],
        };
        let clashes = |group: &Vec<&Self>| {
            (group.iter().enumerate()).any(|(k, a)| group[..k].iter().any(|b| a.clashes(b)))
        };
        if groups.iter().any(clashes) {
            return None;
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
            // Two ufuncs have the same fields, but their parts do not mix.
            (Self::Compound(a @ Tag::Record(names), x), Self::Compound(b, y)) if a == b => {
                let name = names.iter().position(|it| &**it == "__name__");
                name.is_none_or(|position| x[position] == y[position])
            }
            (Self::Compound(a, x), Self::Compound(b, y)) => a == b && x.len() == y.len(),
            (Self::Static(a), Self::Static(b)) => a == b,
            _ => self.scalar().is_some() && self.scalar() == other.scalar(),
        }
    }

    fn merge(&self, other: &Self, keeps_seed: bool) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::Array(a), Self::Array(b)) => {
                let layout = a.layout.join(b.layout);
                Self::Array(ArrayType { layout, ..*a })
            }
            (Self::Compound(tag, a), Self::Compound(_, b)) if a.len() == b.len() => {
                let items = a.iter().zip(b).map(|(a, b)| a.join_keeping(b, keeps_seed));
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
pub fn share(variants: &[Form]) -> (Vec<Ty>, Vec<Vec<usize>>) {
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
