//! Everything that pycc says: to people on stderr, and to programs in [messages](super::messages).

use std::backtrace::Backtrace;
use std::collections::BTreeSet;
use std::env;
use std::io::{self, IsTerminal, Write};
use std::panic::PanicHookInfo;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use clap::ValueEnum;

use super::arguments::{Arguments, MessageFormat};
use super::messages::{Message, texts};
use crate::build::{Built, Job, Observer};
use crate::diagnostics::{Diagnostic, Diagnostics, Sources, json, terminal};
use crate::explain::{self, Explanation};

const VERB: Style = AnsiColor::Green.on_default().bold();
const CLEAR_LINE: &str = "\x1b[K";
const BAR_WIDTH: usize = 24;

/// Whether the terminal's last line shows progress.
static IS_LINE_PASSING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub struct Console {
    format: MessageFormat,
    color: ColorChoice,
    quiet: bool,
    verbose: bool,
    /// Whether a line may show progress, and be written over.
    is_animated: bool,
}

impl Console {
    pub fn new(arguments: &Arguments) -> Self {
        let quiet = arguments.quiet || arguments.message_format == MessageFormat::Json;
        let is_dumb = env::var_os("TERM").is_some_and(|it| it == "dumb");
        Self {
            format: arguments.message_format,
            color: match arguments.color {
                clap::ColorChoice::Auto => ColorChoice::Auto,
                clap::ColorChoice::Always => ColorChoice::Always,
                clap::ColorChoice::Never => ColorChoice::Never,
            },
            quiet,
            is_animated: !quiet && !is_dumb && io::stderr().is_terminal(),
            verbose: arguments.verbose,
        }
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic, sources: &Sources) {
        self.line(&match self.format {
            MessageFormat::Human => terminal::render(diagnostic, sources) + "\n",
            MessageFormat::Json => json::render(diagnostic, sources),
        });
    }

    /// Shows them all, and tells whether none is an error.
    pub fn diagnostics(self, diagnostics: &Diagnostics, sources: &Sources) -> bool {
        diagnostics
            .iter()
            .for_each(|it| self.diagnostic(it, sources));
        !diagnostics.has_errors()
    }

    /// Reports an error that points at no file.
    pub fn fail(self, error: &Diagnostic) -> ExitCode {
        self.diagnostic(error, &Sources::new(""));
        ExitCode::FAILURE
    }

    pub fn internal_error(self, panic: &PanicHookInfo) {
        let cause = panic.payload_as_str().unwrap_or("no message");
        let mut error = Diagnostic::error(format!("internal error: {cause}"))
            .help("this is a bug in pycc; please report it with the program that shows it");
        if let Some(place) = panic.location() {
            error = error.note(format!("in pycc {}, {place}", env!("CARGO_PKG_VERSION")));
        }
        if self.verbose {
            error = error.note(Backtrace::force_capture().to_string());
        }
        self.fail(&error);
    }

    pub fn built(self, built: &Built) {
        let total: Duration = built.stages.iter().map(|(_, time)| time).sum();
        let (name, seconds) = (&built.name, total.as_secs_f64());
        self.send(&Message::Module {
            name,
            outputs: texts(&built.paths),
            fresh: built.is_fresh,
            compiled: &built.compiled,
            seconds,
        });
        let (verb, paths) = (
            if built.is_fresh { "Fresh" } else { "Built" },
            shown(&built.paths),
        );
        let exports = built.compiled.iter().filter(|it| !it.starts_with('<'));
        let work = match (exports.count(), built.exports) {
            (0, _) => String::new(),
            (1, 1) => " (compiled 1 export)".to_owned(),
            (count, all) => format!(" (compiled {count} of {all} exports)"),
        };
        self.status(verb, &format!("{name} in {seconds:.2} s{work}: {paths}"));
        if self.verbose {
            let cpus: Vec<_> = built.cpus.iter().map(|cpu| cpu.name.as_str()).collect();
            let stages = (built.stages.iter()).map(|(stage, time)| format!("{stage} {time:.1?}"));
            if !built.compiled.is_empty() {
                self.status("Compiled", &built.compiled.join(", "));
            }
            self.status("CPUs", &cpus.join(", "));
            self.status("Stages", &Vec::from_iter(stages).join(", "));
        }
    }

    pub fn checked(self, jobs: &[Job]) {
        for Job { module, .. } in jobs {
            let emit = module.emit.iter().filter_map(ValueEnum::to_possible_value);
            self.send(&Message::Checked {
                name: &module.name,
                emit: emit.map(|it| it.get_name().to_owned()).collect(),
            });
        }
        let names = Vec::from_iter(jobs.iter().map(|job| job.module.name.as_str()));
        self.status("Checked", &names.join(", "));
    }

    pub fn explained(self, explanation: &Explanation) {
        self.send(&Message::Explained(explanation));
        if self.format == MessageFormat::Human {
            self.write("");
            let text = explain::text(explanation, self.verbose);
            // A reader that has seen enough may close the pipe.
            let _ = AutoStream::new(io::stdout(), self.color).write_all(text.as_bytes());
        }
    }

    pub fn finished(self, success: bool, sources: &Sources, time: Duration) {
        let seen = sources.inputs.all().into_iter();
        let files = BTreeSet::from_iter(seen.filter(|it| it.found.is_file()).map(|it| it.path));
        self.send(&Message::Finished {
            success,
            inputs: texts(&files),
            seconds: time.as_secs_f64(),
        });
    }

    pub fn created(self, paths: &[PathBuf]) {
        self.send(&Message::Created {
            paths: texts(paths),
        });
        self.status("Created", &shown(paths));
    }

    pub fn cleaned(self, paths: &[PathBuf]) {
        self.send(&Message::Cleaned {
            removed: texts(paths),
        });
        match paths {
            [] => self.status("Cleaned", "there were no outputs"),
            _ => self.status("Removed", &shown(paths)),
        }
    }

    pub fn changed(self, path: &Path) {
        self.send(&Message::Changed {
            path: path.to_string_lossy(),
        });
        self.status("Changed", &shown(&[path.to_owned()]));
    }

    pub fn command_ended(self, status: ExitStatus) {
        self.send(&Message::Command {
            status: status.code(),
        });
        if !status.success() {
            self.status("Ended", &format!("the command, with {status}"));
        }
    }

    fn send(self, message: &Message) {
        if self.format == MessageFormat::Json {
            message.send();
        }
    }

    pub fn status(self, verb: &str, text: &str) {
        if !self.quiet {
            let text = text.replace('\n', &format!("\n{:8} ", ""));
            self.line(&format!("{VERB}{verb:>8}{VERB:#} {text}"));
        }
    }

    /// A status that the next line replaces. Only a terminal gets it.
    pub fn progress(self, verb: &str, text: &str) {
        if self.is_animated {
            self.write(&format!("{VERB}{verb:>8}{VERB:#} {text:.70}\r"));
        }
    }

    fn line(self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    fn write(self, text: &str) {
        let mut stream = io::stderr().lock();
        // If stderr is closed there is nobody to tell, and the exit status still stands.
        if IS_LINE_PASSING.swap(text.ends_with('\r'), Ordering::Relaxed) {
            let _ = stream.write_all(CLEAR_LINE.as_bytes());
        }
        let _ = AutoStream::new(stream, self.color).write_all(text.as_bytes());
    }
}

impl Observer for Console {
    fn waiting(&self) {
        self.status("Waiting", "for another pycc to finish with this project");
    }

    fn compiling(&self, module: &str, done: usize, total: usize) -> Result<(), Diagnostic> {
        let bar = "=".repeat(BAR_WIDTH * done / total) + ">";
        self.progress(
            "Building",
            &format!("[{bar:BAR_WIDTH$}] {done}/{total} {module}"),
        );
        Ok(())
    }
}

/// Relative to the working directory, where they are inside it.
fn shown(paths: &[PathBuf]) -> String {
    let here = env::current_dir().unwrap_or_default();
    let paths = paths
        .iter()
        .map(|path| path.strip_prefix(&here).unwrap_or(path));
    Vec::from_iter(paths.map(Path::to_string_lossy)).join(", ")
}
