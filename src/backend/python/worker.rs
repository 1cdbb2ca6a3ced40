//! A running Python, and the lines of JSON that pass to and from it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Serialize;

use super::Interpreter;
use crate::diagnostics::Diagnostic;

pub struct Worker {
    child: Child,
    output: BufReader<ChildStdout>,
    /// Its standard error, which matters only if it fails.
    log: PathBuf,
}

impl Worker {
    /// `command` is one of the interpreter's.
    pub fn start(interpreter: &Interpreter, command: &mut Command) -> Result<Self, Diagnostic> {
        let log = interpreter.write("log", b"")?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let child = File::create(&log).and_then(|log| command.stderr(log).spawn());
        let mut child = child.map_err(|error| interpreter.missing(error))?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, output, log })
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let line = serde_json::to_string(message).expect("it has only texts and numbers");
        if let Some(pipe) = &mut self.child.stdin {
            // If the worker has ended, its status says why.
            writeln!(pipe, "{line}").ok();
        }
    }

    /// Passes over whatever Python itself printed as it started.
    pub fn next<Event: serde::de::DeserializeOwned>(&mut self) -> Option<Event> {
        let mut lines = self.output.by_ref().lines().map_while(Result::ok);
        let event = lines.find_map(|line| Some(line[line.find(r#"{"event""#)?..].to_owned()))?;
        Some(serde_json::from_str(&event).expect("the worker writes only these events"))
    }

    /// The bytes that follow an event.
    pub fn attachment(&mut self, size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size];
        self.output.read_exact(&mut bytes).ok().map(|()| bytes)
    }

    pub fn finish(&mut self, interpreter: &Interpreter) -> Result<(), Diagnostic> {
        let status = (self.child.wait()).map_err(|error| interpreter.missing(error))?;
        if status.success() {
            return Ok(());
        }
        Err(interpreter.failure(status, &fs::read(&self.log).unwrap_or_default()))
    }
}

/// The user's code may have started threads that would keep the process alive.
impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
