//! Pure operations on numbers, and what is particular to floats.

use inkwell::attributes::AttributeLoc;
use inkwell::values::InstructionOpcode::{
    BitCast, FAdd, FDiv, FMul, FPExt, FPToSI, FPToUI, FPTrunc, FSub, SIToFP, UIToFP,
};
use inkwell::values::{BasicValue, FastMathFlags};
use inkwell::{FloatPredicate, IntPredicate};

use super::code::Operand;
use super::function::Emitter;
use super::support;
use crate::ir::{Binary, Inst, Op, Unary, Value};
use crate::types::{Comparison, Dtype, Kind};

impl<'c> Emitter<'_, 'c> {
    /// A complex result is a record.
    pub fn arithmetic(&self, inst: Inst) -> Operand<'c> {
        let (code, data) = (self.code, &self.f[inst]);
        let (args, dtype) = (self.operands(&data.args), self.f.dtype(data.results[0]));
        match (&data.op, args.as_slice()) {
            (Op::Unary(op), &[a]) => self.unary(*op, a, dtype),
            (Op::Binary(op), &[a, b]) if dtype.kind() == Kind::Float => self.on_floats(*op, a, b),
            (Op::Compare(test), &[a, b]) => {
                self.compare(*test, a, b, self.f.dtype(data.args[0]).kind())
            }
            (Op::Select, &[condition, a, b]) => code.select(condition, a, b),
            (Op::Cast, _) => self.convert(data.args[0], dtype),
            (Op::Bitcast, &[a]) => {
                let bits = code.in_memory(a, self.f.dtype(data.args[0]));
                code.in_register(code.cast(BitCast, bits, code.stored(dtype)), dtype)
            }
            (Op::Fma, _) => code.intrinsic("fma", &args),
            (Op::MulAdd, _) if self.translation.cpu.has_fma() => code.intrinsic("fma", &args),
            (Op::MulAdd, &[a, b, c]) => code.binary(FAdd, code.binary(FMul, a, b), c),
            (Op::HasFma, _) => code.boolean(self.translation.cpu.has_fma()),
            (Op::Libm(function), _) => code.call(function, &args),
            (Op::LibmWhere(function), _) => {
                let call = code.run(&format!("where.{function}"), &args);
                let variants = support::variants(function, args.len());
                let attribute = (code.context)
                    .create_string_attribute("vector-function-abi-variant", &variants);
                call.add_attribute(AttributeLoc::Function, attribute);
                call.try_as_basic_value().unwrap_basic()
            }
            _ => self.on_integers(inst, &args),
        }
    }

    fn unary(&self, op: Unary, a: Operand<'c>, dtype: Dtype) -> Operand<'c> {
        let code = self.code;
        let defined_everywhere = |name| code.intrinsic(name, &[a, code.boolean(false)]);
        match (op, dtype.kind()) {
            (Unary::Neg, _) => code.negate(a),
            (Unary::Not, _) => code.not(a),
            (Unary::Abs, Kind::Float) => code.intrinsic("fabs", &[a]),
            (Unary::Abs, Kind::Signed) => defined_everywhere("abs"),
            (Unary::Abs, _) => a,
            (Unary::Popcount, _) => code.intrinsic("ctpop", &[a]),
            (Unary::Clz, _) => defined_everywhere("ctlz"),
            (Unary::Ctz, _) => defined_everywhere("cttz"),
            (Unary::Sqrt, _) => code.intrinsic("sqrt", &[a]),
            (Unary::Floor, _) => code.intrinsic("floor", &[a]),
            (Unary::Ceil, _) => code.intrinsic("ceil", &[a]),
            (Unary::Trunc, _) => code.intrinsic("trunc", &[a]),
            (Unary::Rint, _) => code.intrinsic("rint", &[a]),
        }
    }

    fn on_floats(&self, op: Binary, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        let code = self.code;
        match op {
            Binary::Add => code.binary(FAdd, a, b),
            Binary::Sub => code.binary(FSub, a, b),
            Binary::Mul => code.binary(FMul, a, b),
            Binary::Div => code.binary(FDiv, a, b),
            Binary::Min => code.intrinsic("minimum", &[a, b]),
            Binary::Max => code.intrinsic("maximum", &[a, b]),
            Binary::CopySign => code.intrinsic("copysign", &[a, b]),
            Binary::LooseAdd => {
                let sum = code.binary(FAdd, a, b);
                let products = [a, b].map(|it| {
                    it.as_instruction_value()
                        .filter(|it| it.get_opcode() == FMul)
                });
                let loose = FastMathFlags::AllowReassoc
                    | FastMathFlags::NoSignedZeros
                    | FastMathFlags::AllowContract;
                let flags = [
                    loose,
                    FastMathFlags::AllowContract,
                    FastMathFlags::AllowContract,
                ];
                for (operation, flags) in [sum.as_instruction_value()]
                    .into_iter()
                    .chain(products)
                    .zip(flags)
                {
                    operation
                        .into_iter()
                        .for_each(|it| it.set_fast_math_flags(flags).expect("it is on floats"));
                }
                sum
            }
            _ => unreachable!("{op:?} is not for floats"),
        }
    }

    fn compare(&self, test: Comparison, a: Operand<'c>, b: Operand<'c>, kind: Kind) -> Operand<'c> {
        use {FloatPredicate as Float, IntPredicate as Int};
        let (float, signed, unsigned) = match test {
            Comparison::Eq => (Float::OEQ, Int::EQ, Int::EQ),
            Comparison::Ne => (Float::UNE, Int::NE, Int::NE),
            Comparison::Lt => (Float::OLT, Int::SLT, Int::ULT),
            Comparison::Le => (Float::OLE, Int::SLE, Int::ULE),
            Comparison::Gt => (Float::OGT, Int::SGT, Int::UGT),
            Comparison::Ge => (Float::OGE, Int::SGE, Int::UGE),
        };
        match kind {
            Kind::Float => self.code.compare_floats(float, a, b),
            Kind::Signed => self.code.compare(signed, a, b),
            _ => self.code.compare(unsigned, a, b),
        }
    }

    fn convert(&self, value: Value, to: Dtype) -> Operand<'c> {
        let (code, a, from, ty) = (
            self.code,
            self.scalar(value),
            self.f.dtype(value),
            self.code.real(to),
        );
        match (from.kind(), to.kind()) {
            (Kind::Float, Kind::Float) => code.cast(if to > from { FPExt } else { FPTrunc }, a, ty),
            (Kind::Float, _) => self.truncate(a, to),
            (Kind::Signed, Kind::Float) => code.cast(SIToFP, a, ty),
            (_, Kind::Float) => code.cast(UIToFP, a, ty),
            (kind, _) => code.resize(a, ty, kind == Kind::Signed),
        }
    }

    /// By way of the signed integer that a C compiler would use, so that small excesses wrap.
    fn truncate(&self, a: Operand<'c>, to: Dtype) -> Operand<'c> {
        let code = self.code;
        let wide = if to.size() < 4 || to == Dtype::I32 {
            code.bytes(4)
        } else {
            code.word()
        };
        let signed = code.freeze(code.cast(FPToSI, a, wide));
        if to != Dtype::U64 {
            return code.resize(signed, code.real(to), true);
        }
        let limit = a
            .get_type()
            .into_float_type()
            .const_float(-(i64::MIN as f64));
        let is_large = code.compare_floats(FloatPredicate::OGE, a, limit.into());
        code.select(is_large, code.freeze(code.cast(FPToUI, a, wide)), signed)
    }
}
