//! Constants, and arithmetic on them that gives what the machine would.

use std::cmp::Ordering;

use super::{Binary, Def, Function, Op, Ty, Unary, Value};
use crate::types::{Dtype, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Also a boolean.
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn from_bits(dtype: Dtype, bits: u64) -> Self {
        let unused = 64 - 8 * dtype.size();
        match (dtype, dtype.kind()) {
            (Dtype::F32, _) => Self::Float(f32::from_bits(bits as u32).into()),
            (Dtype::F64, _) => Self::Float(f64::from_bits(bits)),
            (_, Kind::Signed) => Self::Int((((bits << unused) as i64) >> unused).into()),
            _ => Self::Int(bits.into()),
        }
    }

    /// Converts as `Op::Cast` does.
    pub fn to_bits(self, dtype: Dtype) -> u64 {
        let mask = u64::MAX >> (64 - 8 * dtype.size());
        match (self, dtype) {
            (Self::Int(value), Dtype::Bool) => (value != 0).into(),
            (Self::Int(value), Dtype::F32) => (value as f32).to_bits().into(),
            (Self::Int(value), Dtype::F64) => (value as f64).to_bits(),
            (Self::Int(value), _) => value as u64 & mask,
            (Self::Float(value), Dtype::Bool) => (value != 0.0).into(),
            (Self::Float(value), Dtype::F32) => (value as f32).to_bits().into(),
            (Self::Float(value), Dtype::F64) => value.to_bits(),
            (Self::Float(value), _) => value as i128 as u64 & mask,
        }
    }

    fn order(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(&b)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
            _ => None,
        }
    }
}

impl Function {
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self[value].def {
            Def::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn number(&self, value: Value) -> Option<Number> {
        match self[value].ty {
            Ty::Real(dtype) => Some(Number::from_bits(dtype, self.bits(value)?)),
            Ty::Array(_) | Ty::Object | Ty::Scratch => None,
        }
    }

    pub fn integer(&self, value: Value) -> Option<i128> {
        match self.number(value)? {
            Number::Int(value) => Some(value),
            Number::Float(_) => None,
        }
    }
}

/// The bits of the result, if every operand is a constant.
pub(super) fn evaluate(f: &Function, op: &Op, args: &[Value], result: Dtype) -> Option<u64> {
    use Number::{Float, Int};
    let numbers = args.iter().map(|&arg| f.number(arg));
    let numbers: smallvec::SmallVec<[Number; 4]> = numbers.collect::<Option<_>>()?;
    let width = 8 * result.size() as u32;
    let number = match (op, numbers.as_slice()) {
        (Op::Bitcast, _) => return f.bits(args[0]),
        (Op::Cast, &[number]) => number,
        (Op::Compare(test), &[a, b]) => Int(test.holds(a.order(b)).into()),
        (Op::Unary(op), &[Int(a)]) => Int(integer_unary(*op, a, f.bits(args[0])?, width)?),
        (Op::Unary(op), &[Float(a)]) => Float(float_unary(*op, a)?),
        (Op::Binary(op) | Op::Exact(op), &[Int(a), Int(b)]) => Int(op.on_integers(a, b, width)?),
        (Op::Binary(op), &[Float(a), Float(b)]) => Float(float_binary(*op, a, b)?),
        (Op::Fma | Op::MulAdd, &[Float(a), Float(b), Float(c)]) => Float(match result {
            Dtype::F32 => (a as f32).mul_add(b as f32, c as f32).into(),
            _ => a.mul_add(b, c),
        }),
        (Op::RangeItem, &[Int(start), _, Int(step), Int(position)]) => Int(start + step * position),
        (Op::RangeLength, &[Int(start), Int(stop), Int(step)]) if step != 0 => {
            Int(((stop - start + step - step.signum()) / step).max(0))
        }
        _ => return None,
    };
    Some(number.to_bits(result))
}

fn integer_unary(op: Unary, value: i128, bits: u64, width: u32) -> Option<i128> {
    Some(match op {
        Unary::Neg => -value,
        Unary::Abs => value.abs(),
        Unary::Not => 1 - value,
        Unary::Popcount => bits.count_ones().into(),
        Unary::Clz => (bits.leading_zeros() - (64 - width)).into(),
        Unary::Ctz => bits.trailing_zeros().min(width).into(),
        _ => return None,
    })
}

fn float_unary(op: Unary, value: f64) -> Option<f64> {
    Some(match op {
        Unary::Neg => -value,
        Unary::Abs => value.abs(),
        Unary::Sqrt => value.sqrt(),
        Unary::Floor => value.floor(),
        Unary::Ceil => value.ceil(),
        Unary::Trunc => value.trunc(),
        Unary::Rint => value.round_ties_even(),
        _ => return None,
    })
}

impl Binary {
    /// The result before it wraps to `width` bits.
    pub fn on_integers(self, a: i128, b: i128, width: u32) -> Option<i128> {
        let count = u32::try_from(b).ok().filter(|&count| count < width);
        let quotient = || Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Sub => a.checked_sub(b)?,
            Self::Mul => a.checked_mul(b)?,
            Self::FloorDiv | Self::Mod if b == 0 => 0,
            Self::FloorDiv => quotient()?,
            Self::Mod => a.checked_sub(quotient()?.checked_mul(b)?)?,
            Self::Shl => count.map_or(0, |count| a << count),
            Self::Shr => a >> count.unwrap_or(127),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::MulHigh => ((a as u128 * b as u128) >> 64) as i128,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Stretch => a * i128::from(b != 1),
            Self::LooseAdd | Self::Div | Self::CopySign => return None,
        })
    }
}

/// Rounding these to float32 afterwards gives the float32 result.
fn float_binary(op: Binary, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::CopySign => a.copysign(b),
        _ => return None,
    })
}
