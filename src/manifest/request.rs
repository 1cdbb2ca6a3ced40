//! A module as `pycc.CC` asks for it. Its places are those of the calls in the build script.

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::model::{Export, Module};
use super::modules::{assembled, bare_export};
use super::settings::Settings;
use super::signature;
use super::table::Table;
use crate::diagnostics::{Diagnostics, Sources, Span};

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    call: Call,
    /// A module with no text, whose globals are the exports and the names in their signatures.
    source: PathBuf,
    exports: Vec<(Call, String)>,
}

/// One of `CC` or of its `export`.
#[derive(Deserialize)]
struct Call {
    name: String,
    /// In TOML.
    options: String,
    path: PathBuf,
    bytes: Range<usize>,
}

/// A signature is told from others by its place, so each that a loop exports has a copy of the file.
struct Places(FxHashSet<Span>);

impl Places {
    fn of(&mut self, call: &Call, sources: &mut Sources) -> Span {
        let file = sources.read(&call.path).expect("the script has sent it");
        let mut span = Span::new(file, call.bytes.clone());
        if !self.0.insert(span) {
            span.file = sources.add(sources.name(file).into(), sources.text(file).into());
        }
        span
    }
}

impl Call {
    fn settings(
        &self,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
        read: impl FnOnce(&mut Table, &mut Diagnostics) -> Settings,
    ) -> Option<Settings> {
        let file = sources.add(format!("<options of {}>", self.name), self.options.clone());
        let mut table = diagnostics.keep(Table::parse(&self.options, file))?;
        let settings = read(&mut table, diagnostics);
        table.report_unknown_keys(diagnostics);
        Some(settings)
    }
}

impl Request {
    /// Whatever is faulty is reported and left out.
    pub fn module(&self, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Option<Module> {
        let mut places = Places(FxHashSet::default());
        let span = places.of(&self.call, sources);
        let read = |table: &mut Table, found: &mut _| Settings::default().for_module(table, found);
        let settings = self.call.settings(sources, diagnostics, read)?;
        let export = |(call, text): &(Call, String)| {
            let span = places.of(call, sources);
            let read = |table: &mut Table, found: &mut _| settings.for_export(table, found);
            let settings = call.settings(sources, diagnostics, read)?;
            let parsed = signature::parse(text, span, sources.snippet(span));
            let note = format!("the signature of `{}` is `{text}`", call.name);
            Some(Export {
                signatures: vec![diagnostics.keep(parsed.map_err(|error| error.note(note)))?],
                ..bare_export(&call.name, span, &settings)
            })
        };
        let exports = self.exports.iter().filter_map(export).collect();
        let (name, source) = (self.call.name.clone(), self.source.clone());
        Some(Module {
            is_lenient: true,
            ..assembled((name, span), (source, span), exports, settings)
        })
    }
}
