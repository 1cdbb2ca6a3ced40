//! A project's source files, and names for the modules built from them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::build::is_package;

/// Those in a folder and its `src`, and in the packages there, apart from tests and scripts.
pub fn python_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(fs::DirEntry::file_name);
    let within = |entry: fs::DirEntry| {
        let path = entry.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
        match &*stem {
            "setup" | "conftest" | "noxfile" | "__main__" | "test" | "tests" => Vec::new(),
            _ if stem.starts_with("test_") || stem.starts_with('.') => Vec::new(),
            _ if is_folder && (stem == "src" || is_package(&path)) => python_files(&path),
            _ if path.extension().is_some_and(|it| it == "py") => vec![path.clone()],
            _ => Vec::new(),
        }
    };
    entries.into_iter().flat_map(within).collect()
}

/// `geo._kernels` for `geo/kernels.py`, and `kernels_fast` outside a package. The source's own name
/// would hide the source from `import`.
pub fn module_name(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let packages = source.ancestors().skip(1).take_while(|it| is_package(it));
    let mut parts = Vec::from_iter(packages);
    let wanted = match (&parts[..], stem.starts_with(|it: char| it.is_ascii_digit())) {
        ([], false) => format!("{stem}_fast"),
        _ if stem == "__init__" => "_fast".to_owned(),
        _ if stem.starts_with('_') => format!("{stem}_fast"),
        _ => format!("_{stem}"),
    };
    let own = unused(source.parent().unwrap_or(source), &wanted);
    parts.reverse();
    parts.push(&own);
    let names = parts.iter().filter_map(|it| it.file_name());
    Vec::from_iter(names.map(|it| it.to_string_lossy())).join(".")
}

/// A path without its extension, under which the folder has no module yet.
pub fn unused(folder: &Path, wanted: &str) -> PathBuf {
    let numbered = (2u64..).map(|number| format!("{wanted}_{number}"));
    let mut paths = ([wanted.to_owned()].into_iter().chain(numbered)).map(|it| folder.join(it));
    let is_taken = |path: &PathBuf| path.exists() || path.with_extension("py").exists();
    paths.find(|it| !is_taken(it)).expect("the numbers go on")
}
