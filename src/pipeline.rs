//! The compiler's stages, from a module of the manifest to object code.

use crate::diagnostics::{Diagnostic, Sources};
use crate::platform::Cpu;
use crate::{interface, manifest};

/// A module whose source has no errors.
pub struct Checked {}

pub struct Compiled {
    pub interface: interface::Module,
    /// Position-independent objects. Their entry points are global and hidden.
    pub objects: Vec<Vec<u8>>,
    /// Whether the code calls the numerics library.
    pub uses_numerics: bool,
}

/// Everything that can find a fault in the user's source.
pub fn check(_: &manifest::Module, _: &mut Sources) -> (Option<Checked>, Vec<Diagnostic>) {
    (None, vec![Diagnostic::error("there is no front end yet")])
}

/// `cpus` lists the levels to compile for, lowest first.
pub fn compile(_: Checked, _cpus: &[Cpu], _: &Sources) -> Result<Compiled, Diagnostic> {
    Err(Diagnostic::error("there is no back end yet"))
}
