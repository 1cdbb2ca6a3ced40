//! What earlier builds read, compiled and wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Digest, Observation};

/// The cache keeps this many times as many of a module's units as its last build used.
const GENERATIONS: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub modules: BTreeMap<String, History>,
    /// Outputs, even those that the manifest no longer asks for.
    pub written: BTreeSet<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// Of its units, those that were used last coming first.
    keys: IndexSet<Digest>,
    pub stamp: Option<Stamp>,
}

/// A good build of a module. While all of this stays as it is, another would write the same.
#[derive(Serialize, Deserialize)]
pub struct Stamp {
    /// Of everything that matters and is not a file.
    pub settings: Digest,
    pub inputs: Vec<Observation>,
    pub outputs: Vec<Observation>,
    pub has_warnings: bool,
}

impl Ledger {
    fn key() -> Digest {
        Digest::of("ledger")
    }

    pub fn load(cache: &Cache) -> Self {
        cache.get(Self::key()).unwrap_or_default()
    }

    /// Also removes from the cache whatever it does not list.
    pub fn save(mut self, cache: &Cache) {
        self.written.retain(|path| path.exists());
        cache.put(Self::key(), &self);
        let keys = self.modules.values().flat_map(|history| &history.keys);
        cache
            .retain(&keys.copied().chain([Self::key()]).collect())
            .ok();
    }

    pub fn valid_stamp(&self, module: &str, settings: Digest) -> Option<&Stamp> {
        let stamp = self.modules.get(module)?.stamp.as_ref()?;
        let mut files = stamp.inputs.iter().chain(&stamp.outputs);
        (stamp.settings == settings && files.all(Observation::still_holds)).then_some(stamp)
    }

    pub fn history(&mut self, module: &str) -> &mut History {
        self.modules.entry(module.to_owned()).or_default()
    }
}

impl History {
    pub fn note_used(&mut self, keys: &[Digest]) {
        self.keys = keys.iter().chain(&self.keys).copied().collect();
        self.keys.truncate(GENERATIONS * keys.len());
    }
}
