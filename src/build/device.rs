//! The files that users' own GPU hosts get.

use super::outputs::Output;
use super::placement::Placement;
use super::tools::{Tool, Workspace};
use crate::backend::llvm::Gpu;
use crate::diagnostics::{Diagnostic, Sources};
use crate::manifest::{Device, Emit, Module};
use crate::pipeline::{Checked, Kernels};

/// Whether the module's outputs suit its exports.
pub fn check(module: &Module) -> Option<Diagnostic> {
    let on_gpu = (module.exports.iter()).find(|it| it.options.device != Device::Cpu);
    match on_gpu {
        Some(export) if module.emit.contains(&Emit::Bytecode) => {
            let message = format!("`{}` runs on a GPU, so it has no bytecode", export.symbol);
            let error = Diagnostic::error(message).at(export.span);
            Some(error.help("move it to a module that has no `bytecode` output"))
        }
        Some(_) => {
            let hidden = module.exports.iter().find(|it| it.symbol == "to_device")?;
            let error = Diagnostic::error("a module with GPU code has a `to_device` of its own");
            Some(error.at(hidden.span).help("rename the export"))
        }
        None if module.emit.iter().any(|it| it.is_for_gpu()) => {
            let message = format!("`{}` has no GPU code to write out", module.name);
            let help = "`spirv`, `ptx` and `hsaco` hold the exports with `kind = \"kernel\"` or \
                `device = \"gpu\"`";
            Some(Diagnostic::error(message).at(module.name_span).help(help))
        }
        None => None,
    }
}

/// Those that the module asks for, which may be none.
pub fn outputs(
    module: &Module,
    checked: &Checked,
    placement: &Placement,
    sources: &Sources,
) -> Result<Vec<Output>, Diagnostic> {
    let kernels = std::cell::LazyCell::new(|| Kernels::new(checked));
    let output = |(format, path)| {
        let contents = match format {
            Some(Emit::Spirv) => kernels.compile(Gpu::Spirv)?,
            Some(Emit::Ptx) => kernels.compile(Gpu::Ptx)?,
            Some(_) => code_object(&kernels.compile(Gpu::Amd(module.amd_gpu))?)?,
            None => kernels.description(sources).into(),
        };
        Ok(Output { path, contents })
    };
    (placement.gpu_files(module).into_iter().map(output)).collect()
}

/// HSA loads shared objects.
fn code_object(object: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let folder = Workspace::new()?;
    let (mut linker, output) = (Tool::lld()?, folder.path("output.hsaco"));
    linker.command.arg("-shared").arg("-o").arg(&output);
    linker.command.arg(folder.write("kernels.o", object)?);
    linker.run(&output)
}
