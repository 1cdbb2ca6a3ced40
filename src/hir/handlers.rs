//! Converts `try`, `with` and `raise`.

use ruff_python_ast as ast;

use super::scope::Converter;
use super::{Constant, Expr, ExprKind, Handler, Protected, Stmt, StmtKind, Usage};
use crate::diagnostics::Span;
use crate::types::Exception;

fn protected(body: Vec<Stmt>) -> Protected {
    let dead = Vec::new();
    Protected { body, dead }
}

impl Converter {
    pub(super) fn raise(&mut self, raise: &ast::StmtRaise) -> StmtKind {
        let Some(exception) = &raise.exc else {
            return StmtKind::Reraise;
        };
        let cause = (raise.cause.as_deref()).filter(|cause| !cause.is_none_literal_expr());
        StmtKind::Raise(self.expr(exception), cause.map(|cause| self.expr(cause)))
    }

    /// A statement with handlers and `finally` is one statement inside another.
    pub(super) fn attempt(&mut self, attempt: &ast::StmtTry, span: Span) -> StmtKind {
        let body = match (&attempt.handlers[..], &attempt.finalbody[..]) {
            (_, []) => return self.handled(attempt),
            ([], _) => self.block(&attempt.body),
            _ => vec![self.stmt(span, |this| this.handled(attempt))],
        };
        StmtKind::Finally(protected(body), self.block(&attempt.finalbody))
    }

    fn handled(&mut self, attempt: &ast::StmtTry) -> StmtKind {
        let (body, usage) = (
            self.block(&attempt.body),
            Usage::of_statements(&attempt.body),
        );
        let handlers = (attempt.handlers.iter())
            .map(|ast::ExceptHandler::ExceptHandler(handler)| self.handler(handler, &usage))
            .collect();
        StmtKind::Try(body, handlers, self.block(&attempt.orelse))
    }

    /// Its classes are evaluated before the body, of which `usage` tells.
    fn handler(&mut self, handler: &ast::ExceptHandlerExceptHandler, usage: &Usage) -> Handler {
        let is_settled = |classes| {
            let reads = Usage::of_expression(classes).reads;
            !reads.iter().any(|name| usage.binds.contains(name))
        };
        let classes = match handler.type_.as_deref() {
            Some(classes) if is_settled(classes) => self.expr(classes),
            Some(classes) => Expr {
                kind: ExprKind::Unsupported("a class that the `try` block itself assigns", ""),
                span: self.span(classes),
            },
            None => Expr {
                kind: ExprKind::Constant(Constant::Exception(Exception::BaseException)),
                span: self.span(handler),
            },
        };
        let name = (handler.name.as_ref()).and_then(|name| match self.binding(name) {
            ExprKind::Local(local) => Some(local),
            _ => None,
        });
        Handler {
            classes,
            name,
            body: self.block(&handler.body),
            dead: Vec::new(),
        }
    }

    /// Several managers are one statement inside another.
    pub(super) fn with(
        &mut self,
        items: &[ast::WithItem],
        body: &[ast::Stmt],
        span: Span,
    ) -> StmtKind {
        let (item, inner) = items.split_first().expect("the parser gives a manager");
        let manager = self.expr(&item.context_expr);
        let target = item.optional_vars.as_deref().map(|it| self.expr(it));
        let body = match inner {
            [] => self.block(body),
            _ => vec![self.stmt(span, |this| this.with(inner, body, span))],
        };
        StmtKind::With(manager, target, protected(body))
    }
}
