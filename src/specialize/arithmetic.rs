//! The commonest operators on real numbers, by Python's rules or by NumPy's.

use std::cmp::Ordering;

use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::hir::Operator;
use crate::ir::{self, Binary, Interval, Number, Op, Structured, Ty, Unary};
use crate::types::{Comparison, Dtype, Exception, Kind, Piece, Scalar};

/// A float holds every integer up to this one.
const EXACT_IN_FLOAT: i128 = 1 << 53;

pub const OVERFLOW: &str = "integer result does not fit in 64 bits";

/// The machine operation for an operator that is handled here.
pub fn machine(op: Operator) -> Option<Binary> {
    Some(match op {
        Operator::Add => Binary::Add,
        Operator::Subtract => Binary::Sub,
        Operator::Multiply => Binary::Mul,
        Operator::Divide => Binary::Div,
        Operator::FloorDivide => Binary::FloorDiv,
        Operator::Modulo => Binary::Mod,
        Operator::And => Binary::And,
        Operator::Or => Binary::Or,
        Operator::Xor => Binary::Xor,
        _ => return None,
    })
}

fn real_class(value: &Value) -> Option<Scalar> {
    match value {
        Value::Real(scalar, _) => Some(*scalar),
        Value::Static(Static::Wide(_)) => Some(Scalar::INT),
        _ => None,
    }
}

/// The class in which an operation is done, and the operation that is done there.
fn resolve(op: Binary, common: Scalar) -> Option<(Scalar, Binary)> {
    use Binary::{Add, And, Div, FloorDiv, Mod, Mul, Or, Sub, Xor};
    Some(match (op, common.dtype.kind(), common.python) {
        (FloorDiv | Mod | And | Or | Xor, Kind::Float, _) | (Sub, Kind::Bool, false) => {
            return None;
        }
        (And | Or | Xor, ..) | (_, Kind::Float, _) => (common, op),
        (_, _, true) => (Scalar::INT, op),
        (Div, ..) => (Scalar::numpy(Dtype::F64), op),
        (Add, Kind::Bool, _) => (common, Or),
        (Mul, Kind::Bool, _) => (common, And),
        (_, Kind::Bool, _) => (Scalar::numpy(Dtype::I8), op),
        _ => (common, op),
    })
}

impl Specializer<'_> {
    /// Gives nothing for what the prelude must do.
    pub(super) fn arithmetic(&mut self, op: Operator, left: &Value, right: &Value) -> Option<Eval> {
        let common = real_class(left)?.promote(real_class(right)?);
        let (class, op) = resolve(machine(op)?, common)?;
        let compute = |this: &mut Self| {
            if class == Scalar::INT
                && let Some(result) = this.with_wide(op, left, right)
            {
                return result;
            }
            let (a, b) = (
                this.operand(left, class.dtype)?,
                this.operand(right, class.dtype)?,
            );
            Ok(match class {
                Scalar::INT => this.on_python_ints(op, a, b),
                Scalar::FLOAT if op == Binary::Div => {
                    this.require_nonzero(b, "float division by zero");
                    Value::Real(class, this.b().binary(op, a, b))
                }
                _ => Value::Real(class, this.b().binary(op, a, b)),
            })
        };
        Some(compute(self))
    }

    /// Masking with, or dividing by, a constant beyond 64 bits.
    fn with_wide(&mut self, op: Binary, left: &Value, right: &Value) -> Option<Eval> {
        match (op, left, right) {
            (Binary::Div, Value::Static(_), _) | (Binary::Div, _, Value::Static(_)) => {
                let floats = [left, right].map(|operand| self.operand(operand, Dtype::F64));
                let [Ok(a), Ok(b)] = floats else { return None };
                self.require_nonzero(b, "division by zero");
                Some(Ok(Value::Real(Scalar::FLOAT, self.b().binary(op, a, b))))
            }
            (Binary::And | Binary::Mod, &Value::Real(_, x), &Value::Static(Static::Wide(wide)))
            | (Binary::And, &Value::Static(Static::Wide(wide)), &Value::Real(_, x))
                if wide > i128::from(u64::MAX) || (wide > 0 && op == Binary::And) =>
            {
                let x = self.b().cast(x, Dtype::I64);
                let is_natural = self.b().compare_with(Comparison::Ge, x, 0);
                self.require(is_natural, Exception::OverflowError, OVERFLOW);
                let mask = self
                    .b()
                    .int(if op == Binary::And { wide as i64 } else { -1 });
                Some(Ok(Value::int(self.b().binary(Binary::And, x, mask))))
            }
            _ => None,
        }
    }

    /// Converts an operand to the dtype of the operation. A Python int must fit.
    fn operand(&mut self, value: &Value, to: Dtype) -> Eval<ir::Value> {
        let limits = Interval::of(Ty::Real(to));
        let (class, value) = match *value {
            Value::Real(class, value) => (class, value),
            Value::Static(Static::Wide(wide)) if Interval::exactly(wide).within(limits) => {
                let number = if to.is_integer() {
                    Number::Int(wide)
                } else {
                    Number::Float(wide as f64)
                };
                return Ok(self.b().number(to, number));
            }
            _ => {
                let error = self.fault(format!(
                    "an int constant beyond 64 bits does not fit in {}",
                    to.name()
                ));
                return self
                    .stop(error.help("a Python int has 64 bits here; `np.uint64` wraps around"));
            }
        };
        if class != Scalar::INT {
            return Ok(self.b().cast(value, to));
        }
        if !to.is_integer() {
            let double = self.b().cast(value, Dtype::F64);
            return Ok(self.b().cast(double, to));
        }
        let text = vec![
            Piece::Text("Python integer ".to_owned()),
            Piece::Number(Scalar::INT),
            Piece::Text(format!(" out of bounds for {}", to.name())),
        ];
        let site = self.site(Some(Exception::OverflowError), text);
        let limits = limits.clamp(Interval::INT);
        for (test, limit) in [(Comparison::Ge, limits.low), (Comparison::Le, limits.high)] {
            let fits = self.b().compare_with(test, value, limit);
            self.b().check(fits, &site, &[value]);
        }
        Ok(self.b().cast(value, to))
    }

    fn require_nonzero(&mut self, divisor: ir::Value, message: &str) {
        let nonzero = self.b().compare_with(Comparison::Ne, divisor, 0);
        self.require(nonzero, Exception::ZeroDivisionError, message);
    }

    pub(super) fn checked(&mut self, op: Binary, a: ir::Value, b: ir::Value) -> ir::Value {
        let site = self.failure(Exception::OverflowError, OVERFLOW);
        self.b()
            .emit(Op::Checked(op), &[a, b], &[Ty::INT], Some(&site))[0]
    }

    fn on_python_ints(&mut self, op: Binary, a: ir::Value, b: ir::Value) -> Value {
        match op {
            Binary::Add | Binary::Sub | Binary::Mul => return Value::int(self.checked(op, a, b)),
            Binary::Div => return self.ratio(a, b),
            Binary::Mod => self.require_nonzero(b, "integer modulo by zero"),
            Binary::FloorDiv => {
                self.require_nonzero(b, "integer division or modulo by zero");
                let not_least = self.b().compare_with(Comparison::Ne, a, i64::MIN.into());
                let not_negating = self.b().compare_with(Comparison::Ne, b, -1);
                let fits = self.b().binary(Binary::Or, not_negating, not_least);
                self.require(fits, Exception::OverflowError, OVERFLOW);
            }
            _ => {}
        }
        Value::int(self.b().binary(op, a, b))
    }

    /// Python rounds the exact quotient of two ints, and not that of the nearest floats.
    fn ratio(&mut self, a: ir::Value, b: ir::Value) -> Value {
        self.require_nonzero(b, "division by zero");
        let builder = self.b();
        let [x, y] = [a, b].map(|operand| builder.cast(operand, Dtype::F64));
        let usual = builder.binary(Binary::Div, x, y);
        let [inexact_a, inexact_b] = [a, b].map(|operand| {
            let above = builder.compare_with(Comparison::Gt, operand, EXACT_IN_FLOAT);
            let below = builder.compare_with(Comparison::Lt, operand, -EXACT_IN_FLOAT);
            builder.binary(Binary::Or, above, below)
        });
        let rare = builder.binary(Binary::Or, inexact_a, inexact_b);
        let op = Op::LibmWhere("pycc_ratio".into());
        Value::Real(
            Scalar::FLOAT,
            builder.pure(op, &[rare, usual, a, b], Ty::Real(Dtype::F64)),
        )
    }

    pub(super) fn negate(&mut self, class: Scalar, value: ir::Value) -> Eval {
        match class {
            Scalar::BOOL | Scalar::INT => {
                let (zero, value) = (self.b().int(0), self.b().cast(value, Dtype::I64));
                Ok(Value::int(self.checked(Binary::Sub, zero, value)))
            }
            _ if class.dtype == Dtype::Bool => self.stop(
                self.fault("a NumPy boolean cannot be negated")
                    .help("use `~` or `not`"),
            ),
            _ => Ok(Value::Real(class, self.b().unary(Unary::Neg, value))),
        }
    }

    pub(super) fn compare_reals(
        &mut self,
        test: Comparison,
        left: &Value,
        right: &Value,
    ) -> Option<Eval> {
        let classes = [real_class(left)?, real_class(right)?];
        let common = classes[0].promote(classes[1]);
        let class = Scalar {
            dtype: Dtype::Bool,
            ..common
        };
        let holds = match (left, right) {
            _ if classes
                .iter()
                .all(|class| class.dtype.kind() != Kind::Float) =>
            {
                Ok(self.compare_integers(test, left, right))
            }
            (&Value::Real(Scalar::INT, a), &Value::Real(Scalar::FLOAT, b)) => {
                Ok(self.compare_exactly(test, a, b))
            }
            (&Value::Real(Scalar::FLOAT, a), &Value::Real(Scalar::INT, b)) => {
                Ok(self.compare_exactly(test.swapped(), b, a))
            }
            _ => self.operand(left, common.dtype).and_then(|a| {
                let b = self.operand(right, common.dtype)?;
                Ok(self.b().compare(test, a, b))
            }),
        };
        Some(holds.map(|holds| Value::Real(class, holds)))
    }

    /// Integers compare by value, whatever their classes.
    fn compare_integers(&mut self, test: Comparison, left: &Value, right: &Value) -> ir::Value {
        let range = |value: &Value| match *value {
            Value::Real(_, value) => self.f()[value].range,
            _ => Interval::exactly(self.known_integer(value).unwrap_or_default()),
        };
        let (a, b) = (range(left), range(right));
        let holds_both = |dtype: &Dtype| a.union(b).within(Interval::of(Ty::Real(*dtype)));
        let dtypes =
            [left, right].map(|value| real_class(value).map_or(Dtype::I64, |class| class.dtype));
        let narrowest = [
            dtypes[0].min(dtypes[1]),
            dtypes[0].max(dtypes[1]),
            Dtype::I64,
            Dtype::U64,
        ];
        let convert = |this: &mut Self, value: &Value, to| match *value {
            Value::Real(_, value) => this.b().cast(value, to),
            _ => {
                let wide = this.known_integer(value).unwrap_or_default();
                this.b().number(to, Number::Int(wide))
            }
        };
        if a.high < b.low
            || a.low > b.high
            || a.single().is_some_and(|only| b.single() == Some(only))
        {
            return self.b().boolean(test.holds(Some(a.low.cmp(&b.low))));
        }
        if let Some(dtype) = narrowest.into_iter().find(holds_both) {
            let (a, b) = (convert(self, left, dtype), convert(self, right, dtype));
            return self.b().compare(test, a, b);
        }
        let (signed, order) = if a.low < 0 {
            (left, Ordering::Less)
        } else {
            (right, Ordering::Greater)
        };
        let signed = convert(self, signed, Dtype::I64);
        let (a, b) = (
            convert(self, left, Dtype::U64),
            convert(self, right, Dtype::U64),
        );
        let builder = self.b();
        let is_negative = builder.compare_with(Comparison::Lt, signed, 0);
        let (if_negative, otherwise) = (
            builder.boolean(test.holds(Some(order))),
            builder.compare(test, a, b),
        );
        builder.select(is_negative, if_negative, otherwise)
    }

    /// Python compares an int with a float without rounding the int first.
    fn compare_exactly(&mut self, test: Comparison, int: ir::Value, float: ir::Value) -> ir::Value {
        let b = self.b();
        let rounded = b.cast(int, Dtype::F64);
        let roughly = b.compare(test, rounded, float);
        let is_small =
            matches!(b.f.number(float), Some(Number::Float(x)) if x.abs() < EXACT_IN_FLOAT as f64);
        if is_small || b.f[int].range.magnitude() <= EXACT_IN_FLOAT {
            return roughly;
        }
        let (tie, truncated) = (
            b.compare(Comparison::Eq, rounded, float),
            b.cast(float, Dtype::I64),
        );
        let beyond = b.compare_with(Comparison::Ge, float, 1 << 63);
        let (below, as_ints) = (
            b.boolean(test.holds(Some(Ordering::Less))),
            b.compare(test, int, truncated),
        );
        let exactly = b.select(beyond, below, as_ints);
        b.select(tie, exactly, roughly)
    }
}
