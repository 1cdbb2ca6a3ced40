//! What the body of a function shows of a parameter's type.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::annotations::{items, last_name};
use crate::types::MAX_RANK;

pub struct Usage<'a> {
    name: &'a str,
    /// The fewest axes that it can have.
    pub rank: usize,
    /// It is a bound of a range, or an index.
    pub counts: bool,
}

impl<'a> Usage<'a> {
    pub fn of(name: &'a str, body: &[Stmt]) -> Self {
        let mut usage = Self {
            name,
            rank: 0,
            counts: false,
        };
        usage.visit_body(body);
        usage
    }

    fn is_it(&self, expr: &Expr) -> bool {
        expr.as_name_expr().is_some_and(|it| it.id == self.name)
    }

    fn is_its_shape(&self, expr: &Expr) -> bool {
        (expr.as_attribute_expr())
            .is_some_and(|it| it.attr.as_str() == "shape" && self.is_it(&it.value))
    }

    fn has_rank(&mut self, rank: usize) {
        self.rank = self.rank.max(rank).min(MAX_RANK);
    }

    /// How many of its axes `a[i]`, `a[i, 1:]` or `a[i][j]` names, and how many of those it drops.
    fn indexed(&self, expr: &Expr) -> Option<(usize, usize)> {
        let Expr::Subscript(subscript) = expr else {
            return self.is_it(expr).then_some((0, 0));
        };
        let (_, dropped) = self.indexed(&subscript.value)?;
        let is_axis = |it: &&Expr| !it.is_ellipsis_literal_expr() && !is_new_axis(it);
        let axes = items(&subscript.slice).iter().filter(is_axis);
        let fixed = axes.clone().filter(|it| !it.is_slice_expr());
        Some((dropped + axes.count(), dropped + fixed.count()))
    }

    fn call(&mut self, call: &ast::ExprCall) {
        let is_argument = call.arguments.args.iter().any(|it| self.is_it(it));
        let is_owner = (call.func.as_attribute_expr()).is_some_and(|it| self.is_it(&it.value));
        match last_name(&call.func) {
            Some("range" | "prange") => self.counts |= is_argument,
            Some("len" | "enumerate" | "zip" | "sum" | "mean" | "dot") if is_argument => {
                self.has_rank(1)
            }
            _ => {}
        }
        let axis = call.arguments.find_keyword("axis");
        if let Some(axis) = axis.filter(|_| is_argument || is_owner) {
            self.has_rank(position(&axis.value).map_or(1, |it| it + 1).max(2));
        }
    }
}

impl Visitor<'_> for Usage<'_> {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Assign(assign) if self.is_its_shape(&assign.value) => {
                self.has_rank(items(&assign.targets[0]).len());
            }
            Stmt::For(looped) if self.is_it(&looped.iter) => {
                self.has_rank(1 + usize::from(looped.target.is_tuple_expr()));
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Subscript(length) if self.is_its_shape(&length.value) => {
                self.has_rank(position(&length.slice).map_or(1, |it| it + 1));
            }
            Expr::Subscript(subscript) => {
                self.counts |= items(&subscript.slice).iter().any(|it| self.is_it(it));
                self.has_rank(self.indexed(expr).map_or(0, |(named, _)| named));
            }
            Expr::Attribute(member) if self.is_it(&member.value) => match member.attr.as_str() {
                "real" | "imag" | "conjugate" => {}
                "T" => self.has_rank(2),
                _ => self.has_rank(1),
            },
            Expr::Call(call) => self.call(call),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

fn is_new_axis(index: &Expr) -> bool {
    index.is_none_literal_expr() || last_name(index) == Some("newaxis")
}

fn position(expr: &Expr) -> Option<usize> {
    expr.as_number_literal_expr()?
        .value
        .as_int()?
        .as_u8()
        .map(usize::from)
}
