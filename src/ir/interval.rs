//! The least and greatest value that an integer can have.

use std::ops::{Add, Mul, Sub};

use super::{Binary, Function, Op, Ty, Unary, Value};
use crate::types::MAX_LENGTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    const ANY: Self = Self::new(i128::MIN, i128::MAX);
    pub const INT: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    pub const LENGTH: Self = Self::new(0, MAX_LENGTH as i128);

    /// An empty interval belongs to code that never runs, so any answer will do for it.
    pub const fn new(low: i128, high: i128) -> Self {
        let high = if high < low { low } else { high };
        Self { low, high }
    }

    pub const fn exactly(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn of(ty: Ty) -> Self {
        match ty {
            Ty::Real(dtype) => (dtype.limits()).map_or(Self::ANY, |(low, high)| Self { low, high }),
            Ty::Array(_) | Ty::Object | Ty::Scratch => Self::ANY,
        }
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn clamp(self, to: Self) -> Self {
        let clamp = |bound: i128| bound.clamp(to.low, to.high);
        Self::new(clamp(self.low), clamp(self.high))
    }

    pub fn magnitude(self) -> i128 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// The result of an operation that does not wrap.
    pub fn binary(op: Binary, a: Self, b: Self) -> Self {
        let natural = a.low >= 0 && b.low >= 0;
        match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Binary::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Binary::Mod if b.low >= 0 => Self::new(0, b.high - 1),
            Binary::FloorDiv if b.low > 0 => a.corners(b, i128::div_euclid),
            Binary::FloorDiv if b.low == 0 => a.union(Self::exactly(0)),
            Binary::Shr if b.low >= 0 => a.corners(b, |a, count| a >> count.min(64)),
            Binary::Shr => a.union(Self::exactly(0)),
            Binary::Shl if b.within(Self::new(0, 62)) => a.corners(b, |a, count| a << count),
            Binary::And if natural => Self::new(0, a.high.min(b.high)),
            Binary::And if a.low >= 0 => Self::new(0, a.high),
            Binary::And if b.low >= 0 => Self::new(0, b.high),
            Binary::Or | Binary::Xor if natural => {
                Self::new(0, i128::MAX >> ((a.high | b.high).leading_zeros() - 1))
            }
            Binary::Stretch => a.union(Self::exactly(0)),
            _ => Self::ANY,
        }
    }

    /// The result of a function that is monotonic in each operand.
    fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Self {
        let along =
            |a| Self::exactly(function(a, other.low)).union(Self::exactly(function(a, other.high)));
        along(self.low).union(along(self.high))
    }

    pub(super) fn of_result(f: &Function, op: &Op, args: &[Value], ty: Ty) -> Self {
        let limits = Self::of(ty);
        if limits == Self::ANY {
            return limits;
        }
        let arg = |position: usize| f[args[position]].range;
        let unwrapped = match op {
            Op::Exact(op) | Op::Checked(op) => Self::binary(*op, arg(0), arg(1)).clamp(limits),
            Op::Binary(op) => Self::binary(*op, arg(0), arg(1)),
            Op::Unary(Unary::Neg) => Self::exactly(0) - arg(0),
            Op::Unary(Unary::Abs) => Self::new(0, arg(0).magnitude()),
            Op::Unary(Unary::Popcount | Unary::Clz | Unary::Ctz) => Self::new(0, 64),
            Op::Cast => arg(0),
            Op::Select => arg(1).union(arg(2)),
            Op::Grain => arg(0).union(arg(1)),
            Op::Dim(_) => Self::LENGTH,
            Op::Device(super::DeviceOp::Grid(question, _)) => question.range(),
            Op::Broadcast => arg(0).union(arg(1)).clamp(Self::LENGTH),
            Op::Index => Self::new(0, arg(1).clamp(Self::LENGTH).high - 1),
            Op::RangeLength => Self::new(0, (arg(1) - arg(0)).magnitude()),
            Op::RangeItem if arg(2).low > 0 => Self::new(arg(0).low, arg(1).high - 1),
            Op::RangeItem if arg(2).high < 0 => Self::new(arg(1).low + 1, arg(0).high),
            Op::RangeItem => arg(0).union(arg(1)),
            _ => limits,
        };
        match unwrapped.within(limits) {
            true => unwrapped,
            false => limits,
        }
    }
}

impl Add for Interval {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.corners(other, i128::saturating_add)
    }
}

impl Sub for Interval {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.corners(other, i128::saturating_sub)
    }
}

impl Mul for Interval {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }
}
