//! What one build keeps for the next: the folder `.pycc` beside the manifest.
//!
//! Each entry is a file named after its key. It starts with a seal made of the key, the contents and
//! the compiler's identity. One that is damaged, or was left by another compiler, is therefore
//! missing. So is one that could not be written: nothing here fails a build.

mod digest;
mod inputs;

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use digest::Digest;
pub use inputs::{Found, Inputs, Observation};

pub const FOLDER: &str = ".pycc";

/// Files that keep the folder out of version control and out of backups.
const NOTICES: [(&str, &str); 2] = [
    (".gitignore", "*\n"),
    (
        "CACHEDIR.TAG",
        "Signature: 8a477f597d28d172789f06886806bc55\n",
    ),
];

/// The size and date of this program. Reading all of it would take longer than a small build.
static COMPILER: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let program = env::current_exe().and_then(fs::metadata).ok()?;
    Some((program.len(), program.modified().ok()?))
});

/// The default one keeps nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    _lock: Option<File>,
}

impl Cache {
    /// Only one process has it at a time. `waiting` is called first if another has it now.
    pub fn open(root: &Path, waiting: impl FnOnce()) -> io::Result<Self> {
        LazyLock::force(&COMPILER).ok_or(io::Error::other("pycc cannot find its own file"))?;
        let folder = root.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let lock = File::open(&folder)?;
        // On a file system without locks, the seals still keep two builds from misleading each other.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            waiting();
            lock.lock()?;
        }
        Ok(Self {
            folder: Some(folder),
            _lock: Some(lock),
        })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let bytes = fs::read(self.folder.as_ref()?.join(key.to_string())).ok()?;
        let (found, contents) = postcard::take_from_bytes(&bytes).ok()?;
        (seal(key, contents) == found).then(|| postcard::from_bytes(contents).ok())?
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) -> Option<()> {
        let path = self.folder.as_ref()?.join(key.to_string());
        let contents = postcard::to_stdvec(value).ok()?;
        let seal = postcard::to_stdvec(&seal(key, &contents)).ok()?;
        replace(&path, &[seal, contents].concat()).ok()
    }

    /// Removes every other entry, and mends the notices.
    pub fn retain(&self, keys: &HashSet<Digest>) -> io::Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        for entry in fs::read_dir(folder)?.flatten() {
            let key = entry.file_name().to_str().and_then(Digest::parse);
            if key.is_some_and(|key| !keys.contains(&key)) {
                remove(&entry.path())?;
            }
        }
        (NOTICES.iter()).try_for_each(|(name, text)| replace(&folder.join(name), text.as_bytes()))
    }

    /// The folder stays if it is a link, or holds something of the user's.
    pub fn destroy(self) -> io::Result<()> {
        self.retain(&HashSet::new())?;
        if let Some(folder) = &self.folder {
            (NOTICES.iter()).try_for_each(|(name, _)| remove(&folder.join(name)))?;
            fs::remove_dir(folder).ok();
        }
        Ok(())
    }
}

fn seal(key: Digest, contents: &[u8]) -> Digest {
    Digest::of(&(*COMPILER, key, contents))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    remove(path).ok();
    fs::write(path, contents)
}

/// Whatever is there. A link is not followed.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}
