//! Writing outputs without losing anything.
//!
//! Every output is first written in full under a temporary name. Only when all of them are
//! ready does each take its place, by a rename: a process that has the old module loaded keeps it.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cache::Found;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::interface::MARKER;
use crate::platform::LIBRARY_SUFFIX;

pub struct Output {
    pub path: PathBuf,
    pub contents: Vec<u8>,
}

/// Writes all of the outputs or, if anything stands in the way of one, none. Gives the paths of
/// those that were not there already; the others keep their dates.
pub fn write(outputs: &[Output], diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
    for output in outputs {
        diagnostics.keep(check_marked(output));
        diagnostics.keep(check_replaceable(
            &output.path,
            "move it, rename the module, or pass `--out-dir`",
        ));
    }
    if diagnostics.has_errors() {
        return Vec::new();
    }
    let differs = |output: &&Output| Found::at(&output.path) != Found::file(&output.contents);
    let outputs = Vec::from_iter(outputs.iter().filter(differs));
    let stage = |output: &&Output| stage(output).map_err(|error| unwritable(&output.path, error));
    let staged: Result<Vec<_>, _> = outputs.iter().map(stage).collect();
    let staged = diagnostics.keep(staged).unwrap_or_default();
    for (file, Output { path, .. }) in staged.into_iter().zip(&outputs) {
        diagnostics.keep((file.persist(path)).map_err(|failure| unwritable(path, failure.error)));
    }
    outputs.iter().map(|output| output.path.clone()).collect()
}

/// Writes one file that the user has named.
pub fn write_page(path: &Path, contents: String) -> Result<(), Diagnostic> {
    check_replaceable(path, "move it, or choose another name")?;
    let output = Output {
        path: path.to_owned(),
        contents: contents.into(),
    };
    let staged = stage(&output).and_then(|file| Ok(file.persist(path)?));
    staged.map(drop).map_err(|error| unwritable(path, error))
}

pub fn is_ours(path: &Path) -> io::Result<bool> {
    Ok(fs::symlink_metadata(path)?.is_file() && has_marker(&fs::read(path)?))
}

/// Anything else would take the place of a good output, and then be in the way of the next.
fn check_marked(Output { path, contents }: &Output) -> Result<(), Diagnostic> {
    has_marker(contents).then_some(()).ok_or_else(|| {
        let message = format!("the C toolchain made a damaged {}", path.display());
        Diagnostic::error(message)
            .help("check the programs and flags in CC, LDFLAGS, AR and OBJCOPY")
    })
}

fn check_replaceable(path: &Path, help: &str) -> Result<(), Diagnostic> {
    match is_ours(path) {
        Ok(true) => return Ok(()),
        Ok(false) => {}
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(unwritable(path, error)),
    }
    let message = format!("{} is in the way: pycc did not write it", path.display());
    Err(Diagnostic::error(message)
        .note("pycc never overwrites a file of yours")
        .help(help))
}

/// A binary has the marker anywhere, and a text has it in its first line.
fn has_marker(contents: &[u8]) -> bool {
    let is_binary = contents.contains(&0);
    let line_end = memchr::memchr(b'\n', contents).filter(|_| !is_binary);
    let part = &contents[..line_end.unwrap_or(contents.len())];
    memchr::memmem::find(part, MARKER.as_bytes()).is_some()
}

fn is_executable(path: &Path) -> bool {
    (path.as_os_str().as_encoded_bytes()).ends_with(LIBRARY_SUFFIX.as_bytes())
}

fn stage(Output { path, contents }: &Output) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let name = path.file_name().unwrap_or_default().display();
    let prefix = format!(".{name}.pycc-");
    remove_leftovers(folder, &prefix);
    // What a linker or an editor would ask for; the umask takes from it.
    let mode = if is_executable(path) { 0o777 } else { 0o666 };
    let mut file = tempfile::Builder::new()
        .prefix(&prefix)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    // Through the file itself, an error does not name the temporary path.
    file.as_file_mut().write_all(contents)?;
    Ok(file)
}

/// A build that is killed leaves its temporary files.
fn remove_leftovers(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

pub fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", path.display()))
}
