//! Statements and assignment.

use cranelift_entity::EntityRef;

use super::control::forget;
use super::form::Form;
use super::lists::LISTS;
use super::value::{Binding, Static, Value};
use super::{Eval, Frame, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::hir::{Constant, Expr, ExprKind, Local, Operator, Stmt, StmtKind};
use crate::ir::{self, End, Op, Structured, Ty};
use crate::types::{Exception, Scalar};

impl Frame {
    pub(super) fn local(&mut self, local: Local) -> &mut Binding {
        &mut self.locals[local.index()]
    }
}

/// The `x` of `x = a[:]`, `x = a.view()` or `x = a.reshape(...)`.
fn given_a_view(stmt: &Stmt) -> Option<Local> {
    let StmtKind::Assign(targets, value) = &stmt.kind else {
        return None;
    };
    let is_view = match &value.kind {
        ExprKind::Subscript(parts) => matches!(
            parts[1].kind,
            ExprKind::Slice(_) | ExprKind::Constant(Constant::Ellipsis)
        ),
        ExprKind::Call(callee, ..) => {
            matches!(&callee.kind, ExprKind::Attribute(_, name) if ["view", "reshape"].contains(&&**name))
        }
        _ => false,
    };
    match targets[..] {
        [
            Expr {
                kind: ExprKind::Local(local),
                ..
            },
        ] if is_view => Some(local),
        _ => None,
    }
}

impl Specializer<'_> {
    pub(super) fn statements(&mut self, body: &[Stmt]) -> Eval<()> {
        self.frame().new_view = None;
        let outer_lists = self.frame().new_lists.clone();
        let outcome = body.iter().try_for_each(|stmt| {
            let outcome = self.at(stmt.span, |this| {
                this.guarded_effect(|this| this.statement(stmt))
            });
            self.frame().new_view = given_a_view(stmt);
            let failed = outcome.is_err();
            if !failed {
                self.note_new_list(stmt);
            }
            self.recover(outcome, &stmt.binds)?;
            match stmt.kind {
                StmtKind::Return(_) if failed => Err(self.leave(Value::Poison, stmt.span)),
                StmtKind::Raise(..) if failed => Err(self.b().end(End::Unreachable).into()),
                _ => Ok(()),
            }
        });
        // Another path may give the variable a list that is not new.
        self.frame().new_lists.retain(|it| outer_lists.contains(it));
        outcome
    }

    /// Whether to go on after an error, to find others. Only the user's own function does.
    pub(super) fn recovers(&self) -> bool {
        self.cx.frames.len() == 1 && !self.in_prelude() && self.fatal.is_none()
    }

    /// Reports an error and poisons the variables that it leaves undefined.
    pub(super) fn recover(&mut self, outcome: Eval<()>, undefined: &[Local]) -> Eval<()> {
        match outcome {
            Err(stop @ (Stop::Error(_) | Stop::Reported)) if self.recovers() => {
                self.report(stop);
                self.require_patience()?;
                for &local in undefined {
                    self.frame().local(local).value = Value::Poison;
                }
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn statement(&mut self, stmt: &Stmt) -> Eval<()> {
        self.require_room()?;
        match &stmt.kind {
            StmtKind::Expr(expr) => self.expr(expr).map(drop),
            StmtKind::Assign(targets, expr) => {
                let mut value = self.expr(expr)?;
                if targets.len() > 1 {
                    value = self.reusable(value)?;
                }
                if let (ExprKind::Local(target), ExprKind::Binary(op, operands)) =
                    (&targets[0].kind, &expr.kind)
                    && operands.iter().any(
                        |operand| matches!(operand.kind, ExprKind::Local(read) if read == *target),
                    )
                {
                    self.warn_of_narrowing(*target, *op, &value);
                }
                (targets.iter())
                    .try_for_each(|target| self.assign(target, value.clone(), stmt.span))
            }
            StmtKind::Update(target, op, operand) => self.update(target, *op, operand, stmt.span),
            StmtKind::Delete(local) => {
                self.read(*local)?;
                self.bind_local(*local, Value::Static(Static::Unbound), stmt.span)
            }
            StmtKind::If(test, then, otherwise) => {
                let condition = self.statement_condition(test)?;
                let arm = |this: &mut Self, truth| {
                    this.statements(if truth { then } else { otherwise })?;
                    forget(&mut this.frame().locals, &stmt.dead);
                    Ok(Value::NONE)
                };
                self.branch(condition, arm).map(drop)
            }
            StmtKind::While(test, looped) => self.while_loop(stmt, test, looped),
            StmtKind::For(target, iterable, looped) => {
                self.for_loop(stmt, [target, iterable], looped)
            }
            StmtKind::Break | StmtKind::Continue => {
                let targets = *self.frame().loops.last().expect("the parser checked");
                let target = targets[usize::from(matches!(stmt.kind, StmtKind::Continue))];
                Err(self.jump(target, self.locals()))
            }
            StmtKind::Return(expr) => {
                let value = self.expr(expr)?;
                self.transcribe_result(&value, stmt.span);
                Err(self.leave(value, stmt.span))
            }
            StmtKind::Raise(exception, cause) => self.raise_statement(exception, cause.as_ref()),
            StmtKind::Match(subject, cases) => self.match_statement(stmt, subject, cases),
            StmtKind::Reraise => self.reraise(),
            StmtKind::Try(body, handlers, otherwise) => {
                self.try_statement(stmt, [body, otherwise], handlers)
            }
            StmtKind::Finally(protected, last) => self.finally(stmt, protected, last),
            StmtKind::With(manager, target, protected) => {
                self.with(stmt, manager, target.as_ref(), protected)
            }
        }
    }

    fn leave(&mut self, value: Value, span: Span) -> Stop {
        if self.recovers() {
            self.cx.returns.insert(span, self.form(&value));
        }
        self.give(Binding { value, span })
    }

    /// After an error in the condition, both branches are still searched for errors.
    pub(super) fn statement_condition(&mut self, test: &Expr) -> Eval<ir::Value> {
        self.condition(test).or_else(|stop| {
            self.recover(Err(stop), &[])?;
            let unknown = self.b().reserve();
            Ok(self.b().place(unknown, Op::HasFma, &[], &[], &[Ty::BOOL])[0])
        })
    }

    pub(super) fn read(&mut self, local: Local) -> Eval {
        let value = self.local_value(local)?;
        let value = self.narrow(&value);
        if matches!(
            value,
            Value::Real(..) | Value::Array(_) | Value::Object(..) | Value::Compound(..)
        ) {
            return self.current(value);
        }
        let name = self.frame().code.locals[local].clone();
        let value = self.usable(value, &format!("`{name}`"))?;
        let message = || {
            format!("cannot access local variable '{name}' where it is not associated with a value")
        };
        self.defined(value, Exception::UnboundLocalError, message)
    }

    /// Raises if a variable has not been assigned.
    pub(super) fn defined(
        &mut self,
        value: Value,
        class: Exception,
        message: impl Fn() -> String,
    ) -> Eval {
        let unbound = Value::Static(Static::Unbound);
        if value == unbound {
            let warning =
                Diagnostic::warning(format!("this raises {} whenever it runs", class.name()));
            self.diagnostics
                .push(warning.label(self.cx.at, "not assigned yet"));
            return Err(self.raise(class, &message()));
        }
        let Value::Union(variants) = &value else {
            return Ok(value);
        };
        if let Some((flag, _)) = variants.iter().find(|(_, variant)| *variant == unbound) {
            let is_bound = self.b().not(*flag);
            self.require(is_bound, class, &message());
        }
        Ok(self.narrow(&value))
    }

    /// `span` is the statement, which messages about the variable's type will show.
    pub(super) fn assign(&mut self, target: &Expr, mut value: Value, span: Span) -> Eval<()> {
        self.at(target.span, |this| match &target.kind {
            ExprKind::Local(local) => {
                value = this.as_local(*local, value)?;
                this.share_later_assigned(&value)?;
                if this.frame().code.reread.contains(local) && !this.in_prelude() {
                    value = this.reusable(value)?;
                    value = this.reusable_string(value);
                }
                this.transcribe_local(*local, &value, target.span);
                this.bind_local(*local, value, span)
            }
            // Earlier targets of the statement may have changed the locals.
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                this.guarded_effect(|this| this.unpack(targets, value, span))
            }
            ExprKind::Subscript(parts) => this.guarded_effect(|this| {
                this.transcribe_expression(&value, target);
                let (container, index) = (this.subscripted(&parts[0])?, this.expr(&parts[1])?);
                if this.replace_item(&parts[0], &index, &value, span)? {
                    return Ok(());
                }
                this.set_item(container, index, value)
            }),
            ExprKind::Attribute(object, name) => {
                this.transcribe_attribute(&value, target.span);
                this.guarded_effect(|this| this.set_attribute(object, name, value))
            }
            ExprKind::Unsupported(..) => this.expr(target).map(drop),
            _ => this.refuse("this cannot be assigned to"),
        })
    }

    fn unpack(&mut self, targets: &[Expr], value: Value, span: Span) -> Eval<()> {
        let star = (targets.iter()).position(|target| matches!(target.kind, ExprKind::Starred(_)));
        let items = self.cases(&[value], &mut |this, value| match star {
            None => this.exactly(&value[0], targets.len()).map(Value::tuple),
            Some(star) if this.known_length(&value[0]).is_none() => {
                let [before, after] =
                    [star, targets.len() - star - 1].map(|n| this.integer(n as i128));
                this.call_prelude(LISTS, "unpacked", &[value[0].clone(), before, after])
            }
            Some(star) => {
                let mut items = this.unrolled(&value[0])?;
                let Some(extra) = (items.len() + 1).checked_sub(targets.len()) else {
                    return this.refuse(format!("there are only {} values to unpack", items.len()));
                };
                let rest = this.list(items.drain(star..star + extra))?;
                items.insert(star, rest);
                Ok(Value::tuple(items))
            }
        })?;
        let items = items.as_sequence().unwrap_or_default();
        (targets.iter().zip(items)).try_for_each(|(target, item)| match &target.kind {
            ExprKind::Starred(inner) => self.assign(inner, item.clone(), span),
            _ => self.assign(target, item.clone(), span),
        })
    }

    fn update(&mut self, target: &Expr, op: Operator, operand: &Expr, span: Span) -> Eval<()> {
        if let ExprKind::Subscript(parts) = &target.kind {
            let (container, index) = (self.subscripted(&parts[0])?, self.expr(&parts[1])?);
            let old = self.at(target.span, |this| {
                this.get_item(container.clone(), index.clone())
            })?;
            self.transcribe_expression(&old, target);
            let operand = self.expr(operand)?;
            let is_in_place = matches!(old, Value::Array(_));
            let new = self.in_place(op, old, operand)?;
            return match (&container, &new) {
                // A view has been changed in place, and storing it would copy it onto itself.
                (&Value::Array(whole), &Value::Array(part))
                    if is_in_place && self.f().base(whole) == self.f().base(part) =>
                {
                    Ok(())
                }
                _ if self.replace_item(&parts[0], &index, &new, span)? => Ok(()),
                _ => self.set_item(container, index, new),
            };
        }
        if let ExprKind::Attribute(object, name) = &target.kind {
            let owner = self.expr(object)?;
            let old = self.at(target.span, |this| {
                this.cases(std::slice::from_ref(&owner), &mut |this, it| {
                    this.attribute(&it[0], name)
                })
            })?;
            let operand = self.expr(operand)?;
            let new = self.in_place(op, old, operand)?;
            self.transcribe_attribute(&new, target.span);
            return self.assign_to_attribute(&owner, name, new, false);
        }
        let (old, operand) = (self.expr(target)?, self.expr(operand)?);
        let new = self.in_place(op, old, operand)?;
        if let ExprKind::Local(local) = target.kind {
            self.warn_of_narrowing(local, op, &new);
        }
        self.assign(target, new, span)
    }

    /// Warns when a loop adds small NumPy integers to what started as a Python int.
    fn warn_of_narrowing(&mut self, local: Local, op: Operator, new: &Value) {
        let Value::Real(narrow, _) = *new else {
            return;
        };
        let frame = self.frame();
        let accumulates = frame.is_users
            && !frame.loops.is_empty()
            && matches!(op, Operator::Add | Operator::Multiply);
        if !accumulates || !narrow.dtype.is_integer() || narrow.dtype.size() > 2 {
            return;
        }
        let (name, old) = (
            frame.code.locals[local].clone(),
            frame.local(local).value.clone(),
        );
        let classes = [Form::Real(Scalar::INT), Form::Real(narrow)];
        if classes
            .iter()
            .all(|class| self.form(&old).variants().contains(class))
        {
            let message =
                format!("`{name}` becomes `{narrow}` here, and wraps around as it does in NumPy");
            let help = "to keep a 64-bit total, convert the operand with `int(...)`";
            self.diagnostics
                .push(Diagnostic::warning(message).at(self.cx.at).help(help));
        }
    }
}
