//! `pycc verify`: compiled code beside its source, on the same inputs.
//!
//! The package `pycc_verify` does the work, in the user's CPython. This side builds a temporary
//! extension, describes it in a plan, and reports the events that come back.

mod plan;
mod report;

use rust_embed::Embed;
use serde::Deserialize;

use crate::backend::python::{Interpreter, Worker};
use crate::build::{Job, Project};
use crate::diagnostics::{Diagnostic, Sources};
use crate::pipeline;
use crate::platform::EXTENSION_SUFFIX;
use report::{Difference, Position, Subject, Tally};

pub use plan::Effort;
pub use report::Report;

#[derive(Embed)]
#[folder = "src/verify"]
#[include = "*.py"]
struct Verifier;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Progress {
        of: Position,
        text: String,
    },
    /// It asks for the export's code after each pass.
    Stages {
        of: Position,
    },
    Tally {
        of: Position,
        tally: Tally,
    },
    Difference {
        of: Position,
        difference: Difference,
    },
    /// The user's code could not be run.
    Failure {
        message: String,
        note: String,
    },
}

/// Gives each report to `show` as soon as it is known.
pub fn verify(
    project: &Project,
    jobs: &[Job],
    effort: &Effort,
    show: &mut dyn FnMut(Report),
) -> Result<(), Diagnostic> {
    let interpreter = project.interpreter()?;
    interpreter.install::<Verifier>()?;
    (jobs.iter()).try_for_each(|job| module(job, &project.sources, &interpreter, effort, show))
}

fn module(
    job: &Job,
    sources: &Sources,
    interpreter: &Interpreter,
    effort: &Effort,
    show: &mut dyn FnMut(Report),
) -> Result<(), Diagnostic> {
    let name = &job.module.name;
    show(Report::Progress(format!("{name}: compiling")));
    let file = format!("modules/{name}{EXTENSION_SUFFIX}");
    let extension = interpreter.write(&file, &job.extension(sources)?)?;
    let mut command = interpreter.command("pycc_verify.session");
    // A process with threads cannot safely fork.
    for library in ["OPENBLAS", "MKL", "OMP"] {
        command.env(format!("{library}_NUM_THREADS"), "1");
    }
    let mut worker = Worker::start(interpreter, &mut command)?;
    worker
        .wire
        .send(&plan::plan(job, &extension, sources, effort));
    while let Some(event) = worker.wire.next() {
        match event {
            Event::Progress { of, text } => show(Subject::new(job, of).progress(&text)),
            Event::Stages { of } => {
                worker
                    .wire
                    .send(&pipeline::stages(&job.checked, of.export, sources))
            }
            Event::Tally { of, tally } => show(Subject::new(job, of).tally(&tally)),
            Event::Difference { of, difference } => {
                show(Subject::new(job, of).difference(&difference));
            }
            Event::Failure { message, note } => {
                let error = Diagnostic::error(message).at(job.module.name_span);
                show(Report::Finding(error.note(note)));
            }
        }
    }
    worker.finish(interpreter)
}
