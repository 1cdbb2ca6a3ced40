//! The compiler's stages, from a module of the manifest to object code.

mod bytecode;
mod device;
mod listing;
mod native;
mod passes;
#[cfg(debug_assertions)]
mod planted;
mod task;
mod trace;

use crate::diagnostics::{Diagnostic, Sources};
use crate::live::Live;
use crate::manifest::{Device, Options};
use crate::rewrite::Goal;
use crate::specialize::{Program, specialize};
use crate::{interface, manifest, rewrite};
use passes::{Body, Step};

pub use bytecode::{bytecode, stages};
pub use device::Kernels;
pub use listing::{Listing, list};
pub use native::{Compiled, Progress, compile};
pub use passes::{FRONT_END, steps};
pub use trace::{Trace, trace};

/// A module whose source has no errors.
pub struct Checked {
    program: Program,
    /// For each export of the manifest.
    options: Vec<Options>,
    steps: Vec<Step>,
    needs_bitcode: bool,
    is_explained: bool,
}

/// Everything that can find a fault in the user's source. `skipped` names passes to leave out.
pub fn check<'s>(
    module: &manifest::Module,
    skipped: &[String],
    sources: &'s mut Sources,
    python: Option<&'s mut dyn Live>,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let (program, mut diagnostics) = specialize(module, sources, python, rewrite::before_inference);
    let checked = program.map(|program| Checked {
        options: program.options.clone(),
        program,
        steps: wanted_steps(skipped),
        needs_bitcode: module.needs_bitcode(),
        is_explained: module.is_explained,
    });
    let faults = Vec::from_iter(checked.iter().flat_map(device::faults));
    let checked = checked.filter(|_| faults.is_empty());
    diagnostics.extend(faults);
    (checked, diagnostics)
}

pub fn wanted_steps(skipped: &[String]) -> Vec<Step> {
    let is_wanted = |(pass, _): &Step| skipped.iter().all(|name| name != pass.name);
    let steps = Vec::from_iter(steps().filter(is_wanted));
    #[cfg(debug_assertions)]
    let steps = planted::added_to(steps);
    steps
}

impl Checked {
    pub fn interface(&self) -> &interface::Module {
        &self.program.interface
    }

    fn is_debug(&self) -> bool {
        self.options.iter().any(|options| options.debug)
    }

    /// The module as if it had only the export at this position, and the members of classes.
    fn only(&self, export: usize) -> Self {
        let mut program = self.program.clone();
        let all = program
            .interface
            .exports
            .into_iter()
            .zip(program.bodies)
            .enumerate();
        let kept = all.filter(|(position, (it, _))| *position == export || it.member.is_some());
        (program.interface.exports, program.bodies) = kept.map(|(_, both)| both).unzip();
        Self {
            program,
            options: self.options.clone(),
            steps: self.steps.clone(),
            needs_bitcode: self.needs_bitcode,
            is_explained: self.is_explained,
        }
    }

    /// The interface, given the entry points of each body for each CPU level.
    fn with_entries(&self, mut entries: impl Iterator<Item = Vec<String>>) -> interface::Module {
        let mut interface = self.program.interface.clone();
        for export in &mut interface.exports {
            export.nogil = self.options[export.listed].nogil || export.device != Device::Cpu;
        }
        let overloads = (interface.exports.iter_mut()).flat_map(|export| &mut export.overloads);
        for (overload, bodies) in overloads.zip(self.program.bodies.iter().flatten()) {
            overload.contiguous = entries.next().unwrap_or_default();
            overload.strided = bodies.strided.as_ref().and_then(|_| entries.next()?.pop());
        }
        interface.initializer = entries.next().and_then(|mut levels| levels.pop());
        interface
    }

    /// Those of each overload, the contiguous one first, and then the initializer.
    fn bodies(&self) -> Vec<Body> {
        let Program {
            interface,
            bodies: exports,
            initializer,
            ..
        } = &self.program;
        let mut bodies = Vec::new();
        for (export, overloads) in interface.exports.iter().zip(exports) {
            let options = self.options[export.listed];
            let mut add = |name, unit, goal| {
                bodies.push(Body::new(name, Some(export.defined), unit, options, goal))
            };
            for (number, overload) in overloads.iter().enumerate() {
                let stem = format!("{}.{number}", export.symbol);
                let name = |suffix, is_special| match export.device {
                    Device::Cpu => format!("{stem}{suffix}"),
                    _ => format!("{stem}.{}", export.kernel_name(number, is_special)),
                };
                add(
                    name("", overload.strided.is_some()),
                    &overload.contiguous,
                    Goal::Speed,
                );
                if let Some(strided) = &overload.strided {
                    add(name(".strided", false), strided, Goal::Size);
                }
            }
        }
        if let Some(unit) = initializer {
            let options = Options {
                bounds_check: true,
                fast_math: false,
                debug: self.is_debug(),
                parallel: false,
                nogil: false,
                arithmetic: None,
                stated: Default::default(),
                device: Device::Cpu,
            };
            let name = "module.initializer".to_owned();
            bodies.push(Body::new(name, None, unit, options, Goal::Size));
        }
        bodies
    }
}
