//! What a piece of source does with names, found by syntax alone.

use indexmap::IndexSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExprContext};
use rustc_hash::FxHashSet;

use super::Name;

/// Nested functions and classes are not looked into.
#[derive(Default)]
pub struct Usage {
    pub binds: IndexSet<Name>,
    pub reads: FxHashSet<Name>,
    pub loop_targets: FxHashSet<Name>,
    /// `x[i] = ...`, `x.a = ...`, `x.pop()` or `x += ...`.
    pub stores_into: FxHashSet<Name>,
    /// Given to a call that is made for its effect, as in `x.sort()` or `fill(x)`, or as `out=`.
    pub lends: FxHashSet<Name>,
    pub declares_global: FxHashSet<Name>,
    pub declares_nonlocal: IndexSet<Name>,
    pub yields: bool,
}

impl Usage {
    pub(super) fn of_statements(body: &[ast::Stmt]) -> Self {
        let mut usage = Self::default();
        usage.visit_body(body);
        usage
    }

    pub(super) fn of_expression(expr: &ast::Expr) -> Self {
        let mut usage = Self::default();
        usage.visit_expr(expr);
        usage
    }

    fn store_into(&mut self, target: &ast::Expr) {
        self.stores_into.extend(root(target));
    }
}

/// The variable that `x`, `x[i]` or `x.a[i]` starts from.
fn root(expr: &ast::Expr) -> Option<Name> {
    match expr {
        ast::Expr::Name(name) => Some(name.id.as_str().into()),
        ast::Expr::Subscript(ast::ExprSubscript { value, .. })
        | ast::Expr::Attribute(ast::ExprAttribute { value, .. }) => root(value),
        _ => None,
    }
}

/// The variable that an import binds.
pub(super) fn imported_as(alias: &ast::Alias) -> &str {
    let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
    name.split_once('.').map_or(name, |(package, _)| package)
}

impl Visitor<'_> for Usage {
    fn visit_stmt(&mut self, stmt: &ast::Stmt) {
        match stmt {
            ast::Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
            | ast::Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                self.binds.insert(name.as_str().into());
                return;
            }
            ast::Stmt::AnnAssign(ast::StmtAnnAssign { value: None, .. }) => return,
            ast::Stmt::Global(global) => {
                (self.declares_global).extend(global.names.iter().map(|name| name.as_str().into()));
            }
            ast::Stmt::Nonlocal(outer) => {
                (self.declares_nonlocal)
                    .extend(outer.names.iter().map(|name| name.as_str().into()));
            }
            ast::Stmt::AugAssign(update) => {
                self.reads.extend(root(&update.target));
                self.store_into(&update.target);
            }
            ast::Stmt::For(looped) => {
                (self.loop_targets).extend(Self::of_expression(&looped.target).binds);
            }
            ast::Stmt::Expr(effect) => {
                if let ast::Expr::Call(call) = &*effect.value
                    && root(&call.func).as_deref() != Some("print")
                {
                    let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
                    let operands = call.arguments.args.iter().chain(keywords);
                    (self.lends).extend(operands.chain([&*call.func]).filter_map(root));
                }
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &ast::Expr) {
        match expr {
            ast::Expr::Name(name) if name.ctx == ExprContext::Load => {
                self.reads.insert(name.id.as_str().into());
            }
            ast::Expr::Name(name) => {
                self.binds.insert(name.id.as_str().into());
            }
            ast::Expr::Subscript(ast::ExprSubscript { ctx, .. })
            | ast::Expr::Attribute(ast::ExprAttribute { ctx, .. })
                if *ctx != ExprContext::Load =>
            {
                self.store_into(expr);
            }
            ast::Expr::Attribute(method) if method.attr.as_str() == "pop" => self.store_into(expr),
            ast::Expr::Yield(_) | ast::Expr::YieldFrom(_) => self.yields = true,
            ast::Expr::Lambda(_) => return,
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_except_handler(&mut self, handler: &ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        (self.binds).extend(clause.name.iter().map(|name| name.as_str().into()));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &ast::Pattern) {
        (self.binds).extend(super::patterns::capture(pattern).map(|name| name.as_str().into()));
        visitor::walk_pattern(self, pattern);
    }

    fn visit_alias(&mut self, alias: &ast::Alias) {
        self.binds.insert(imported_as(alias).into());
    }

    fn visit_keyword(&mut self, keyword: &ast::Keyword) {
        if keyword.arg.as_deref() == Some("out") {
            self.lends.extend(root(&keyword.value));
        }
        visitor::walk_keyword(self, keyword);
    }

    /// A comprehension's targets are its own.
    fn visit_comprehension(&mut self, clause: &ast::Comprehension) {
        self.visit_expr(&clause.iter);
        clause.ifs.iter().for_each(|test| self.visit_expr(test));
    }
}
