//! One run over a manifest: read it, check its modules, and make their outputs.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::importer::{self, Importer};
use super::outputs::Output;
use super::placement::{CFile, Placement};
use super::{device, library, link};
use crate::backend::llvm::target;
use crate::backend::python::Interpreter;
use crate::cache::Cache;
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::interface;
use crate::manifest::{self, Device, Emit, Module};
use crate::pipeline::{self, Checked, Compiled, Listing, Progress, Trace};
use crate::platform::Cpu;

/// What the command line puts in place of the manifest's choices.
pub struct Overrides {
    /// The modules to work on; all of them if this is empty.
    pub modules: Vec<String>,
    /// The exports to work on, as `symbol` or `module.symbol`; all of them if this is empty.
    pub symbols: Vec<String>,
    pub cpu: Option<String>,
    pub emit: Vec<Emit>,
    pub skipped_passes: Vec<String>,
    /// Modules then keep all their exports, since one can change the types of another's objects.
    pub is_explained: bool,
    /// Whether the command has no use for the exports that run on a GPU.
    pub omits_gpu: bool,
    /// An absolute path.
    pub out_dir: Option<PathBuf>,
}

impl Overrides {
    fn wants(&self, module: &str, export: &manifest::Export) -> bool {
        let is_named = |name| self.symbols.contains(name);
        self.symbols.is_empty() || names_of(module, export).iter().any(is_named)
    }
}

fn names_of(module: &str, export: &manifest::Export) -> [String; 2] {
    [export.symbol.clone(), format!("{module}.{}", export.symbol)]
}

/// All that is known of a module before its source is read.
#[derive(Hash)]
pub(super) struct Plan {
    pub module: Module,
    /// None after an error.
    pub cpus: Option<Vec<Cpu>>,
    placement: Placement,
}

/// A module with no faults, ready to compile.
pub struct Job {
    pub module: Module,
    pub checked: Checked,
    pub(super) cpus: Vec<Cpu>,
    pub(super) placement: Placement,
}

impl Job {
    pub fn list(&self, listing: Listing, sources: &Sources) -> Result<String, Diagnostic> {
        pipeline::list(&self.checked, &self.cpus, listing, sources)
    }

    pub fn trace(&self, overrides: &Overrides) -> Result<Vec<Trace<'_>>, Diagnostic> {
        let Module { name, exports, .. } = &self.module;
        let is_wanted = |it: &interface::Export| overrides.wants(name, &exports[it.listed]);
        pipeline::trace(&self.checked, &self.cpus, is_wanted)
    }

    /// The contents of an extension module, whatever outputs the manifest asks for.
    pub fn extension(&self, sources: &Sources) -> Result<Vec<u8>, Diagnostic> {
        let compiled = self.compile(sources, &Cache::default(), &|_, _| Ok(()))?;
        link::extension(&compiled, &self.cpus)
    }

    pub(super) fn compile(
        &self,
        sources: &Sources,
        cache: &Cache,
        progress: Progress,
    ) -> Result<Compiled, Diagnostic> {
        link::prepare_during(|| {
            pipeline::compile(&self.checked, &self.cpus, sources, cache, progress)
        })
    }
}

pub struct Project {
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    manifest: PathBuf,
    /// The interpreter that the user has chosen.
    python: Option<PathBuf>,
    /// The manifest's modules, as an [`Importer`] takes them.
    unbuilt: serde_json::Value,
}

impl Project {
    /// `manifest` is an absolute path.
    pub fn new(manifest: PathBuf, python: Option<PathBuf>) -> Self {
        Self {
            sources: Sources::new(manifest.parent().unwrap_or(Path::new("/"))),
            diagnostics: Diagnostics::default(),
            manifest,
            python,
            unbuilt: Default::default(),
        }
    }

    pub fn interpreter(&self) -> Result<Interpreter, Diagnostic> {
        Interpreter::new(self.python.as_deref())
    }

    fn importer(&mut self, module: &Module) -> Result<Importer, Diagnostic> {
        self.sources.inputs.mark_incomplete();
        Importer::start(self.interpreter()?, module, &self.unbuilt, &self.sources)
    }

    /// Finds every fault that can be found without generating code.
    pub fn check(&mut self, overrides: &Overrides) -> Vec<Job> {
        let modules = self.modules();
        let plans = self.plans(modules, overrides).into_iter();
        (plans.filter_map(|plan| Some(self.check_module(plan, overrides)?.0))).collect()
    }

    pub(super) fn modules(&mut self) -> Vec<Module> {
        manifest::load(&self.manifest, &mut self.sources, &mut self.diagnostics)
    }

    pub(super) fn plans(&mut self, mut modules: Vec<Module>, overrides: &Overrides) -> Vec<Plan> {
        self.unbuilt = importer::unbuilt(&modules);
        if !overrides.modules.is_empty() {
            let known = Vec::from_iter(modules.iter().map(|module| [module.name.clone()]));
            self.check_names("module", &overrides.modules, &known);
            modules.retain(|module| overrides.modules.contains(&module.name));
        }
        if !overrides.symbols.is_empty() {
            self.keep_symbols(overrides, &mut modules);
        }
        if overrides.omits_gpu {
            self.omit_gpu(overrides, &mut modules);
        }
        for module in &mut modules {
            module.is_explained = overrides.is_explained;
            if let Some(cpu) = &overrides.cpu {
                (module.cpu, module.cpu_span) = (cpu.clone(), None);
            }
            if !overrides.emit.is_empty() {
                module.emit = overrides.emit.clone();
            }
        }
        let plans = Vec::from_iter(modules.into_iter().map(|it| self.plan(it, overrides)));
        self.check_libraries(&plans);
        plans
    }

    fn keep_symbols(&mut self, overrides: &Overrides, modules: &mut Vec<Module>) {
        let mut known = Vec::new();
        modules.retain_mut(|Module { name, exports, .. }| {
            known.extend(exports.iter().map(|export| names_of(name, export)));
            let is_wanted = |export: &manifest::Export| overrides.wants(name, export);
            if !overrides.is_explained {
                exports.retain(is_wanted);
            }
            exports.iter().any(is_wanted)
        });
        self.check_names("export", &overrides.symbols, &known);
    }

    fn omit_gpu(&mut self, overrides: &Overrides, modules: &mut Vec<Module>) {
        modules.retain_mut(|module| {
            module.emit.retain(|it| !it.is_for_gpu());
            let on_gpu = (module.exports).extract_if(.., |it| it.options.device != Device::Cpu);
            for export in on_gpu.filter(|it| overrides.wants(&module.name, it)) {
                let message = format!("`{}` is left out, since it runs on a GPU", export.symbol);
                let warning = Diagnostic::warning(message).at(export.span);
                self.diagnostics.push(warning);
            }
            (module.exports.iter()).any(|it| overrides.wants(&module.name, it))
        });
    }

    /// Each known thing has `N` names, the usual one first.
    fn check_names<const N: usize>(
        &mut self,
        noun: &str,
        wanted: &[String],
        known: &[[String; N]],
    ) {
        // Whatever has a fault is missing from the list, though its name may be right.
        if self.diagnostics.has_errors() {
            return;
        }
        let usual = Vec::from_iter(known.iter().map(|names| names[0].as_str())).join(", ");
        let known = known.as_flattened();
        for name in wanted.iter().filter(|it| !known.contains(it)) {
            let error = Diagnostic::error(format!("the manifest has no {noun} `{name}`"))
                .help(format!("its {noun}s are {usual}"))
                .suggest(name, known.iter().map(String::as_str));
            self.diagnostics.push(match name.ends_with(".py") {
                true => error.note("this command takes no file: the manifest names the sources"),
                false => error,
            });
        }
    }

    fn plan(&mut self, module: Module, overrides: &Overrides) -> Plan {
        let locate = |error| module.cpu_span.into_iter().fold(error, Diagnostic::at);
        let cpus = (self.diagnostics).keep(target::levels(&module.cpu).map_err(locate));
        let placement = Placement::new(&module, self.sources.root(), overrides.out_dir.as_deref());
        if module.emit.contains(&Emit::Extension) {
            self.diagnostics.extend(placement.shadowing(&module));
        }
        self.diagnostics.extend(device::check(&module));
        Plan {
            module,
            cpus,
            placement,
        }
    }

    /// Also says whether there were warnings.
    pub(super) fn check_module(
        &mut self,
        plan: Plan,
        overrides: &Overrides,
    ) -> Option<(Job, bool)> {
        let Plan {
            module,
            cpus,
            placement,
        } = plan;
        let importer = module.imports_globals.then(|| self.importer(&module));
        let mut importer = self.diagnostics.keep(importer.transpose())?;
        let (skipped, python) = (
            &overrides.skipped_passes,
            importer.as_mut().map(|it| it as _),
        );
        let (checked, mut found) = pipeline::check(&module, skipped, &mut self.sources, python);
        if !CFile::needed(&module.emit).is_empty() {
            let described = checked.as_ref().map(Checked::interface);
            found.extend(interface::check_c(&module, described));
        }
        let has_warnings = !found.is_empty();
        self.diagnostics.extend(found);
        let job = Job {
            module,
            checked: checked?,
            cpus: cpus?,
            placement,
        };
        Some((job, has_warnings))
    }

    /// Libraries are named after the last part of an import name, which two modules may share.
    fn check_libraries(&mut self, plans: &[Plan]) {
        let mut writers = FxHashMap::default();
        for plan in plans {
            let (files, span) = (CFile::needed(&plan.module.emit), plan.module.name_span);
            let mut names = files.into_iter().map(|file| plan.placement.c_name(file));
            let taken = names.find_map(|name| Some((writers.insert(name.clone(), span)?, name)));
            if let Some((first, name)) = taken {
                let error = Diagnostic::error(format!("two modules would both write {name}"))
                    .at(span)
                    .label(first, "the first one");
                self.diagnostics.push(error.help("rename one of them"));
            }
        }
    }

    /// `compiled` is there unless bytecode and GPU code are all that is wanted.
    pub(super) fn outputs(
        &self,
        job: &Job,
        compiled: Option<&Compiled>,
    ) -> Result<Vec<Output>, Diagnostic> {
        let (module, placement, cpus) = (&job.module, &job.placement, &job.cpus);
        let wants = |output| module.emit.contains(&output);
        let mut outputs = Vec::new();
        let mut add = |path, contents| outputs.push(Output { path, contents });

        if wants(Emit::Bytecode) {
            let program = pipeline::bytecode(&job.checked, &self.sources);
            add(
                placement.bytecode(),
                self.interpreter()?.assemble(&program)?,
            );
        }
        if let Some(compiled) = compiled.filter(|_| wants(Emit::Extension)) {
            add(placement.extension(), link::extension(compiled, cpus)?);
            add(
                placement.stub(),
                interface::stub(&compiled.interface).into(),
            );
        }
        if let Some(compiled) = compiled {
            outputs.extend(library::outputs(module, compiled, cpus, placement)?);
        }
        outputs.extend(device::outputs(
            module,
            &job.checked,
            placement,
            &self.sources,
        )?);
        Ok(outputs)
    }
}
