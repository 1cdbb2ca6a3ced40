//! How a part of a group jumps past the work that follows a barrier.
//!
//! PoCL 7.1 copies the code after a barrier for each way into it, and the whole group then takes the
//! way of its first work item. So there is one way out of a region that the whole group has entered.
//! A work item that would jump *parks* its values in the siding of its target, and goes with the dead
//! until it is there.

use std::collections::BTreeSet;

use inkwell::values::InstructionOpcode::Or;

use crate::backend::llvm::code::{Operand, Type};
use crate::backend::llvm::function::Emitter;
use crate::ir::{Inst, Value};
use crate::types::Dtype;

/// Local variables: a flag that says whether it is in use, and then the fields of the values.
pub(super) struct Siding<'c>(Vec<(Type<'c>, Operand<'c>)>);

impl<'c> Emitter<'_, 'c> {
    pub(super) fn lay_sidings(&mut self) {
        let (code, holders) = (self.code, self.kernel().convoy.bypassed.values());
        let variable = |ty: Type<'c>| {
            let address = code.local(ty, 8);
            code.store(address, ty.const_zero());
            (ty, address)
        };
        for target in BTreeSet::from_iter(holders.copied()) {
            let flag = code.real(Dtype::Bool);
            let types = [vec![flag], self.field_types(self.f.merges(target))].concat();
            let siding = Siding(types.into_iter().map(variable).collect());
            (self.kernel_mut().sidings).insert(target, siding);
        }
    }

    /// Says whether this is a jump out of a stretch, and if so takes its place.
    pub fn park(&self, target: Inst, values: &[Value]) -> bool {
        let in_stretch = self.kernel.as_ref().filter(|it| it.escape.is_some());
        let Some(Siding(variables)) = in_stretch.and_then(|it| it.sidings.get(&target)) else {
            return false;
        };
        let (code, merges) = (self.code, self.f.merges(target));
        let here = self.label(merges);
        self.jump(&here, values, merges);
        let fields = [vec![code.boolean(true)], code.arrive(&here)].concat();
        for (&(_, address), field) in variables.iter().zip(fields) {
            code.store(address, field);
        }
        self.leave_kernel();
        true
    }

    /// The whole group goes to a construct, and those that are parked for it come to life.
    pub(super) fn unpark(&self, target: Inst) {
        let (code, kernel) = (self.code, self.kernel());
        let Siding(variables) = &kernel.sidings[&target];
        let fields = Vec::from_iter(variables.iter().map(|&(ty, it)| code.load(ty, it)));
        code.store(kernel.is_alive, code.binary(Or, self.is_alive(), fields[0]));
        code.store(variables[0].1, code.boolean(false));
        code.jump(code.pass(&self.labels[&target], &fields[1..]));
    }
}
