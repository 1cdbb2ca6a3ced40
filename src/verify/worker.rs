//! The Python process that makes the calls, and the lines of JSON that pass to and from it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use serde::{Deserialize, Serialize};

use super::report::{Difference, Position, Tally};
use crate::backend::python::Interpreter;
use crate::diagnostics::Diagnostic;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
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

pub struct Worker<'a> {
    interpreter: &'a Interpreter,
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    /// Its standard error, which matters only if it fails.
    log: PathBuf,
}

impl<'a> Worker<'a> {
    pub fn start(interpreter: &'a Interpreter) -> Result<Self, Diagnostic> {
        let log = interpreter.write("log", b"")?;
        let mut command = interpreter.command("pycc_verify.session");
        // A process with threads cannot safely fork.
        for library in ["OPENBLAS", "MKL", "OMP"] {
            command.env(format!("{library}_NUM_THREADS"), "1");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let child = File::create(&log).and_then(|log| command.stderr(log).spawn());
        let mut child = child.map_err(|error| interpreter.missing(error))?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Ok(Self {
            interpreter,
            child,
            lines,
            log,
        })
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let line = serde_json::to_string(message).expect("it has only texts and numbers");
        if let Some(pipe) = &mut self.child.stdin {
            // If the worker has ended, its status says why.
            writeln!(pipe, "{line}").ok();
        }
    }

    /// Passes over whatever Python itself printed as it started.
    pub fn next(&mut self) -> Option<Event> {
        let mut lines = self.lines.by_ref().map_while(Result::ok);
        let event = lines.find_map(|line| Some(line[line.find(r#"{"event""#)?..].to_owned()))?;
        Some(serde_json::from_str(&event).expect("the worker writes only these events"))
    }

    pub fn finish(mut self) -> Result<(), Diagnostic> {
        let status = (self.child.wait()).map_err(|error| self.interpreter.missing(error))?;
        if status.success() {
            return Ok(());
        }
        Err((self.interpreter).failure(status, &fs::read(&self.log).unwrap_or_default()))
    }
}
