//! The command line.

mod arguments;
mod console;
mod passes;

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::{env, panic, thread};

use clap::Parser;

use crate::build::{Overrides, Project};
use crate::diagnostics::Diagnostic;
use crate::manifest;
use arguments::{Arguments, Command};
use console::Console;

/// The compiler recurses over the user's program. Only the pages that it touches cost memory.
const PIPELINE_STACK: usize = 1 << 30;
const WORKER_STACK: usize = 256 << 20;

const INTERNAL_ERROR: u8 = 101;

/// Runs the `pycc` command with the arguments of this process.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(&arguments);
    panic::set_hook(Box::new(move |panic| console.internal_error(panic)));

    let workers = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK);
    let pipeline = thread::Builder::new().stack_size(PIPELINE_STACK);
    let work = move || run(arguments, console).unwrap_or_else(|error| console.fail(&error));
    let started = (workers.build_global().map_err(|error| error.to_string()))
        .and_then(|()| pipeline.spawn(work).map_err(|error| error.to_string()));
    match started {
        Ok(thread) => thread.join().unwrap_or(INTERNAL_ERROR.into()),
        Err(cause) => console.fail(
            &Diagnostic::error(format!("cannot start a thread: {cause}"))
                .help("pycc reserves large stacks; raise `ulimit -v` if it is set"),
        ),
    }
}

fn run(arguments: Arguments, console: Console) -> Result<ExitCode, Diagnostic> {
    let manifest = match &arguments.manifest {
        Some(path) => absolute(path)?,
        None => manifest::find(&env::current_dir().map_err(lost)?)?,
    };
    let (Command::Build { modules } | Command::Check { modules, .. }) = &arguments.command;
    let overrides = Overrides {
        modules: modules.clone(),
        cpu: arguments.cpu,
        emit: arguments.emit,
        skipped_passes: arguments.skip_pass,
        out_dir: arguments.out_dir.as_deref().map(absolute).transpose()?,
    };

    let mut project = Project::new(manifest, arguments.python);
    let jobs = project.check(&overrides);
    let names: Vec<_> = jobs.iter().map(|job| job.module.name.clone()).collect();
    let built = match arguments.command {
        Command::Build { .. } => Some(project.build(jobs)),
        Command::Check { print_ir, .. } => {
            for (job, listing) in jobs.iter().filter_map(|job| Some((job, print_ir?))) {
                // A reader that has seen enough may close the pipe.
                io::stdout()
                    .write_all(job.list(listing, &project.sources)?.as_bytes())
                    .ok();
            }
            None
        }
    };
    for diagnostic in project.diagnostics.iter() {
        console.diagnostic(diagnostic, &project.sources);
    }
    if project.diagnostics.has_errors() {
        return Ok(ExitCode::FAILURE);
    }
    match built {
        Some(built) => built.iter().for_each(|module| console.built(module)),
        None => console.status("Checked", &names.join(", ")),
    }
    Ok(ExitCode::SUCCESS)
}

fn absolute(path: &Path) -> Result<PathBuf, Diagnostic> {
    path::absolute(path).map_err(lost)
}

fn lost(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot find the working directory: {error}"))
}
