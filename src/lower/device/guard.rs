//! Tests once, from the lengths of the arrays and the size of the grid, for the checks of a whole
//! kernel. Every work item gets the same answer, so a group stays in one copy.

use crate::ir::{Copier, DeviceOp, Edit, Function, Grid, Inst, Op, Step, Ty};
use crate::lower::checks::Findings;
use crate::manifest::Device;
use crate::rewrite::{Context, Goal, Rewrite};

pub struct GuardKernel;

impl Rewrite for GuardKernel {
    const NAME: &'static str = "guard-kernel";
    type Match = (Function, Findings);

    fn find(f: &Function, context: &Context) -> Option<Self::Match> {
        let is_kernel =
            context.options.device != Device::Cpu && context.current == context.unit.entry;
        (is_kernel && context.goal == Goal::Speed).then_some(())?;
        let sorted = Copier::run(f, CommonFirst { is_done: false });
        let is_common = |op: &Op| {
            matches!(
                op,
                Op::Dim(_)
                    | Op::Device(
                        DeviceOp::Shared | DeviceOp::Grid(Grid::GlobalSize | Grid::LocalSize, _)
                    )
            )
        };
        let rest = (sorted[sorted.body].insts.iter()).find(|&&it| !is_common(&sorted[it].op))?;
        let findings = Findings::from_here_on(&sorted, *rest)?;
        Some((sorted, findings))
    }

    fn apply(f: &mut Function, (sorted, findings): Self::Match, _: &Context) {
        *f = Copier::run(&sorted, findings);
    }
}

/// Puts what the guard reads before all else, and the shared arrays too, so that both copies use the same.
struct CommonFirst {
    is_done: bool,
}

impl Edit<'_> for CommonFirst {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        let is_shared = |&it: &Inst| f[it].op == Op::Device(DeviceOp::Shared);
        if !std::mem::replace(&mut copier.edit.is_done, true) {
            for shared in f.all_insts().into_iter().filter(is_shared) {
                let array = copier.copy(shared)?;
                copier.bind(&f[shared].results, &array);
            }
            let b = &mut copier.b;
            for param in b.f.params().to_vec() {
                if b.f[param].ty.is_array() {
                    b.shape(param);
                }
            }
            for size in [Grid::GlobalSize, Grid::LocalSize] {
                for axis in 0..3 {
                    b.pure(Op::Device(DeviceOp::Grid(size, axis)), &[], Ty::INT);
                }
            }
        }
        match is_shared(&inst) {
            true => Ok(copier.values(&f[inst].results)),
            false => copier.copy(inst),
        }
    }
}
