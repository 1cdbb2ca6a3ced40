//! Pure operations on integers and booleans. None may trap, even on operands that are poison.

use inkwell::IntPredicate::{EQ, NE, SGE, SGT, SLT, ULE, ULT};
use inkwell::values::InstructionOpcode::{
    self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};

use super::code::Operand;
use super::function::Emitter;
use crate::ir::{Binary, Def, Guard, Inst, Interval, Op, Polynomial, Value};
use crate::types::{Dtype, Kind};

fn opcode(op: Binary) -> InstructionOpcode {
    match op {
        Binary::Add => Add,
        Binary::Sub => Sub,
        Binary::Mul => Mul,
        Binary::And => And,
        Binary::Or => Or,
        Binary::Xor => Xor,
        _ => unreachable!("{op:?} is not one instruction on integers"),
    }
}

impl<'c> Emitter<'_, 'c> {
    pub fn on_integers(&self, inst: Inst, args: &[Operand<'c>]) -> Operand<'c> {
        let (code, data) = (self.code, &self.f[inst]);
        let dtype = self.f.dtype(data.results[0]);
        let (is_signed, width) = (dtype.kind() == Kind::Signed, 8 * dtype.size() as i128);
        let is_carried = |value: Value| matches!(self.f[value].def, Def::Param(_));
        match (&data.op, args) {
            (Op::Exact(op), &[a, b]) => code.exact(opcode(*op), a, b),
            (Op::Binary(op), &[a, b]) => match op {
                // The vectoriser knows a running `and` or `or` only in its bitwise form.
                Binary::And | Binary::Or if dtype == Dtype::Bool && is_carried(data.args[0]) => {
                    code.binary(opcode(*op), a, code.freeze(b))
                }
                Binary::And if dtype == Dtype::Bool => code.and(a, b),
                Binary::Or if dtype == Dtype::Bool => code.or(a, b),
                Binary::Min => code.intrinsic(if is_signed { "smin" } else { "umin" }, args),
                Binary::Max => code.intrinsic(if is_signed { "smax" } else { "umax" }, args),
                Binary::FloorDiv | Binary::Mod => self.divide(*op, data.args[0], data.args[1]),
                Binary::Shr if is_signed => code.binary(
                    AShr,
                    a,
                    code.intrinsic("umin", &[b, code.like(b, width - 1)]),
                ),
                Binary::Shl | Binary::Shr => {
                    let shifted = code.binary(if *op == Binary::Shl { Shl } else { LShr }, a, b);
                    code.select(code.compare_with(ULT, b, width), shifted, code.like(a, 0))
                }
                Binary::MulHigh => {
                    let [a, b] = [a, b].map(|it| code.resize(it, code.bytes(16), false));
                    let high = code.binary(LShr, code.binary(Mul, a, b), code.like(a, 64));
                    code.resize(high, code.word(), false)
                }
                Binary::Stretch => code.select(code.compare_with(EQ, b, 1), code.int(0), a),
                _ => code.binary(opcode(*op), a, b),
            },
            (Op::RangeLength, &[start, stop, step]) => self.range_length(start, stop, step),
            (Op::RangeItem, &[start, _, step, position]) => {
                code.binary(Add, start, code.binary(Mul, step, position))
            }
            (Op::Guard(guard), _) => {
                let operands: Vec<_> = args.iter().map(|&arg| code.freeze(arg)).collect();
                self.guard(guard, &data.args, &operands)
            }
            (op, _) => unreachable!("`{op}` is not on integers"),
        }
    }

    /// With Python's signs, and 0 for a zero divisor.
    fn divide(&self, op: Binary, dividend: Value, divisor: Value) -> Operand<'c> {
        let (f, code, wants_quotient) = (self.f, self.code, op == Binary::FloorDiv);
        let a = self.scalar(dividend);
        let (zero, one) = (code.like(a, 0), code.like(a, 1));
        let is_signed = f[dividend].range.low < 0;
        let b = code.freeze(self.scalar(divisor));
        if f[divisor].range.low < 0 {
            return self.divide_any_signs(wants_quotient, code.freeze(a), b);
        }
        // The complement of a negative number is not negative, and rounds the right way.
        let (safe, sign) = (
            code.intrinsic("umax", &[b, one]),
            code.compare_with(SLT, a, 0),
        );
        let sign = if is_signed {
            code.resize(sign, a.get_type(), true)
        } else {
            zero
        };
        let unsigned = code.binary(
            if wants_quotient { UDiv } else { URem },
            code.binary(Xor, a, sign),
            safe,
        );
        let result = code.binary(Xor, unsigned, sign);
        match wants_quotient {
            true => code.select(code.compare_with(EQ, b, 0), zero, result),
            false => code.binary(Add, result, code.binary(And, safe, sign)),
        }
    }

    fn divide_any_signs(
        &self,
        wants_quotient: bool,
        a: Operand<'c>,
        b: Operand<'c>,
    ) -> Operand<'c> {
        let code = self.code;
        let (zero, one) = (code.like(a, 0), code.like(a, 1));
        let may_trap = code.compare_with(ULE, code.binary(Add, b, one), 1);
        let safe = code.select(may_trap, one, b);
        let remainder = code.binary(SRem, a, safe);
        let signs_differ = code.compare_with(SLT, code.binary(Xor, remainder, b), 0);
        let rounded_up = code.and(code.compare_with(NE, remainder, 0), signs_differ);
        if !wants_quotient {
            return code.binary(Add, remainder, code.select(rounded_up, b, zero));
        }
        let quotient = code.binary(
            Sub,
            code.binary(SDiv, a, safe),
            code.select(rounded_up, one, zero),
        );
        code.select(may_trap, code.binary(Mul, a, b), quotient)
    }

    fn range_length(
        &self,
        start: Operand<'c>,
        stop: Operand<'c>,
        step: Operand<'c>,
    ) -> Operand<'c> {
        let (code, step, one) = (self.code, self.code.freeze(step), self.code.int(1));
        let ascends = code.compare_with(SGT, step, 0);
        let (low, high) = (
            code.select(ascends, start, stop),
            code.select(ascends, stop, start),
        );
        let stride = code.intrinsic(
            "umax",
            &[code.select(ascends, step, code.negate(step)), one],
        );
        let steps = code.binary(
            UDiv,
            code.binary(Sub, code.binary(Sub, high, low), one),
            stride,
        );
        code.select(
            code.compare(SLT, low, high),
            code.binary(Add, steps, one),
            code.int(0),
        )
    }

    fn guard(&self, guard: &Guard, values: &[Value], operands: &[Operand<'c>]) -> Operand<'c> {
        let code = self.code;
        let combine = |parts: &[Guard], op, empty| {
            let parts = parts.iter().map(|part| self.guard(part, values, operands));
            parts.fold(code.boolean(empty), |all, part| code.binary(op, all, part))
        };
        match guard {
            Guard::All(parts) => combine(parts, And, true),
            Guard::Any(parts) => combine(parts, Or, false),
            Guard::NonNegative(polynomial) => self.is_non_negative(polynomial, values, operands),
        }
    }

    /// In 64 bits where that is exact. Otherwise in 128, and false for operands too large for that.
    fn is_non_negative(
        &self,
        polynomial: &Polynomial,
        values: &[Value],
        operands: &[Operand<'c>],
    ) -> Operand<'c> {
        let code = self.code;
        let range = polynomial.range(|variable| self.f[values[variable.as_u32() as usize]].range);
        let ty = match range.is_some_and(|range| range.within(Interval::INT)) {
            true => code.word(),
            false if self.kernel.is_some() => {
                return self.is_surely_non_negative(polynomial, values, operands);
            }
            false => code.bytes(16),
        };
        let (mut sum, mut is_exact) = (code.integer(ty, 0), code.boolean(true));
        for (monomial, coefficient) in polynomial.terms() {
            let mut term = code.integer(ty, coefficient);
            for position in monomial.iter().map(|variable| variable.as_u32() as usize) {
                let is_signed = self.f.dtype(values[position]).kind() == Kind::Signed;
                let factor = code.resize(operands[position], ty, is_signed);
                term = code.binary(Mul, term, factor);
                if range.is_none() {
                    let size = code.intrinsic("abs", &[factor, code.boolean(false)]);
                    let is_small =
                        code.compare_with(ULT, size, 1 << polynomial.safe_bits().min(64));
                    is_exact = code.binary(And, is_exact, is_small);
                }
            }
            sum = code.binary(Add, sum, term);
        }
        code.binary(And, is_exact, code.compare_with(SGE, sum, 0))
    }
}
