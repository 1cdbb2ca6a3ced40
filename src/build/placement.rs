//! Where outputs go.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::diagnostics::Diagnostic;
use crate::manifest::{Emit, Module};
use crate::platform::{EXTENSION_SUFFIX, LIBRARY_SUFFIX};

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

    /// Of every value of `emit`.
    pub fn every_output(&self) -> Vec<PathBuf> {
        let paths = |emit: &Emit| match emit {
            Emit::Extension => vec![self.extension(), self.stub()],
            Emit::Shared => vec![self.library(), self.header()],
            Emit::Bytecode => vec![self.bytecode()],
        };
        Emit::value_variants().iter().flat_map(paths).collect()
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

    pub fn library_name(&self) -> String {
        format!("lib{}{LIBRARY_SUFFIX}", self.stem)
    }

    pub fn library(&self) -> PathBuf {
        self.build_folder.join(self.library_name())
    }

    pub fn header(&self) -> PathBuf {
        self.build_folder.join(format!("{}.h", self.stem))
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

fn is_package(folder: &Path) -> bool {
    folder.join("__init__.py").is_file()
}
