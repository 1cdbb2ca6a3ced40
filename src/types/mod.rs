//! The types that signatures name, and NumPy's rules for combining them.

use serde::{Deserialize, Serialize};

mod comparison;
mod cores;
mod declared;
mod dtype;
mod exception;
mod promotion;

use std::fmt;

pub use comparison::Comparison;
pub use cores::{Cores, Length, MAX_OPERANDS};
pub use declared::{Class, ClassKind, Container, Literal, RecordField, Structure, Type};
pub use dtype::{Dtype, Kind};
pub use exception::{Arguments, ErrorClass, Exception, OwnError, Thrown};
pub use promotion::Arithmetic;

/// The highest rank of an array.
pub const MAX_RANK: usize = 32;

/// No axis of any array is longer, so sums of a few lengths cannot overflow.
pub const MAX_LENGTH: i64 = 1 << 56;

/// The type of a number. Python's four types are distinct from NumPy's of the same width:
/// they raise where NumPy wraps or gives NaN, and they are weak in promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Scalar {
    pub dtype: Dtype,
    pub python: bool,
}

impl Scalar {
    pub const BOOL: Self = Self::python(Kind::Bool);
    pub const INT: Self = Self::python(Kind::Signed);
    pub const FLOAT: Self = Self::python(Kind::Float);
    pub const COMPLEX: Self = Self::python(Kind::Complex);

    pub const fn python(kind: Kind) -> Self {
        let dtype = match kind {
            Kind::Bool => Dtype::Bool,
            Kind::Signed | Kind::Unsigned => Dtype::I64,
            Kind::Float => Dtype::F64,
            Kind::Complex => Dtype::C128,
        };
        Self {
            dtype,
            python: true,
        }
    }

    pub const fn numpy(dtype: Dtype) -> Self {
        Self {
            dtype,
            python: false,
        }
    }

    /// What a signature means by a dtype: `b1`, `i8`, `f8` and `c16` are Python's scalars.
    pub fn parameter(dtype: Dtype) -> Self {
        let python = Self::python(dtype.kind()).dtype == dtype;
        Self { dtype, python }
    }
}

/// The name of the class: `float`, `np.float32`.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.python, self.dtype.kind()) {
            (false, _) => write!(f, "np.{}", self.dtype.name()),
            (true, Kind::Bool) => f.write_str("bool"),
            (true, Kind::Signed | Kind::Unsigned) => f.write_str("int"),
            (true, Kind::Float) => f.write_str("float"),
            (true, Kind::Complex) => f.write_str("complex"),
        }
    }
}

/// What is known of an array's strides. A contiguous array of rank 0 or 1 is always `C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
pub enum Layout {
    C,
    Fortran,
    /// Only the last axis is contiguous, as in a block of a C-order array. No signature says this.
    Rows,
    Strided,
}

impl Layout {
    /// What holds of both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::C | Self::Rows, Self::C | Self::Rows) => Self::Rows,
            _ => Self::Strided,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ArrayType {
    pub dtype: Dtype,
    pub rank: usize,
    pub layout: Layout,
}

impl fmt::Display for ArrayType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut axes = vec![":"; self.rank];
        match (self.layout, axes.as_mut_slice()) {
            (_, []) => return write!(f, "Array({}, 0, 'C')", self.dtype),
            (Layout::C, [.., axis]) | (Layout::Fortran, [axis, ..]) => *axis = "::1",
            (Layout::Rows | Layout::Strided, _) => {}
        }
        write!(f, "{}[{}]", self.dtype, axes.join(", "))
    }
}

/// One part of an exception's message or of printed text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    /// The next run-time value (two, for a complex number), written as `str` writes it.
    Number(Scalar),
    /// The next run-time value, which is an `i8`, a `u8` or an `f8`, under the specification that
    /// the nine after it make up.
    Formatted(Dtype),
    /// The next run-time value, which is an array of code points.
    Str,
    /// The same, as a literal.
    Quoted,
    /// Ends an exception's message. The `repr` of its arguments and attributes follows, and a
    /// payload with this number has their values.
    Arguments(Option<u32>),
}

impl Piece {
    /// How many 8-byte slots its values take.
    pub fn slots(&self) -> usize {
        match self {
            Self::Text(_) | Self::Arguments(_) => 0,
            Self::Number(scalar) => scalar.dtype.parts(),
            Self::Formatted(_) => 10,
            Self::Str | Self::Quoted => 4,
        }
    }
}
