//! Instructions that can fail, and the way out of a function when one does.

use inkwell::IntPredicate::{EQ, NE, SGE, UGE, ULT};
use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionOpcode::{Add, Sub};

use super::code::Operand;
use super::function::Emitter;
use super::unit::sites_symbol;
use crate::ir::{Binary, Inst, Op, Site, Value};
use crate::types::Piece;

/// The slots of the runtime's `Context`.
const STACK_LIMIT: usize = 0;
const FUEL: usize = 1;

impl<'c> Emitter<'_, 'c> {
    fn site_number(&self, site: &Site) -> Operand<'c> {
        let (code, translation) = (self.code, self.translation);
        let own = (translation.sites.get_index_of(site)).expect("every site is listed");
        let positions = code.address_of(&sites_symbol(translation.name));
        let position = code.load(code.word(), code.slot(positions, own));
        code.resize(position, code.bytes(4), false)
    }

    pub fn own_site(&self, inst: Inst) -> Operand<'c> {
        self.site_number(
            self.f[inst]
                .site
                .as_ref()
                .expect("what may fail has a site"),
        )
    }

    /// The block that releases these values, and takes an error to the nearest `Try` or the caller.
    pub fn cleanup(&mut self, held: &[Value]) -> BasicBlock<'c> {
        let key = (held.to_vec(), self.attempts.last().map(|it| it.test));
        if let Some(&block) = self.cleanups.get(&key) {
            return block;
        }
        let (code, here, block) = (self.code, self.code.here(), self.code.block());
        let rest = held.split_last().map(|(_, rest)| self.cleanup(rest));
        code.enter(block);
        held.last().into_iter().for_each(|&last| self.release(last));
        match (rest.or(key.1), self.function.get_type().get_return_type()) {
            (Some(next), _) => drop(code.jump(next)),
            (None, Some(super::code::Type::StructType(results))) => {
                let mut fields =
                    Vec::from_iter(results.get_field_types_iter().map(|ty| ty.const_zero()));
                fields[0] = code.int32(1);
                code.finish(code.pack(&fields));
            }
            (None, _) => code.finish(code.int32(1)),
        }
        code.enter(here);
        self.cleanups.insert(key, block);
        block
    }

    pub fn raise(&mut self, site: &Site, slots: &[Operand<'c>], held: &[Value]) {
        if self.kernel.is_some() {
            return self.fail_on_device(site, slots);
        }
        if self.rescue_directly(site, held) {
            return;
        }
        // An `Index` gives its operands even where the message has no use for them, and no room.
        let used = site.text.iter().map(Piece::slots).sum();
        self.write_slots(self.message, &slots[..slots.len().min(used)]);
        (self.code).run(
            "pycc_raise",
            &[self.context, self.site_number(site), self.message],
        );
        self.code.jump(self.cleanup(held));
    }

    /// Goes on where the condition holds. Elsewhere, `otherwise` must end its block.
    fn unless(&mut self, holds: Operand<'c>, otherwise: impl FnOnce(&mut Self, BasicBlock<'c>)) {
        let [usual, rare] = [self.code.block(), self.code.block()];
        self.code.expect(holds, [usual, rare]);
        self.code.enter(rare);
        otherwise(self, usual);
        self.code.enter(usual);
    }

    /// Raises the instruction's exception unless the condition holds.
    pub fn require(&mut self, inst: Inst, holds: Operand<'c>, message: &[Value]) {
        let data = &self.f[inst];
        let site = data.site.as_ref().expect("what may fail has a site");
        self.unless(holds, |this, _| {
            this.raise(site, &this.slots(message), &data.cleanup)
        });
    }

    /// After a nonzero status, adds the instruction's line to the traceback and returns.
    pub fn pass_on_error(&mut self, inst: Inst, status: Operand<'c>) {
        self.unless(self.code.compare_with(EQ, status, 0), |this, _| {
            this.code
                .run("pycc_unwind", &[this.context, this.own_site(inst)]);
            this.code.jump(this.cleanup(&this.f[inst].cleanup));
        });
    }

    pub fn check(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        if data.op == Op::Check {
            return self.require(inst, self.scalar(data.args[0]), &data.args[1..]);
        }
        let result = match (&data.op, self.operands(&data.args[..2]).as_slice()) {
            (Op::Checked(op), &[a, b]) => {
                let name = match op {
                    Binary::Add => "sadd.with.overflow",
                    Binary::Sub => "ssub.with.overflow",
                    _ => "smul.with.overflow",
                };
                let outcome = code.unpack(code.intrinsic(name, &[a, b]));
                self.require(inst, code.not(outcome[1]), &[]);
                outcome[0]
            }
            (Op::Index, &[index, length]) => self.index(inst, index, length),
            (Op::Broadcast, &[n, m]) => {
                let (is_single, fits) = (code.compare_with(EQ, n, 1), code.compare_with(EQ, m, 1));
                let fits = code.or(code.compare(EQ, n, m), code.or(is_single, fits));
                self.require(inst, fits, &data.args[2..]);
                code.select(is_single, m, n)
            }
            _ => unreachable!("it is a check"),
        };
        self.bind(&data.results, &[result]);
    }

    /// One unsigned comparison passes the usual index. A negative one takes a detour.
    fn index(&mut self, inst: Inst, index: Operand<'c>, length: Operand<'c>) -> Operand<'c> {
        let (code, args) = (self.code, &self.f[inst].args);
        let range = self.f[args[0]].range;
        let valid = |this: &mut Self, position| {
            this.require(inst, code.compare(ULT, position, length), args);
            position
        };
        if range.low >= 0 {
            return valid(self, index);
        }
        if range.high < 0 {
            return valid(self, code.binary(Add, index, length));
        }
        let (found, detour) = (code.label(&[code.word()]), code.block());
        code.expect(
            code.compare(ULT, index, length),
            [code.pass(&found, &[index]), detour],
        );
        code.enter(detour);
        let position = valid(self, code.binary(Add, index, length));
        code.jump(code.pass(&found, &[position]));
        code.arrive(&found)[0]
    }

    pub fn print(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        self.write_slots(self.message, &self.slots(&data.args));
        let status = code.call(
            "pycc_print",
            &[self.context, self.own_site(inst), self.message],
        );
        self.leave_on_error(inst, status);
    }

    /// Like `pass_on_error`, where the traceback has the line already.
    pub fn leave_on_error(&mut self, inst: Inst, status: Operand<'c>) {
        self.unless(self.code.compare_with(EQ, status, 0), |this, _| {
            this.code.jump(this.cleanup(&this.f[inst].cleanup));
        });
    }

    pub fn routine(&mut self, inst: Inst, name: &str) {
        let (code, data) = (self.code, &self.f[inst]);
        let slots = self.slots(&data.args);
        // A flag, and a number or an array with one axis.
        let (operands, results) = (code.local_slots(slots.len()), code.local_slots(5));
        self.write_slots(operands, &slots);
        code.run(
            name,
            &[self.context, self.own_site(inst), operands, results],
        );
        self.read_slots(results, &data.results);
    }

    pub fn fetch_fuel(&self) {
        if let Some(fuel) = self.fuel {
            let code = self.code;
            code.store(fuel, code.load(code.word(), code.slot(self.context, FUEL)));
        }
    }

    pub fn return_fuel(&self) {
        if let Some(fuel) = self.fuel {
            let code = self.code;
            code.store(code.slot(self.context, FUEL), code.load(code.word(), fuel));
        }
    }

    pub fn poll(&mut self, inst: Inst) {
        let (code, fuel) = (
            self.code,
            self.fuel.expect("a function that polls has fuel"),
        );
        let left = code.binary(
            Sub,
            code.load(code.word(), fuel),
            self.scalar(self.f[inst].args[0]),
        );
        code.store(fuel, left);
        self.unless(code.compare_with(SGE, left, 0), |this, usual| {
            this.return_fuel();
            this.pass_on_error(inst, code.call("pycc_poll", &[this.context]));
            this.fetch_fuel();
            code.jump(usual);
        });
    }

    /// Ends the block with a branch that is never taken, which LLVM cannot know.
    pub fn cut_block(&mut self) {
        let code = self.code;
        let limit = code.load(code.word(), code.slot(self.context, STACK_LIMIT));
        self.unless(code.compare_with(NE, limit, 0), |this, usual| {
            code.call("pycc_stack_exhausted", &[this.context]);
            code.jump(usual);
        });
    }

    pub fn check_stack(&mut self, inst: Inst) {
        let code = self.code;
        let top = code.overloaded("stacksave", code.pointer(), &[]);
        let limit = code.load(code.pointer(), code.slot(self.context, STACK_LIMIT));
        self.unless(code.compare(UGE, top, limit), |this, usual| {
            let exhausted =
                code.compare_with(NE, code.call("pycc_stack_exhausted", &[this.context]), 0);
            this.require(inst, code.not(exhausted), &[]);
            code.jump(usual);
        });
    }
}
