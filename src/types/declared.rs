//! The types of what crosses the boundary.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexSet;

use super::{ArrayType, Dtype, Kind, Layout, Scalar};

/// The type of a parameter or result of an export.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    None,
    Scalar(Scalar),
    Array(ArrayType),
    Tuple(Vec<Type>),
    Str,
    Bytes,
    Optional(Box<Type>),
    /// With the type of its items, or those of its keys and values.
    Container(Container, Vec<Type>),
    /// With the types of its fields, or of what a generator yields.
    Class(Arc<Class>, Vec<Type>),
    /// A record, or an array of them. They cross as an array of bytes, which has one more axis.
    Records(Arc<Structure>, Box<Type>),
}

/// A structured dtype. The manifest knows only its name, and an inferred one has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Structure {
    pub name: Option<String>,
    pub fields: Vec<RecordField>,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RecordField {
    pub name: String,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    List,
    Dict,
    Set,
    /// Of any length.
    Tuple,
}

/// A class of the user's. Two are equal if they have one name, home and list of fields.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    /// The import name of the module that defines it.
    pub home: String,
    pub kind: ClassKind,
    pub doc: Option<String>,
    /// The fields with their defaults, or the members of an enum with their values.
    pub parts: Vec<(String, Option<Literal>)>,
    /// Whether a field is annotated with a signature's spelling, which type checkers reject.
    pub has_signatures: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    NamedTuple,
    Dataclass {
        frozen: bool,
    },
    Enum {
        is_int: bool,
    },
    /// Callers hold its instances by handles. To the manifest, every class is like this.
    Opaque,
    /// The generators that one signature of an export returns.
    Generator,
}

impl Class {
    pub fn new(name: &str, kind: ClassKind) -> Self {
        Self {
            name: name.to_owned(),
            home: String::new(),
            kind,
            doc: None,
            parts: Vec::new(),
            has_signatures: false,
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let is_enum = matches!(self.kind, ClassKind::Enum { .. });
        self.parts
            .iter()
            .filter(move |_| !is_enum)
            .map(|(name, _)| name.as_str())
    }

    /// Whether it stands for the dicts that have these keys, with a type for each. They are copied
    /// as a dataclass is.
    pub fn is_dict(&self) -> bool {
        self.name == "mixed dict"
    }

    pub fn has_handles(&self) -> bool {
        matches!(self.kind, ClassKind::Opaque | ClassKind::Generator)
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.home) == (&other.name, &other.home) && self.fields().eq(other.fields())
    }
}

impl Eq for Class {}

impl Hash for Class {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.home).hash(state);
    }
}

impl Container {
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Dict => "dict",
            Self::Set => "set",
            Self::Tuple => "tuple",
        }
    }

    /// How many values make one of its entries.
    pub fn columns(self) -> usize {
        1 + usize::from(self == Self::Dict)
    }
}

impl Type {
    /// The dtype of a number or of an array.
    pub fn element(&self) -> Option<Dtype> {
        match self {
            Self::Scalar(Scalar { dtype, .. }) | Self::Array(ArrayType { dtype, .. }) => {
                Some(*dtype)
            }
            _ => None,
        }
    }

    pub fn records(structure: Structure, rank: usize, layout: Layout) -> Self {
        let bytes = ArrayType {
            dtype: Dtype::U8,
            rank: rank + 1,
            layout,
        };
        Self::Records(Arc::new(structure), Box::new(Self::Array(bytes)))
    }

    /// Of an array, or of one of records.
    pub fn rank(&self) -> usize {
        match self {
            Self::Array(array) => array.rank,
            Self::Records(_, bytes) => bytes.rank() - 1,
            _ => 0,
        }
    }

    /// This or None.
    pub fn optional(self) -> Self {
        match self {
            Self::None | Self::Optional(_) => self,
            _ => Self::Optional(Box::new(self)),
        }
    }

    /// The types of the values that cross together with one of this type.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::None | Self::Scalar(_) | Self::Array(_) | Self::Str | Self::Bytes => &[],
            Self::Class(class, _) if class.has_handles() => &[],
            Self::Optional(inner) | Self::Records(_, inner) => std::slice::from_ref(inner),
            Self::Tuple(parts) | Self::Container(_, parts) | Self::Class(_, parts) => parts,
        }
    }

    /// The type with another for each that it is written with.
    pub fn try_map<E>(&self, mut map: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let mut all = |parts: &[Self]| parts.iter().map(&mut map).collect::<Result<Vec<_>, E>>();
        Ok(match self {
            Self::None | Self::Scalar(_) | Self::Array(_) | Self::Str | Self::Bytes => self.clone(),
            Self::Optional(_) => all(self.parts())?.remove(0).optional(),
            Self::Records(structure, _) => {
                Self::Records(structure.clone(), all(self.parts())?.remove(0).into())
            }
            Self::Tuple(parts) => Self::Tuple(all(parts)?),
            Self::Container(container, parts) => Self::Container(*container, all(parts)?),
            Self::Class(class, parts) => Self::Class(class.clone(), all(parts)?),
        })
    }

    /// This type, and then its parts at every depth.
    pub fn walk(&self) -> Vec<&Self> {
        let parts = self.parts().iter().flat_map(Self::walk);
        [self].into_iter().chain(parts).collect()
    }

    /// With every array of any strides taken to be in C order.
    pub fn dense(&self) -> Self {
        match self {
            Self::Array(array) if array.layout == Layout::Strided => Self::Array(ArrayType {
                layout: Layout::C,
                ..*array
            }),
            _ => {
                let Ok(dense) = self.try_map(|it| Ok::<_, std::convert::Infallible>(it.dense()));
                dense
            }
        }
    }

    /// The array that holds the code points of a str, or the bytes of a bytes.
    pub fn characters(&self) -> Option<ArrayType> {
        let dtype = match self {
            Self::Str => Dtype::U32,
            Self::Bytes => Dtype::U8,
            _ => return None,
        };
        Some(ArrayType {
            dtype,
            rank: 1,
            layout: Layout::C,
        })
    }

    /// Whether callers hold its values by handles.
    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Class(class, _) if class.has_handles())
    }

    /// Whether a value is copied in, and must be written back if it changes.
    pub fn is_copied(&self) -> bool {
        match self {
            Self::Class(class, _) => matches!(class.kind, ClassKind::Dataclass { .. }),
            _ => matches!(self, Self::Container(..)),
        }
    }

    /// The types among some, and among their parts, that are copied.
    pub fn copied(types: &[Self]) -> IndexSet<&Self> {
        types
            .iter()
            .flat_map(Self::walk)
            .filter(|it| it.is_copied())
            .collect()
    }

    pub fn is_generator(&self) -> bool {
        matches!(self, Self::Class(class, _) if class.kind == ClassKind::Generator)
    }

    /// Whether a value of the other type is one of this, unless it is an integer out of range.
    pub fn holds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => {
                a.dtype.promote(b.dtype) == a.dtype
                    || (a.dtype.is_integer() && b.dtype.is_integer())
            }
            (Self::Array(a), Self::Array(b)) => (a.dtype, a.rank) == (b.dtype, b.rank),
            (Self::Optional(_), Self::None) => true,
            (Self::Optional(inner), _) if !matches!(other, Self::Optional(_)) => inner.holds(other),
            (Self::Class(a, _), Self::Class(b, _)) if a != b => false,
            (Self::Records(a, _), Self::Records(b, _))
                if (&a.fields, a.size) != (&b.fields, b.size) =>
            {
                false
            }
            _ => {
                let (own, parts) = (self.parts(), other.parts());
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && own.len() == parts.len()
                    && own.iter().zip(parts).all(|(a, b)| a.holds(b))
            }
        }
    }

    /// Whether its parts are inside a list, a dict or a set. A dataclass starts afresh, so that all
    /// its instances are alike.
    pub fn nests(&self, is_inside: bool) -> bool {
        matches!(self, Self::Container(..)) || (is_inside && !self.is_copied())
    }

    pub fn is_hashable(&self) -> bool {
        !self.walk().iter().any(|ty| {
            matches!(
                ty,
                Self::Array(_)
                    | Self::Container(Container::List | Container::Dict | Container::Set, _)
            )
        })
    }
}

/// The spelling of signatures.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, parts) = match self {
            Self::None => return f.write_str("none"),
            Self::Scalar(scalar) => return scalar.dtype.fmt(f),
            Self::Array(array) => return array.fmt(f),
            Self::Str => return f.write_str("str"),
            Self::Bytes => return f.write_str("bytes"),
            Self::Optional(inner) => return write!(f, "{inner} | None"),
            Self::Records(structure, bytes) => {
                f.write_str(structure.name.as_deref().unwrap_or("record"))?;
                let axes = bytes.to_string().replacen("u1[:, ", "[", 1);
                return f.write_str(if self.rank() > 0 { &axes } else { "" });
            }
            Self::Tuple(items) => ("tuple", items),
            Self::Container(Container::Tuple, item) => return write!(f, "tuple[{}, ...]", item[0]),
            Self::Container(container, items) => (container.name(), items),
            Self::Class(class, item) if class.kind == ClassKind::Generator => ("Iterator", item),
            Self::Class(class, _) => return f.write_str(&class.name),
        };
        let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
        write!(f, "{name}[{}]", parts.join(", "))
    }
}

/// A parameter's default.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Complex(f64, f64),
    Str(String),
    Tuple(Vec<Literal>),
    /// The names of an enum that crosses the boundary, and of a member.
    Member(String, String),
    /// One that has no short spelling, such as an array or a function.
    Other,
}

impl Literal {
    /// Whether a parameter of this type would take it as an argument.
    pub fn suits(&self, ty: &Type) -> bool {
        let is_at_least = |kind| matches!(ty, Type::Scalar(it) if it.dtype.kind() >= kind);
        match (self, ty) {
            (Self::None, Type::None | Type::Optional(_)) | (Self::Str(_), Type::Str) => true,
            (Self::Member(name, _), Type::Class(class, _)) => class.name == *name,
            (_, Type::Optional(inner)) => self.suits(inner),
            (Self::Bool(_), _) => is_at_least(Kind::Bool),
            (Self::Int(_), _) => is_at_least(Kind::Unsigned),
            (Self::Float(_), _) => is_at_least(Kind::Float),
            (Self::Complex(..), _) => is_at_least(Kind::Complex),
            (Self::Tuple(items), Type::Tuple(types)) => {
                items.len() == types.len() && items.iter().zip(types).all(|(it, ty)| it.suits(ty))
            }
            _ => false,
        }
    }
}
