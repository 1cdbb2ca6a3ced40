//! Waiting until something that a build looked at is different.
//!
//! Folders are watched, not files, since a file may not exist yet and editors save by renaming. An
//! event only prompts a second look, so pycc's own outputs, and saves that change nothing, are ignored.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cache::Observation;
use crate::diagnostics::Diagnostic;

/// A burst of saves is over after this long without one.
const QUIET: Duration = Duration::from_millis(50);

pub struct Changes {
    stop: Stop,
    wakings: Receiver<()>,
}

/// Ends the waiting for good, from any thread.
#[derive(Clone)]
pub struct Stop {
    is_requested: Arc<AtomicBool>,
    wake: Sender<()>,
}

impl Stop {
    pub fn request(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
        self.wake.send(()).ok();
    }

    pub fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
    }
}

impl Changes {
    pub fn new() -> (Self, Stop) {
        let (wake, wakings) = mpsc::channel();
        let is_requested = Arc::default();
        let stop = Stop { is_requested, wake };
        (
            Self {
                stop: stop.clone(),
                wakings,
            },
            stop,
        )
    }

    /// Gives a path that has changed, even before this call, or nothing if it was stopped.
    pub fn next<'a>(&self, seen: &'a [Observation]) -> Result<Option<&'a Path>, Diagnostic> {
        loop {
            // After any event there may be other folders to watch.
            let _watcher = self.watch(entries(seen)).map_err(unwatchable)?;
            while !self.stop.is_requested() && self.wakings.recv_timeout(QUIET).is_ok() {}
            if self.stop.is_requested() {
                return Ok(None);
            }
            if let Some(changed) = seen.iter().find(|it| !it.still_holds()) {
                return Ok(Some(&changed.path));
            }
            self.wakings.recv().ok();
        }
    }

    fn watch(&self, entries: BTreeSet<PathBuf>) -> notify::Result<RecommendedWatcher> {
        let folders = BTreeSet::from_iter(
            entries
                .iter()
                .filter_map(|it| it.parent())
                .map(Path::to_owned),
        );
        let wake = self.stop.wake.clone();
        let hear = move |event: notify::Result<Event>| {
            let is_other = |it: Event| {
                !it.need_rescan() && !it.paths.iter().any(|path| entries.contains(path))
            };
            if !event.is_ok_and(is_other) {
                wake.send(()).ok();
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(hear, config)?;
        for folder in folders {
            // One that has just gone, or may not be read, is itself an entry of a watched folder.
            if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive)
                && matches!(error.kind, ErrorKind::MaxFilesWatch)
            {
                return Err(error);
            }
        }
        Ok(watcher)
    }
}

/// The entries of folders that decide what is at the paths: every step of the way, through any links.
fn entries(seen: &[Observation]) -> BTreeSet<PathBuf> {
    let entry = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let mut pending = Vec::from_iter(seen.iter().map(|it| it.path.clone()));
    let mut entries = BTreeSet::new();
    while let Some(path) = pending.pop() {
        for step in path.ancestors().filter_map(entry) {
            if entries.insert(step.clone()) {
                pending.extend(fs::read_link(&step).map(|target| step.with_file_name(target)));
            }
        }
    }
    entries
}

fn unwatchable(error: notify::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot watch files: {error}"))
        .help("raise `fs.inotify.max_user_watches` and `fs.inotify.max_user_instances` with sysctl")
}
