//! The work that the cache saves: one unit, from the front end's IR to machine code.
//!
//! A task is its own key. It holds everything that its product depends on, and sees nothing else.

use std::sync::LazyLock;

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Checked;
use super::passes::{Body, Step};
use crate::backend::llvm::{Gpu, Probe, Translation, launch_sites};
use crate::diagnostics::Diagnostic;
use crate::ir::{self, Attachments, Global, Phase, Site, Ty, Unit};
use crate::lower;
use crate::manifest::Device;
use crate::platform::Cpu;
use crate::rewrite::Goal;

/// All that the emitter asks of a GPU's processor.
static ANY_GPU: LazyLock<Cpu> = LazyLock::new(|| Cpu::new("gpu", ["fma"]));

#[derive(Hash)]
pub struct Task<'a> {
    /// It is detached.
    body: Body,
    variables: PrimaryMap<Global, Ty>,
    steps: &'a [Step],
    cpus: &'a [Cpu],
    needs_bitcode: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Product {
    /// An object for each of the lowest CPU levels, as far as the unit gains from them.
    pub objects: Vec<ByteBuf>,
    /// What each was made from, if an output needs that.
    pub bitcode: Vec<ByteBuf>,
    /// The entry point of each.
    pub entries: Vec<String>,
    /// They are detached, and the code names one by its position.
    pub sites: IndexSet<Site>,
    pub uses_numerics: bool,
}

/// A unit at three points of its way, and what LLVM makes of it.
pub struct Stages {
    /// Before any pass.
    pub written: Unit,
    /// At the end of the array phase.
    pub fused: Unit,
    pub lowered: Unit,
    /// For each CPU level that it gains from, lowest first.
    pub probes: Vec<Probe>,
}

impl<'a> Task<'a> {
    pub fn new(mut body: Body, checked: &'a Checked, cpus: &'a [Cpu]) -> (Self, Attachments) {
        let attachments = body.detach(checked.is_explained);
        let types = &checked.program.variables;
        let task = Self {
            body,
            variables: attachments.variables.iter().map(|&it| types[it]).collect(),
            steps: &checked.steps,
            cpus,
            needs_bitcode: checked.needs_bitcode,
        };
        (task, attachments)
    }

    pub fn run(mut self) -> Result<Product, Diagnostic> {
        let sites = self.lower();
        if self.body.device() != Device::Cpu {
            return self.launcher(sites);
        }
        let levels = self.translations(&sites);
        let compiled = (levels.par_iter()).map(|level| level.compile(self.needs_bitcode));
        let (objects, bitcode): (Vec<_>, Vec<_>) = compiled.collect::<Result<_, _>>()?;
        let mut insts = self.body.unit().insts();
        Ok(Product {
            objects: objects.into_iter().map(ByteBuf::from).collect(),
            bitcode: bitcode.into_iter().flatten().map(ByteBuf::from).collect(),
            entries: levels.into_iter().map(|level| level.symbol).collect(),
            uses_numerics: insts.any(|(f, inst)| f[inst].op.needs_numerics()),
            sites,
        })
    }

    fn launcher(&self, sites: IndexSet<Site>) -> Result<Product, Diagnostic> {
        let entry = format!("{}.launch", self.body.name);
        let is_elementwise = self.body.device() == Device::Elementwise;
        let (object, bitcode) =
            (self.kernel(&sites)).launcher(&entry, is_elementwise, self.needs_bitcode)?;
        Ok(Product {
            objects: vec![object.into()],
            bitcode: bitcode.into_iter().map(ByteBuf::from).collect(),
            entries: vec![entry],
            uses_numerics: false,
            sites,
        })
    }

    /// LLVM's IR for the highest level, or a kernel's PTX.
    pub fn llvm_text(mut self) -> Result<String, Diagnostic> {
        let sites = self.lower();
        if self.body.device() != Device::Cpu {
            let ptx = Gpu::Ptx.compile(&[self.kernel(&sites)])?;
            return Ok(String::from_utf8_lossy(&ptx).into_owned());
        }
        (self.translations(&sites).last()).map_or(Ok(String::new()), Translation::text)
    }

    pub fn stages(mut self) -> Result<Stages, Diagnostic> {
        let written = self.body.unit().clone();
        let on_arrays = self.steps.partition_point(|step| step.1 == Phase::Array);
        self.body.lower(&self.steps[..on_arrays]);
        let fused = self.body.unit().clone();
        self.steps = &self.steps[on_arrays..];
        let sites = self.lower();
        let levels = self.translations(&sites);
        Ok(Stages {
            written,
            fused,
            lowered: self.body.unit().clone(),
            probes: (levels.par_iter().map(Translation::probe)).collect::<Result<_, _>>()?,
        })
    }

    /// Runs the passes, and gives the sites that are left.
    pub fn lower(&mut self) -> IndexSet<Site> {
        self.body.lower(self.steps);
        let functions = self.body.unit().functions.values();
        let mut sites = IndexSet::from_iter(functions.flat_map(ir::Function::sites).cloned());
        if self.body.device() != Device::Cpu {
            sites.extend(launch_sites());
        }
        sites
    }

    /// The last part of the name of a body for a GPU is that of its kernel.
    pub fn kernel<'t>(&'t self, sites: &'t IndexSet<Site>) -> Translation<'t> {
        let name = self.body.name.rsplit('.').next().unwrap_or_default();
        self.translation(name.to_owned(), &ANY_GPU, sites)
    }

    fn translations<'t>(&'t self, sites: &'t IndexSet<Site>) -> Vec<Translation<'t>> {
        let body = &self.body;
        let levels = match body.goal() {
            Goal::Speed => lower::useful_levels(body.unit()),
            Goal::Size => 1,
        };
        let translation =
            |cpu: &'t Cpu| self.translation(format!("{}.{}", body.name, cpu.name), cpu, sites);
        self.cpus.iter().take(levels).map(translation).collect()
    }

    fn translation<'t>(
        &'t self,
        symbol: String,
        cpu: &'t Cpu,
        sites: &'t IndexSet<Site>,
    ) -> Translation<'t> {
        Translation {
            unit: self.body.unit(),
            name: &self.body.name,
            symbol,
            cpu,
            goal: self.body.goal(),
            is_debug: self.body.is_debug(),
            sites,
            variables: &self.variables,
        }
    }
}
