//! What an expression stands for at build time.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use super::Specializer;
use super::classes::Defined;
use super::conflict::Conflict;
use super::dialect::Dialect;
use super::form::Form;
use super::heap::{Object, TypeId};
use super::modules::ModuleId;
use crate::diagnostics::Span;
use crate::hir::{self, Name};
use crate::ir::{self, Number, Structured};
use crate::types::{Dtype, Exception, Scalar, Thrown};

#[derive(Clone, PartialEq)]
pub enum Value {
    /// A number that is not complex. The IR knows whether it is a constant.
    Real(Scalar, ir::Value),
    Array(ir::Value),
    Object(Object, ir::Value),
    Static(Static),
    Compound(Tag, Rc<[Value]>),
    /// One of several, each with a boolean that says whether it is the one. After
    /// `s = 0; for x in a: s += x`, `s` is a Python int or one of NumPy's.
    Union(Rc<[(ir::Value, Value)]>),
    /// Paths that cannot be merged meet here. That is an error only if the value is used.
    Conflict(Rc<Conflict>),
    /// The result of a statement whose error has been reported.
    Poison,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Static {
    None,
    Ellipsis,
    NotImplemented,
    /// A variable that has not been assigned.
    Unbound,
    Str(Name),
    /// An int constant beyond 64 bits.
    Wide(i128),
    Dtype(Dtype),
    /// A constant that the prelude keeps from becoming a run-time value.
    Sealed(Rc<Form>),
    Class(Class),
    Defined(Defined),
    Module(ModuleId),
    Intrinsic(Name),
    Foreign(Rc<crate::live::Foreign>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Scalar(Scalar),
    Exception(Exception),
    Range,
    Slice,
    Tuple,
    List,
    Str,
    Bytes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Tag {
    Tuple,
    /// A list that nothing changes, with the type that it would have as an [object](super::lists).
    List(TypeId),
    /// The real and imaginary parts.
    Complex(Scalar),
    /// Start, stop and step.
    Range,
    Slice,
    /// A run-time `str`: the array of its code points.
    Str,
    /// The array of the bytes.
    Bytes,
    /// The parts of an f-string.
    Text,
    /// A number and the fields of its format specification, as a part of a text.
    Formatted,
    /// The defaults of the parameters, then the captured values.
    Function(Callee),
    /// The last argument of a call: a tuple of run-time length, for a `*args` parameter.
    Rest,
    /// A function and its first argument.
    Method,
    Record(Rc<[Name]>),
    /// The fields of an immutable instance.
    Instance(Defined, Rc<[Name]>),
    /// An instance or a class, seen from the classes that follow this one in its order.
    Super(Defined),
    /// The object that holds a variable which closures share.
    Cell,
    /// An iterator: its length, and the function that gives each item.
    Counted {
        unroll: bool,
    },
    /// An iterator: a shape, and the function that gives the item for each index.
    Nested,
    /// An iterator: a state, and the two functions that `stepped` takes.
    Stepped,
    /// An iterator without a length: an iterable, and the clause that gives None or an iterable of
    /// results for each of its items.
    Generator,
    /// The function that gives each item of a tuple, a list, a range or an array.
    Item,
    /// The arguments of an exception.
    Exception(Exception),
    /// The runtime's record of an exception that is one of these.
    Caught(Arc<[Thrown]>),
}

#[derive(Clone)]
pub struct Callee {
    pub code: Rc<hir::Function>,
    pub module: ModuleId,
    pub mark: Mark,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    None,
    Attribute,
    Outlined,
    /// The body of a generator function.
    Resumed,
    /// It takes unions as they are, and is not evaluated for each case.
    Whole,
    /// A part of a comprehension, which is evaluated in place.
    Clause,
}

impl Class {
    /// Its `__name__`.
    pub fn name(self) -> String {
        let name = match self {
            Self::Scalar(scalar) => return scalar.to_string().replace("np.", ""),
            Self::Exception(class) => class.name(),
            Self::Range => "range",
            Self::Slice => "slice",
            Self::Tuple => "tuple",
            Self::List => "list",
            Self::Str => "str",
            Self::Bytes => "bytes",
        };
        name.to_owned()
    }
}

impl Callee {
    pub fn new(code: Rc<hir::Function>, module: ModuleId, mark: Mark) -> Self {
        Self {
            code,
            module,
            mark,
            dialect: Dialect::default(),
        }
    }
}

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.code, &other.code)
            && self.mark == other.mark
            && self.dialect == other.dialect
    }
}

impl Eq for Callee {}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.span.hash(state);
    }
}

/// A value, and the place that gave it.
#[derive(Clone)]
pub struct Binding {
    pub value: Value,
    pub span: Span,
}

impl Value {
    pub const NONE: Self = Self::Static(Static::None);

    pub fn int(value: ir::Value) -> Self {
        Self::Real(Scalar::INT, value)
    }

    pub fn bool(value: ir::Value) -> Self {
        Self::Real(Scalar::BOOL, value)
    }

    pub fn str(text: &str) -> Self {
        Self::Static(Static::Str(text.into()))
    }

    pub fn class(scalar: Scalar) -> Self {
        Self::Static(Static::Class(Class::Scalar(scalar)))
    }

    pub fn compound(tag: Tag, items: impl IntoIterator<Item = Self>) -> Self {
        Self::Compound(tag, items.into_iter().collect())
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::compound(Tag::Tuple, items)
    }

    pub fn texts(names: impl IntoIterator<Item = Name>) -> Self {
        Self::tuple(names.into_iter().map(Static::Str).map(Self::Static))
    }

    pub fn ints(values: &[ir::Value]) -> Self {
        Self::tuple(values.iter().copied().map(Self::int))
    }

    /// A number from its one or two parts.
    pub fn number(scalar: Scalar, parts: &[ir::Value]) -> Self {
        let dtype = scalar.dtype.part();
        let part = |&part| Self::Real(Scalar { dtype, ..scalar }, part);
        match parts {
            [real] => part(real),
            _ => Self::compound(Tag::Complex(scalar), parts.iter().map(part)),
        }
    }

    pub fn as_number(&self) -> Option<(Scalar, ir::Values)> {
        match self {
            Self::Real(scalar, _) | Self::Compound(Tag::Complex(scalar), _) => {
                Some((*scalar, self.leaves()))
            }
            _ => None,
        }
    }

    /// The items of a tuple or a list.
    pub fn as_sequence(&self) -> Option<&[Self]> {
        match self {
            Self::Compound(Tag::Tuple | Tag::List(_), items) => Some(items),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&Name> {
        match self {
            Self::Static(Static::Str(text)) => Some(text),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Compound(Tag::Record(names) | Tag::Instance(_, names), fields) => {
                Some(&fields[names.iter().position(|field| &**field == name)?])
            }
            _ => None,
        }
    }

    /// The items of a compound, or the variants of a union.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (items, variants): (&[_], &[_]) = match self {
            Self::Compound(_, items) => (items, &[]),
            Self::Union(variants) => (&[], variants),
            _ => (&[], &[]),
        };
        (items.iter()).chain(variants.iter().map(|(_, variant)| variant))
    }

    /// The variants of a union, or else the value itself.
    pub fn variants(&self) -> impl Iterator<Item = &Self> {
        let is_union = matches!(self, Self::Union(_));
        (self.parts().take_while(move |_| is_union)).chain((!is_union).then_some(self))
    }

    /// Whether it, or a part of it at any depth, passes a test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|part| part.holds(test))
    }

    /// Every IR value that it holds.
    pub fn leaves(&self) -> ir::Values {
        match self {
            Self::Real(_, value) | Self::Array(value) | Self::Object(_, value) => {
                [*value][..].into()
            }
            Self::Compound(_, items) => items.iter().flat_map(Self::leaves).collect(),
            Self::Union(variants) => (variants.iter())
                .flat_map(|(flag, variant)| [*flag].into_iter().chain(variant.leaves()))
                .collect(),
            Self::Static(_) | Self::Conflict(_) | Self::Poison => ir::Values::new(),
        }
    }

    /// Whether it is, or holds, an iterator, which Python uses up as it goes.
    pub fn holds_iterator(&self) -> bool {
        match self {
            Self::Compound(
                Tag::Counted { .. } | Tag::Nested | Tag::Stepped | Tag::Generator,
                _,
            ) => true,
            Self::Compound(Tag::Tuple | Tag::List(_), _) | Self::Union(_) => {
                self.parts().any(Self::holds_iterator)
            }
            _ => false,
        }
    }
}

impl Specializer<'_> {
    pub(super) fn boolean(&mut self, truth: bool) -> Value {
        Value::bool(self.b().boolean(truth))
    }

    pub(super) fn integer(&mut self, value: i128) -> Value {
        match i64::try_from(value) {
            Ok(value) => Value::int(self.b().int(value)),
            Err(_) => Value::Static(Static::Wide(value)),
        }
    }

    pub(super) fn float(&mut self, value: f64) -> ir::Value {
        self.b().number(Dtype::F64, Number::Float(value))
    }

    /// The value of an integer or boolean constant of any class.
    pub(super) fn known_integer(&self, value: &Value) -> Option<i128> {
        match value {
            Value::Real(_, value) => self.f().integer(*value),
            Value::Static(Static::Wide(value)) => Some(*value),
            _ => None,
        }
    }

    pub(super) fn is_constant(&self, value: &Value) -> bool {
        match value {
            Value::Union(_) | Value::Compound(Tag::Text, _) => false,
            Value::Compound(_, items) => items.iter().all(|item| self.is_constant(item)),
            _ => (value.leaves().iter()).all(|&leaf| self.f().number(leaf).is_some()),
        }
    }

    pub(super) fn bound_here(&self, value: Value) -> Binding {
        let span = self.cx.at;
        Binding { value, span }
    }
}
