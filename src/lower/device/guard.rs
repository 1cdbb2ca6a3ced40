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
        let sorted = Copier::run(f, SizesFirst { is_done: false });
        let is_size = |op: &Op| {
            matches!(
                op,
                Op::Dim(_) | Op::Device(DeviceOp::Grid(Grid::GlobalSize | Grid::LocalSize, _))
            )
        };
        let rest = (sorted[sorted.body].insts.iter()).find(|&&it| !is_size(&sorted[it].op))?;
        let findings = Findings::from_here_on(&sorted, *rest)?;
        Some((sorted, findings))
    }

    fn apply(f: &mut Function, (sorted, findings): Self::Match, _: &Context) {
        *f = Copier::run(&sorted, findings);
    }
}

struct SizesFirst {
    is_done: bool,
}

impl Edit<'_> for SizesFirst {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if !std::mem::replace(&mut copier.edit.is_done, true) {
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
        copier.copy(inst)
    }
}
