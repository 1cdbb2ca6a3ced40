//! Arithmetic without what SPIR-V lacks: overflow flags, 128-bit integers, and a `min` that keeps NaN.

use inkwell::FloatPredicate::{OEQ, OGT, OLT, UNO};
use inkwell::IntPredicate::{EQ, SGE, SLE, SLT, ULT};
use inkwell::values::InstructionOpcode::{AShr, Add, And, BitCast, FAdd, LShr, Mul, Or, Sub, Xor};

use crate::backend::llvm::code::Operand;
use crate::backend::llvm::function::Emitter;
use crate::ir::{Binary, DeviceOp, Grid, Inst, Op, Polynomial, Value};
use crate::types::Comparison::{Ge, Gt, Le, Lt};
use crate::types::Kind;

/// Two numbers below 2 to this power have a sum that fits.
const SAFE_BITS: u32 = 62;

impl<'c> Emitter<'_, 'c> {
    /// Says whether the instruction was one of these.
    pub(super) fn narrow_arithmetic(&mut self, inst: Inst) -> bool {
        let (f, data) = (self.f, &self.f[inst]);
        if let Some(truth) = self.comparison_by_group(inst) {
            self.bind(&data.results, &[truth]);
            return true;
        }
        let (Op::Checked(op) | Op::Binary(op), &[x, y]) = (&data.op, &data.args[..]) else {
            return false;
        };
        let (a, b) = (self.scalar(x), self.scalar(y));
        let result = match op {
            _ if data.op.is_check() => {
                let (result, fits) = self.wrapping(*op, a, b);
                self.require(inst, fits, &[]);
                result
            }
            Binary::MulHigh => self.high_product(a, b),
            Binary::Min | Binary::Max if f.dtype(x).kind() == Kind::Float => {
                self.extreme(*op, a, b, f.dtype(x).size())
            }
            _ => return false,
        };
        self.bind(&data.results, &[result]);
        true
    }

    /// Nearly every kernel compares its position with a length. Where the whole group is inside, a
    /// driver that runs it as a loop can then leave that out. With more axes, the loop is too short.
    fn comparison_by_group(&self, inst: Inst) -> Option<Operand<'c>> {
        let (f, code) = (self.f, self.code);
        let (is_inside, position, limit) = match (&f[inst].op, &f[inst].args[..]) {
            (Op::Compare(Lt), &[a, b]) | (Op::Compare(Gt), &[b, a]) => (true, a, b),
            (Op::Compare(Ge), &[a, b]) | (Op::Compare(Le), &[b, a]) => (false, a, b),
            _ => return None,
        };
        let is_position =
            *f.expression(position)?.0 == Op::Device(DeviceOp::Grid(Grid::GlobalId, 0));
        (is_position && self.kernel().gpu.may_loop_over_groups()).then_some(())?;
        let has_other_axis = |it: Inst| matches!(f[it].op, Op::Device(DeviceOp::Grid(_, 1..)));
        (!f.all_insts().into_iter().any(has_other_axis)).then_some(())?;
        let [group, size] =
            ["gpu.group_id", "gpu.local_size"].map(|it| code.call(it, &[code.int32(0)]));
        let end = code.binary(Mul, code.binary(Add, group, code.int(1)), size);
        let [position, limit] = [position, limit].map(|it| self.scalar(it));
        let inside = code.binary(
            Or,
            code.compare(SLE, end, limit),
            code.compare(SLT, position, limit),
        );
        Some(if is_inside { inside } else { code.not(inside) })
    }

    /// The result modulo 2**64, and whether it is the true one.
    fn wrapping(&self, op: Binary, a: Operand<'c>, b: Operand<'c>) -> (Operand<'c>, Operand<'c>) {
        let code = self.code;
        let sign = |x| code.binary(AShr, x, code.int(63));
        if op == Binary::Mul {
            let product = code.binary(Mul, a, b);
            let excess = code.binary(
                Add,
                code.binary(And, sign(a), b),
                code.binary(And, sign(b), a),
            );
            let high = code.binary(Sub, self.high_product(a, b), excess);
            return (product, code.compare(EQ, high, sign(product)));
        }
        let result = code.binary(if op == Binary::Add { Add } else { Sub }, a, b);
        let other = if op == Binary::Add { result } else { a };
        let flips = code.binary(And, code.binary(Xor, a, result), code.binary(Xor, b, other));
        (result, code.compare_with(SGE, flips, 0))
    }

    fn high_product(&self, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        let code = self.code;
        let high = |x| code.binary(LShr, x, code.int(32));
        let low = |x| code.binary(And, x, code.int(u32::MAX.into()));
        let product_plus = |x, y, z| code.binary(Add, code.binary(Mul, x, y), z);
        let first = product_plus(high(a), low(b), high(code.binary(Mul, low(a), low(b))));
        let second = product_plus(low(a), high(b), low(first));
        product_plus(
            high(a),
            high(b),
            code.binary(Add, high(first), high(second)),
        )
    }

    /// NaN wins, and -0.0 is below 0.0.
    fn extreme(&self, op: Binary, a: Operand<'c>, b: Operand<'c>, size: usize) -> Operand<'c> {
        let code = self.code;
        let (wins, join) = if op == Binary::Min {
            (OLT, Or)
        } else {
            (OGT, And)
        };
        let [x, y] = [a, b].map(|it| code.cast(BitCast, it, code.bytes(size)));
        let tie = code.cast(BitCast, code.binary(join, x, y), a.get_type());
        let ordered = code.select(code.compare_floats(wins, a, b), a, b);
        let number = code.select(code.compare_floats(OEQ, a, b), tie, ordered);
        code.select(
            code.compare_floats(UNO, a, b),
            code.binary(FAdd, a, b),
            number,
        )
    }

    /// A guard's test in 64 bits. It is false for operands that are too large for that.
    pub fn is_surely_non_negative(
        &self,
        polynomial: &Polynomial,
        values: &[Value],
        operands: &[Operand<'c>],
    ) -> Operand<'c> {
        let (code, limit) = (self.code, 1i128 << SAFE_BITS);
        let varying = || polynomial.terms().filter(|(it, _)| !it.is_empty());
        let constant = polynomial.terms().find(|(it, _)| it.is_empty());
        let constant = constant.map_or(0, |(_, it)| it).min(limit);
        let weight = varying().fold(1i128, |sum, (_, it)| {
            sum.saturating_add(it.saturating_abs())
        });
        if constant < -limit || weight >= limit {
            return code.boolean(false);
        }
        let (mut sum, mut is_exact) = (code.int(constant as i64), code.boolean(true));
        for (monomial, coefficient) in varying() {
            let most = 1i64 << ((SAFE_BITS - 1 - weight.ilog2()) / monomial.len() as u32);
            let mut term = code.int(coefficient as i64);
            for position in monomial.iter().map(|variable| variable.as_u32() as usize) {
                let is_signed = self.f.dtype(values[position]).kind() == Kind::Signed;
                let factor = code.resize(operands[position], code.word(), is_signed);
                term = code.binary(Mul, term, factor);
                if self.f[values[position]].range.magnitude() > most.into() {
                    let below = if is_signed { most } else { 0 };
                    let shifted = code.binary(Add, factor, code.int(below));
                    let is_small = code.compare(ULT, shifted, code.int(below + most));
                    is_exact = code.binary(And, is_exact, is_small);
                }
            }
            sum = code.binary(Add, sum, term);
        }
        code.binary(And, is_exact, code.compare_with(SGE, sum, 0))
    }
}
