//! What a build found wherever it looked. It need not run again until one of those places changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Found {
    /// It counts too: a new file can change what an import means.
    Nothing,
    Folder,
    /// With its contents, if they can be read.
    File(Option<Digest>),
}

impl Found {
    pub fn at(path: &Path) -> Self {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(metadata) if metadata.is_file() => {
                fs::read(path).map_or(Self::File(None), |contents| Self::file(&contents))
            }
            _ => Self::Nothing,
        }
    }

    pub fn file(contents: &[u8]) -> Self {
        Self::File(Some(Digest::of(contents)))
    }

    pub fn is_file(self) -> bool {
        matches!(self, Self::File(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Observation {
    pub path: PathBuf,
    pub found: Found,
}

impl Observation {
    pub fn still_holds(&self) -> bool {
        Found::at(&self.path) == self.found
    }
}

/// Every look that a run takes at the user's files goes through here.
#[derive(Default)]
pub struct Inputs(Mutex<Log>);

#[derive(Default)]
struct Log {
    observations: Vec<Observation>,
    is_incomplete: bool,
}

impl Inputs {
    pub fn observe(&self, path: &Path) -> Found {
        let (path, found) = (path.to_owned(), Found::at(path));
        self.extend([Observation { path, found }]);
        found
    }

    pub fn extend(&self, observations: impl IntoIterator<Item = Observation>) {
        self.log().observations.extend(observations);
    }

    /// Says that the work in hand also depends on what cannot be observed, as a run of Python does.
    pub fn mark_incomplete(&self) {
        self.log().is_incomplete = true;
    }

    /// Begins a piece of work, and gives the position to pass to `since` when it is done.
    pub fn begin(&self) -> usize {
        let mut log = self.log();
        log.is_incomplete = false;
        log.observations.len()
    }

    /// All that the work depends on, if that is known.
    pub fn since(&self, position: usize) -> Option<Vec<Observation>> {
        let log = self.log();
        (!log.is_incomplete).then(|| log.observations[position..].to_vec())
    }

    pub fn all(&self) -> Vec<Observation> {
        self.log().observations.clone()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
