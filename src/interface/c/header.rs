//! The header of a C library.

use std::collections::BTreeSet;

use minijinja::{Value, context};

use super::loops::CLoop;
use super::names::{array_type, scalar_type};
use super::{CApi, CFunction, Leaf, LeafType};
use crate::interface::tables::status;
use crate::interface::text::{doc_lines, render};
use crate::types::{Dtype, Exception, Kind, Layout};

impl CApi<'_> {
    pub fn header(&self) -> String {
        let leaves = (self.functions.iter()).flat_map(|it| it.inputs.iter().chain(&it.outputs));
        let types: BTreeSet<_> = (leaves.filter_map(|leaf| match leaf.ty {
            LeafType::Scalar(dtype) => Some((dtype, None)),
            LeafType::Array(array) => Some((array.dtype, Some(array.rank))),
            LeafType::Str | LeafType::Handle(_) => None,
        }))
        .chain((self.loops.iter()).flat_map(|it| it.overload.dtypes().map(|dtype| (dtype, None))))
        .collect();
        let arrays = (types.iter()).filter_map(|&(dtype, rank)| Some(array(dtype, rank?)));
        let statuses = (Exception::ALL.iter())
            .map(|&class| context! { name => shouted(class.name()), value => status(class) });
        let mut outputs = self.functions.iter().flat_map(|it| &it.outputs);
        let handles = (self.handles.iter())
            .map(|it| context! { name => it.name, free => it.free, doc => comment(it.class.doc.as_deref()) });
        let values = context! {
            name => self.module.name,
            guard => format!("PYCC_{}_H", self.module.name.replace('.', "_DOT_")),
            doc => comment(self.module.doc.as_deref()),
            statuses => Vec::from_iter(statuses),
            complex => types.iter().any(|(dtype, _)| dtype.kind() == Kind::Complex),
            arrays => Vec::from_iter(arrays),
            strings => outputs.any(|leaf| matches!(leaf.ty, LeafType::Str)),
            handles => Vec::from_iter(handles),
            functions => Vec::from_iter(self.functions.iter().map(|it| function(it, &self.prefix)).chain(self.loops.iter().map(inner_loop))),
            last_error => self.last_error,
            release => self.release,
        };
        render(include_str!("../../../templates/header.h.jinja"), values)
    }
}

fn array(dtype: Dtype, rank: usize) -> Value {
    let lengths = match rank {
        1 => vec!["length".to_owned()],
        2 => vec!["rows".to_owned(), "cols".to_owned()],
        _ => (0..rank).map(|axis| format!("length{axis}")).collect(),
    };
    context! { name => array_type(dtype, rank), element => scalar_type(dtype), rank, lengths }
}

fn function(function: &CFunction, prefix: &str) -> Value {
    let type_of = |leaf: &Leaf| type_of(leaf, prefix);
    let mut parameters = Vec::from_iter(function.inputs.iter().map(|leaf| match leaf.ty {
        LeafType::Scalar(_) => format!("{} {}", type_of(leaf), leaf.name),
        LeafType::Array(_) => format!("const {} *{}", type_of(leaf), leaf.name),
        LeafType::Str => format!("const char *{}", leaf.name),
        LeafType::Handle(_) => format!("{}{}", type_of(leaf), leaf.name),
    }));
    let result = if function.plain {
        function.outputs.first().map_or("void".to_owned(), type_of)
    } else {
        let pointer =
            |leaf: &Leaf| format!("{} *{}", type_of(leaf), leaf.name).replace("* *", "**");
        parameters.extend(function.outputs.iter().map(pointer));
        "pycc_status".to_owned()
    };
    let doc = with_notes(function.export.doc.as_deref(), notes(function));
    context! { symbol => function.symbol, result, parameters, doc }
}

fn inner_loop(inner: &CLoop) -> Value {
    let parameters = [
        "char *const *args",
        "const int64_t *dimensions",
        "const int64_t *steps",
    ];
    let doc = with_notes(inner.export.doc.as_deref(), inner.notes());
    context! { symbol => inner.symbol, result => "pycc_status", parameters, doc }
}

fn with_notes(doc: Option<&str>, notes: Vec<String>) -> Vec<String> {
    let mut doc = comment(doc);
    if !doc.is_empty() && !notes.is_empty() {
        doc.push(String::new());
    }
    doc.extend(notes);
    doc
}

fn type_of(leaf: &Leaf, prefix: &str) -> String {
    match &leaf.ty {
        LeafType::Scalar(dtype) => scalar_type(*dtype),
        LeafType::Str => "pycc_str".to_owned(),
        LeafType::Handle(class) => format!("{prefix}{class} *"),
        LeafType::Array(array) => array_type(array.dtype, array.rank),
    }
}

/// What the types of the parameters do not say.
fn notes(function: &CFunction) -> Vec<String> {
    let mut notes = Vec::new();
    for Leaf {
        name, ty, writes, ..
    } in &function.inputs
    {
        let LeafType::Array(array) = ty else {
            continue;
        };
        match array.layout {
            Layout::C if array.rank > 0 => notes.push(format!("`{name}` must be C-contiguous.")),
            Layout::Fortran => notes.push(format!("`{name}` must be Fortran-contiguous.")),
            Layout::C | Layout::Rows | Layout::Strided => {}
        }
        if *writes {
            notes.push(format!("The elements of `{name}` may be changed."));
        }
    }
    if function.export.launch_params() > 0 {
        notes.push("Launches a GPU kernel and waits for it. Pass 1 for unused axes.".to_owned());
    }
    if function.export.name() == "__next__" {
        notes.push("Gives the next item, or returns PYCC_STOP_ITERATION.".to_owned());
    }
    notes
}

/// Lines that can stand in a block comment: nothing in them ends it, nests in it or is a trigraph.
fn comment(doc: Option<&str>) -> Vec<String> {
    let inert =
        |line: String| (line.replace("*/", "* /").replace("/*", "/ *")).replace("??/", "?? /");
    doc_lines(doc).into_iter().map(inert).collect()
}

/// `IndexError` becomes `INDEX_ERROR`.
fn shouted(name: &str) -> String {
    let letter = |(index, letter): (usize, char)| match index > 0 && letter.is_uppercase() {
        true => format!("_{letter}"),
        false => letter.to_uppercase().to_string(),
    };
    name.char_indices().map(letter).collect()
}
