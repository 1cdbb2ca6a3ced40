//! Finding the manifest, and its top level.

use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::model::Module;
use super::modules;
use super::settings::Settings;
use super::table::{Entry, Table};
use crate::diagnostics::{Diagnostic, Diagnostics, FileId, Sources, text};

pub const MANIFEST: &str = "pycc.toml";
const PYPROJECT: &str = "pyproject.toml";

/// The nearest manifest in or above a folder.
pub fn find(start: &Path) -> Result<PathBuf, Diagnostic> {
    for folder in start.ancestors() {
        let (own, shared) = (folder.join(MANIFEST), folder.join(PYPROJECT));
        if own.exists() {
            return Ok(own);
        }
        if has_pycc_table(&shared) {
            return Ok(shared);
        }
    }
    let message = format!(
        "no {MANIFEST} in {} or any folder above it",
        start.display()
    );
    Err(Diagnostic::error(message).help(format!(
        "run `pycc init`, add `[tool.pycc]` to {PYPROJECT}, or pass `--manifest PATH`"
    )))
}

/// Refuses to make a manifest that would replace or hide another.
pub fn require_vacant(path: &Path) -> Result<(), Diagnostic> {
    let shared = path.with_file_name(PYPROJECT);
    let obstacle = if path.symlink_metadata().is_ok() {
        format!("{} exists", path.display())
    } else if path == shared {
        format!("{PYPROJECT} is not only pycc's")
    } else if has_pycc_table(&shared) && path.ends_with(MANIFEST) {
        format!("{} has a `[tool.pycc]` table", shared.display())
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(obstacle)
        .note("pycc never overwrites a manifest")
        .help("to write one elsewhere, pass `--manifest PATH`"))
}

/// Bad syntax or a wrong encoding does not hide the table, so that it is reported rather than walked past.
fn has_pycc_table(path: &Path) -> bool {
    let Ok(text) = text::decode(&text::read(path).unwrap_or_default()) else {
        return true;
    };
    let (document, _) = DeTable::parse_recoverable(&text);
    let tool = document.get_ref().get("tool");
    tool.is_some_and(|tool| tool.get_ref().get("pycc").is_some())
}

/// The modules of the manifest at `path`, which is in the root folder of `sources`.
///
/// Whatever is faulty is reported and left out, so that the rest can still be checked.
pub fn load(path: &Path, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Vec<Module> {
    let unreadable = |error| Diagnostic::error(format!("cannot read {}: {error}", path.display()));
    let file = diagnostics.keep(sources.read(path).map_err(unreadable));
    file.map_or(Vec::new(), |file| parse(file, sources, diagnostics))
}

pub fn parse(file: FileId, sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Module> {
    let mut table = Table::parse(sources.text(file), file);
    if Path::new(sources.name(file)).ends_with(PYPROJECT) {
        table = table.and_then(pycc_table);
    }
    match diagnostics.keep(table) {
        Some(table) => read(table, sources, diagnostics),
        None => Vec::new(),
    }
}

fn pycc_table(mut pyproject: Table) -> Result<Table, Diagnostic> {
    let mut tool = pyproject.take("tool").map(Entry::table).transpose()?;
    let pycc = tool.as_mut().and_then(|tool| tool.take("pycc"));
    let missing = || Diagnostic::error(format!("{PYPROJECT} has no `[tool.pycc]` table"));
    pycc.ok_or_else(missing)?.table()
}

fn read(mut table: Table, sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Module> {
    let mut defaults = Settings::default();
    let build = table.take("build");
    if let Some(mut build) = build.and_then(|build| diagnostics.keep(build.table())) {
        defaults = defaults.for_module(&mut build, diagnostics);
        build.report_unknown_keys(diagnostics);
    }
    let entries = table
        .require("module", "the manifest")
        .and_then(Entry::items);
    let entries = diagnostics.keep(entries).unwrap_or_default();
    table.report_unknown_keys(diagnostics);

    let mut found: Vec<Module> = Vec::new();
    for entry in entries {
        let Some(module) = modules::read(entry, &defaults, sources, diagnostics) else {
            continue;
        };
        match found.iter().find(|first| first.name == module.name) {
            Some(first) => diagnostics.push(
                Diagnostic::error(format!("two modules are named `{}`", module.name))
                    .at(module.name_span)
                    .label(first.name_span, "the first one"),
            ),
            None => found.push(module),
        }
    }
    found
}
