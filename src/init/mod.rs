//! `pycc init`: a first manifest, from the functions of some source files.
//!
//! Annotations and usage suggest signatures for each function, and the compiler picks the first that
//! it accepts, so the manifest builds as it is written.

mod annotations;
mod candidates;
mod files;
mod script;
mod usage;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use minijinja::context;
use serde::Serialize;

use crate::build::Importer;
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::specialize::ADVICE;
use crate::{hir, interface, manifest, pipeline};
use candidates::Function;

pub use script::from_script;

const STARTER: &str = include_str!("../../templates/kernels.py");

/// Texts are in TOML's spelling.
#[derive(Clone, Serialize)]
struct Module {
    name: String,
    source: String,
    /// Whole lines: options, and comments.
    settings: Vec<String>,
    exports: Vec<Export>,
}

#[derive(Clone, Serialize)]
struct Export {
    symbol: String,
    signatures: String,
    remark: String,
    /// Otherwise it is commented out.
    is_on: bool,
    #[serde(skip)]
    fault: Option<Diagnostic>,
}

/// Writes the manifest at `path`, which is in the root folder of `sources`. Gives the new files.
pub fn init(
    path: &Path,
    source: Option<&Path>,
    sources: &mut Sources,
) -> Result<Vec<PathBuf>, Diagnostic> {
    manifest::require_vacant(path)?;
    let mut created = Vec::new();
    let modules = match source {
        Some(source) => vec![sole_module(source, sources)?],
        None => {
            let found = files::python_files(sources.root());
            let drafts = found.iter().filter_map(|it| draft(it, sources).ok());
            let mut modules = usable(drafts.collect());
            if modules.is_empty() {
                created.push(files::unused(sources.root(), "kernels").with_extension("py"));
                create(&created[0], STARTER)?;
                modules.push(sole_module(&created[0], sources)?);
            }
            modules
        }
    };
    create(path, &render(&modules))?;
    created.push(path.to_owned());
    Ok(created)
}

fn sole_module(source: &Path, sources: &mut Sources) -> Result<Module, Diagnostic> {
    let module = draft(source, sources)?;
    let fault = module.exports.iter().find_map(|it| it.fault.clone());
    let summary = format!("{} has no public function to export", source.display());
    (usable(vec![module]).pop()).ok_or_else(|| match fault {
        Some(fault) => (fault.note(format!("{summary}: none compiles with the types that were guessed")))
            .note("annotate the parameters of one, as in `bars: \"i8[:, :]\"`, or write pycc.toml by hand"),
        None => Diagnostic::error(summary),
    })
}

/// The modules that export something. Without annotations anywhere, guesses have to do.
fn usable(mut modules: Vec<Module>) -> Vec<Module> {
    let is_usable = |module: &Module| module.exports.iter().any(|it| it.is_on);
    if !modules.iter().any(is_usable) {
        for export in modules.iter_mut().flat_map(|it| &mut it.exports) {
            export.is_on = export.fault.is_none();
        }
    }
    modules.retain(is_usable);
    modules
}

fn draft(source: &Path, sources: &mut Sources) -> Result<Module, Diagnostic> {
    let unreadable =
        |cause| Diagnostic::error(format!("cannot read {}: {cause}", source.display()));
    let file = sources.read(source).map_err(unreadable)?;
    hir::parse(file, sources.text(file)).map_err(|mut errors| errors.swap_remove(0))?;
    let relative = source.strip_prefix(sources.root()).unwrap_or(source);
    let empty = Module {
        name: quoted(&files::module_name(source)),
        source: quoted(&relative.to_string_lossy()),
        settings: Vec::new(),
        exports: Vec::new(),
    };
    let functions = candidates::functions(sources.text(file));
    let exports = functions.iter().map(|it| export(it, &empty, sources));
    Ok(Module {
        exports: exports.collect(),
        ..empty
    })
}

/// With the first candidate that compiles, or else with the first of all.
fn export(function: &Function, module: &Module, sources: &mut Sources) -> Export {
    let mut tried = function.candidates.iter().map(|signatures| {
        let mut export = Export {
            symbol: key(&function.name),
            signatures: match &signatures[..] {
                [only] => quoted(only),
                several => toml::Value::from(several.to_vec()).to_string(),
            },
            remark: String::new(),
            is_on: true,
            fault: None,
        };
        export.fault = first_error(&module.with_only(&export), sources, None);
        export
    });
    let mut chosen = tried.next().expect("there is always a candidate");
    if chosen.fault.is_some() {
        chosen = tried.find(|it| it.fault.is_none()).unwrap_or(chosen);
    }
    chosen.is_on = function.is_annotated && chosen.fault.is_none();
    chosen.remark = match (&chosen.fault, function.guessed.join("`, `")) {
        (Some(fault), _) => excuse(fault),
        (None, guessed) if guessed.is_empty() => guessed,
        (None, guessed) => format!("Check what is guessed here for `{guessed}`."),
    };
    chosen
}

fn excuse(fault: &Diagnostic) -> String {
    let needs_python = fault.notes.iter().any(|note| note.ends_with(ADVICE));
    let advice = if needs_python {
        " It may, with `globals = \"import\"`."
    } else {
        ""
    };
    let reason = fault.message.replace(char::is_control, " ");
    format!("This does not compile: {reason}.{advice}")
}

impl Module {
    fn with_only(&self, export: &Export) -> Self {
        Self {
            exports: vec![export.clone()],
            ..self.clone()
        }
    }
}

fn parsed(modules: &[Module], sources: &mut Sources) -> (Vec<manifest::Module>, Diagnostics) {
    let file = sources.add("<new manifest>".to_owned(), render(modules));
    let mut diagnostics = Diagnostics::default();
    (
        manifest::parse(file, sources, &mut diagnostics),
        diagnostics,
    )
}

fn first_error(
    module: &Module,
    sources: &mut Sources,
    python: Option<&mut Importer>,
) -> Option<Diagnostic> {
    let (modules, mut diagnostics) = parsed(std::slice::from_ref(module), sources);
    if let Some(module) = modules.first() {
        diagnostics.extend(pipeline::check(module, &[], sources, python.map(|it| it as _)).1);
    }
    diagnostics.iter().find(|it| it.is_error()).cloned()
}

fn render(modules: &[Module]) -> String {
    let template = include_str!("../../templates/pycc.toml.jinja");
    interface::render(template, context! { modules })
}

/// JSON's strings are TOML's too, and always take one line.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_owned(),
        false => quoted(name),
    }
}

fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|cause| Diagnostic::error(format!("cannot write {}: {cause}", path.display())))
}
