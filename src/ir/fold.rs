//! Local simplifications, made as each instruction is built.

use std::cmp::Ordering;

use super::constant::evaluate;
use super::{Binary, Builder, Interval, Number, Op, Site, Ty, Unary, Value, Values};
use crate::types::{Comparison, Dtype, Kind};

impl Builder {
    /// The results of an instruction, if it can be replaced by something simpler.
    pub(super) fn fold(
        &mut self,
        op: &Op,
        args: &[Value],
        ty: Option<Ty>,
        site: Option<&Site>,
    ) -> Option<Values> {
        if let Some(Ty::Real(dtype)) = ty
            && let Some(bits) = evaluate(&self.f, op, args, dtype)
        {
            return Some([self.constant(Ty::Real(dtype), bits)][..].into());
        }
        let value = match (op, args) {
            (Op::Check, &[holds, ..]) => return self.truth(holds)?.then(Values::new),
            (Op::Load | Op::Store, _) => return self.access_through_view(op, args, site),
            (Op::Unary(op), &[a]) => self.fold_unary(*op, a)?,
            (Op::Binary(op), &[a, b]) => self.fold_wrapping(*op, a, b)?,
            (Op::Exact(op), &[a, b]) => self.fold_exact(*op, a, b)?,
            (Op::Checked(op), &[a, b]) => self.fits(*op, a, b).then(|| self.exact(*op, a, b))?,
            (Op::Compare(test), &[a, b]) => self.fold_compare(*test, a, b)?,
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b)?,
            (Op::Cast, &[a]) => self.fold_cast(a, ty?)?,
            (Op::Bitcast, &[a]) => (Some(self.f[a].ty) == ty).then_some(a)?,
            (Op::LibmWhere(_), &[rare, usual, ..]) => (!self.truth(rare)?).then_some(usual)?,
            (Op::Index, &[index, length]) => self.fold_index(index, length)?,
            (Op::Broadcast, &[n, m, ..]) => self.fold_broadcast(n, m)?,
            (Op::Dim(axis), &[array]) => match self.f.expression(array) {
                Some((Op::ReadOnly, &[base])) => self.dim(base, *axis),
                _ => self.known_dim(array, *axis)?,
            },
            (Op::Stride(axis), &[array]) => self.fold_stride(array, *axis)?,
            (Op::Conflicts { elementwise: true }, &[a, b]) => {
                let is_view = self.f.expression(a).is_some_and(|(op, _)| op.is_view());
                let is_same = a == b || (is_view && self.f.expression(a) == self.f.expression(b));
                is_same.then(|| self.boolean(false))?
            }
            (Op::View(walks), _) => self.is_whole_view(walks, args).then_some(args[0])?,
            _ => return None,
        };
        Some([value][..].into())
    }

    fn fits(&self, op: Binary, a: Value, b: Value) -> bool {
        Interval::binary(op, self.f[a].range, self.f[b].range).within(Interval::INT)
    }

    fn is_float(&self, value: Value) -> bool {
        self.f.dtype(value).kind() == Kind::Float
    }

    fn fold_unary(&mut self, op: Unary, a: Value) -> Option<Value> {
        match (op, self.f.expression(a)) {
            (Unary::Abs, _) if self.f[a].range.low >= 0 => Some(a),
            (Unary::Not, _) if self.truth(a).is_some() => Some(self.boolean(!self.truth(a)?)),
            (Unary::Not, Some((Op::Unary(Unary::Not), &[opposite]))) => Some(opposite),
            _ => None,
        }
    }

    fn fold_wrapping(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        if self.is_float(a) {
            let is_one = self.f.number(b) == Some(Number::Float(1.0));
            return (is_one && matches!(op, Binary::Mul | Binary::Div)).then_some(a);
        }
        let (left, right) = (self.f[a].range, self.f[b].range);
        match op {
            Binary::And | Binary::Or if self.f[a].ty == Ty::BOOL => {
                let decisive = op == Binary::Or;
                match (self.truth(a), self.truth(b)) {
                    (Some(truth), _) | (_, Some(truth)) if truth == decisive => {
                        Some(self.boolean(decisive))
                    }
                    (Some(_), _) => Some(b),
                    (_, Some(_)) => Some(a),
                    _ => (a == b).then_some(a),
                }
            }
            Binary::Add | Binary::Sub | Binary::Mul if self.f[a].ty == Ty::INT => (self
                .identity(op, a, b))
            .or_else(|| self.fits(op, a, b).then(|| self.exact(op, a, b))),
            Binary::Min if a == b || left.high <= right.low => Some(a),
            Binary::Min if right.high <= left.low => Some(b),
            Binary::Max if a == b || left.low >= right.high => Some(a),
            Binary::Max if right.low >= left.high => Some(b),
            Binary::Mod if left.low >= 0 && (left.high == 0 || left.high < right.low) => Some(a),
            Binary::FloorDiv | Binary::Mod => {
                let power = right
                    .single()
                    .filter(|&it| it > 0 && it.count_ones() == 1)?;
                let (op, operand) = match op {
                    Binary::Mod => (Binary::And, power - 1),
                    _ => (Binary::Shr, power.ilog2().into()),
                };
                let operand = self.number(self.f.dtype(a), Number::Int(operand));
                Some(self.binary(op, a, operand))
            }
            Binary::Shr => (right.single()? == 0).then_some(a),
            Binary::Stretch => self.fold_stretch(a, b),
            _ => None,
        }
    }

    fn identity(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        match (op, self.f.integer(a), self.f.integer(b)) {
            (Binary::Add | Binary::Sub, _, Some(0)) | (Binary::Mul, _, Some(1)) => Some(a),
            (Binary::Add, Some(0), _) | (Binary::Mul, Some(1), _) => Some(b),
            (Binary::Sub, ..) if a == b => Some(self.int(0)),
            (Binary::Sub, ..) => match self.f.expression(a)? {
                (Op::Exact(Binary::Add) | Op::Checked(Binary::Add), &[base, step]) => {
                    (base == b).then_some(step)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Gathers constants on the right, so that `(n - 1) - 1` and `n - 2` are one value.
    fn fold_exact(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        if let Some(same) = self.identity(op, a, b) {
            return Some(same);
        }
        if op != Binary::Sub && self.f.integer(a).is_some() {
            return Some(self.exact(op, b, a));
        }
        let offset = self.f.integer(b)?;
        let (base, offset) = match (op, self.f.expression(a)) {
            (Binary::Sub, _) => (a, -offset),
            (Binary::Add, Some((Op::Exact(Binary::Add), &[base, inner]))) => {
                (base, offset + self.f.integer(inner)?)
            }
            _ => return None,
        };
        let offset = self.int(offset.try_into().ok()?);
        Some(self.exact(Binary::Add, base, offset))
    }

    fn fold_compare(&mut self, test: Comparison, a: Value, b: Value) -> Option<Value> {
        if self.is_float(a) {
            return None;
        }
        let gap = match a == b {
            true => Interval::exactly(0),
            false => self.f[a].range - self.f[b].range,
        };
        let possible = gap.low.cmp(&0)..=gap.high.cmp(&0);
        let mut answers = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .filter(|order| possible.contains(order))
            .map(|order| test.holds(Some(order)));
        let first = answers.next()?;
        (answers.all(|answer| answer == first)).then(|| self.boolean(first))
    }

    fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(truth) = self.truth(condition).or((a == b).then_some(true)) {
            return Some(if truth { a } else { b });
        }
        if self.f[a].ty == Ty::BOOL {
            let when_true = self.truth(a).or((a == condition).then_some(true));
            let when_false = self.truth(b).or((b == condition).then_some(false));
            let (op, negate, other) = match (when_true, when_false) {
                (_, Some(false)) => (Binary::And, false, a),
                (Some(true), _) => (Binary::Or, false, b),
                (_, Some(true)) => (Binary::Or, true, a),
                (Some(false), _) => (Binary::And, true, b),
                (None, None) => return None,
            };
            let first = if negate {
                self.not(condition)
            } else {
                condition
            };
            return Some(self.binary(op, first, other));
        }
        let (&Op::Compare(test), &[left, right]) = self.f.expression(condition)? else {
            return None;
        };
        let test = match (left, right) {
            _ if self.is_float(left) => return None,
            operands if operands == (a, b) => test,
            operands if operands == (b, a) => test.swapped(),
            _ => return None,
        };
        Some(match test {
            Comparison::Lt | Comparison::Le => self.binary(Binary::Min, a, b),
            Comparison::Gt | Comparison::Ge => self.binary(Binary::Max, a, b),
            Comparison::Eq => b,
            Comparison::Ne => a,
        })
    }

    fn fold_cast(&mut self, a: Value, to: Ty) -> Option<Value> {
        match (self.f.expression(a), to) {
            _ if self.f[a].ty == to => Some(a),
            (_, Ty::Real(Dtype::Bool)) => Some(self.compare_with(Comparison::Ne, a, 0)),
            (Some((Op::Cast, &[inner])), Ty::Real(Dtype::F32))
                if self.f[inner].ty == to && self.is_float(a) =>
            {
                Some(inner)
            }
            (Some((Op::Cast, &[inner])), Ty::Real(to)) if self.f.keeps_value(a, inner) => {
                Some(self.cast(inner, to))
            }
            _ => None,
        }
    }

    fn fold_index(&mut self, index: Value, length: Value) -> Option<Value> {
        let (range, shortest) = (self.f[index].range, self.f[length].range.low);
        if range.low >= 0 && range.high < shortest {
            return Some(index);
        }
        (range.high < 0 && range.low >= -shortest).then(|| self.exact(Binary::Add, length, index))
    }
}

impl super::Function {
    /// Whether `result`, a cast of the integer `operand`, is the same integer.
    pub fn keeps_value(&self, result: Value, operand: Value) -> bool {
        self.dtype(result).is_integer() && self[operand].range.within(Interval::of(self[result].ty))
    }
}
