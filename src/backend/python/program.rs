//! A module as the assembler takes it: definitions, and a description of each export.
//!
//! The descriptions are those of `pycc_bytecode/signatures.py`.

use std::fmt;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::definition::{Definition, Line, Position, listed};
use super::function;
use crate::diagnostics::{Sources, Span};
use crate::interface::{
    self, Described, Export, MARKER, Overload, declaration, default_source, description,
    dtype_source,
};
use crate::ir::Unit;
use crate::types::{ClassKind, Container, Type};

#[derive(Serialize)]
pub struct Program {
    marker: &'static str,
    doc: Option<String>,
    /// Whether the IR releases what it allocates, as it does in its last phase.
    counts_references: bool,
    initializer: Option<String>,
    /// The descriptions of the NamedTuples, dataclasses and enums.
    classes: Vec<String>,
    errors: Option<String>,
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
            classes: module
                .value_classes()
                .keys()
                .map(|it| description(it))
                .collect(),
            errors: interface::errors(&module.errors),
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
        title: export.name().to_owned(),
        file: Some(sources.name(export.defined.file).to_owned()),
        lines: texts.map(|text| Line { text, position }).into(),
    }
}

pub fn describe(export: &Export) -> Json {
    json!({
        "symbol": export.title(),
        "member": export.member.as_ref().map(|it| [description(&it.class), it.role.name().to_owned()]),
        "defaults": Vec::from_iter(export.params.iter().map(|it| it.default.as_ref().map(default_source))),
        "is_operator": export.is_operator(),
        "doc": export.doc,
        "ufunc": export.ufunc.as_ref().map(|it| json!({
            "inputs": it.cores.inputs,
            "cores": it.cores.operands,
            "dimensions": Vec::from_iter(it.cores.dimensions.iter().map(ToString::to_string)),
            "layout": it.is_generalized.then(|| it.cores.to_string()),
            "identity": default_source(&it.identity),
            "names": Vec::from_iter(export.params.iter().map(|it| &it.name)),
            "ranks": it.ranks,
        })),
        "overloads": Vec::from_iter(export.overloads.iter().map(overload)),
    })
}

fn overload(overload: &Overload) -> Json {
    json!({
        "text": format!("({})", listed(overload.params.iter().map(Type::to_string))),
        "params": Vec::from_iter(overload.described_params().iter().map(typed)),
        "result": typed(&overload.described_result()),
        "contiguous": overload.contiguous.first(),
        "strided": overload.strided,
    })
}

fn typed(it: &Described) -> Json {
    let mut described = json!({
        "text": it.text,
        "writes": it.writes,
        "position": it.position,
        "read_only": it.read_only,
        "is_nested": it.is_nested,
        "items": Vec::from_iter(it.parts.iter().map(typed)),
    });
    let form = match it.ty {
        Type::None => "none",
        Type::Scalar(scalar) => {
            described["dtype"] = json!(scalar.dtype.to_string());
            "scalar"
        }
        Type::Array(array) => {
            described["dtype"] = json!(array.dtype.to_string());
            described["rank"] = json!(array.rank);
            described["layout"] = json!(format!("{:?}", array.layout));
            "array"
        }
        Type::Records(structure, _) => {
            described["description"] = json!(dtype_source(structure));
            "records"
        }
        Type::Tuple(_) => "tuple",
        Type::Str => "str",
        Type::Bytes => "bytes",
        Type::Optional(_) => "optional",
        Type::Container(Container::Tuple, _) => "longtuple",
        Type::Container(container, _) => container.name(),
        Type::Class(class, _) => {
            described["description"] = json!(description(class));
            match class.kind {
                ClassKind::NamedTuple => "namedtuple",
                ClassKind::Dataclass { .. } => "dataclass",
                ClassKind::Enum { .. } => "enum",
                ClassKind::Opaque | ClassKind::Generator => "handle",
            }
        }
    };
    described["form"] = json!(form);
    described
}
