//! Which function a call runs under Numba's arithmetic. Where `prelude/numba/rules` has one with the name
//! of a builtin or of a library's function, it is that.

use super::globals::Statement;
use super::modules::Seen;
use super::numba_expressions::ARRAYS;
use super::value::{Callee, Class, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir::{Expr, ExprKind, Name, StmtKind};

/// Functions of the prelude that are written in operators alone, and take the rules of their caller.
const DERIVED: &str = "numba/rules/derived";

/// Whether an expression is, or applies decorators to, one like `decorator(name)(function)`.
fn is_configured_with(expr: &Expr, name: &Name) -> bool {
    let ExprKind::Call(callee, args, _) = &expr.kind else {
        return false;
    };
    let is_it = |it: &Expr| matches!(&it.kind, ExprKind::Global(last) | ExprKind::Attribute(_, last) if last == name);
    matches!(&callee.kind, ExprKind::Call(_, given, _) if given.first().is_some_and(is_it))
        || args.iter().any(|it| is_configured_with(it, name))
}

impl Specializer<'_> {
    /// What Numba calls in place of a builtin or a function of a library.
    pub(super) fn numba_callee(&mut self, callee: Value) -> Eval {
        let bound = |this: &mut Self, module, name| {
            let function = this.prelude_value(module, name)?;
            Ok(Value::compound(Tag::Method, [function, callee.clone()]))
        };
        match &callee {
            Value::Static(Static::Class(Class::Scalar(_))) => {
                bound(self, "numba/rules/casts", "call")
            }
            Value::Static(Static::Class(Class::Range)) => {
                self.prelude_value("numba/rules/builtins", "counting")
            }
            Value::Compound(Tag::Record(_), _) if callee.field("core").is_some() => {
                bound(self, ARRAYS, "called")
            }
            Value::Compound(Tag::Record(_), _) if callee.field("nin").is_some() => {
                bound(self, ARRAYS, "called_strongly")
            }
            Value::Compound(Tag::Method, parts) => {
                let function = self.numba_callee(parts[0].clone())?;
                Ok(Value::compound(Tag::Method, [function, parts[1].clone()]))
            }
            Value::Compound(Tag::Function(function), _)
                if self.modules[function.module].is_prelude() =>
            {
                let (module, name) = (
                    self.modules[function.module].name(),
                    function.code.name.clone(),
                );
                self.replacement(&module, &name, &callee)
            }
            Value::Compound(Tag::Function(function), _) if !function.dialect.is_numba() => {
                self.refuse_overloads(function).map(|()| callee)
            }
            _ => Ok(callee),
        }
    }

    /// Numba would not run the body of a function that `overload` has been given, so nor may this.
    fn refuse_overloads(&mut self, function: &Callee) -> Eval<()> {
        let reported = self.diagnostics.len();
        let is_overload = |it: &Diagnostic| it.message.contains("`overload`");
        for statement in self.statements_configured_with(&function.code.name) {
            if self.kept_if(|this| {
                this.evaluate_statement(statement).is_err()
                    && this.diagnostics[reported..].iter().any(is_overload)
            }) {
                return Err(Stop::Reported);
            }
        }
        Ok(())
    }

    /// The project's statements that may hand a function of this name to a decorator.
    fn statements_configured_with(&self, name: &Name) -> Vec<Statement> {
        let mut found = Vec::new();
        for module in self.modules.users() {
            for (position, statement) in self.modules[module].hir.statements.iter().enumerate() {
                if let [stmt] = &statement.code.body[..]
                    && let StmtKind::Assign(_, expr) | StmtKind::Expr(expr) = &stmt.kind
                    && is_configured_with(expr, name)
                {
                    found.push((module, position));
                }
            }
        }
        found
    }

    fn replacement(&mut self, module: &str, name: &Name, original: &Value) -> Eval {
        let rules = match module.split('.').next().unwrap_or_default() {
            "operator" => return Ok(self.with_own_rules(original.clone())),
            "builtins" => [DERIVED, "numba/rules/builtins"].as_slice(),
            "cmath" => &["numba/rules/cmath"],
            "math" => &["numba/rules/math"],
            "sampling" if module == "sampling.python" => &["numba/rules/random"],
            "ndarray" | "numpy" if !module.starts_with("numpy.random") => &["numba/rules/numpy"],
            _ => &[],
        };
        for &path in rules {
            let module = self.prelude_module(path)?;
            match self.lookup(module, name, Seen::Outside)? {
                Some(function) if path == DERIVED => return Ok(self.with_own_rules(function)),
                Some(function) => return Ok(function),
                None => {}
            }
        }
        Ok(original.clone())
    }

    /// A function of the prelude, whose operators mean what those of the running code do.
    fn with_own_rules(&self, value: Value) -> Value {
        let Value::Compound(Tag::Function(function), held) = value else {
            return value;
        };
        let dialect = self.running_dialect().inherited();
        Value::Compound(
            Tag::Function(Callee {
                dialect,
                ..function
            }),
            held,
        )
    }
}
