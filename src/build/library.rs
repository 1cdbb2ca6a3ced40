//! The files that C programs and their build systems get.

use std::cell::LazyCell;

use super::link::{self, CLibrary};
use super::outputs::Output;
use super::placement::{CFile, Placement};
use crate::diagnostics::Diagnostic;
use crate::interface::{CApi, Package};
use crate::manifest::Module;
use crate::pipeline::Compiled;
use crate::platform::Cpu;

/// Those that the module asks for, which may be none.
pub fn outputs(
    module: &Module,
    compiled: &Compiled,
    cpus: &[Cpu],
    placement: &Placement,
) -> Result<Vec<Output>, Diagnostic> {
    let files = CFile::needed(&module.emit);
    let name_if_wanted = |file| files.contains(&file).then(|| placement.c_name(file));
    let package = Package {
        name: placement.stem(),
        version: module.version.as_deref(),
        shared: name_if_wanted(CFile::Shared),
        archive: name_if_wanted(CFile::Archive),
    };
    let library = LazyCell::new(|| CLibrary {
        compiled,
        api: CApi::new(module, &compiled.interface),
        cpus,
    });
    let (object, joined) = (
        LazyCell::new(|| library.object()),
        LazyCell::new(|| library.joined()),
    );
    let object = || object.as_deref().map_err(Clone::clone);
    let joined = || joined.as_ref().map_err(Clone::clone);

    let output = |&file| {
        let contents = match file {
            CFile::Shared => library.shared(&placement.c_name(file))?,
            CFile::Archive => link::archive(&placement.c_name(CFile::Object), object()?)?,
            CFile::Object => object()?.to_vec(),
            CFile::Bitcode => joined()?.bitcode.clone(),
            CFile::LlvmIr => joined()?.text()?,
            CFile::Assembly => joined()?.assembly()?,
            CFile::Runtime => library.runtime(joined()?)?,
            CFile::Header => library.api.header().into(),
            CFile::PkgConfig => package.pkg_config().into(),
            CFile::CMakeConfig => package.cmake_config().into(),
            CFile::CMakeVersion => package.cmake_version().into(),
        };
        let path = placement.c_file(file);
        Ok(Output { path, contents })
    };
    files.iter().map(output).collect()
}
