//! Converts statements.

use std::rc::Rc;

use ruff_python_ast as ast;

use super::expression::{operator, prelude_call};
use super::scope::{Converter, ScopeKind};
use super::usage::imported_as;
use super::{Constant, Expr, ExprKind, Loop, ModulePath, Stmt, StmtKind, Usage};
use crate::diagnostics::Span;
use crate::types::Exception;

pub(super) fn docstring(body: &[ast::Stmt]) -> Option<String> {
    let text = body
        .first()?
        .as_expr_stmt()?
        .value
        .as_string_literal_expr()?;
    Some(text.value.to_str().to_owned())
}

pub(super) fn from_path(import: &ast::StmtImportFrom) -> ModulePath {
    ModulePath {
        level: import.level,
        dotted: import.module.as_deref().unwrap_or_default().to_owned(),
    }
}

/// Imports are resolved at build time, so the handlers of such a `try` never run.
fn only_guards_imports(attempt: &ast::StmtTry) -> bool {
    let is_for_imports = |ast::ExceptHandler::ExceptHandler(handler): &ast::ExceptHandler| {
        let class = handler.type_.as_deref().and_then(ast::Expr::as_name_expr);
        class.is_some_and(|class| class.id == "ImportError" || class.id == "ModuleNotFoundError")
    };
    attempt.finalbody.is_empty() && attempt.handlers.iter().all(is_for_imports)
}

impl Converter {
    pub fn block(&mut self, body: &[ast::Stmt]) -> Vec<Stmt> {
        let mut block = Vec::new();
        for stmt in body {
            self.statement(stmt, &mut block);
        }
        block
    }

    /// A statement, with the locals that `convert` binds.
    pub fn stmt(&mut self, span: Span, convert: impl FnOnce(&mut Self) -> StmtKind) -> Stmt {
        let before = self.scope().bound.len();
        let kind = convert(self);
        let mut binds = self.scope().bound[before..].to_vec();
        binds.sort_unstable();
        binds.dedup();
        Stmt {
            kind,
            span,
            binds,
            dead: Vec::new(),
        }
    }

    fn statement(&mut self, stmt: &ast::Stmt, block: &mut Vec<Stmt>) {
        let span = self.span(stmt);
        match stmt {
            ast::Stmt::Pass(_)
            | ast::Stmt::Global(_)
            | ast::Stmt::Nonlocal(_)
            | ast::Stmt::AnnAssign(ast::StmtAnnAssign { value: None, .. }) => {}
            ast::Stmt::Expr(text) if text.value.is_string_literal_expr() => {}
            ast::Stmt::Import(import) => {
                block.extend(import.names.iter().map(|alias| self.import(None, alias)));
            }
            ast::Stmt::ImportFrom(import) => {
                let names = import.names.iter();
                block.extend(names.map(|alias| self.import(Some(from_path(import)), alias)));
            }
            ast::Stmt::Delete(delete) => {
                let targets = delete.targets.iter();
                block.extend(targets.map(|target| self.stmt(span, |this| this.delete(target))));
            }
            ast::Stmt::Try(attempt) if only_guards_imports(attempt) => {
                block.extend(self.block(&attempt.body));
                block.extend(self.block(&attempt.orelse));
            }
            _ => block.push(self.stmt(span, |this| this.kind(stmt, span))),
        }
    }

    fn kind(&mut self, stmt: &ast::Stmt, span: Span) -> StmtKind {
        match stmt {
            ast::Stmt::Expr(effect) if let ast::Expr::YieldFrom(source) = &*effect.value => {
                self.yield_from(&source.value, span)
            }
            ast::Stmt::Expr(effect) => StmtKind::Expr(self.expr(&effect.value)),
            ast::Stmt::Assign(assign) => {
                // The specialiser rebinds `a` for `a.shape = ...`.
                for access in assign
                    .targets
                    .iter()
                    .filter_map(ast::Expr::as_attribute_expr)
                {
                    if let Some(name) = access
                        .value
                        .as_name_expr()
                        .filter(|_| access.attr.as_str() == "shape")
                    {
                        self.binding(&name.id);
                    }
                }
                StmtKind::Assign(self.exprs(&assign.targets), self.expr(&assign.value))
            }
            ast::Stmt::AnnAssign(assign) => {
                let value = self.expr_or_none(assign.value.as_deref(), span);
                StmtKind::Assign(vec![self.expr(&assign.target)], value)
            }
            ast::Stmt::AugAssign(update) => StmtKind::Update(
                self.expr(&update.target),
                operator(update.op),
                self.expr(&update.value),
            ),
            ast::Stmt::If(choice) => {
                self.choice(&choice.test, &choice.body, &choice.elif_else_clauses)
            }
            ast::Stmt::While(looped) => StmtKind::While(
                self.expr(&looped.test),
                self.looped(&looped.body, &looped.orelse),
            ),
            ast::Stmt::For(looped) if !looped.is_async => StmtKind::For(
                self.expr(&looped.target),
                self.expr(&looped.iter),
                self.looped(&looped.body, &looped.orelse),
            ),
            ast::Stmt::Break(_) => self.jump(StmtKind::Break, "`break` outside a loop", span),
            ast::Stmt::Continue(_) => {
                self.jump(StmtKind::Continue, "`continue` outside a loop", span)
            }
            ast::Stmt::Return(exit) => {
                if self.scope().kind == ScopeKind::TopLevel {
                    self.syntax_error("`return` outside a function", span);
                }
                StmtKind::Return(self.expr_or_none(exit.value.as_deref(), span))
            }
            ast::Stmt::Match(choice) => self.match_statement(choice),
            ast::Stmt::Raise(raise) => self.raise(raise),
            ast::Stmt::Try(attempt) if !attempt.is_star => self.attempt(attempt, span),
            ast::Stmt::With(scope) if !scope.is_async => self.with(&scope.items, &scope.body, span),
            ast::Stmt::Assert(assertion) => self.assertion(assertion, span),
            ast::Stmt::FunctionDef(def) if !def.is_async => self.def(def),
            ast::Stmt::ClassDef(def) => {
                let class = self.class(def);
                self.decorated(class, &def.name, &def.decorator_list)
            }
            _ => self.unsupported(stmt, span),
        }
    }

    /// Nothing can be sent to a generator, so this is a loop.
    fn yield_from(&mut self, source: &ast::Expr, span: Span) -> StmtKind {
        let local = self.hidden_local();
        let expr = |kind| Expr { kind, span };
        let item = expr(ExprKind::Yield(Box::new(expr(ExprKind::Local(local)))));
        let looped = Loop {
            body: vec![self.stmt(span, |_| StmtKind::Expr(item))],
            ..Loop::default()
        };
        StmtKind::For(expr(ExprKind::Local(local)), self.expr(source), looped)
    }

    fn jump(&mut self, jump: StmtKind, complaint: &str, span: Span) -> StmtKind {
        if self.scope().loop_depth == 0 {
            self.syntax_error(complaint, span);
        }
        jump
    }

    fn choice(
        &mut self,
        test: &ast::Expr,
        body: &[ast::Stmt],
        rest: &[ast::ElifElseClause],
    ) -> StmtKind {
        let (test, body) = (self.expr(test), self.block(body));
        let otherwise = match rest {
            [] => Vec::new(),
            [clause, rest @ ..] => match &clause.test {
                None => self.block(&clause.body),
                Some(test) => {
                    let span = self.span(clause);
                    vec![self.stmt(span, |this| this.choice(test, &clause.body, rest))]
                }
            },
        };
        StmtKind::If(test, body, otherwise)
    }

    fn looped(&mut self, body: &[ast::Stmt], otherwise: &[ast::Stmt]) -> Loop {
        self.scope().loop_depth += 1;
        let body = self.block(body);
        self.scope().loop_depth -= 1;
        let otherwise = self.block(otherwise);
        Loop {
            body,
            otherwise,
            ..Loop::default()
        }
    }

    fn assertion(&mut self, assertion: &ast::StmtAssert, span: Span) -> StmtKind {
        let test = self.expr(&assertion.test);
        let raise = self.stmt(span, |this| {
            let kind = ExprKind::Constant(Constant::Exception(Exception::AssertionError));
            let message = assertion.msg.iter().map(|text| this.expr(text)).collect();
            let kind = ExprKind::Call(Box::new(Expr { kind, span }), message, Vec::new());
            StmtKind::Raise(Expr { kind, span }, None)
        });
        StmtKind::If(test, Vec::new(), vec![raise])
    }

    fn def(&mut self, def: &ast::StmtFunctionDef) -> StmtKind {
        let span = self.span(&def.name);
        let (doc, usage) = (docstring(&def.body), Usage::of_statements(&def.body));
        let mut kind = self.definition(&def.name, span, &def.parameters, doc, &usage, |this| {
            this.block(&def.body)
        });
        if let ExprKind::Function(function, _) = &mut kind
            && let Some(function) = Rc::get_mut(function).filter(|it| &*it.name == "__init__")
        {
            function.initializes = self.initialized(def);
        }
        self.decorated(kind, &def.name, &def.decorator_list)
    }

    /// Binds a name to a function or a class.
    fn decorated(
        &mut self,
        kind: ExprKind,
        name: &ast::Identifier,
        decorators: &[ast::Decorator],
    ) -> StmtKind {
        let span = self.span(name);
        let mut value = Expr { kind, span };
        for decorator in decorators.iter().rev() {
            let callee = Box::new(self.expr(&decorator.expression));
            value = Expr {
                kind: ExprKind::Call(callee, vec![value], Vec::new()),
                span: self.span(decorator),
            };
        }
        let kind = self.binding(name);
        StmtKind::Assign(vec![Expr { kind, span }], value)
    }

    fn import(&mut self, from: Option<ModulePath>, alias: &ast::Alias) -> Stmt {
        let span = self.span(alias);
        let name = imported_as(alias);
        let kind = match from {
            Some(path) => {
                let kind = ExprKind::Module(path);
                ExprKind::Attribute(Box::new(Expr { kind, span }), alias.name.as_str().into())
            }
            None => ExprKind::Module(ModulePath {
                level: 0,
                dotted: (alias.asname.as_ref().map_or(name, |_| &alias.name)).to_owned(),
            }),
        };
        let value = Expr { kind, span };
        self.stmt(span, |this| {
            let kind = this.binding(name);
            StmtKind::Assign(vec![Expr { kind, span }], value)
        })
    }

    fn delete(&mut self, target: &ast::Expr) -> StmtKind {
        match self.expr(target) {
            Expr {
                kind: ExprKind::Local(local),
                ..
            } => StmtKind::Delete(local),
            Expr {
                kind: ExprKind::Subscript(operands),
                span,
            } => {
                let kind = prelude_call("protocols", "delitem", (*operands).into(), span);
                StmtKind::Expr(Expr { kind, span })
            }
            Expr { span, .. } => {
                let kind =
                    ExprKind::Unsupported("`del` of anything but a local variable or an item", "");
                StmtKind::Expr(Expr { kind, span })
            }
        }
    }

    fn unsupported(&mut self, stmt: &ast::Stmt, span: Span) -> StmtKind {
        for name in Usage::of_statements(std::slice::from_ref(stmt)).binds {
            self.binding(&name);
        }
        let (word, what, help) = match stmt {
            ast::Stmt::Try(_) => ("try", "`except*`", "use `except`"),
            ast::Stmt::FunctionDef(_) | ast::Stmt::For(_) | ast::Stmt::With(_) => {
                ("async", "`async`", "")
            }
            _ => ("type", "this statement", ""),
        };
        let kind = ExprKind::Unsupported(what, help);
        // Only the first word is marked: the statement may be long.
        let end = span.end.min(span.start + word.len() as u32);
        let span = Span { end, ..span };
        StmtKind::Expr(Expr { kind, span })
    }
}
