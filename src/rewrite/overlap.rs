//! Answers tests for overlap between arrays that cannot share memory.

use rustc_hash::FxHashSet;

use super::{Context, Rewrite};
use crate::ir::{Aliases, Copier, Edit, Function, Inst, Op, Step};

pub struct SettleOverlaps;

impl Rewrite for SettleOverlaps {
    const NAME: &'static str = "settle-overlaps";
    type Match = Settled;

    fn find(f: &Function, _: &Context) -> Option<Settled> {
        let mut tests = f.all_insts();
        tests.retain(|&inst| matches!(f[inst].op, Op::Conflicts { .. }));
        let aliases = (!tests.is_empty()).then(|| Aliases::new(f))?;
        tests.retain(|&inst| !aliases.may_overlap(f[inst].args[0], f[inst].args[1]));
        (!tests.is_empty()).then(|| Settled(tests.into_iter().collect()))
    }

    fn apply(f: &mut Function, settled: Settled, _: &Context) {
        *f = Copier::run(f, settled);
    }
}

pub struct Settled(FxHashSet<Inst>);

impl Edit<'_> for Settled {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        match copier.edit.0.contains(&inst) {
            true => Ok([copier.b.boolean(false)][..].into()),
            false => copier.copy(inst),
        }
    }
}
