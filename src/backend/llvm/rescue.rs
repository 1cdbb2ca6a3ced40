//! Catching an exception, and raising it again.

use inkwell::IntPredicate::NE;
use inkwell::basic_block::BasicBlock;

use super::function::Emitter;
use crate::ir::{Inst, Site, Value};

/// A `Try` whose first region is being translated.
pub struct Attempt<'c> {
    inst: Inst,
    /// Asks the runtime whether it catches the error.
    pub test: BasicBlock<'c>,
    /// Its second region.
    rescue: BasicBlock<'c>,
}

impl Emitter<'_, '_> {
    pub fn attempt(&mut self, inst: Inst) {
        let (f, code) = (self.f, self.code);
        let [test, caught, rescue] = [code.block(), code.block(), code.block()];
        self.attempts.push(Attempt { inst, test, rescue });
        self.region(f[inst].regions[0], Some(inst));
        self.attempts.pop();

        code.enter(test);
        let matches = code.call("pycc_catches", &[self.context, self.own_site(inst)]);
        let onward = self.cleanup(&f[inst].cleanup);
        code.branch(code.compare_with(NE, matches, 0), [caught, onward]);
        code.enter(caught);
        if !f.records(inst) {
            code.run("pycc_dismiss", &[self.context]);
        }
        code.jump(rescue);
        code.enter(rescue);
        self.region(f[inst].regions[1], None);
    }

    /// Jumps straight to the `Try` that catches what a site raises, if that needs no record of it.
    pub fn rescue_directly(&self, site: &Site, held: &[Value]) -> bool {
        let (f, mut held) = (self.f, held.to_vec());
        for &Attempt { inst, rescue, .. } in self.attempts.iter().rev() {
            if !(site.exception.iter()).any(|class| class.is_a(f.caught_by(inst))) {
                held.extend(&f[inst].cleanup);
            } else if f.records(inst) {
                break;
            } else {
                held.into_iter().for_each(|value| self.release(value));
                self.code.jump(rescue);
                return true;
            }
        }
        false
    }

    pub fn catch(&mut self, inst: Inst) {
        let code = self.code;
        let record = code.call("pycc_catch", &[self.context, self.own_site(inst)]);
        self.require(inst, code.compare(NE, record, code.null()), &[]);
        let length = code.resize(code.load(code.bytes(4), record), code.word(), false);
        let memory = [code.owner_of(record), record];
        self.define_array(self.f[inst].results[0], memory, &[length], &[]);
    }

    pub fn payload(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        if data.results.is_empty() {
            code.run(
                "pycc_attach",
                &[vec![self.context], self.operands(&data.args)].concat(),
            );
        } else {
            let parts =
                ["pycc_payload_number", "pycc_payload"].map(|it| code.call(it, &[self.context]));
            self.bind(&data.results, &parts);
        }
    }

    pub fn resume(&mut self, inst: Inst) {
        let (code, args) = (self.code, &self.f[inst].args);
        let cause = args.get(1).map(|&cause| self.array(cause).data);
        let record = self.array(args[0]).data;
        code.run(
            "pycc_resume",
            &[self.context, record, cause.unwrap_or(code.null())],
        );
        self.pass_on_error(inst, code.int32(1));
    }
}
