//! Reading and parsing a module when it is first imported.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{LIBRARIES, Location, Module, ModuleId, prelude_file};
use crate::cache::Found;
use crate::diagnostics::{Diagnostic, FileId};
use crate::hir::{self, ModulePath, Name};
use crate::specialize::{Eval, Specializer, Stop};

impl Specializer<'_> {
    /// The module of one of the project's files.
    pub(in crate::specialize) fn module_at(&mut self, path: &Path) -> Eval<ModuleId> {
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

    pub(in crate::specialize) fn prelude_module(&mut self, name: &str) -> Eval<ModuleId> {
        let module = self.library(name)?;
        Ok(module.expect("the prelude has the modules that the compiler calls"))
    }

    /// The prelude's module with an import name.
    pub(in crate::specialize) fn library(&mut self, name: &str) -> Eval<Option<ModuleId>> {
        self.find(Location {
            in_prelude: true,
            stem: name.split('.').collect(),
        })
    }

    pub(in crate::specialize) fn submodule(
        &mut self,
        package: ModuleId,
        name: &str,
    ) -> Eval<Option<ModuleId>> {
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

    pub(in crate::specialize) fn import(
        &mut self,
        from: ModuleId,
        path: &ModulePath,
    ) -> Eval<ModuleId> {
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

    pub(in crate::specialize) fn code_of(
        &mut self,
        module: ModuleId,
        position: usize,
    ) -> Eval<Rc<hir::Function>> {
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
        file: FileId,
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
