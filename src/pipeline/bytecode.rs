//! A module for the bytecode back end, after all passes or after each.

use rayon::prelude::*;

use super::Checked;
use super::passes::Body;
use crate::backend::python::{Program, entry_name};
use crate::diagnostics::Sources;
use crate::ir::Phase;

pub fn bytecode(checked: &Checked, sources: &Sources) -> Program {
    let mut bodies = checked.bodies();
    (bodies.par_iter_mut()).for_each(|body| body.lower(&checked.steps));
    program(checked, &bodies, Phase::Owned, sources)
}

fn program(checked: &Checked, bodies: &[Body], phase: Phase, sources: &Sources) -> Program {
    let interface = checked.with_entries((0..bodies.len()).map(|unit| vec![entry_name(unit)]));
    let units = Vec::from_iter(bodies.iter().map(|body| (body.unit(), body.defined)));
    Program::new(&interface, &units, phase == Phase::Owned, sources)
}
