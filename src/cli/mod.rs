//! The command line.

mod arguments;
mod console;
mod messages;
mod passes;
mod watch;

use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, io, panic, thread};

use clap::{CommandFactory, Parser};

use crate::build::{self, Built, Job, Overrides, Project};
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::explain::Explanation;
use crate::pipeline::Listing;
use crate::verify::{self, Effort, Report};
use crate::{init, manifest};
use arguments::{Arguments, Command};
use console::Console;
use messages::print;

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
    let start = Instant::now();
    let open = || {
        Ok(Project::new(
            manifest_path(&arguments)?,
            arguments.python.clone(),
        ))
    };
    let overrides = |modules: &[String], symbols: &[String]| {
        Ok(Overrides {
            modules: modules.to_vec(),
            symbols: symbols.to_vec(),
            cpu: arguments.cpu.clone(),
            emit: arguments.emit.clone(),
            skipped_passes: arguments.skip_pass.clone(),
            is_explained: matches!(arguments.command, Command::Explain { .. }),
            omits_gpu: matches!(
                arguments.command,
                Command::Explain { .. } | Command::Verify { .. }
            ),
            out_dir: arguments.out_dir.as_deref().map(absolute).transpose()?,
        })
    };
    let is_good = match &arguments.command {
        Command::Init { source, from } => {
            init(&arguments, source.as_deref(), from.as_deref(), console)?
        }
        Command::Build { modules } => {
            let mut project = open()?;
            let built = project.build(&overrides(modules, &[])?, &console);
            conclude_build(&project, &built, start, console)
        }
        Command::Watch { modules, command } => {
            let manifest = manifest_path(&arguments)?;
            let reopen = || Project::new(manifest.clone(), arguments.python.clone());
            watch::watch(reopen, &overrides(modules, &[])?, command, console)?;
            true
        }
        Command::Check { modules, print_ir } => {
            let mut project = open()?;
            let jobs = project.check(&overrides(modules, &[])?);
            let is_good = check(&project, &jobs, *print_ir, console)?;
            console.finished(is_good, &project.sources, start.elapsed());
            is_good
        }
        Command::Explain { symbols, html } => {
            let (mut project, overrides) = (open()?, overrides(&[], symbols)?);
            let jobs = project.check(&overrides);
            let is_good = report(&project, console);
            if is_good {
                explain(
                    &project.sources,
                    &jobs,
                    &overrides,
                    html.as_deref(),
                    console,
                )?;
            }
            console.finished(is_good, &project.sources, start.elapsed());
            is_good
        }
        Command::Verify { symbols, effort } => {
            let mut project = open()?;
            let jobs = project.check(&overrides(&[], symbols)?);
            verify(&project, &jobs, effort, console)?
        }
        Command::Clean => {
            let (mut project, out_dir) = (open()?, overrides(&[], &[])?.out_dir);
            console.cleaned(&project.clean(out_dir.as_deref(), &console));
            report(&project, console)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "pycc", &mut script);
            print(&String::from_utf8_lossy(&script));
            true
        }
        Command::Schema => {
            print(manifest::SCHEMA);
            true
        }
        Command::ForScript => {
            let (diagnostics, sources) = build::build_for_script()?;
            console.diagnostics(&diagnostics, &sources)
        }
    };
    Ok(ExitCode::from(u8::from(!is_good)))
}

fn init(
    arguments: &Arguments,
    source: Option<&Path>,
    script: Option<&Path>,
    console: Console,
) -> Result<bool, Diagnostic> {
    let manifest = arguments.manifest.as_deref();
    let path = absolute(manifest.unwrap_or(Path::new(manifest::MANIFEST)))?;
    let source = source.map(absolute).transpose()?;
    let mut sources = Sources::new(path.parent().unwrap_or(&path));
    let outcome = match script.map(absolute).transpose()? {
        Some(script) => {
            let (python, mut gaps) = (arguments.python.as_deref(), Diagnostics::default());
            let outcome = init::from_script(&path, &script, python, &mut sources, &mut gaps);
            console.diagnostics(&gaps, &sources);
            outcome
        }
        None => init::init(&path, source.as_deref(), &mut sources),
    };
    match &outcome {
        Ok(paths) => console.created(paths),
        Err(error) => console.diagnostic(error, &sources),
    }
    Ok(outcome.is_ok())
}

fn manifest_path(arguments: &Arguments) -> Result<PathBuf, Diagnostic> {
    match &arguments.manifest {
        Some(path) => absolute(path),
        None => manifest::find(&env::current_dir().map_err(lost)?),
    }
}

fn report(project: &Project, console: Console) -> bool {
    console.diagnostics(&project.diagnostics, &project.sources)
}

fn conclude_build(project: &Project, built: &[Built], start: Instant, console: Console) -> bool {
    let is_good = report(project, console);
    if is_good {
        built.iter().for_each(|module| console.built(module));
    }
    console.finished(is_good, &project.sources, start.elapsed());
    is_good
}

fn check(
    project: &Project,
    jobs: &[Job],
    listing: Option<Listing>,
    console: Console,
) -> Result<bool, Diagnostic> {
    for (job, listing) in jobs.iter().filter_map(|job| Some((job, listing?))) {
        print(&job.list(listing, &project.sources)?);
    }
    let is_good = report(project, console);
    if is_good {
        console.checked(jobs);
    }
    Ok(is_good)
}

fn explain(
    sources: &Sources,
    jobs: &[Job],
    overrides: &Overrides,
    html: Option<&Path>,
    console: Console,
) -> Result<(), Diagnostic> {
    let mut explanations = Vec::new();
    for job in jobs {
        console.progress("Building", &job.module.name);
        let explain = |trace| Explanation::new(&job.module.name, trace, sources);
        explanations.extend(job.trace(overrides)?.iter().map(explain));
    }
    match html.map(absolute).transpose()? {
        Some(path) => {
            crate::build::write_page(&path, crate::explain::page(&explanations, sources))?;
            console.created(&[path]);
        }
        None => explanations.iter().for_each(|it| console.explained(it)),
    }
    Ok(())
}

fn verify(
    project: &Project,
    jobs: &[Job],
    effort: &Effort,
    console: Console,
) -> Result<bool, Diagnostic> {
    if !report(project, console) {
        return Ok(false);
    }
    let mut is_good = true;
    verify::verify(project, jobs, effort, &mut |report| match report {
        Report::Progress(text) => console.progress("Running", &text),
        Report::Verified(text) => console.status("Verified", &text),
        Report::Finding(diagnostic) => {
            is_good &= !diagnostic.is_error();
            console.diagnostic(&diagnostic, &project.sources);
        }
    })?;
    Ok(is_good)
}

fn absolute(path: &Path) -> Result<PathBuf, Diagnostic> {
    path::absolute(path).map_err(lost)
}

fn lost(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot find the working directory: {error}"))
}
