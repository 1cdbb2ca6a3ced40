//! How a work item fails.
//!
//! The first to fail fills in the error record. Then it leaves the kernel, unless that has barriers,
//! where its group would wait for it. There it is marked as dead, and runs only what is pure or
//! steers the [`Convoy`]. Any other instruction is a *stretch*, which the dead
//! skip with zeros for its results. What fails outside a stretch fails for the whole group.

use inkwell::IntPredicate::EQ;

use crate::backend::llvm::code::Operand;
use crate::backend::llvm::function::Emitter;
use crate::ir::{DeviceOp, Inst, Op, Region, Site, Value};
use crate::lower::Convoy;
use crate::types::{Dtype, Piece};

impl<'c> Emitter<'_, 'c> {
    pub(super) fn is_alive(&self) -> Operand<'c> {
        (self.code).load(self.code.real(Dtype::Bool), self.kernel().is_alive)
    }

    pub fn kernel_inst(&mut self, inst: Inst) {
        let (data, kernel) = (&self.f[inst], self.kernel());
        self.gather_if(|it| it.borders.contains(&inst));
        let is_for_all =
            data.op.is_pure() || matches!(data.op, Op::Device(DeviceOp::Shared) | Op::Stack { .. });
        if kernel.escape.is_some() || is_for_all || kernel.convoy.steering.contains(&inst) {
            if data.op != Op::Loop {
                self.vote_at(inst);
            }
            return self.inst(inst);
        }
        self.disguise_loops(inst);
        self.for_the_living(&data.results, |it| it.inst(inst));
    }

    /// PoCL 7.1 puts barriers of its own in a loop that it sees the whole group run.
    fn disguise_loops(&self, stretch: Inst) {
        let (code, kernel) = (self.code, self.kernel());
        let mut all = self.f.inside(stretch).into_iter().chain([stretch]);
        if kernel.gpu.may_loop_over_groups() && all.any(|it| self.f[it].op.repeats()) {
            let truth = code.call("gpu.own_truth", &[]);
            code.store(kernel.is_alive, code.and(self.is_alive(), truth));
        }
    }

    fn for_the_living(&mut self, results: &[Value], stretch: impl FnOnce(&mut Self)) {
        let (code, body, after) = (self.code, self.code.block(), self.label(results));
        code.expect(self.is_alive(), [body, code.pass_zeros(&after)]);
        code.enter(body);
        self.kernel_mut().escape = Some(after.clone());
        stretch(self);
        self.kernel_mut().escape = None;
        self.jump(&after, results, results);
        self.arrive(&after, results);
    }

    pub fn kernel_end(&mut self, region: Region, holder: Option<Inst>) {
        let bypassed = self.kernel().convoy.bypassed.get(&region).copied();
        if bypassed.is_some() {
            self.for_the_living(&[], |it| {
                it.end(region, holder);
                it.code.enter(it.code.block());
            });
        }
        self.gather_if(|it| it.rallies.contains(&region));
        match bypassed {
            Some(construct) => self.unpark(construct),
            None => self.end(region, holder),
        }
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
    /// instruction, which would have raised or returned, and then none are alive.
    pub fn dead_end(&self, region: Region) {
        let last = self.f[region].insts.last();
        match self.kernel.as_ref().filter(|it| it.escape.is_none()) {
            Some(kernel) if !last.is_some_and(|it| kernel.convoy.steering.contains(it)) => {
                self.leave_kernel();
            }
            _ => self.code.unreachable(),
        }
    }

    /// PoCL 7.1 makes a whole group follow its first work item, if their paths join only where they
    /// also join or leave one with other barriers on it. So they first meet at a barrier of their own.
    fn gather_if(&self, is_needed: impl Fn(&Convoy) -> bool) {
        let kernel = self.kernel.as_ref();
        if kernel.is_some_and(|it| it.gpu.may_loop_over_groups() && is_needed(&it.convoy)) {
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
