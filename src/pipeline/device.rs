//! The exports that run on a GPU: what they may not do, and their code as files for other hosts.

use indexmap::IndexSet;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::Checked;
use super::native::located;
use super::passes::Body;
use super::task::Task;
use crate::backend::llvm::{Gpu, Translation, launch_sites};
use crate::diagnostics::{Diagnostic, Sources};
use crate::interface::{self, Export, MARKER, Overload};
use crate::ir::{Attachments, Site};
use crate::lower;
use crate::manifest::Device;
use crate::types::{Piece, Type};

/// One for each function that has code on the wrong side.
pub(super) fn faults(checked: &Checked) -> Vec<Diagnostic> {
    let program = &checked.program;
    let exports = program.interface.exports.iter().zip(&program.bodies);
    let on_cpu = exports.filter(|(it, _)| it.device == Device::Cpu);
    let misplaced = on_cpu.flat_map(|(export, bodies)| {
        (bodies.iter())
            .filter_map(|it| lower::misplaced_device_code(&it.contiguous, export.defined))
    });
    let mut faults = Vec::from_iter(misplaced);
    let first = program.interface.exports.first().map(|it| it.defined);
    let loading = program.initializer.as_ref().zip(first);
    faults.extend(loading.and_then(|(unit, span)| lower::misplaced_device_code(unit, span)));
    if checked.options.iter().any(|it| it.device != Device::Cpu) {
        let fault = |mut body: Body| {
            body.lower(&checked.steps);
            Some((
                body.defined?,
                lower::device_fault(body.unit(), body.defined?)?,
            ))
        };
        let mut found: Vec<_> = device_bodies(checked)
            .into_par_iter()
            .filter_map(fault)
            .collect();
        found.dedup_by_key(|(defined, _)| *defined);
        faults.extend(found.into_iter().map(|(_, it)| it));
    }
    faults.dedup();
    faults
}

fn device_bodies(checked: &Checked) -> Vec<Body> {
    let mut bodies = checked.bodies();
    bodies.retain(|it| it.device() != Device::Cpu);
    bodies
}

/// All of a module's GPU code, after the passes.
pub struct Kernels<'a> {
    checked: &'a Checked,
    lowered: Vec<(Task<'a>, IndexSet<Site>, Attachments)>,
}

impl<'a> Kernels<'a> {
    pub fn new(checked: &'a Checked) -> Self {
        let lowered = device_bodies(checked).into_par_iter().map(|body| {
            let (mut task, attachments) = Task::new(body, checked, &[]);
            let sites = task.lower();
            (task, sites, attachments)
        });
        let lowered = lowered.collect();
        Self { checked, lowered }
    }

    fn translations(&self) -> Vec<Translation<'_>> {
        Vec::from_iter((self.lowered.iter()).map(|(task, sites, _)| task.kernel(sites)))
    }

    pub fn compile(&self, gpu: Gpu) -> Result<Vec<u8>, Diagnostic> {
        gpu.compile(&self.translations())
    }

    /// What a host must know of each entry point, as JSON.
    pub fn description(&self, sources: &Sources) -> String {
        let program = &self.checked.program;
        let mut owners = Vec::new();
        for (export, bodies) in program.interface.exports.iter().zip(&program.bodies) {
            let overloads = export.overloads.iter().zip(bodies);
            for (overload, bodies) in overloads.filter(|_| export.device != Device::Cpu) {
                let has_two = bodies.strided.is_some();
                owners.push((export, overload, has_two));
                owners.extend(has_two.then_some((export, overload, false)));
            }
        }
        let entries = (self
            .translations()
            .into_iter()
            .zip(&self.lowered)
            .zip(owners))
        .map(
            |((kernel, (_, sites, attachments)), (export, overload, is_dense))| {
                let own = sites.iter().take(sites.len() - launch_sites().len());
                let errors = own.map(|site| error(&located(site, attachments, sources)));
                json!({
                    "entry": kernel.symbol,
                    "export": export.symbol,
                    "parameters": parameters(export, overload, is_dense),
                    "error_words": kernel.error_words(),
                    "errors": Vec::from_iter(errors),
                })
            },
        );
        let entries = Json::from_iter(entries);
        format!("{{\"comment\": \"{MARKER}. Do not edit.\", \"kernels\": {entries:#}}}\n")
    }
}

fn parameters(export: &Export, overload: &Overload, is_dense: bool) -> Json {
    let all = export.params.iter().zip(&overload.params);
    let parameter = |(param, ty): (&interface::Param, &Type)| {
        let ty = if is_dense { ty.dense() } else { ty.clone() };
        json!({ "name": param.name, "type": ty.to_string() })
    };
    Json::from_iter(all.skip(export.launch_params()).map(parameter))
}

fn error(site: &interface::Site) -> Json {
    let message = site.text.iter().map_while(|piece| match piece {
        Piece::Text(text) => Some(text.clone()),
        Piece::Number(scalar) => Some(format!("{{{}}}", scalar.dtype)),
        Piece::Formatted(dtype) => Some(format!("{{{dtype}:spec}}")),
        Piece::Str | Piece::Quoted | Piece::Arguments(_) => None,
    });
    let frame = site.frames.first();
    json!({
        "class": site.exception.as_ref().map(|it| it.name()),
        "message": String::from_iter(message),
        "file": frame.map(|it| &it.file),
        "line": frame.map(|it| it.line),
    })
}
