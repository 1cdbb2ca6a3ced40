//! Signatures, in Numba's spelling or Python's. Both are Python expressions: `f8[:, ::1](i8)` is
//! a call of a subscript.

mod names;
mod parser;

use std::cell::RefCell;

use ruff_python_ast::{Expr, Operator};

use super::model::{Names, Signature};
use crate::diagnostics::{Diagnostic, Span};
use crate::types::Type;
use names::{STR, dtype, generic};
use parser::{Parser, items};

pub use names::unknown_type;

/// `text` is the value of the TOML string that is spelt `literal` at `span`.
pub fn parse(text: &str, span: Span, literal: &str) -> Result<Signature, Diagnostic> {
    let names = RefCell::default();
    let parser = Parser::within(span, literal, text, &names);
    let expr = parser.expression(text)?;
    // `f8 | None(i8)` is a union of `f8` and a call.
    let (alternative, last) = match &expr {
        Expr::BinOp(union) if union.op == Operator::BitOr => (Some(&*union.left), &*union.right),
        whole => (None, whole),
    };
    let (result, params) = match last {
        Expr::Call(call) if generic(&call.func).is_none() => {
            let result = parser.union(&expr, alternative.into_iter().chain([&*call.func]))?;
            (Some(result), parser.positional(call)?)
        }
        _ => (None, items(&expr)),
    };
    Ok(Signature {
        params: parser.types(params)?,
        result,
        names: names.take(),
        span,
    })
}

/// The type that the annotation of a field gives. `text` is the source at `span`.
pub fn annotation(text: &str, span: Span) -> Result<(Type, Names), Diagnostic> {
    let names = RefCell::default();
    let parser = Parser::within(span, text, text, &names);
    Ok((parser.ty(&parser.expression(text)?)?, names.take()))
}

/// Whether an annotation has what a type checker would reject, as `"f8[:]"` does.
pub fn is_signature(annotation: &str) -> bool {
    let is_pythons = |word: &str| ["int", "float", "complex", "bool", "str"].contains(&word);
    let is_ours = |word: &str| !is_pythons(word) && (dtype(word).is_some() || STR.contains(&word));
    let mut words = annotation.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
    !annotation.contains("Annotated[") && words.any(is_ours)
}

#[cfg(test)]
mod tests;
