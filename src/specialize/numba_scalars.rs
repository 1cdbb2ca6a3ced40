//! Operators on two numbers, by Numba's rules. Each converts its operands to one NumPy class, whose
//! arithmetic wraps and never raises, and adds the test for a zero divisor.

use super::value::Value;
use super::{Eval, Specializer};
use crate::hir::{Operator, Unary};
use crate::ir::{self, Binary, Structured};
use crate::types::{Comparison, Dtype, Exception, Kind, Scalar};

const SCALARS: &str = "numba/rules/scalars";

fn dtype(value: &Value) -> Option<Dtype> {
    value.as_number().map(|(class, _)| class.dtype)
}

impl Specializer<'_> {
    fn in_dtype(&mut self, value: &Value, dtype: Dtype) -> Eval {
        self.cast(value, Scalar::numpy(dtype))
    }

    fn raises_on_zero(&self) -> bool {
        self.running_dialect().numpy_errors != Some(true)
    }

    /// Nothing, unless both operands are numbers.
    pub(super) fn numba_binary(
        &mut self,
        op: Operator,
        left: &Value,
        right: &Value,
    ) -> Option<Eval> {
        let (a, b) = (dtype(left)?, dtype(right)?);
        let common = a.widen(b);
        let is_bitwise = matches!(op, Operator::And | Operator::Or | Operator::Xor);
        Some(match op {
            Operator::ShiftLeft | Operator::ShiftRight if common.is_integer() => {
                Ok(self.shifted(op, a.widen(a), left.leaves()[0], right.leaves()[0]))
            }
            Operator::Power => {
                let raises = self.boolean(self.raises_on_zero());
                let common = Value::class(Scalar::numpy(common));
                self.call_prelude(
                    SCALARS,
                    "power",
                    &[left.clone(), right.clone(), common, raises],
                )
            }
            Operator::Divide if common.is_integer() => self.computed(op, Dtype::F64, left, right),
            _ if is_bitwise && a == Dtype::Bool && b == a => self.computed(op, a, left, right),
            _ => self.computed(op, common, left, right),
        })
    }

    /// The count is taken modulo 64, as the processor takes it for Numba.
    fn shifted(&mut self, op: Operator, dtype: Dtype, value: ir::Value, count: ir::Value) -> Value {
        let b = self.b();
        let (count, mask) = (b.cast(count, Dtype::I64), b.int(63));
        let count = b.binary(Binary::And, count, mask);
        let (value, count) = (b.cast(value, dtype), b.cast(count, dtype));
        let op = if op == Operator::ShiftLeft {
            Binary::Shl
        } else {
            Binary::Shr
        };
        Value::Real(Scalar::numpy(dtype), b.binary(op, value, count))
    }

    fn computed(&mut self, op: Operator, dtype: Dtype, left: &Value, right: &Value) -> Eval {
        let operands = [self.in_dtype(left, dtype)?, self.in_dtype(right, dtype)?];
        let [left, right] = &operands;
        let is_loose = self.running_dialect().fast_math == Some(true);
        match (op, left, right) {
            (Operator::Divide, ..) if dtype.kind() == Kind::Complex => {
                return self.call_prelude(SCALARS, "complex_quotient", &operands);
            }
            (
                Operator::Divide | Operator::FloorDivide | Operator::Modulo,
                _,
                &Value::Real(_, by),
            ) if self.raises_on_zero() => {
                let nonzero = self.b().compare_with(Comparison::Ne, by, 0);
                let verb = if op == Operator::Modulo {
                    "modulo"
                } else {
                    "division"
                };
                let kind = if dtype.is_integer() { "integer " } else { "" };
                let message = format!("{kind}{verb} by zero");
                self.require(nonzero, Exception::ZeroDivisionError, &message);
            }
            (
                Operator::Add | Operator::Subtract,
                &Value::Real(class, a),
                &Value::Real(_, mut b),
            ) if is_loose && dtype.kind() == Kind::Float => {
                if op == Operator::Subtract {
                    b = self.b().unary(ir::Unary::Neg, b);
                }
                return Ok(Value::Real(class, self.b().binary(Binary::LooseAdd, a, b)));
            }
            _ => {}
        }
        (self.arithmetic(op, left, right))
            .unwrap_or_else(|| self.operator(op.function(), &operands))
    }

    /// An integer is negated in its own width, and only then widened.
    pub(super) fn numba_unary(&mut self, op: Unary, operand: &Value) -> Option<Eval> {
        let own = dtype(operand)?;
        let narrow = match (op, own) {
            (Unary::Negative | Unary::Positive, Dtype::Bool) => Dtype::I64,
            _ => own,
        };
        let mut compute = || {
            let result = match (op, self.in_dtype(operand, narrow)?) {
                (Unary::Negative, Value::Real(class, value)) => self.negate(class, value)?,
                (_, operand) => self.operator(op.function(), &[operand])?,
            };
            match narrow.is_integer() {
                true => self.in_dtype(&result, own.widen(own)),
                false => Ok(result),
            }
        };
        Some(compute())
    }

    /// A number as Numba stores it in an array like `like`, which wraps. Anything else is left as it is.
    pub(super) fn as_element(&mut self, value: Value, like: &Value) -> Eval {
        let to = Scalar::numpy(self.class_of(like)?.dtype);
        self.cases(&[value], &mut |this, value| match dtype(&value[0]) {
            Some(own) if own != to.dtype && own.parts() <= to.dtype.parts() => this.call_prelude(
                "numba/rules/casts",
                "narrowed",
                &[value[0].clone(), Value::class(to)],
            ),
            _ => Ok(value[0].clone()),
        })
    }

    /// The operands of a comparison, as floats where Numba compares them so.
    pub(super) fn numba_comparands(&mut self, left: &Value, right: &Value) -> Eval<[Value; 2]> {
        let Some((a, b)) = dtype(left).zip(dtype(right)) else {
            return Ok([left.clone(), right.clone()]);
        };
        // Rounding a large integer cannot take it past one that a float holds exactly.
        let is_exact = |value: &Value| {
            self.f()[value.leaves()[0]].range.magnitude() < 1 << f64::MANTISSA_DIGITS
        };
        let common = match a.widen(b) {
            wide if !wide.is_integer() => wide,
            _ if a.promote(b) == Dtype::F64 && !is_exact(left) && !is_exact(right) => Dtype::F64,
            _ => return Ok([left.clone(), right.clone()]),
        };
        Ok([self.in_dtype(left, common)?, self.in_dtype(right, common)?])
    }
}
