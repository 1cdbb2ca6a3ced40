//! `pycc init --from`: the manifest that says what a build script does.
//!
//! Python runs the script with a `CC` that compiles nothing (`python/pycc/_live/survey.py`). Each
//! export is then checked as the manifest has it: from the source alone if that will do.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Export, Module, create, excuse, first_error, parsed, quoted, render};
use crate::backend::python::{Interpreter, Worker};
use crate::build::{Importer, unbuilt};
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::manifest;

#[derive(Deserialize)]
struct Survey {
    #[serde(default)]
    modules: Vec<Found>,
    /// Set if the script failed, with a traceback for the note.
    message: Option<String>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
struct Found {
    name: String,
    source: String,
    /// Lines of TOML.
    options: Vec<String>,
    /// What the manifest does otherwise than the script.
    remarks: Vec<String>,
    exports: Vec<FoundExport>,
}

#[derive(Deserialize)]
struct FoundExport {
    /// These two are in TOML.
    key: String,
    value: String,
    /// Why a manifest cannot name it.
    obstacle: Option<String>,
    /// Where the script exports it.
    place: String,
}

/// Writes the manifest at `path`. What that leaves out is added to `gaps`, as warnings.
pub fn from_script(
    path: &Path,
    script: &Path,
    python: Option<&Path>,
    sources: &mut Sources,
    gaps: &mut Diagnostics,
) -> Result<Vec<PathBuf>, Diagnostic> {
    manifest::require_vacant(path)?;
    if !script.is_file() {
        return Err(Diagnostic::error(format!(
            "there is no file `{}`",
            sources.shown(script)
        )));
    }
    let found = survey(script, python, sources)?;
    let drafts = Vec::from_iter(found.iter().map(draft));
    let stand_ins = unbuilt(&parsed(&Vec::from_iter(drafts.iter().map(importing)), sources).0);
    let mut modules = Vec::new();
    for (found, draft) in found.iter().zip(drafts) {
        let module = settled(draft, python, &stand_ins, sources)?;
        gaps.extend(shortfalls(found, &module));
        modules.extend(module.exports.iter().any(|it| it.is_on).then_some(module));
    }
    let shown = sources.shown(script);
    if found.is_empty() {
        let error = Diagnostic::error(format!("{shown} exports nothing through a `CC`"));
        return Err(error.help(format!("for its own functions, run `pycc init {shown}`")));
    }
    if modules.is_empty() {
        let message = format!("a manifest can have none of the exports of {shown}");
        return Err(Diagnostic::error(message).help(KEEP));
    }
    create(path, &render(&modules))?;
    Ok(vec![path.to_owned()])
}

const KEEP: &str = "the script can stay as it is, with `from pycc import CC`";

fn survey(
    script: &Path,
    python: Option<&Path>,
    sources: &Sources,
) -> Result<Vec<Found>, Diagnostic> {
    let interpreter = Interpreter::new(python)?;
    let mut worker = Worker::start(&interpreter, &mut interpreter.command("pycc._live.survey"))?;
    let [script, folder] = [script, sources.root()].map(Path::to_string_lossy);
    worker
        .wire
        .send(&json!({ "script": script, "folder": folder }));
    match worker.wire.next::<Survey>() {
        Some(Survey {
            message: Some(message),
            note,
            ..
        }) => Err(Diagnostic::error(message).note(note)),
        Some(survey) => Ok(survey.modules),
        None => {
            worker.finish(&interpreter)?;
            Err(Diagnostic::error(format!(
                "{script} ended Python too early"
            )))
        }
    }
}

fn draft(found: &Found) -> Module {
    let export = |it: &FoundExport| Export {
        symbol: it.key.clone(),
        signatures: it.value.clone(),
        remark: (it.obstacle.as_deref())
            .map_or(String::new(), |why| format!("Left out: {}.", one_line(why))),
        is_on: it.obstacle.is_none(),
        fault: None,
    };
    let remarks = found
        .remarks
        .iter()
        .map(|it| format!("# Note: {}.", one_line(it)));
    Module {
        name: quoted(&found.name),
        source: quoted(&found.source),
        settings: remarks.chain(found.options.iter().cloned()).collect(),
        exports: found.exports.iter().map(export).collect(),
    }
}

/// The module with `globals = "import"`, unless it does as well without.
fn settled(
    draft: Module,
    python: Option<&Path>,
    stand_ins: &Json,
    sources: &mut Sources,
) -> Result<Module, Diagnostic> {
    let other = importing(&draft);
    let plain = checked(draft, sources, None);
    let read = parsed(std::slice::from_ref(&other), sources).0.pop();
    let Some(read) = read.filter(|_| faults(&plain) > 0) else {
        return Ok(plain);
    };
    let mut importer = Importer::start(Interpreter::new(python)?, &read, stand_ins, sources)?;
    let other = checked(other, sources, Some(&mut importer));
    let is_better = read.script.is_some() || faults(&other) < faults(&plain);
    Ok(if is_better { other } else { plain })
}

fn importing(module: &Module) -> Module {
    let mut module = module.clone();
    module.settings.push("globals = \"import\"".to_owned());
    module
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// With each export that does not compile commented out.
fn checked(mut module: Module, sources: &mut Sources, mut python: Option<&mut Importer>) -> Module {
    let mut exports = std::mem::take(&mut module.exports);
    for export in exports.iter_mut().filter(|it| it.is_on) {
        export.fault = first_error(&module.with_only(export), sources, python.as_deref_mut());
        if let Some(fault) = &export.fault {
            (export.is_on, export.remark) = (false, excuse(fault));
        }
    }
    Module { exports, ..module }
}

fn faults(module: &Module) -> usize {
    module
        .exports
        .iter()
        .filter(|it| it.fault.is_some())
        .count()
}

fn shortfalls(found: &Found, module: &Module) -> Vec<Diagnostic> {
    let left_out = |(found, export): (&FoundExport, &Export)| {
        let warning = Diagnostic::warning(format!("`{}` is left out of the manifest", found.key));
        let warning = match (&found.obstacle, &export.fault) {
            (Some(why), _) => warning.note(why).help(KEEP),
            (_, Some(fault)) => Diagnostic {
                message: format!("{}: {}", warning.message, fault.message),
                severity: warning.severity,
                ..fault.clone()
            },
            _ => return None,
        };
        Some(warning.note(format!("it is exported at {}", found.place)))
    };
    let exports = found
        .exports
        .iter()
        .zip(&module.exports)
        .filter_map(left_out);
    found
        .remarks
        .iter()
        .map(Diagnostic::warning)
        .chain(exports)
        .collect()
}
