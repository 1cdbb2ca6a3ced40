//! Converts classes.

use std::rc::Rc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExprContext};

use super::scope::{Converter, ScopeKind};
use super::statement::docstring;
use super::{Class, Expr, ExprKind, Function, Name, Usage};
use crate::diagnostics::Span;

impl Converter {
    pub fn class(&mut self, def: &ast::StmtClassDef) -> ExprKind {
        let arguments = def.arguments.as_deref();
        let mut bases = self.exprs(arguments.map_or(&[], |arguments| &arguments.args));
        for keyword in arguments.iter().flat_map(|arguments| &*arguments.keywords) {
            let name = match &keyword.value {
                ast::Expr::Attribute(access) => access.attr.as_str(),
                other => other.as_name_expr().map_or("", |name| &name.id),
            };
            if name != "ABCMeta" {
                return ExprKind::Unsupported("a metaclass, or another keyword of a class", "");
            }
            let (kind, span) = (ExprKind::Prelude("abc", "ABC"), self.span(keyword));
            bases.push(Expr { kind, span });
        }
        let (span, usage) = (self.span(&def.name), Usage::of_statements(&def.body));
        self.classes.push(def.name.as_str().into());
        let body = self.function(ScopeKind::Class, &def.name, span, &usage, |this| {
            (Vec::new(), this.block(&def.body))
        });
        self.classes.pop();
        let annotations = def.body.iter().filter_map(|stmt| {
            let field = stmt.as_ann_assign_stmt()?;
            let name = field.target.as_name_expr()?.id.as_str();
            Some((name.into(), self.span(&*field.annotation)))
        });
        let class = Class {
            annotations: annotations.collect(),
            body: Rc::new(Function {
                doc: docstring(&def.body),
                ..body
            }),
        };
        ExprKind::Class(Rc::new(class), bases)
    }

    /// The name of an attribute, as the class around here mangles it.
    pub fn attribute_name(&self, name: &str) -> Name {
        (self.classes.last()).map_or_else(|| name.into(), |class| mangled(class, name))
    }

    /// The arguments that `super()` stands for in a method.
    pub fn implicit_super(&mut self, span: Span) -> Vec<Expr> {
        let names = [
            self.classes.last().cloned(),
            self.scope().first_param.clone(),
        ];
        let variable = |name: Name| Expr {
            kind: self.variable(&name),
            span,
        };
        names.into_iter().flatten().map(variable).collect()
    }

    /// The attributes that an `__init__` assigns before anything can read them.
    pub fn initialized(&self, def: &ast::StmtFunctionDef) -> Vec<Name> {
        let Some(instance) = def.parameters.iter().next() else {
            return Vec::new();
        };
        let mut scan = Initialization {
            instance: instance.name(),
            assigned: Vec::new(),
            may_read: false,
        };
        for stmt in &def.body {
            scan.visit_stmt(stmt);
            let targets = match stmt {
                _ if scan.may_read => break,
                ast::Stmt::Assign(assign) => &assign.targets[..],
                ast::Stmt::AnnAssign(assign) if assign.value.is_some() => {
                    std::slice::from_ref(&*assign.target)
                }
                _ => &[],
            };
            targets.iter().for_each(|target| scan.assign(target));
        }
        (scan.assigned.iter().map(|name| self.attribute_name(name))).collect()
    }
}

pub fn mangled(class: &str, name: &str) -> Name {
    match name.starts_with("__") && !name.ends_with("__") {
        true => format!("_{}{name}", class.trim_start_matches('_')).into(),
        false => name.into(),
    }
}

struct Initialization<'a> {
    instance: &'a str,
    assigned: Vec<&'a str>,
    /// Whether an attribute that is not among those may be read, here or elsewhere.
    may_read: bool,
}

impl<'a> Initialization<'a> {
    fn is_instance(&self, expr: &ast::Expr) -> bool {
        (expr.as_name_expr()).is_some_and(|name| name.id == self.instance)
    }

    fn assign(&mut self, target: &'a ast::Expr) {
        match target {
            ast::Expr::Tuple(tuple) => tuple.elts.iter().for_each(|item| self.assign(item)),
            ast::Expr::Attribute(access) if self.is_instance(&access.value) => {
                self.assigned.push(&access.attr);
            }
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Initialization<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        match stmt {
            ast::Stmt::Return(_) => self.may_read = true,
            ast::Stmt::AugAssign(ast::StmtAugAssign { target, .. })
                if let ast::Expr::Attribute(access) = &**target =>
            {
                self.may_read |= !self.assigned.contains(&access.attr.as_str());
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        match expr {
            ast::Expr::Attribute(access) if self.is_instance(&access.value) => {
                let is_assigned = self.assigned.contains(&access.attr.as_str());
                self.may_read |= access.ctx != ExprContext::Store && !is_assigned;
            }
            ast::Expr::Name(name) => self.may_read |= [self.instance, "super"].contains(&&*name.id),
            _ => visitor::walk_expr(self, expr),
        }
    }
}
