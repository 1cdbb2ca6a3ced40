//! What one build keeps for the next: the folder `.pycc` beside the manifest.
//!
//! Each entry is a file, which starts with a seal made of its name, its contents and the identity of
//! the compiler. One that is damaged, or was left by another compiler, is therefore simply missing.
//! An entry that cannot be written is missing next time too, so nothing here fails a build.

mod digest;
mod inputs;

use std::collections::HashSet;
use std::ffi::OsString;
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

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.folder.as_ref()?.join(name)).ok()?;
        let (found, contents) = postcard::take_from_bytes(&bytes).ok()?;
        (seal(name, contents) == found).then(|| postcard::from_bytes(contents).ok())?
    }

    pub fn put(&self, name: &str, value: &impl Serialize) -> Option<()> {
        let path = self.folder.as_ref()?.join(name);
        let contents = postcard::to_stdvec(value).ok()?;
        let seal = postcard::to_stdvec(&seal(name, &contents)).ok()?;
        remove(&path).ok();
        fs::write(path, [seal, contents].concat()).ok()
    }

    /// Removes every other entry.
    pub fn retain(&self, names: impl IntoIterator<Item = String>) -> Option<()> {
        let folder = self.folder.as_ref()?;
        let kept: HashSet<_> = names.into_iter().map(OsString::from).collect();
        for entry in fs::read_dir(folder).ok()?.flatten() {
            if !kept.contains(&entry.file_name()) {
                remove(&entry.path()).ok();
            }
        }
        (NOTICES.iter()).try_for_each(|(name, text)| fs::write(folder.join(name), text).ok())
    }

    pub fn destroy(self) -> io::Result<()> {
        self.folder.as_ref().map_or(Ok(()), fs::remove_dir_all)
    }
}

fn seal(name: &str, contents: &[u8]) -> Digest {
    Digest::of(&(*COMPILER, name, contents))
}

/// Whatever is there. A link is not followed.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}
