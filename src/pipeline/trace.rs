//! One signature's way through the compiler, kept for `pycc explain`.

use rayon::prelude::*;

use super::Checked;
use super::passes::Body;
use super::task::{Stages, Task};
use crate::backend::llvm;
use crate::diagnostics::Diagnostic;
use crate::interface::{Export, Overload};
use crate::ir::Attachments;
use crate::manifest::Options;
use crate::platform::Cpu;
use crate::specialize::Transcript;

/// It is of the body for contiguous arrays.
pub struct Trace<'a> {
    pub export: &'a Export,
    pub overload: &'a Overload,
    pub options: Options,
    pub has_strided_body: bool,
    /// Those of the user's functions that it reaches.
    pub transcripts: Vec<&'a Transcript>,
    /// They are detached.
    pub stages: Stages,
    pub attachments: Attachments,
}

/// Compiles the signatures of the wanted exports, each as a build would.
pub fn trace<'a>(
    checked: &'a Checked,
    cpus: &'a [Cpu],
    is_wanted: impl Fn(&Export) -> bool,
) -> Result<Vec<Trace<'a>>, Diagnostic> {
    let (program, mut bodies) = (&checked.program, checked.bodies().into_iter());
    let mut wanted: Vec<(&Export, &Overload, bool, Body)> = Vec::new();
    for (export, overloads) in program.interface.exports.iter().zip(&program.bodies) {
        for (overload, units) in export.overloads.iter().zip(overloads) {
            let contiguous = bodies.next().filter(|_| is_wanted(export));
            let strided = units.strided.as_ref().and_then(|_| bodies.next());
            wanted.extend(contiguous.map(|it| (export, overload, strided.is_some(), it)));
        }
    }
    llvm::ask_for_remarks();
    let traces = (wanted.into_par_iter()).map(|(export, overload, has_strided_body, body)| {
        let functions = body.unit().functions.keys();
        let transcripts = Vec::from_iter(functions.filter_map(|id| program.transcripts.get(id)));
        let (task, attachments) = Task::new(body, checked, cpus);
        Ok(Trace {
            export,
            overload,
            options: checked.options[export.listed],
            has_strided_body,
            transcripts,
            stages: task.stages()?,
            attachments,
        })
    });
    let mut traces: Vec<_> = traces.collect::<Result<_, Diagnostic>>()?;
    // An attribute of a class is exported too, but has no source.
    traces.retain(|it| it.export.member.is_none() || !it.transcripts.is_empty());
    Ok(traces)
}
