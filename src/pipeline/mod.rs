//! The compiler's stages, from a module of the manifest to object code.

mod bytecode;
mod listing;
mod passes;
#[cfg(debug_assertions)]
mod planted;

use indexmap::IndexSet;
use rayon::prelude::*;

use crate::backend::llvm::Translation;
use crate::diagnostics::{Diagnostic, Sources};
use crate::ir::{self, Op};
use crate::manifest::Options;
use crate::platform::Cpu;
use crate::rewrite::Goal;
use crate::specialize::{Program, specialize};
use crate::{interface, lower, manifest, rewrite};
use passes::{Body, Step};

pub use bytecode::{bytecode, stages};
pub use listing::{Listing, list};
pub use passes::{FRONT_END, steps};

/// A module whose source has no errors.
pub struct Checked {
    program: Program,
    /// For each export.
    options: Vec<Options>,
    steps: Vec<Step>,
}

pub struct Compiled {
    pub interface: interface::Module,
    /// Position-independent objects. Their entry points are global and hidden.
    pub objects: Vec<Vec<u8>>,
    /// Whether the code calls the numerics library.
    pub uses_numerics: bool,
}

/// Everything that can find a fault in the user's source. `skipped` names passes to leave out.
pub fn check(
    module: &manifest::Module,
    skipped: &[String],
    sources: &mut Sources,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let (program, diagnostics) = specialize(module, sources, rewrite::before_inference);
    let is_wanted = |(pass, _): &Step| skipped.iter().all(|name| name != pass.name);
    let steps = Vec::from_iter(steps().filter(is_wanted));
    #[cfg(debug_assertions)]
    let steps = planted::added_to(steps);
    let checked = program.map(|program| Checked {
        program,
        options: module.exports.iter().map(|export| export.options).collect(),
        steps,
    });
    (checked, diagnostics)
}

/// `cpus` lists the levels to compile for, lowest first.
pub fn compile(checked: &Checked, cpus: &[Cpu], sources: &Sources) -> Result<Compiled, Diagnostic> {
    let mut bodies = checked.bodies();
    bodies
        .par_iter_mut()
        .for_each(|body| body.lower(&checked.steps));
    let sites = sites(&bodies);
    let translations: Vec<_> = bodies
        .iter()
        .map(|body| checked.translations(body, cpus, &sites))
        .collect();

    let mut interface = checked.with_entries(translations.iter().map(|levels| {
        let highest_usable = |level: usize| levels[level.min(levels.len() - 1)].symbol.clone();
        (0..cpus.len()).map(highest_usable).collect()
    }));
    interface.sites = sites.iter().map(|site| located(site, sources)).collect();

    let translations = Vec::from_iter(translations.iter().flatten());
    let objects = translations
        .par_iter()
        .with_max_len(1)
        .map(|it| it.object());
    let mut insts = bodies.iter().flat_map(|body| body.unit().insts());
    Ok(Compiled {
        interface,
        objects: objects.collect::<Result<_, _>>()?,
        uses_numerics: insts.any(|(f, inst)| matches!(f[inst].op, Op::Runtime(_))),
    })
}

impl Checked {
    pub fn interface(&self) -> &interface::Module {
        &self.program.interface
    }

    /// The module as if it had only the export at this position.
    fn only(&self, export: usize) -> Self {
        let mut program = self.program.clone();
        program.interface.exports = vec![program.interface.exports.swap_remove(export)];
        program.bodies = vec![program.bodies.swap_remove(export)];
        Self {
            program,
            options: vec![self.options[export]],
            steps: self.steps.clone(),
        }
    }

    /// The interface, given the entry points of each body for each CPU level.
    fn with_entries(&self, mut entries: impl Iterator<Item = Vec<String>>) -> interface::Module {
        let mut interface = self.program.interface.clone();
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
        for ((export, overloads), &options) in
            interface.exports.iter().zip(exports).zip(&self.options)
        {
            let mut add = |name, unit, goal| {
                bodies.push(Body::new(name, Some(export.defined), unit, options, goal))
            };
            for (number, overload) in overloads.iter().enumerate() {
                let name = format!("{}.{number}", export.symbol);
                add(name.clone(), &overload.contiguous, Goal::Speed);
                if let Some(strided) = &overload.strided {
                    add(name + ".strided", strided, Goal::Size);
                }
            }
        }
        if let Some(unit) = initializer {
            let options = Options {
                bounds_check: true,
                fast_math: false,
            };
            let name = "module.initializer".to_owned();
            bodies.push(Body::new(name, None, unit, options, Goal::Size));
        }
        bodies
    }

    /// One for each of the lowest CPU levels, as far as the body gains from them.
    fn translations<'a>(
        &'a self,
        body: &'a Body,
        cpus: &'a [Cpu],
        sites: &'a IndexSet<ir::Site>,
    ) -> Vec<Translation<'a>> {
        let levels = match body.goal() {
            Goal::Speed => lower::useful_levels(body.unit()),
            Goal::Size => 1,
        };
        let translation = |cpu: &'a Cpu| Translation {
            unit: body.unit(),
            symbol: format!("{}.{}", body.name, cpu.name),
            cpu,
            goal: body.goal(),
            sites,
            variables: &self.program.variables,
        };
        cpus.iter().take(levels).map(translation).collect()
    }
}

fn sites(bodies: &[Body]) -> IndexSet<ir::Site> {
    let functions = bodies
        .iter()
        .flat_map(|body| body.unit().functions.values());
    functions.flat_map(ir::Function::sites).cloned().collect()
}

fn located(site: &ir::Site, sources: &Sources) -> interface::Site {
    let frames = site.frames.iter().map(|frame| interface::Frame {
        file: sources.name(frame.span.file).to_owned(),
        line: sources.line(frame.span),
        function: frame.function.to_string(),
    });
    interface::Site {
        frames: frames.collect(),
        exception: site.exception,
        text: site.text.to_vec(),
    }
}
