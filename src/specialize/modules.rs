//! Finding and loading modules: the user's files, and the prelude.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rust_embed::Embed;
use rustc_hash::FxHashMap;

use super::{Eval, Specializer, Stop};
use crate::cache::{Digest, Found};
use crate::diagnostics::{Diagnostic, Sources};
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

    pub fn is_prelude(&self, file: crate::diagnostics::FileId) -> bool {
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

impl Specializer<'_> {
    /// The module of one of the project's files.
    pub(super) fn module_at(&mut self, path: &Path) -> Eval<ModuleId> {
        let is_package = path.ends_with("__init__.py");
        let stem = match path.parent() {
            Some(package) if is_package => package.to_owned(),
            _ => path.with_extension(""),
        };
        let location = Location {
            in_prelude: false,
            stem,
        };
        if !matches!(self.modules.found.get(&location), Some(Some(_))) {
            let loaded = self.load_file(&location, path, is_package);
            self.modules.found.insert(location.clone(), Some(loaded));
        }
        Ok(self.find(location)?.expect("inserted above"))
    }

    pub(super) fn prelude_module(&mut self, name: &str) -> Eval<ModuleId> {
        let module = self.library(name)?;
        Ok(module.expect("the prelude has the modules that the compiler calls"))
    }

    /// The prelude's module with an import name.
    pub(super) fn library(&mut self, name: &str) -> Eval<Option<ModuleId>> {
        self.find(Location {
            in_prelude: true,
            stem: name.split('.').collect(),
        })
    }

    pub(super) fn submodule(&mut self, package: ModuleId, name: &str) -> Eval<Option<ModuleId>> {
        let Module {
            location,
            is_package: true,
            ..
        } = &self.modules[package]
        else {
            return Ok(None);
        };
        let stem = location.stem.join(name);
        self.find(Location { stem, ..*location })
    }

    pub(super) fn import(&mut self, from: ModuleId, path: &ModulePath) -> Eval<ModuleId> {
        for location in self.modules.candidates(from, path) {
            if let Some(module) = self.find(location)? {
                return Ok(module);
            }
        }
        let name = format!("{}{}", ".".repeat(path.level as usize), path.dotted);
        let error = self.fault(format!(
            "the module `{name}` cannot be used in compiled code"
        ));
        let help = self
            .advice(&name)
            .map(|it| it.to_string())
            .unwrap_or(format!(
                "pycc compiles the project's own modules and these: {}",
                LIBRARIES.join(", ")
            ));
        self.stop(error.help(help))
    }

    pub(super) fn code_of(&mut self, module: ModuleId, position: usize) -> Eval<Rc<hir::Function>> {
        let statement = &self.modules[module].hir.statements[position];
        if !statement.is_deferred {
            return Ok(statement.code.clone());
        }
        if let Some(code) = self.modules.parsed.get(&(module, position)) {
            return Ok(code.clone());
        }
        let part = statement.code.span;
        let mut parsed = hir::parse_part(part, self.sources.text(part.file)).map_err(|errors| {
            self.diagnostics.extend(errors);
            Stop::Reported
        })?;
        (self.modules.rewrite)(&mut parsed);
        let code = parsed.statements.swap_remove(0).code;
        self.modules.parsed.insert((module, position), code.clone());
        Ok(code)
    }

    fn find(&mut self, location: Location) -> Eval<Option<ModuleId>> {
        if !self.modules.found.contains_key(&location) {
            let loaded = match location.in_prelude {
                true => self.load_prelude(&location),
                false => self.load_users(&location),
            };
            self.modules.found.insert(location.clone(), loaded);
        }
        match &self.modules.found[&location] {
            None => Ok(None),
            Some(Ok(module)) => Ok(Some(*module)),
            Some(Err(errors)) => {
                self.diagnostics.extend_from_slice(errors);
                Err(Stop::Reported)
            }
        }
    }

    fn load_prelude(&mut self, location: &Location) -> Option<Result<ModuleId, Vec<Diagnostic>>> {
        if location.stem == Path::new("intrinsics") {
            return Some(self.load(location, "<prelude>/intrinsics.pyi", "", false));
        }
        let (path, text, is_package) = prelude_file(location)?;
        Some(self.load(
            location,
            &format!("<prelude>/{}", path.display()),
            &text,
            is_package,
        ))
    }

    fn load_users(&mut self, location: &Location) -> Option<Result<ModuleId, Vec<Diagnostic>>> {
        let candidates = [
            (location.stem.join("__init__.py"), true),
            (location.stem.with_added_extension("py"), false),
        ];
        let inputs = &self.sources.inputs;
        match (candidates.into_iter()).find(|(path, _)| inputs.observe(path).is_file()) {
            Some((path, is_package)) => Some(self.load_file(location, &path, is_package)),
            // A namespace package.
            None => (inputs.observe(&location.stem) == Found::Folder)
                .then(|| self.load(location, "", "", true)),
        }
    }

    fn load_file(
        &mut self,
        location: &Location,
        path: &Path,
        is_package: bool,
    ) -> Result<ModuleId, Vec<Diagnostic>> {
        let file = self.sources.read(path).map_err(|error| {
            let shown = self.sources.shown(path);
            vec![self.fault(format!("cannot read {shown}: {error}"))]
        })?;
        let module = self.parse(location, file, is_package)?;
        self.modules.loaded[module].path = Some(path.to_owned());
        self.modules.loaded[module].loaded_as = self.sources.adopted_name(path).map(str::to_owned);
        Ok(module)
    }

    fn load(
        &mut self,
        location: &Location,
        name: &str,
        text: &str,
        is_package: bool,
    ) -> Result<ModuleId, Vec<Diagnostic>> {
        let file = self.sources.add(name.to_owned(), text.to_owned());
        self.parse(location, file, is_package)
    }

    fn parse(
        &mut self,
        location: &Location,
        file: crate::diagnostics::FileId,
        is_package: bool,
    ) -> Result<ModuleId, Vec<Diagnostic>> {
        let parse = if location.in_prelude {
            hir::parse_lazily
        } else {
            hir::parse
        };
        let mut hir = parse(file, self.sources.text(file))?;
        (self.modules.rewrite)(&mut hir);
        let mut binders: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (position, statement) in hir.statements.iter().enumerate() {
            for name in &statement.usage.binds {
                binders.entry(name.clone()).or_default().push(position);
            }
        }
        Ok(self.modules.loaded.push(Module {
            location: location.clone(),
            is_package,
            path: None,
            loaded_as: None,
            hir: Rc::new(hir),
            binders,
        }))
    }
}
