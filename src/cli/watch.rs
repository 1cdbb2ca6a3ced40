//! `pycc watch`: build, run a command, wait for a change, and begin again.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use super::conclude_build;
use super::console::Console;
use crate::build::{Changes, Observer, Overrides, Project, Stop};
use crate::diagnostics::Diagnostic;

/// How long a command has to end by itself once it has been asked to.
const GRACE: Duration = Duration::from_secs(2);

pub fn watch(
    open: impl Fn() -> Project,
    overrides: &Overrides,
    command: &[OsString],
    console: Console,
) -> Result<(), Diagnostic> {
    let (changes, stop) = Changes::new();
    stop_on_signals(stop.clone())?;
    let observer = Stoppable { console, stop };
    let mut _running = None;
    loop {
        let (mut project, start) = (open(), Instant::now());
        // The panic hook has reported an internal error, and the next edit may well avoid it.
        let built = panic::catch_unwind(AssertUnwindSafe(|| project.build(overrides, &observer)));
        if observer.stop.is_requested() {
            return Ok(());
        }
        let built = built.ok();
        let is_good =
            (built.as_ref()).is_some_and(|it| conclude_build(&project, it, start, console));
        console.status("Watching", "for changes; Ctrl-C stops");
        if let ([program, arguments @ ..], true) = (command, is_good) {
            // The last one ends before the next begins.
            _running = None;
            _running = Running::start(program, arguments, console);
        }
        let mut seen = project.sources.inputs.all();
        // Under `globals = "import"`, a package may import what pycc builds.
        seen.retain(|input| !(built.iter().flatten()).any(|it| it.paths.contains(&input.path)));
        drop(project);
        match changes.next(&seen)? {
            Some(path) => console.changed(path),
            None => return Ok(()),
        }
    }
}

/// A second signal does not wait for the work in hand.
fn stop_on_signals(stop: Stop) -> Result<(), Diagnostic> {
    let handler = move || match stop.is_requested() {
        // SAFETY: it ends the process, without the destructors that LLVM's threads may be using.
        true => unsafe { libc::_exit(128 + libc::SIGINT) },
        false => stop.request(),
    };
    ctrlc::set_handler(handler)
        .map_err(|error| Diagnostic::error(format!("cannot listen for Ctrl-C: {error}")))
}

struct Stoppable {
    console: Console,
    stop: Stop,
}

impl Observer for Stoppable {
    fn waiting(&self) {
        self.console.waiting();
    }

    fn compiling(&self, module: &str, done: usize, total: usize) -> Result<(), Diagnostic> {
        match self.stop.is_requested() {
            true => Err(Diagnostic::error("interrupted")),
            false => self.console.compiling(module, done, total),
        }
    }
}

/// The user's command, in a process group of its own. Dropping it ends the group.
struct Running {
    group: libc::pid_t,
    /// Nothing is sent: it closes when the command has ended.
    ended: Receiver<()>,
}

impl Running {
    fn start(program: &OsString, arguments: &[OsString], console: Console) -> Option<Self> {
        let mut command = Command::new(program);
        // Outside the terminal's own group, a read from the terminal would suspend it.
        command
            .args(arguments)
            .stdin(Stdio::null())
            .process_group(0);
        let words = [program].into_iter().chain(arguments);
        let words = Vec::from_iter(words.map(|word| word.to_string_lossy()));
        console.status("Running", &words.join(" "));
        let report = |error| {
            console.fail(&Diagnostic::error(format!(
                "cannot run `{}`: {error}",
                words[0]
            )))
        };
        let mut child = command.spawn().map_err(report).ok()?;
        let (group, (alive, ended)) = (child.id() as libc::pid_t, mpsc::channel());
        thread::spawn(move || {
            if let Ok(status) = child.wait() {
                console.command_ended(status);
            }
            drop(alive);
        });
        Some(Self { group, ended })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // SAFETY: it only sends a signal, to the group of a child that is still running.
        let signal = |number| unsafe { libc::killpg(self.group, number) };
        if self.ended.try_recv() == Err(TryRecvError::Empty) {
            signal(libc::SIGTERM);
            if self.ended.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
                signal(libc::SIGKILL);
                self.ended.recv().ok();
            }
        }
    }
}
