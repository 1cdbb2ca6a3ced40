//! The compiler's stages, from a module of the manifest to object code.

use crate::diagnostics::{Diagnostic, Sources};
use crate::platform::Cpu;
use crate::specialize::{Program, specialize};
use crate::{interface, ir, manifest};

/// A module whose source has no errors.
pub struct Checked {
    program: Program,
}

pub struct Compiled {
    pub interface: interface::Module,
    /// Position-independent objects. Their entry points are global and hidden.
    pub objects: Vec<Vec<u8>>,
    /// Whether the code calls the numerics library.
    pub uses_numerics: bool,
}

/// Everything that can find a fault in the user's source.
pub fn check(
    module: &manifest::Module,
    sources: &mut Sources,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let (program, diagnostics) = specialize(module, sources, |_| {});
    for unit in program.iter().flat_map(Program::units) {
        if cfg!(debug_assertions)
            && let Err(fault) = ir::verify(unit, ir::Phase::Array)
        {
            panic!("{fault}");
        }
    }
    (program.map(|program| Checked { program }), diagnostics)
}

/// `cpus` lists the levels to compile for, lowest first.
pub fn compile(_: Checked, _cpus: &[Cpu], _: &Sources) -> Result<Compiled, Diagnostic> {
    Err(Diagnostic::error("there is no back end yet"))
}
