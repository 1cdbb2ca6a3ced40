//! The table of modules, the user's and the prelude's, and where an import looks for one.

mod loading;

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rust_embed::Embed;
use rustc_hash::FxHashMap;

use crate::cache::Digest;
use crate::diagnostics::{Diagnostic, FileId, Sources};
use crate::hir::{self, ModulePath, Name};

#[derive(Embed)]
#[folder = "src/prelude"]
#[include = "*.py"]
struct Prelude;

/// The modules of the prelude that programs can import.
pub const LIBRARIES: [&str; 26] = [
    "abc",
    "bisect",
    "builtins",
    "cmath",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "heapq",
    "itertools",
    "logging",
    "math",
    "numba",
    "numbers",
    "numpy",
    "operator",
    "pycc",
    "random",
    "scipy",
    "string",
    "sys",
    "time",
    "typing",
    "warnings",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

/// A module's path without `.py` or `/__init__.py`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Location {
    in_prelude: bool,
    stem: PathBuf,
}

/// Who is looking a name up. From outside, the prelude shows only what `__all__` lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    Inside,
    Outside,
}

pub struct Module {
    location: Location,
    is_package: bool,
    /// Its file, if it is the project's.
    pub path: Option<PathBuf>,
    /// Its import name, if a build script has loaded it. Its globals are then Python's.
    pub loaded_as: Option<String>,
    pub hir: Rc<hir::Module>,
    /// The statements that bind each name, in order. Star imports are under `*`.
    pub binders: FxHashMap<Name, Vec<usize>>,
}

impl Module {
    pub fn is_prelude(&self) -> bool {
        self.location.in_prelude
    }

    pub fn statements_binding(&self, name: &str) -> impl Iterator<Item = &hir::TopLevel> {
        let positions = self.binders.get(name).into_iter().flatten();
        positions.map(|&position| &self.hir.statements[position])
    }

    /// Its functions know numbers, arrays and tuples, and nothing of classes.
    pub fn is_numeric(&self) -> bool {
        let numeric = [
            "cmath",
            "conversion",
            "math",
            "ndarray",
            "numpy",
            "scalar",
            "scipy",
        ];
        self.is_prelude() && numeric.iter().any(|it| self.location.stem.starts_with(it))
    }

    /// Its functions are the compiler's.
    pub fn is_intrinsics(&self) -> bool {
        self.is_prelude() && self.location.stem == Path::new("intrinsics")
    }

    pub fn name(&self) -> String {
        let stem = &self.location.stem;
        let shown = if self.is_prelude() {
            stem.as_os_str()
        } else {
            stem.file_name().unwrap_or_default()
        };
        shown.to_string_lossy().replace('/', ".")
    }
}

/// The path and text of a module of the prelude, and whether it is a package.
fn prelude_file(location: &Location) -> Option<(PathBuf, String, bool)> {
    let candidates = [
        (location.stem.join("__init__.py"), true),
        (location.stem.with_extension("py"), false),
    ];
    candidates.into_iter().find_map(|(path, is_package)| {
        let data = Prelude::get(path.to_str()?)?.data;
        Some((
            path,
            String::from_utf8_lossy(&data).into_owned(),
            is_package,
        ))
    })
}

/// A debug build reads the prelude from disk, so it can change while the compiler does not.
pub fn prelude_digest() -> Digest {
    let files = Prelude::iter().filter_map(|name| Prelude::get(&name));
    Digest::of(&Vec::from_iter(files.map(|it| it.metadata.sha256_hash())))
}

pub fn is_library(path: &ModulePath) -> bool {
    let top = path.dotted.split('.').next().unwrap_or_default();
    path.level == 0 && LIBRARIES.contains(&top)
}

/// The folders in which absolute imports are looked for. The first is above the source's package.
pub fn import_roots(source: &Path, sources: &Sources) -> Vec<PathBuf> {
    let mut folders = source.ancestors().skip(1);
    let is_package =
        |folder: &Path| (sources.inputs.observe(&folder.join("__init__.py"))).is_file();
    let above_package = folders.clone().find(|folder| !is_package(folder));
    let roots = [above_package, Some(sources.root()), folders.next()];
    roots.into_iter().flatten().map(Path::to_path_buf).collect()
}

pub struct Modules {
    loaded: PrimaryMap<ModuleId, Module>,
    /// A file that could not be loaded keeps its errors.
    found: FxHashMap<Location, Option<Result<ModuleId, Vec<Diagnostic>>>>,
    /// The deferred statements that have been parsed.
    parsed: FxHashMap<(ModuleId, usize), Rc<hir::Function>>,
    pub synthetic: super::synthesis::Synthetic,
    roots: Vec<PathBuf>,
    rewrite: fn(&mut hir::Module),
}

impl Index<ModuleId> for Modules {
    type Output = Module;
    fn index(&self, id: ModuleId) -> &Module {
        &self.loaded[id]
    }
}

impl Modules {
    /// Modules are numbered in the order in which they are loaded.
    pub fn nth(&self, position: usize) -> Option<ModuleId> {
        self.loaded.keys().nth(position)
    }

    /// Those of the project that have been read from disk so far.
    pub fn users(&self) -> Vec<ModuleId> {
        let is_read = |module: &Module| !module.is_prelude() && module.loaded_as.is_none();
        let all = self.loaded.keys();
        all.filter(|&module| is_read(&self[module])).collect()
    }

    /// What Python imports a module of the project as.
    pub fn import_name(&self, module: ModuleId) -> String {
        if let Some(name) = &self[module].loaded_as {
            return name.clone();
        }
        let stem = &self[module].location.stem;
        let relative = self
            .roots
            .iter()
            .find_map(|root| stem.strip_prefix(root).ok());
        relative.map_or(self[module].name(), |it| {
            it.to_string_lossy().replace('/', ".")
        })
    }

    pub fn is_prelude(&self, file: FileId) -> bool {
        let holds = |module: &Module| {
            (module.hir.statements.first()).is_some_and(|it| it.code.span.file == file)
        };
        self.loaded
            .values()
            .any(|module| module.is_prelude() && holds(module))
    }

    /// Whether an import names a module of the project that has been loaded.
    pub fn has_loaded(&self, from: ModuleId, path: &ModulePath) -> bool {
        let is_loaded = |location: &Location| matches!(self.found.get(location), Some(Some(Ok(_))));
        !is_library(path) && self.candidates(from, path).iter().any(is_loaded)
    }

    /// False if the text of a prelude's module shows that its `__all__` cannot list a name, which
    /// saves parsing most of NumPy to find one function.
    pub fn may_export(&self, from: ModuleId, path: &ModulePath, name: &str) -> bool {
        self.candidates(from, path).iter().any(|location| {
            !location.in_prelude
                || self.found.contains_key(location)
                || prelude_file(location).is_none_or(|(_, text, is_package)| {
                    is_package || text.contains(&format!("\"{name}\""))
                })
        })
    }

    /// Where an import looks, in order.
    fn candidates(&self, from: ModuleId, path: &ModulePath) -> Vec<Location> {
        let Module {
            location,
            is_package,
            ..
        } = &self[from];
        let relative: PathBuf = path
            .dotted
            .split('.')
            .filter(|part| !part.is_empty())
            .collect();
        let (in_prelude, roots) = match path.level as usize {
            0 if is_library(path) => (true, vec![PathBuf::new()]),
            0 => (false, self.roots.clone()),
            level => {
                let package = location
                    .stem
                    .ancestors()
                    .nth(level - usize::from(*is_package));
                (
                    location.in_prelude,
                    package.into_iter().map(Path::to_path_buf).collect(),
                )
            }
        };
        let stems = roots
            .iter()
            .map(|root| root.components().chain(relative.components()).collect());
        stems.map(|stem| Location { in_prelude, stem }).collect()
    }

    /// `rewrite` is applied to each module as it is loaded.
    pub fn new(source: &Path, sources: &Sources, rewrite: fn(&mut hir::Module)) -> Self {
        Self {
            loaded: PrimaryMap::new(),
            found: FxHashMap::default(),
            parsed: FxHashMap::default(),
            synthetic: Default::default(),
            roots: import_roots(source, sources),
            rewrite,
        }
    }
}
