//! Which type an operation on two numbers has: Python's tower, NumPy's NEP 50, and Numba's.

use super::{Dtype, Kind, Scalar};

/// Whose rules hold for scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Python,
    Numba,
}

impl Dtype {
    /// NumPy's `can_cast(self, to, "safe")`.
    pub fn casts_safely_to(self, to: Self) -> bool {
        match (self.kind(), to.kind()) {
            (Kind::Bool, _) => true,
            (from, into) if from > into => false,
            (Kind::Unsigned, Kind::Signed) => self.size() < to.size(),
            (Kind::Unsigned | Kind::Signed, Kind::Float | Kind::Complex) => {
                self.size() <= 2 || to.part() == Self::F64
            }
            _ => self.part().size() <= to.part().size(),
        }
    }

    /// NumPy's `promote_types`.
    pub fn promote(self, other: Self) -> Self {
        (Self::ALL.into_iter())
            .find(|&to| self.casts_safely_to(to) && other.casts_safely_to(to))
            .unwrap_or(Self::C128)
    }

    /// The dtype of Numba's arithmetic on two scalars. Integers take 64 bits, with a sign unless both
    /// are unsigned.
    pub fn widen(self, other: Self) -> Self {
        let (low, high) = (self.min(other), self.max(other));
        match (low.kind(), high.kind()) {
            (Kind::Unsigned, Kind::Unsigned) => Self::U64,
            (_, Kind::Bool | Kind::Unsigned | Kind::Signed) => Self::I64,
            // Numba's table of safe conversions lacks this one.
            _ if low == Self::U16 => high.promote(Self::F64),
            _ => high.promote(low),
        }
    }
}

impl Scalar {
    /// A Python scalar is weak: it takes the other's width, unless its kind is higher.
    pub fn promote(self, other: Self) -> Self {
        let (weak, strong) = match (self.python, other.python) {
            (true, true) => return self.max(other),
            (false, false) => return Self::numpy(self.dtype.promote(other.dtype)),
            (true, false) => (self.dtype, other.dtype),
            (false, true) => (other.dtype, self.dtype),
        };
        Self::numpy(match (weak.kind(), strong.kind()) {
            (Kind::Signed, Kind::Unsigned) => strong,
            (weak, kind) if weak <= kind => strong,
            (Kind::Complex, Kind::Float) => strong.promote(Dtype::C64),
            _ => weak,
        })
    }
}
