//! A module for the bytecode back end, after all passes or after each.

use rayon::prelude::*;

use super::Checked;
use super::passes::{Body, FRONT_END};
use crate::backend::python::{Program, entry_name};
use crate::diagnostics::Sources;
use crate::ir::Phase;

pub fn bytecode(checked: &Checked, sources: &Sources) -> Program {
    let mut bodies = checked.bodies();
    (bodies.par_iter_mut()).for_each(|body| body.lower(&checked.steps));
    program(checked, &bodies, Phase::Owned, sources)
}

/// One export as the front end leaves it, and after each pass that changes it.
pub fn stages(checked: &Checked, export: usize, sources: &Sources) -> Vec<(&'static str, Program)> {
    let checked = checked.only(export);
    let mut bodies = checked.bodies();
    let mut stages = vec![(FRONT_END, program(&checked, &bodies, Phase::Array, sources))];
    for &(pass, phase) in &checked.steps {
        let changed = bodies.iter_mut().map(|body| body.apply((pass, phase)));
        if changed.filter(|&it| it).count() > 0 {
            stages.push((pass.name, program(&checked, &bodies, phase, sources)));
        }
    }
    stages
}

fn program(checked: &Checked, bodies: &[Body], phase: Phase, sources: &Sources) -> Program {
    let interface = checked.with_entries((0..bodies.len()).map(|unit| vec![entry_name(unit)]));
    let units = Vec::from_iter(bodies.iter().map(|body| (body.unit(), body.defined)));
    Program::new(&interface, &units, phase == Phase::Owned, sources)
}
