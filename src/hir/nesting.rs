//! Refuses a tree that is too deep for the stages that recurse over it.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Comprehension, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::diagnostics::{Diagnostic, FileId, Span};

/// CPython gives up at 3,000 to 10,000 levels, depending on its version.
const DEEPEST: usize = 10_000;

/// A `finally` block is compiled once for each way into it, so those within it multiply.
const DEEPEST_FINALLY: usize = 5;

pub(super) fn check(file: FileId, body: &[Stmt]) -> Result<(), Diagnostic> {
    let mut gauge = Gauge::default();
    gauge.visit_body(body);
    gauge.fault.map_or(Ok(()), |(error, node)| {
        let start = node.start().to_usize();
        Err(error.at(Span::new(file, start..start + 1)))
    })
}

#[derive(Default)]
struct Gauge {
    depth: usize,
    /// Where each `finally` block of the `try` statements around here starts.
    finals: Vec<TextSize>,
    fault: Option<(Diagnostic, TextRange)>,
}

impl SourceOrderVisitor<'_> for Gauge {
    fn enter_node(&mut self, node: AnyNodeRef) -> TraversalSignal {
        self.depth += levels(node);
        self.finals.extend(final_block(node));
        if self.fault.is_none() {
            self.fault = self.fault_at(node).map(|error| (error, node.range()));
        }
        match self.fault {
            Some(_) => TraversalSignal::Skip,
            None => TraversalSignal::Traverse,
        }
    }

    fn leave_node(&mut self, node: AnyNodeRef) {
        self.depth -= levels(node);
        self.finals.pop_if(|_| final_block(node).is_some());
    }
}

impl Gauge {
    fn fault_at(&self, node: AnyNodeRef) -> Option<Diagnostic> {
        if self.depth > DEEPEST {
            let error =
                Diagnostic::error(format!("this is nested more than {DEEPEST} levels deep"))
                    .note("each operator of a chain counts as a level, and so does each `elif`");
            return Some(error.help("split it into several statements"));
        }
        let entered = self.finals.iter().filter(|&&start| start <= node.start());
        (entered.count() > DEEPEST_FINALLY).then(|| {
            let message = format!("this is inside more than {DEEPEST_FINALLY} `finally` blocks");
            Diagnostic::error(message).help("move the inner ones to a function")
        })
    }
}

fn final_block(node: AnyNodeRef) -> Option<TextSize> {
    Some(node.stmt_try()?.finalbody.first()?.start())
}

/// Some lists of the parser's are nests in HIR.
fn levels(node: AnyNodeRef) -> usize {
    let clauses = |all: &[Comprehension]| all.iter().map(|it| 1 + it.ifs.len()).sum();
    match node {
        AnyNodeRef::StmtIf(choice) => 1 + choice.elif_else_clauses.len(),
        AnyNodeRef::StmtMatch(choice) => choice.cases.len(),
        AnyNodeRef::StmtWith(scope) => scope.items.len(),
        AnyNodeRef::StmtFunctionDef(def) => 1 + def.decorator_list.len(),
        AnyNodeRef::StmtClassDef(def) => 1 + def.decorator_list.len(),
        AnyNodeRef::ExprBoolOp(chain) => chain.values.len(),
        AnyNodeRef::ExprCompare(chain) => chain.ops.len(),
        AnyNodeRef::ExprListComp(it) => clauses(&it.generators),
        AnyNodeRef::ExprSetComp(it) => clauses(&it.generators),
        AnyNodeRef::ExprDictComp(it) => clauses(&it.generators),
        AnyNodeRef::ExprGenerator(it) => clauses(&it.generators),
        _ => 1,
    }
}
