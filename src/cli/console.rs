//! Everything that pycc says, all of it on stderr.

use std::backtrace::Backtrace;
use std::env;
use std::io::{self, IsTerminal, Write};
use std::panic::PanicHookInfo;
use std::process::ExitCode;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::arguments::{Arguments, Command, MessageFormat};
use crate::build::Built;
use crate::diagnostics::{Diagnostic, Sources, json, terminal};

const VERB: Style = AnsiColor::Green.on_default().bold();
const CLEAR_LINE: &str = "\x1b[K";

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
        let is_verifying = matches!(arguments.command, Command::Verify { .. });
        Self {
            format: arguments.message_format,
            color: match arguments.color {
                clap::ColorChoice::Auto => ColorChoice::Auto,
                clap::ColorChoice::Always => ColorChoice::Always,
                clap::ColorChoice::Never => ColorChoice::Never,
            },
            quiet,
            is_animated: is_verifying && !quiet && io::stderr().is_terminal(),
            verbose: arguments.verbose,
        }
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic, sources: &Sources) {
        self.line(&match self.format {
            MessageFormat::Human => terminal::render(diagnostic, sources) + "\n",
            MessageFormat::Json => json::render(diagnostic, sources),
        });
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
        let here = env::current_dir().unwrap_or_default();
        let paths: Vec<_> = (built.paths.iter())
            .map(|path| path.strip_prefix(&here).unwrap_or(path).to_string_lossy())
            .collect();
        let total: Duration = built.stages.iter().map(|(_, time)| time).sum();
        let (name, seconds, paths) = (&built.name, total.as_secs_f64(), paths.join(", "));
        self.status("Built", &format!("{name} in {seconds:.2} s: {paths}"));
        if self.verbose {
            let cpus: Vec<_> = built.cpus.iter().map(|cpu| cpu.name.as_str()).collect();
            let stages = (built.stages).map(|(stage, time)| format!("{stage} {time:.1?}"));
            self.status("CPUs", &cpus.join(", "));
            self.status("Stages", &stages.join(", "));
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
        if self.is_animated {
            let _ = stream.write_all(CLEAR_LINE.as_bytes());
        }
        let _ = AutoStream::new(stream, self.color).write_all(text.as_bytes());
    }
}
