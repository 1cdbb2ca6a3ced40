//! Checks as plain arithmetic, which vectorises.

use crate::ir::{Binary, Builder, Op, Value};
use crate::types::Comparison;

impl Builder {
    /// The result of a `Checked` or an `Index`, and a condition under which it is right.
    pub(super) fn unchecked(&mut self, op: &Op, [a, b]: [Value; 2]) -> [Value; 2] {
        if let Op::Checked(op) = *op {
            let result = self.binary(op, a, b);
            return [result, self.surely_fits(op, [a, b], result)];
        }
        let (is_negative, from_end) = (
            self.compare_with(Comparison::Lt, a, 0),
            self.binary(Binary::Add, a, b),
        );
        let index = self.select(is_negative, from_end, a);
        let sides = [
            self.compare_with(Comparison::Ge, index, 0),
            self.compare(Comparison::Lt, index, b),
        ];
        [index, self.binary(Binary::And, sides[0], sides[1])]
    }

    /// False if the wrapped result has overflowed, and for some large products that have not.
    fn surely_fits(&mut self, op: Binary, [a, b]: [Value; 2], result: Value) -> Value {
        if op != Binary::Mul {
            let other = if op == Binary::Add {
                self.binary(Binary::Xor, b, result)
            } else {
                self.binary(Binary::Xor, a, b)
            };
            let changed = self.binary(Binary::Xor, a, result);
            let signs = self.binary(Binary::And, changed, other);
            return self.compare_with(Comparison::Ge, signs, 0);
        }
        let smaller = self.f[a]
            .range
            .magnitude()
            .min(self.f[b].range.magnitude())
            .clamp(1, 1 << 31);
        let mut fits = self.boolean(true);
        let is_first_smaller = self.f[a].range.magnitude() <= self.f[b].range.magnitude();
        for (factor, is_smaller) in [(a, is_first_smaller), (b, !is_first_smaller)] {
            let most = if is_smaller {
                smaller
            } else {
                i128::from(i64::MAX) / smaller
            };
            for (test, bound) in [(Comparison::Le, most), (Comparison::Ge, -most)] {
                let within = self.compare_with(test, factor, bound);
                fits = self.binary(Binary::And, fits, within);
            }
        }
        fits
    }
}
