//! The `.pyi` file that tells editors and type checkers what an extension holds.

use std::collections::BTreeSet;

use minijinja::{Value, context};

use super::declaration::declaration;
use crate::interface::text::{doc_lines, render};
use crate::interface::{Export, Module, Overload};
use crate::types::{Dtype, Scalar, Type};

pub fn stub(module: &Module) -> String {
    let mut names = Names {
        exports: &module.exports,
        imports: BTreeSet::new(),
    };
    let functions: Vec<_> = (module.exports.iter())
        .flat_map(|export| functions(export, &mut names))
        .collect();
    let values = context! {
        doc => docstring(module.doc.as_deref(), ""),
        overloads => module.exports.iter().any(|it| it.overloads.len() > 1),
        imports => names.imports,
        exports => Vec::from_iter(module.exports.iter().map(|it| &it.symbol)),
        functions,
    };
    render(include_str!("../../../templates/stub.pyi.jinja"), values)
}

fn functions(export: &Export, names: &mut Names) -> Vec<Value> {
    // A type checker takes the first that fits, and an int fits a float.
    let mut overloads = Vec::from_iter(&export.overloads);
    overloads.sort_by_key(|it| it.params.iter().map(generality).sum::<usize>());
    let function = |overload: &Overload| {
        let types: Vec<_> = overload
            .params
            .iter()
            .map(|it| names.of(it, true))
            .collect();
        context! {
            decorator => (export.overloads.len() > 1).then(|| names.import("typing", "overload")),
            name => export.symbol,
            parameters => declaration(&export.params[..types.len()], &types),
            result => names.of(&overload.result, false),
            doc => docstring(export.doc.as_deref(), "    "),
        }
    };
    overloads.into_iter().map(function).collect()
}

fn generality(ty: &Type) -> usize {
    match ty {
        Type::None | Type::Array(_) => 0,
        Type::Scalar(scalar) => scalar.dtype.kind() as usize,
        Type::Tuple(items) => items.iter().map(generality).sum(),
    }
}

/// What goes between the quotes.
fn docstring(doc: Option<&str>, indent: &str) -> String {
    let lines = doc_lines(doc);
    let mut text = String::new();
    for line in &lines {
        if !text.is_empty() {
            text += "\n";
            text += if line.is_empty() { "" } else { indent };
        }
        text += &line.replace('\\', "\\\\").replace('"', "\\\"");
    }
    if lines.len() > 1 {
        text += &format!("\n{indent}");
    }
    text
}

/// The names that a stub needs, each imported under one that no export hides.
struct Names<'a> {
    exports: &'a [Export],
    imports: BTreeSet<String>,
}

impl Names<'_> {
    fn of(&mut self, ty: &Type, parameter: bool) -> String {
        match ty {
            Type::None => "None".to_owned(),
            Type::Scalar(scalar) => {
                let class = Scalar::python(scalar.dtype.kind()).to_string();
                let class = self.import("builtins", &class);
                match parameter && !scalar.python {
                    true => format!("{class} | {}", self.numpy(scalar.dtype)),
                    false => class,
                }
            }
            Type::Array(array) => {
                let class = self.import("numpy.typing", "NDArray");
                format!("{class}[{}]", self.numpy(array.dtype))
            }
            Type::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|it| self.of(it, parameter)).collect();
                let items = if items.is_empty() {
                    "()".to_owned()
                } else {
                    items.join(", ")
                };
                format!("{}[{items}]", self.import("builtins", "tuple"))
            }
        }
    }

    fn numpy(&mut self, dtype: Dtype) -> String {
        let alias = self.free("np");
        self.imports.insert(format!("import numpy as {alias}"));
        let suffix = if dtype == Dtype::Bool { "_" } else { "" };
        format!("{alias}.{}{suffix}", dtype.name())
    }

    fn import(&mut self, module: &str, name: &str) -> String {
        let alias = self.free(name);
        if alias != name {
            self.imports
                .insert(format!("from {module} import {name} as {alias}"));
        } else if module != "builtins" {
            self.imports.insert(format!("from {module} import {name}"));
        }
        alias
    }

    fn free(&self, name: &str) -> String {
        match self.exports.iter().any(|it| it.symbol == name) {
            true => self.free(&format!("_{name}")),
            false => name.to_owned(),
        }
    }
}
