//! Elements that can be computed in any order.

use crate::ir::{End, Function, Inst, Region};

/// The instruction and those that it holds.
pub fn with_inside(f: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    [inst].into_iter().chain(f.inside(inst))
}

/// Whether the regions of an instruction only read, and control always comes out of their end.
pub fn only_reads(f: &Function, inst: Inst) -> bool {
    let stays = |&region: &Region| match f[region].end {
        End::Yield(_) => true,
        End::Exit(target, _) | End::Next(target, _) => target >= inst,
        _ => false,
    };
    let is_quiet = |it: Inst| !f[it].op.has_effect() && !f[it].op.needs_caller();
    f.inside(inst).into_iter().all(is_quiet)
        && with_inside(f, inst).all(|it| f[it].regions.iter().all(stays))
}
