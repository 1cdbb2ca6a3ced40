//! Kernels, for GPUs. The emitter is the CPU's; a [`Gpu`] describes what differs.
//!
//! A kernel's first argument is the address of its *error record*: a word that is zero or one more
//! than the position of a site, and then the values of that site's message. A real number follows
//! as itself, and an array as its buffer, a byte offset, its shape and its byte strides.

mod arithmetic;
mod description;
mod failure;
mod host;
mod kernel;
mod sidings;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::passes::PassBuilderOptions;

use super::code::Code;
use super::function::Emitter;
use super::target::failure;
use super::unit::Translation;
use crate::diagnostics::Diagnostic;
use crate::ir::{Function, Site, Ty};
use crate::types::Piece;

pub use description::Gpu;
pub use host::launch_sites;
pub(super) use kernel::Kernel;

/// The driver compiles SPIR-V and PTX again. `instcombine` would bring back the intrinsics and
/// the wide integers that SPIR-V lacks.
const PASSES: &str = "always-inline,globaldce,function(sroa,early-cse,simplifycfg,\
    jump-threading,early-cse,simplifycfg,adce),globaldce";

impl Gpu {
    /// SPIR-V, PTX or an AMD object, with a kernel for each unit, named by its symbol.
    pub fn compile(self, kernels: &[Translation]) -> Result<Vec<u8>, Diagnostic> {
        let (context, machine) = (Context::create(), self.machine()?);
        let text = self.support(&machine);
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "kernels");
        let module = context.create_module_from_ir(buffer).map_err(failure)?;
        let code = Code::new(&context, module);
        for translation in kernels {
            self.declare(&code, translation);
            Emitter::emit_kernel(translation, &code, self);
        }
        if cfg!(debug_assertions) {
            code.module.verify().map_err(failure)?;
        }
        let passes = match self {
            Self::Amd(_) => "default<O2>",
            Self::Spirv | Self::Ptx => PASSES,
        };
        (code
            .module
            .run_passes(passes, &machine, PassBuilderOptions::create()))
        .map_err(failure)?;
        self.write(&code.module, &machine)
    }

    fn declare(self, code: &Code, translation: &Translation) {
        let (f, buffer) = (translation.entry(), self.global_pointer(code));
        let params = f.types(f.params()).into_iter().flat_map(|ty| match ty {
            Ty::Real(dtype) => vec![code.stored(dtype)],
            _ => [vec![buffer], vec![code.word(); ty.slots() - 1]].concat(),
        });
        let params = Vec::from_iter([buffer].into_iter().chain(params).map(Into::into));
        let ty = code.context.void_type().fn_type(&params, false);
        let function = code.module.add_function(&translation.symbol, ty, None);
        function.set_call_conventions(self.calling_convention());
        for name in ["convergent", "nounwind"] {
            let kind = Attribute::get_named_enum_kind_id(name);
            let attribute = code.context.create_enum_attribute(kind, 0);
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

impl Translation<'_> {
    fn entry(&self) -> &Function {
        &self.unit.functions[&self.unit.entry]
    }

    /// The size of a kernel's error record.
    pub fn error_words(&self) -> usize {
        let values = |site: &Site| site.text.iter().map(Piece::slots).sum::<usize>();
        1 + self.entry().sites().map(values).max().unwrap_or(0)
    }
}
