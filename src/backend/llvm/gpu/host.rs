//! The entry point that launches a kernel. It is the CPU's, and passes the runtime a table: the
//! `Kernel` of runtime/gpu/src/kernel.rs.

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;

use super::Gpu;
use super::description::needs_float64;
use crate::backend::llvm::target::{self, failure};
use crate::backend::llvm::unit::{Translation, sites_symbol};
use crate::diagnostics::Diagnostic;
use crate::ir::{Aliases, Origin, Site, Ty, Value};
use crate::platform::{Cpu, HOST};
use crate::types::{Exception, Piece};

/// A kernel's sites end with these, which give the runtime classes for its own errors.
pub fn launch_sites() -> [Site; 3] {
    use Exception::{MemoryError, RuntimeError, ValueError};
    [ValueError, RuntimeError, MemoryError].map(|class| Site {
        frames: [].into(),
        exception: Some(class.into()),
        text: [Piece::Str].into(),
    })
}

fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:02X}")).collect()
}

impl Translation<'_> {
    /// An object with the kernel's SPIR-V and PTX in it, and its bitcode if that is wanted.
    pub fn launcher(
        &self,
        entry: &str,
        is_elementwise: bool,
        with_bitcode: bool,
    ) -> Result<(Vec<u8>, Option<Vec<u8>>), Diagnostic> {
        let (context, cpu) = (Context::create(), Cpu::new(HOST.baseline, []));
        let text = self.launcher_text(entry, is_elementwise)?;
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "launcher");
        let module = context.create_module_from_ir(buffer).map_err(failure)?;
        let machine = target::machine(&cpu, OptimizationLevel::None)?;
        target::prepare(&module, &cpu, &machine);
        let bitcode = with_bitcode.then(|| target::bitcode(&module));
        Ok((target::object(&module, &machine)?, bitcode))
    }

    fn launcher_text(&self, entry: &str, is_elementwise: bool) -> Result<String, Diagnostic> {
        let alone = std::slice::from_ref(self);
        let (spirv, ptx) = (Gpu::Spirv.compile(alone)?, Gpu::Ptx.compile(alone)?);
        let title = self.name.split('.').next().unwrap_or_default();
        let (mut text, mut fields) = (String::new(), Vec::new());
        let lists = [
            title.as_bytes(),
            self.symbol.as_bytes(),
            &spirv,
            &ptx,
            &self.parameters(),
        ];
        for (position, bytes) in lists.into_iter().enumerate() {
            let (size, contents) = (bytes.len() + 1, escaped(bytes));
            text += &format!(
                "@list{position} = private constant [{size} x i8] c\"{contents}\\00\", align 8\n"
            );
            let count = if position == 4 {
                bytes.len() / 3
            } else {
                bytes.len()
            };
            fields.extend([format!("ptr @list{position}"), format!("i64 {count}")]);
        }
        let sites = escaped(sites_symbol(self.name).as_bytes());
        fields.push(format!("ptr @\"{sites}\""));
        let flags = [needs_float64(&spirv), is_elementwise].map(usize::from);
        let numbers = [self.sites.len(), self.error_words(), flags[0], flags[1]];
        fields.extend(numbers.map(|number| format!("i64 {number}")));
        let types = Vec::from_iter(fields.iter().map(|it| &it[..3])).join(", ");
        Ok(format!(
            "{text}@\"{sites}\" = external hidden constant i64
            @kernel = private constant {{{types}}} {{{}}}
            declare hidden i32 @pycc_launch(ptr, ptr, ptr) nounwind
            define hidden i32 @\"{}\"(ptr %context, ptr %arguments, ptr %results) nounwind {{
                %status = call i32 @pycc_launch(ptr %context, ptr %arguments, ptr @kernel)
                ret i32 %status
            }}",
            fields.join(", "),
            escaped(entry.as_bytes()),
        ))
    }

    /// Three bytes for each: whether it is a number, read or written; its element's size; its rank.
    fn parameters(&self) -> Vec<u8> {
        let f = self.entry();
        let (aliases, insts) = (Aliases::new(f), f.all_insts());
        let stores = insts.iter().filter(|&&it| f[it].op.writes_first());
        let written = Vec::from_iter(stores.flat_map(|&it| aliases.origins(f[it].args[0])));
        let parameter = |(position, &param): (usize, &Value)| match f[param].ty {
            Ty::Array(ty) => {
                let role = 1 + u8::from(written.contains(&&Origin::Param(position)));
                [role, ty.dtype.size() as u8, ty.rank as u8]
            }
            _ => [0, f.dtype(param).size() as u8, 0],
        };
        f.params().iter().enumerate().flat_map(parameter).collect()
    }
}
