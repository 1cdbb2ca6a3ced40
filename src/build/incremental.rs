//! A build that does only what has changed.
//!
//! A module whose [stamp](Stamp) holds is not even read. Any other goes through the front end, takes
//! what units it can from the cache, and is linked. An output is replaced only if it differs.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, io};

use super::ledger::{Ledger, Stamp};
use super::link;
use super::outputs::{self, Output};
use super::project::{Job, Overrides, Plan, Project};
use crate::cache::{self, Cache, Digest, Found, Observation};
use crate::diagnostics::Diagnostic;
use crate::manifest::Emit;
use crate::pipeline;
use crate::platform::Cpu;
use crate::specialize::prelude_digest;

/// Follows a build while it runs.
pub trait Observer: Sync {
    /// Another process has the cache.
    fn waiting(&self);

    /// An error stops the build.
    fn compiling(&self, module: &str, done: usize, total: usize) -> Result<(), Diagnostic>;
}

pub struct Built {
    pub name: String,
    pub cpus: Vec<Cpu>,
    pub paths: Vec<PathBuf>,
    pub exports: usize,
    /// The exports, and perhaps `<module>`, for which machine code was generated.
    pub compiled: Vec<String>,
    /// Whether nothing was compiled and no output changed.
    pub is_fresh: bool,
    /// How long each stage took.
    pub stages: Vec<(&'static str, Duration)>,
}

/// What must be done for a module.
struct Work {
    job: Job,
    settings: Digest,
    inputs: Option<Vec<Observation>>,
    has_warnings: bool,
}

impl Project {
    /// Writes no output unless every module succeeds.
    pub fn build(&mut self, overrides: &Overrides, observer: &dyn Observer) -> Vec<Built> {
        let modules = self.modules();
        let names = Vec::from_iter(modules.iter().map(|module| module.name.clone()));
        let plans = self.plans(modules, overrides);
        let cache = match self.diagnostics.has_errors() {
            true => Cache::default(),
            false => self.open_cache(observer),
        };
        let mut ledger = Ledger::load(&cache);
        let surveyed = (plans.into_iter()).filter_map(|it| self.survey(it, overrides, &ledger));
        let (mut built, work): (Vec<_>, Vec<_>) = surveyed.unzip();
        if self.diagnostics.has_errors() {
            return Vec::new();
        }
        if work.iter().all(Option::is_none) && ledger.modules.keys().all(|it| names.contains(it)) {
            return built;
        }

        let mut files = Vec::new();
        for (work, built) in work.into_iter().zip(&mut built) {
            let Some(work) = work else { continue };
            let made = self.make(work, built, &cache, &mut ledger, observer);
            files.extend(self.diagnostics.keep(made).into_iter().flatten());
        }
        let changed = outputs::write(&files, &mut self.diagnostics);
        for module in &mut built {
            let is_changed = module.paths.iter().any(|path| changed.contains(path));
            module.is_fresh = module.compiled.is_empty() && !is_changed;
        }
        ledger
            .written
            .extend(files.into_iter().map(|file| file.path));
        ledger.modules.retain(|name, _| names.contains(name));
        ledger.save(&cache);
        built
    }

    pub(super) fn open_cache(&mut self, observer: &dyn Observer) -> Cache {
        let folder = self.sources.root().join(cache::FOLDER);
        let unusable = |error: io::Error| {
            Diagnostic::warning(format!(
                "cannot use the cache {}: {error}",
                folder.display()
            ))
        };
        let opened = Cache::open(self.sources.root(), || observer.waiting());
        (self.diagnostics.keep(opened.map_err(unusable))).unwrap_or_default()
    }

    /// Finds out whether there is work to do. Gives nothing for a module with a fault.
    fn survey(
        &mut self,
        plan: Plan,
        overrides: &Overrides,
        ledger: &Ledger,
    ) -> Option<(Built, Option<Work>)> {
        let (start, settings) = (Instant::now(), self.settings(&plan, overrides));
        let stamp = ledger.valid_stamp(&plan.module.name, settings);
        let outputs = stamp.iter().flat_map(|stamp| &stamp.outputs);
        let mut built = Built {
            name: plan.module.name.clone(),
            cpus: plan.cpus.clone().unwrap_or_default(),
            paths: outputs.map(|output| output.path.clone()).collect(),
            exports: plan.module.exports.len(),
            compiled: Vec::new(),
            is_fresh: true,
            stages: Vec::new(),
        };
        let mut work = None;
        // Warnings are not kept, so the front end has to find them again.
        if let Some(stamp) = stamp.filter(|stamp| !stamp.has_warnings) {
            self.sources.inputs.extend(stamp.inputs.iter().cloned());
        } else {
            let position = self.sources.inputs.begin();
            let (job, has_warnings) = self.check_module(plan, overrides)?;
            // Bytecode depends on the interpreter that assembles it.
            if job.module.emit.contains(&Emit::Bytecode) {
                self.sources.inputs.mark_incomplete();
            }
            work = stamp.is_none().then(|| Work {
                job,
                settings,
                inputs: self.sources.inputs.since(position),
                has_warnings,
            });
        }
        built.stages.push(("check", start.elapsed()));
        Some((built, work))
    }

    fn settings(&self, plan: &Plan, overrides: &Overrides) -> Digest {
        let manifest = self.sources.text(plan.module.name_span.file);
        let steps = pipeline::wanted_steps(&overrides.skipped_passes);
        let tools = link::ENVIRONMENT.map(env::var_os);
        Digest::of(&(plan, manifest, steps, tools, prelude_digest()))
    }

    /// The stamp that this leaves holds only once the outputs are in place.
    fn make(
        &self,
        work: Work,
        built: &mut Built,
        cache: &Cache,
        ledger: &mut Ledger,
        observer: &dyn Observer,
    ) -> Result<Vec<Output>, Diagnostic> {
        let (job, start) = (&work.job, Instant::now());
        let history = ledger.history(&job.module.name);
        let progress = |done, total| observer.compiling(&job.module.name, done, total);
        let is_native = job
            .module
            .emit
            .iter()
            .any(|&it| it != Emit::Bytecode && !it.is_for_gpu());
        let compiled = is_native.then(|| job.compile(&self.sources, cache, &progress));
        let compiled = compiled.transpose()?;
        if let Some(compiled) = &compiled {
            history.note_used(&compiled.keys);
            built.compiled = compiled.recompiled.iter().cloned().collect();
        }
        let compile_time = start.elapsed();

        let outputs = self.outputs(job, compiled.as_ref())?;
        let observation = |output: &Output| Observation {
            path: output.path.clone(),
            found: Found::file(&output.contents),
        };
        history.stamp = work.inputs.map(|inputs| Stamp {
            settings: work.settings,
            inputs,
            outputs: outputs.iter().map(observation).collect(),
            has_warnings: work.has_warnings,
        });
        built.paths = outputs.iter().map(|output| output.path.clone()).collect();
        let link_time = start.elapsed() - compile_time;
        (built.stages).extend([("compile", compile_time), ("link", link_time)]);
        Ok(outputs)
    }
}
