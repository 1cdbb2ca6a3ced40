//! A module as the assembler takes it: definitions, and a description of each export.
//!
//! The descriptions are those of `pycc_bytecode/signatures.py`.

use std::fmt;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::definition::{Definition, Line, Position, listed};
use super::function;
use crate::diagnostics::{Sources, Span};
use crate::interface::{self, Export, MARKER, Overload, declaration, expectation};
use crate::ir::Unit;
use crate::types::Type;

#[derive(Serialize)]
pub struct Program {
    marker: &'static str,
    doc: Option<String>,
    /// Whether the IR releases what it allocates, as it does in its last phase.
    counts_references: bool,
    initializer: Option<String>,
    exports: Vec<Json>,
    definitions: Vec<Definition>,
}

/// The name of the entry point of the unit at this position.
pub fn entry_name(unit: usize) -> String {
    format!("unit{unit}")
}

impl Program {
    /// Each unit comes with the place of the function that it was made from.
    pub fn new(
        module: &interface::Module,
        units: &[(&Unit, Option<Span>)],
        counts_references: bool,
        sources: &Sources,
    ) -> Self {
        let mut definitions = Vec::new();
        for (position, &(unit, defined)) in units.iter().enumerate() {
            let name_of = |id| match id == unit.entry {
                true => entry_name(position),
                false => format!("{}_{id}", entry_name(position)),
            };
            definitions.extend(unit.functions.iter().map(|(&id, f)| {
                let defined = defined.filter(|_| id == unit.entry);
                function::define((id, f), defined, &name_of, sources)
            }));
        }
        let exports = || module.exports.iter().enumerate();
        definitions.extend(exports().map(|(position, it)| front(position, it, sources)));
        Self {
            marker: MARKER,
            doc: module.doc.clone(),
            counts_references,
            initializer: module.initializer.clone(),
            exports: module.exports.iter().map(describe).collect(),
            definitions,
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definitions.iter().try_for_each(|definition| {
            (definition.lines.iter()).try_for_each(|line| writeln!(f, "{}", line.text))?;
            writeln!(f)
        })
    }
}

/// The function that callers see, so that CPython itself binds their arguments.
///
/// It uses no name that a parameter could hide, and a bare `raise` keeps it out of tracebacks.
fn front(position: usize, export: &Export, sources: &Sources) -> Definition {
    let name = format!("export{position}");
    let values = listed(export.params.iter().map(|param| param.name.clone()));
    let texts = [
        format!("def {name}({}):", declaration(&export.params, &[])),
        "    try:".to_owned(),
        format!("        return _pycc_exports[{position}]({values})"),
        "    except:".to_owned(),
        "        _pycc_tidy_traceback()".to_owned(),
        "        raise".to_owned(),
    ];
    let position = Position::of(export.defined, sources).start();
    Definition {
        name,
        title: export.symbol.clone(),
        file: Some(sources.name(export.defined.file).to_owned()),
        lines: texts.map(|text| Line { text, position }).into(),
    }
}

pub fn describe(export: &Export) -> Json {
    json!({
        "symbol": export.symbol,
        "doc": export.doc,
        "overloads": Vec::from_iter(export.overloads.iter().map(overload)),
    })
}

fn overload(overload: &Overload) -> Json {
    let mut writes = overload.writes.iter().copied();
    json!({
        "text": format!("({})", listed(overload.params.iter().map(Type::to_string))),
        "params": Vec::from_iter(overload.params.iter().map(|ty| typed(ty, &mut writes))),
        "result": typed(&overload.result, &mut overload.read_only.iter().map(|it| !it)),
        "contiguous": overload.contiguous.first(),
        "strided": overload.strided,
    })
}

/// Each array takes the next of `writes`.
fn typed(ty: &Type, writes: &mut dyn Iterator<Item = bool>) -> Json {
    let written = matches!(ty, Type::Array(_)) && writes.next().unwrap_or(true);
    let text = expectation(ty, written);
    match ty {
        Type::None => json!({ "form": "none", "text": text }),
        Type::Scalar(scalar) => {
            json!({ "form": "scalar", "text": text, "dtype": scalar.dtype.to_string() })
        }
        Type::Array(array) => json!({
            "form": "array",
            "text": text,
            "dtype": array.dtype.to_string(),
            "rank": array.rank,
            "layout": format!("{:?}", array.layout),
            "writes": written,
        }),
        Type::Tuple(items) => {
            let items = Vec::from_iter(items.iter().map(|item| typed(item, writes)));
            json!({ "form": "tuple", "text": text, "items": items })
        }
    }
}
