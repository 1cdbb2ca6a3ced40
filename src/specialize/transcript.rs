//! The types that the user's variables and results took, written down for `pycc explain`.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Specializer;
use super::form::Form;
use super::value::{Static, Tag, Value};
use crate::diagnostics::Span;
use crate::hir::{self, Expr, ExprKind, Local, Stmt};
use crate::ir::FunctionId;

/// What was met while one instance was built. A type is a form until the last round has ended.
#[derive(Clone)]
pub struct Transcript<T = String> {
    /// The whole text of each `def` and `lambda` that ran.
    pub functions: BTreeSet<Span>,
    /// The expressions that give arrays.
    pub arrays: BTreeSet<Span>,
    /// Those that give lists and other objects.
    pub objects: BTreeSet<Span>,
    /// The subscripts that give or take no array.
    pub subscripts: BTreeSet<Span>,
    /// The `for` and `while` statements.
    pub loops: BTreeSet<Span>,
    /// A loop's last pass, which has the widest types, replaces the earlier ones.
    pub types: IndexMap<Typed, T>,
}

pub type Transcripts<T = String> = FxHashMap<FunctionId, Transcript<T>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Typed {
    pub span: Span,
    /// None for a result.
    pub name: Option<String>,
    /// In the loops that were unrolled.
    positions: Vec<usize>,
}

impl<T> Default for Transcript<T> {
    fn default() -> Self {
        Self {
            functions: BTreeSet::new(),
            arrays: BTreeSet::new(),
            subscripts: BTreeSet::new(),
            objects: BTreeSet::new(),
            loops: BTreeSet::new(),
            types: IndexMap::new(),
        }
    }
}

impl Specializer<'_> {
    fn is_transcribing(&self) -> bool {
        self.is_explained && self.cx.frames.last().is_some_and(|frame| frame.is_users)
    }

    /// Call it first in a new frame.
    pub(super) fn transcribe_call(&mut self, code: &hir::Function) {
        if !self.is_transcribing() {
            return;
        }
        let ends = code.body.iter().map(|stmt| stmt.span.end);
        let end = ends.fold(code.span.end, u32::max);
        (self.cx.transcript.functions).insert(Span { end, ..code.span });
        for param in &code.params {
            let value = self.frame().local(param.local).value.clone();
            self.transcribe_local(param.local, &value, code.span);
        }
    }

    pub(super) fn transcribe_local(&mut self, local: Local, value: &Value, span: Span) {
        if self.is_transcribing() {
            let name = self.frame().code.locals[local].to_string();
            // The others are the compiler's own.
            if name.starts_with(|it: char| it == '_' || it.is_alphabetic()) && name != "_" {
                self.transcribe(span, Some(name), value);
            }
        }
    }

    pub(super) fn transcribe_attribute(&mut self, value: &Value, span: Span) {
        if self.is_transcribing() {
            self.transcribe(span, Some(self.sources.snippet(span).to_owned()), value);
        }
    }

    pub(super) fn transcribe_result(&mut self, value: &Value, span: Span) {
        if self.is_transcribing() && self.sources.snippet(span).starts_with("return") {
            self.transcribe(span, None, value);
        }
    }

    /// `expr` gives the value, or is the target that takes it.
    pub(super) fn transcribe_expression(&mut self, value: &Value, expr: &Expr) {
        if !self.is_transcribing() {
            return;
        }
        match (value, &expr.kind) {
            (Value::Array(_), _) => self.cx.transcript.arrays.insert(expr.span),
            (_, ExprKind::Subscript(_)) => self.cx.transcript.subscripts.insert(expr.span),
            (Value::Object(..) | Value::Compound(Tag::List(_), _), _) => {
                self.cx.transcript.objects.insert(expr.span)
            }
            _ => false,
        };
    }

    /// What is built from here on stands for the statement, not for what it iterates over.
    pub(super) fn transcribe_loop(&mut self, stmt: &Stmt) {
        if self.is_transcribing() {
            self.cx.transcript.loops.insert(stmt.span);
            if let Some(location) = &mut self.cx.b.location {
                Arc::make_mut(location).span = Some(stmt.span);
            }
        }
    }

    fn transcribe(&mut self, span: Span, name: Option<String>, value: &Value) {
        let (positions, form) = (self.cx.positions.clone(), self.form(value));
        let typed = Typed {
            span,
            name,
            positions,
        };
        self.cx.transcript.types.insert(typed, form);
    }

    /// Call it after the last round: only then are the items of containers known.
    pub(super) fn spelt_transcripts(&mut self) -> Transcripts {
        let (all, reported) = (
            std::mem::take(&mut self.transcripts),
            self.diagnostics.len(),
        );
        let mut spelt = Transcripts::default();
        for (id, it) in all {
            let types = it.types.into_iter();
            let transcript = Transcript {
                functions: it.functions,
                arrays: it.arrays,
                subscripts: it.subscripts,
                objects: it.objects,
                loops: it.loops,
                types: (types.map(|(typed, form)| (typed, self.in_full(&form)))).collect(),
            };
            spelt.insert(id, transcript);
        }
        self.diagnostics.truncate(reported);
        spelt
    }

    /// Unlike a message, this gives the layouts of arrays and the items of containers.
    fn in_full(&mut self, form: &Form) -> String {
        let mut parts = || {
            let bound = (form.parts().iter()).filter(|it| **it != Form::Static(Static::Unbound));
            Vec::from_iter(bound.map(|part| self.in_full(part)))
        };
        match form {
            Form::Array(array) => array.to_string(),
            Form::Union(_) => Vec::from_iter(IndexSet::<String>::from_iter(parts())).join(" | "),
            Form::Compound(Tag::Tuple, _) => format!("tuple[{}]", parts().join(", ")),
            Form::Object(_) | Form::Compound(Tag::List(_), _) => {
                (self.inferred(form)).map_or_else(|| form.to_string(), |ty| ty.to_string())
            }
            _ => form.to_string(),
        }
    }
}
