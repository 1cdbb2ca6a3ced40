//! Where outputs go.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostics::Diagnostic;
use crate::manifest::{Emit, Module};
use crate::platform::{EXTENSION_SUFFIX, LIBRARY_SUFFIX};

/// An output for C programs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CFile {
    Shared,
    Archive,
    Object,
    Bitcode,
    LlvmIr,
    Assembly,
    /// What the last three are linked with.
    Runtime,
    Header,
    PkgConfig,
    CMakeConfig,
    CMakeVersion,
}

impl CFile {
    pub fn needed(emit: &[Emit]) -> BTreeSet<Self> {
        use CFile::*;
        let files = |emit: &Emit| -> &[Self] {
            match emit {
                Emit::Shared => &[Shared, Header, PkgConfig, CMakeConfig, CMakeVersion],
                Emit::Static => &[Archive, Header, PkgConfig, CMakeConfig, CMakeVersion],
                Emit::Object => &[Object, Header],
                Emit::Bitcode => &[Bitcode, Runtime, Header],
                Emit::LlvmIr => &[LlvmIr, Runtime, Header],
                Emit::Asm => &[Assembly, Runtime, Header],
                Emit::Extension | Emit::Bytecode | Emit::Spirv | Emit::Ptx | Emit::Hsaco => &[],
            }
        };
        emit.iter().flat_map(files).copied().collect()
    }
}

#[derive(Hash)]
pub struct Placement {
    /// The last part of the import name.
    stem: String,
    python_folder: PathBuf,
    build_folder: PathBuf,
    /// The folders of the module's package, as a relative path.
    package: String,
}

impl Placement {
    /// `root` is the manifest's folder.
    pub fn new(module: &Module, root: &Path, out_dir: Option<&Path>) -> Self {
        let (package, stem) = module.name.rsplit_once('.').unwrap_or(("", &module.name));
        let package = package.replace('.', "/");
        let top = out_dir.unwrap_or_else(|| import_root(module, root));
        Self {
            stem: stem.to_owned(),
            python_folder: top.join(&package),
            build_folder: out_dir.map_or(Self::default_build_folder(root), Path::to_owned),
            package,
        }
    }

    pub fn default_build_folder(root: &Path) -> PathBuf {
        root.join("build")
    }

    /// Where outputs may have been left. A form of the C library that the module does not ask for
    /// may be one that the user has made from another, marker and all.
    pub fn every_output(&self, module: &Module) -> Vec<PathBuf> {
        let for_c = CFile::needed(&module.emit).into_iter();
        let paths = [self.extension(), self.stub(), self.bytecode()].into_iter();
        let for_gpu = self.gpu_files(module).into_iter().map(|(_, path)| path);
        (paths
            .chain(for_c.map(|file| self.c_file(file)))
            .chain(for_gpu))
        .collect()
    }

    /// The GPU code that the module asks for, and after any of that its description.
    pub fn gpu_files(&self, module: &Module) -> Vec<(Option<Emit>, PathBuf)> {
        let path = |suffix| self.build_folder.join(format!("{}.{suffix}", self.stem));
        let all = [
            (Emit::Spirv, "spv"),
            (Emit::Ptx, "ptx"),
            (Emit::Hsaco, "hsaco"),
        ];
        let wanted = all.into_iter().filter(|(it, _)| module.emit.contains(it));
        let mut files = Vec::from_iter(wanted.map(|(it, suffix)| (Some(it), path(suffix))));
        files.extend((!files.is_empty()).then(|| (None, path("kernels.json"))));
        files
    }

    pub fn extension(&self) -> PathBuf {
        (self.python_folder).join(format!("{}{EXTENSION_SUFFIX}", self.stem))
    }

    pub fn stub(&self) -> PathBuf {
        self.python_folder.join(format!("{}.pyi", self.stem))
    }

    /// Not beside the source, where `import` would prefer an extension or a `.py` file to it.
    pub fn bytecode(&self) -> PathBuf {
        (self.build_folder.join(&self.package)).join(format!("{}.pyc", self.stem))
    }

    pub fn stem(&self) -> &str {
        &self.stem
    }

    pub fn c_name(&self, file: CFile) -> String {
        let (before, after) = match file {
            CFile::Shared => ("lib", LIBRARY_SUFFIX),
            CFile::Archive => ("lib", ".a"),
            CFile::Object => ("", ".o"),
            CFile::Bitcode => ("", ".bc"),
            CFile::LlvmIr => ("", ".ll"),
            CFile::Assembly => ("", ".s"),
            CFile::Runtime => ("", ".runtime.o"),
            CFile::Header => ("", ".h"),
            CFile::PkgConfig => ("", ".pc"),
            CFile::CMakeConfig => ("", "Config.cmake"),
            CFile::CMakeVersion => ("", "ConfigVersion.cmake"),
        };
        format!("{before}{}{after}", self.stem)
    }

    pub fn c_file(&self, file: CFile) -> PathBuf {
        self.build_folder.join(self.c_name(file))
    }

    /// Warns if `import` would find something else first: a package of the same name, or an
    /// extension for one version of Python.
    pub fn shadowing(&self, module: &Module) -> Option<Diagnostic> {
        let versioned = format!("{}.cpython-", self.stem);
        let rival = fs::read_dir(&self.python_folder).ok()?.find_map(|entry| {
            let path = entry.ok()?.path();
            let name = path.file_name()?.to_str()?;
            let is_extension = name.starts_with(&versioned) && name.ends_with(LIBRARY_SUFFIX);
            (is_extension || (name == self.stem && is_package(&path))).then_some(path)
        })?;
        let message = format!("`import {}` finds {} first", module.name, rival.display());
        let warning = Diagnostic::warning(message).at(module.name_span);
        Some(warning.help("remove it, or give the module another name"))
    }
}

/// The folder from which the module's name resolves: `src` for the name `geo._fast` and the
/// source `src/geo/kernels.py`. It is `root` unless the source is inside the module's package.
fn import_root<'a>(module: &'a Module, root: &'a Path) -> &'a Path {
    let Some((top, _)) = module.name.split_once('.') else {
        return root;
    };
    // The project's own folder often has the package's name without being the package.
    let package = (module.source.ancestors().skip(1))
        .filter(|folder| folder.ends_with(top))
        .find(|folder| !root.starts_with(folder) || is_package(folder));
    package.and_then(Path::parent).unwrap_or(root)
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("__init__.py").is_file()
}
