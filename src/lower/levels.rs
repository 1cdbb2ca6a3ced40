//! Which code is worth compiling again for a better CPU.

use super::loops::is_innermost;
use crate::ir::{Function, Inst, Op, Schedule, Unary, Unit};

/// How many of the CPU levels, lowest first, a unit can gain from. The second has every
/// instruction on scalars that matters; later ones have only wider vectors.
pub fn useful_levels(unit: &Unit) -> usize {
    let levels = unit.insts().map(|(f, inst)| match f[inst].op {
        Op::For(Schedule::Ordered | Schedule::Independent) if may_vectorise(f, inst) => usize::MAX,
        Op::For(Schedule::Lanes) => usize::MAX,
        Op::Unary(Unary::Neg | Unary::Abs | Unary::Not | Unary::Sqrt) => 1,
        Op::Unary(_) | Op::Fma | Op::MulAdd | Op::For(_) | Op::Loop => 2,
        _ => 1,
    });
    levels.max().unwrap_or(1)
}

fn may_vectorise(f: &Function, looped: Inst) -> bool {
    is_innermost(f, looped) && !f.inside(looped).iter().any(|&inst| f[inst].op.may_fail())
}
