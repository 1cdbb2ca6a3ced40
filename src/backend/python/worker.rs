//! A Python that pycc has started.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::{Interpreter, Wire};
use crate::diagnostics::Diagnostic;

pub struct Worker {
    child: Child,
    pub wire: Wire,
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
        let (from, to) = child
            .stdout
            .take()
            .zip(child.stdin.take())
            .expect("they are piped");
        let wire = Wire::new(from, to);
        Ok(Self { child, wire, log })
    }

    pub fn finish(&mut self, interpreter: &Interpreter) -> Result<(), Diagnostic> {
        // It may be waiting to read.
        self.wire = Wire::new(io::empty(), io::sink());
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
