//! How a work item fails.
//!
//! The first to fail fills in the error record. Then it leaves the kernel, unless that has barriers,
//! where its group would wait for it. There it is marked as dead, and runs only what is pure or
//! steers the [`Convoy`](crate::lower::Convoy). Any other instruction is a *stretch*, which the dead
//! skip with zeros for its results. What fails outside a stretch fails for the whole group.

use inkwell::IntPredicate::EQ;

use crate::backend::llvm::code::{Label, Operand};
use crate::backend::llvm::function::Emitter;
use crate::ir::{DeviceOp, Inst, Op, Region, Site};
use crate::types::{Dtype, Piece};

impl<'c> Emitter<'_, 'c> {
    fn is_alive(&self) -> Operand<'c> {
        (self.code).load(self.code.real(Dtype::Bool), self.kernel().is_alive)
    }

    fn escape_to(&mut self, label: Option<Label<'c>>) {
        self.kernel.as_mut().expect("this is a kernel").escape = label;
    }

    pub fn kernel_inst(&mut self, inst: Inst) {
        let (code, data, kernel) = (self.code, &self.f[inst], self.kernel());
        let is_for_all =
            data.op.is_pure() || matches!(data.op, Op::Device(DeviceOp::Shared) | Op::Stack { .. });
        if kernel.escape.is_some() || is_for_all || kernel.convoy.steering.contains(&inst) {
            if data.op != Op::Loop {
                self.vote_at(inst);
            }
            return self.inst(inst);
        }
        let (body, after) = (code.block(), self.label(&data.results));
        code.expect(self.is_alive(), [body, code.pass_zeros(&after)]);
        code.enter(body);
        self.escape_to(Some(after.clone()));
        self.inst(inst);
        self.escape_to(None);
        self.jump(&after, &data.results, &data.results);
        self.arrive(&after, &data.results);
    }

    pub fn vote_at(&self, inst: Inst) {
        let (code, voters) = (self.code, self.kernel.as_ref());
        if let Some(kernel) = voters.filter(|it| it.convoy.votes.contains(&inst)) {
            let (is_whole, rest) = (code.call("gpu.vote", &[self.is_alive()]), code.block());
            code.expect(is_whole, [rest, kernel.exit]);
            code.enter(rest);
        }
    }

    /// Ends a region that the living never come to the end of. The dead may have skipped its last
    /// instruction, and go where that would have. If it would only have raised or returned, none are alive.
    pub fn dead_end(&self, region: Region) {
        let (f, code) = (self.f, self.code);
        let Some(kernel) = self.kernel.as_ref().filter(|it| it.escape.is_none()) else {
            return code.unreachable();
        };
        let last = f[region].insts.last().into_iter();
        let held = Vec::from_iter(last.flat_map(|&it| f.inside(it).into_iter().chain([it])));
        let regions = held.iter().flat_map(|&it| &f[it].regions);
        let mut targets = regions.filter_map(|&it| f[it].end.target());
        match targets.find(|it| !held.contains(it)) {
            _ if held
                .last()
                .is_some_and(|it| kernel.convoy.steering.contains(it)) =>
            {
                code.unreachable();
            }
            Some(target) => drop(code.jump(code.pass_zeros(&self.labels[&target]))),
            None => self.leave_kernel(),
        }
    }

    /// PoCL 7.1 makes a whole group follow its first work item, if their paths join only where they
    /// also join one with other barriers on it.
    pub fn rally(&self, region: Region) {
        let kernel = self
            .kernel
            .as_ref()
            .filter(|it| it.gpu.may_loop_over_groups());
        if kernel.is_some_and(|it| it.convoy.rallies.contains(&region)) {
            self.code.run("gpu.barrier", &[]);
        }
    }

    /// From a stretch, it joins the dead.
    pub fn leave_kernel(&self) {
        let (code, kernel) = (self.code, self.kernel());
        code.store(kernel.is_alive, code.boolean(false));
        code.jump((kernel.escape.as_ref()).map_or(kernel.exit, |it| code.pass_zeros(it)));
    }

    pub fn fail_on_device(&mut self, site: &Site, slots: &[Operand<'c>]) {
        let (code, record) = (self.code, self.context);
        let position = (self.translation.sites.get_index_of(site)).expect("every site is listed");
        let before = code.call("gpu.claim", &[record, code.int32(position + 1)]);
        let [first, rest] = [code.block(), code.block()];
        code.branch(code.compare_with(EQ, before, 0), [first, rest]);
        code.enter(first);
        let used = site.text.iter().map(Piece::slots).sum();
        self.write_slots(code.slot(record, 1), &slots[..slots.len().min(used)]);
        code.jump(rest);
        code.enter(rest);
        self.leave_kernel();
    }
}
