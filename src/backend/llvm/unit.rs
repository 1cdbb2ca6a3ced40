//! One unit of the IR as an LLVM module, with one entry point.
//!
//! The entry point is `i32 (context, arguments, results)`, and returns nonzero on an error. Its
//! arguments and results are rows of 8-byte slots: one for a real number, and for an array its
//! owner, its data, its shape and its strides. Every other function takes the context and the
//! [fields](super::arrays) of its arguments, and returns the status with those of its results.
//!
//! The unit is detached. It declares symbols of its own for its variables, and for the positions of
//! its sites among the module's; the [boundary](super::boundary) defines them.

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicMetadataTypeEnum, BasicType};
use inkwell::values::FunctionValue;
use inkwell::{GlobalVisibility, OptimizationLevel};

use super::code::Code;
use super::debug::Debug;
use super::function::Emitter;
use super::parallel::body_name;
use super::target::{self, failure};
use super::{optimize, support};
use crate::diagnostics::Diagnostic;
use crate::ir::{FunctionId, Global, Site, Ty, Unit};
use crate::platform::Cpu;
use crate::rewrite::Goal;

const FAST_CALLING_CONVENTION: u32 = 8;

/// A detached unit in the owned phase, and what to make of it.
pub struct Translation<'a> {
    pub unit: &'a Unit,
    pub name: &'a str,
    /// That of the entry point.
    pub symbol: String,
    pub cpu: &'a Cpu,
    pub goal: Goal,
    pub is_debug: bool,
    pub sites: &'a IndexSet<Site>,
    pub variables: &'a PrimaryMap<Global, Ty>,
}

impl Translation<'_> {
    /// An object and, if it is wanted, the bitcode that it was made from.
    pub fn compile(&self, with_bitcode: bool) -> Result<(Vec<u8>, Option<Vec<u8>>), Diagnostic> {
        self.optimized(&Context::create(), false, |module, machine| {
            // Generating code changes the module.
            let bitcode = with_bitcode.then(|| target::bitcode(module));
            Ok((target::object(module, machine)?, bitcode))
        })
    }

    pub fn text(&self) -> Result<String, Diagnostic> {
        self.optimized(
            &Context::create(),
            false,
            |module, _| Ok(module.to_string()),
        )
    }

    /// In a [probe](super::probe), the unit's locations are marks, which must not change the code.
    pub(super) fn optimized<T>(
        &self,
        context: &Context,
        is_probe: bool,
        finish: impl FnOnce(&Module, &TargetMachine) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let text = support::text(self.unit);
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "unit");
        let code = Code::new(
            context,
            context.create_module_from_ir(buffer).map_err(failure)?,
        );
        let machine = target::machine(self.cpu, OptimizationLevel::Default)?;
        self.declare_data(&code);
        self.unit
            .functions
            .keys()
            .for_each(|&id| self.declare(&code, id));
        target::prepare(&code.module, self.cpu, &machine);
        let debug = (self.is_debug || is_probe).then(|| Debug::new(&code.module, self, is_probe));
        for &id in self.unit.functions.keys() {
            Emitter::emit(self, &code, debug.as_ref(), id);
        }
        debug.iter().for_each(Debug::finish);
        if cfg!(debug_assertions) {
            code.module.verify().map_err(failure)?;
        }
        let passes = optimize::passes(self.unit, self.goal);
        (code
            .module
            .run_passes(&passes, &machine, PassBuilderOptions::create()))
        .map_err(failure)?;
        if let Some(debug) = debug.filter(|_| !is_probe) {
            debug.separate_copies(&code);
        }
        finish(&code.module, &machine)
    }

    fn name(&self, id: FunctionId) -> String {
        match id == self.unit.entry {
            true => self.symbol.clone(),
            false => format!("{}.{id}", self.unit.functions[&id].name),
        }
    }

    pub(super) fn function<'c>(&self, code: &Code<'c>, id: FunctionId) -> FunctionValue<'c> {
        (code.module.get_function(&self.name(id))).expect("it is declared")
    }

    fn declare(&self, code: &Code, id: FunctionId) {
        let (f, status) = (&self.unit.functions[&id], code.bytes(4));
        let function = if id == self.unit.entry {
            let ty = status.fn_type(&[code.pointer().into(); 3], false);
            let function = code.module.add_function(&self.name(id), ty, None);
            (function.as_global_value()).set_visibility(GlobalVisibility::Hidden);
            function
        } else {
            let params = [code.pointer()]
                .into_iter()
                .chain(code.fields_of(&f.types(f.params())));
            let params: Vec<BasicMetadataTypeEnum> = params.map(Into::into).collect();
            let results = code.record(&[vec![status], code.fields_of(&f.results)].concat());
            let ty = results.fn_type(&params, false);
            let function = (code.module).add_function(&self.name(id), ty, Some(Linkage::Internal));
            function.set_call_conventions(FAST_CALLING_CONVENTION);
            function
        };
        self.describe(code, function);
        for looped in f
            .all_insts()
            .into_iter()
            .filter(|&it| f[it].op.is_parallel())
        {
            let params = [code.pointer(), code.pointer(), code.word()].map(Into::into);
            let (name, ty) = (body_name(function, looped), status.fn_type(&params, false));
            self.describe(
                code,
                code.module.add_function(&name, ty, Some(Linkage::Internal)),
            );
        }
    }

    fn describe(&self, code: &Code, function: FunctionValue) {
        let add = |place, name| {
            let kind = Attribute::get_named_enum_kind_id(name);
            function.add_attribute(place, code.context.create_enum_attribute(kind, 0));
        };
        add(AttributeLoc::Function, "nounwind");
        add(AttributeLoc::Param(0), "noalias");
        if self.goal == Goal::Size {
            add(AttributeLoc::Function, "optsize");
        }
    }

    fn declare_data(&self, code: &Code) {
        let declare = |symbol: &str, slots: usize| {
            let global =
                (code.module).add_global(code.word().array_type(slots as u32), None, symbol);
            global.set_visibility(GlobalVisibility::Hidden);
            global.set_alignment(8);
            global
        };
        declare(&sites_symbol(self.name), self.sites.len()).set_constant(true);
        for (variable, ty) in self.variables {
            declare(&variable_symbol(self.name, variable), ty.slots());
        }
    }
}

/// A row of slots, one for each of the unit's sites.
pub fn sites_symbol(unit: &str) -> String {
    format!("{unit}.sites")
}

pub fn variable_symbol(unit: &str, variable: Global) -> String {
    format!("{unit}.{variable}")
}
