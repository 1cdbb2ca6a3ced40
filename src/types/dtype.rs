//! The element types of arrays.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
}

impl Kind {
    /// NumPy's `dtype.kind`.
    pub fn letter(self) -> char {
        match self {
            Self::Bool => 'b',
            Self::Unsigned => 'u',
            Self::Signed => 'i',
            Self::Float => 'f',
            Self::Complex => 'c',
        }
    }
}

/// Named by bits, and ordered so that a safe cast never goes backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Dtype {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
    C64,
    C128,
}

impl Dtype {
    pub const ALL: [Self; 13] = [
        Self::Bool,
        Self::U8,
        Self::I8,
        Self::U16,
        Self::I16,
        Self::U32,
        Self::I32,
        Self::U64,
        Self::I64,
        Self::F32,
        Self::F64,
        Self::C64,
        Self::C128,
    ];

    pub const fn kind(self) -> Kind {
        match self {
            Self::Bool => Kind::Bool,
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => Kind::Unsigned,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Kind::Signed,
            Self::F32 | Self::F64 => Kind::Float,
            Self::C64 | Self::C128 => Kind::Complex,
        }
    }

    /// Bytes per element.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 | Self::C64 => 8,
            Self::C128 => 16,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    /// The dtype of the real part.
    pub fn part(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            real => real,
        }
    }

    /// How many real numbers make one element.
    pub fn parts(self) -> usize {
        self.size() / self.part().size()
    }

    /// The least and greatest value of a boolean or integer dtype.
    pub fn limits(self) -> Option<(i128, i128)> {
        let count = 1i128 << (8 * self.part().size());
        match self.kind() {
            Kind::Bool => Some((0, 1)),
            Kind::Unsigned => Some((0, count - 1)),
            Kind::Signed => Some((-count / 2, count / 2 - 1)),
            Kind::Float | Kind::Complex => None,
        }
    }

    /// NumPy's `dtype.name`.
    pub fn name(self) -> String {
        let stem = match self.kind() {
            Kind::Bool => return "bool".to_owned(),
            Kind::Unsigned => "uint",
            Kind::Signed => "int",
            Kind::Float => "float",
            Kind::Complex => "complex",
        };
        format!("{stem}{}", 8 * self.size())
    }

    /// Reads a short or a long name: `f8`, `float64`.
    pub fn named(name: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|dtype| dtype.to_string() == name || dtype.name() == name)
    }

    /// Reads what `np.dtype` does, for a little-endian machine whose `long` has 64 bits.
    pub fn spelt(name: &str) -> Option<Self> {
        let name = name.strip_prefix(['<', '=', '|']).unwrap_or(name);
        Some(match name {
            "?" | "bool_" => Self::Bool,
            "B" | "ubyte" => Self::U8,
            "b" | "byte" => Self::I8,
            "H" | "ushort" => Self::U16,
            "h" | "short" => Self::I16,
            "I" | "uintc" => Self::U32,
            "i" | "intc" => Self::I32,
            "L" | "Q" | "uint" | "uintp" => Self::U64,
            "l" | "q" | "int" | "int_" | "intp" | "long" => Self::I64,
            "f" | "single" => Self::F32,
            "d" | "float" | "double" => Self::F64,
            "F" | "csingle" => Self::C64,
            "D" | "complex" | "cdouble" => Self::C128,
            _ => return Self::named(name),
        })
    }
}

/// The short name, by bytes: `f8`.
impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind().letter(), self.size())
    }
}
