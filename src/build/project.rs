//! One run over a manifest: read it, check every module, then compile them and write the outputs.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::link;
use super::outputs::{self, Output};
use super::placement::Placement;
use crate::backend::llvm::target;
use crate::backend::python::Interpreter;
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::interface::{self, CApi};
use crate::manifest::{self, Emit, Module};
use crate::pipeline::{self, Checked, Compiled, Listing};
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
    /// An absolute path.
    pub out_dir: Option<PathBuf>,
}

/// A module with no faults, ready to compile.
pub struct Job {
    pub module: Module,
    pub checked: Checked,
    cpus: Vec<Cpu>,
    placement: Placement,
    check_time: Duration,
}

impl Job {
    pub fn list(&self, listing: Listing, sources: &Sources) -> Result<String, Diagnostic> {
        pipeline::list(&self.checked, &self.cpus, listing, sources)
    }

    /// The contents of an extension module, whatever outputs the manifest asks for.
    pub fn extension(&self, sources: &Sources) -> Result<Vec<u8>, Diagnostic> {
        link::extension(&self.compile(sources)?, &self.cpus)
    }

    fn compile(&self, sources: &Sources) -> Result<Compiled, Diagnostic> {
        link::prepare_during(|| pipeline::compile(&self.checked, &self.cpus, sources))
    }
}

pub struct Built {
    pub name: String,
    pub cpus: Vec<Cpu>,
    pub paths: Vec<PathBuf>,
    /// How long each stage took.
    pub stages: [(&'static str, Duration); 3],
}

pub struct Project {
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    manifest: PathBuf,
    /// The interpreter that the user has chosen.
    python: Option<PathBuf>,
}

impl Project {
    /// `manifest` is an absolute path.
    pub fn new(manifest: PathBuf, python: Option<PathBuf>) -> Self {
        Self {
            sources: Sources::new(manifest.parent().unwrap_or(Path::new("/"))),
            diagnostics: Diagnostics::default(),
            manifest,
            python,
        }
    }

    pub fn interpreter(&self) -> Result<Interpreter, Diagnostic> {
        Interpreter::new(self.python.as_deref())
    }

    /// Finds every fault that can be found without generating code.
    pub fn check(&mut self, overrides: &Overrides) -> Vec<Job> {
        let mut modules = manifest::load(&self.manifest, &mut self.sources, &mut self.diagnostics);
        if !overrides.modules.is_empty() {
            let known = Vec::from_iter(modules.iter().map(|module| [module.name.clone()]));
            self.check_names("module", &overrides.modules, &known);
            modules.retain(|module| overrides.modules.contains(&module.name));
        }
        if !overrides.symbols.is_empty() {
            self.keep_symbols(&overrides.symbols, &mut modules);
        }
        for module in &mut modules {
            if let Some(cpu) = &overrides.cpu {
                (module.cpu, module.cpu_span) = (cpu.clone(), None);
            }
            if !overrides.emit.is_empty() {
                module.emit = overrides.emit.clone();
            }
        }
        let jobs = modules
            .into_iter()
            .map(|it| self.check_module(it, overrides));
        let jobs: Vec<_> = jobs.flatten().collect();
        self.check_libraries(&jobs);
        jobs
    }

    /// Writes nothing unless every job succeeds.
    pub fn build(&mut self, jobs: Vec<Job>) -> Vec<Built> {
        if self.diagnostics.has_errors() {
            return Vec::new();
        }
        let (mut built, mut files) = (Vec::new(), Vec::new());
        for job in jobs {
            let outcome = self.build_module(&job, &mut files);
            built.extend(self.diagnostics.keep(outcome));
        }
        outputs::write(&files, &mut self.diagnostics);
        built
    }

    fn keep_symbols(&mut self, wanted: &[String], modules: &mut Vec<Module>) {
        let mut known = Vec::new();
        modules.retain_mut(|module| {
            module.exports.retain(|export| {
                let names = [
                    export.symbol.clone(),
                    format!("{}.{}", module.name, export.symbol),
                ];
                known.push(names.clone());
                names.iter().any(|name| wanted.contains(name))
            });
            !module.exports.is_empty()
        });
        self.check_names("export", wanted, &known);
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
            self.diagnostics.push(error);
        }
    }

    fn check_module(&mut self, module: Module, overrides: &Overrides) -> Option<Job> {
        let start = Instant::now();
        let locate = |error| module.cpu_span.into_iter().fold(error, Diagnostic::at);
        let cpus = (self.diagnostics).keep(target::levels(&module.cpu).map_err(locate));
        let placement = Placement::new(&module, self.sources.root(), overrides.out_dir.as_deref());
        if module.emit.contains(&Emit::Extension) {
            self.diagnostics.extend(placement.shadowing(&module));
        }
        let (checked, found) =
            pipeline::check(&module, &overrides.skipped_passes, &mut self.sources);
        self.diagnostics.extend(found);
        if module.emit.contains(&Emit::Shared) {
            let described = checked.as_ref().map(Checked::interface);
            (self.diagnostics).extend(interface::check_c(&module, described));
        }
        Some(Job {
            module,
            checked: checked?,
            cpus: cpus?,
            placement,
            check_time: start.elapsed(),
        })
    }

    /// Libraries are named after the last part of an import name, which two modules may share.
    fn check_libraries(&mut self, jobs: &[Job]) {
        let is_library = |job: &&Job| job.module.emit.contains(&Emit::Shared);
        let jobs: Vec<_> = jobs.iter().filter(is_library).collect();
        for (position, job) in jobs.iter().enumerate() {
            let name = job.placement.library_name();
            let mut earlier = jobs[..position].iter();
            if let Some(first) = earlier.find(|it| it.placement.library_name() == name) {
                let error = Diagnostic::error(format!("two modules would both write {name}"))
                    .at(job.module.name_span)
                    .label(first.module.name_span, "the first one");
                self.diagnostics.push(error.help("rename one of them"));
            }
        }
    }

    fn build_module(&self, job: &Job, files: &mut Vec<Output>) -> Result<Built, Diagnostic> {
        let (module, placement, cpus) = (&job.module, &job.placement, &job.cpus);
        let wants = |output| module.emit.contains(&output);
        let mut outputs = Vec::new();
        let mut add = |path, contents| outputs.push(Output { path, contents });

        let start = Instant::now();
        if wants(Emit::Bytecode) {
            let program = pipeline::bytecode(&job.checked, &self.sources);
            add(
                placement.bytecode(),
                self.interpreter()?.assemble(&program)?,
            );
        }
        let is_native = wants(Emit::Extension) || wants(Emit::Shared);
        let compiled = is_native.then(|| job.compile(&self.sources)).transpose()?;
        let compile_time = start.elapsed();

        if let Some(compiled) = compiled.as_ref().filter(|_| wants(Emit::Extension)) {
            add(placement.extension(), link::extension(compiled, cpus)?);
            add(
                placement.stub(),
                interface::stub(&compiled.interface).into(),
            );
        }
        if let Some(compiled) = compiled.as_ref().filter(|_| wants(Emit::Shared)) {
            let api = CApi::new(module, &compiled.interface);
            let library = link::library(compiled, &api, cpus, &placement.library_name())?;
            add(placement.library(), library);
            add(placement.header(), api.header().into());
        }
        let paths = outputs.iter().map(|output| output.path.clone()).collect();
        files.extend(outputs);
        Ok(Built {
            name: module.name.clone(),
            cpus: cpus.clone(),
            paths,
            stages: [
                ("check", job.check_time),
                ("compile", compile_time),
                ("link", start.elapsed() - compile_time),
            ],
        })
    }
}
