//! Expressions.

use super::value::{Class, Mark, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Span;
use crate::hir::{self, Constant, Expr, ExprKind, Operator, Relation};
use crate::ir::{self, Structured};
use crate::types::{Dtype, Scalar};

impl Specializer<'_> {
    /// Evaluates something at a place, which errors and tracebacks will name if it is the user's.
    pub(super) fn at<T>(&mut self, span: Span, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let frame = self.frame();
        let (inner, is_users) = (std::mem::replace(&mut frame.at, span), frame.is_users);
        let outer = self.cx.at;
        self.cx.at = if is_users { span } else { outer };
        let around = (is_users && self.is_debug).then(|| {
            let location = self.location();
            std::mem::replace(&mut self.cx.b.location, location)
        });
        let outcome = evaluate(self);
        if let Some(location) = around {
            self.cx.b.location = location;
        }
        (self.cx.at, self.frame().at) = (outer, inner);
        outcome
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Eval {
        let value = self.at(expr.span, |this| this.in_dialect(&expr.kind))?;
        self.transcribe_expression(&value, expr);
        Ok(value)
    }

    fn in_dialect(&mut self, kind: &ExprKind) -> Eval {
        self.require_stamina()?;
        let value = match self.is_numba() {
            true => self.numba_expression(kind),
            false => self.evaluate(kind),
        }?;
        if !matches!(kind, ExprKind::Local(_)) && !self.in_prelude() {
            self.require_moderate(&value)?;
        }
        Ok(value)
    }

    pub(super) fn evaluate(&mut self, kind: &ExprKind) -> Eval {
        match kind {
            ExprKind::Constant(Constant::Str(text)) if self.has_lost_a_surrogate(text) => {
                let error = self.fault("a lone surrogate in a literal is not supported");
                self.stop(error.help("make it with `chr`"))
            }
            ExprKind::Constant(constant) => Ok(self.constant(constant)),
            ExprKind::Local(local) => self.read(*local),
            ExprKind::Global(name) => self.global(name),
            ExprKind::Tuple(items) => self.exprs(items).map(Value::tuple),
            ExprKind::List(items) => self.list_display(items),
            ExprKind::Slice(bounds) => Ok(Value::compound(Tag::Slice, self.exprs(&bounds[..])?)),
            ExprKind::Starred(_) => self.refuse("a starred expression cannot be used here"),
            ExprKind::Text(parts) => {
                let parts = self.exprs(parts)?;
                self.f_string(parts)
            }
            ExprKind::Str(value) => {
                let value = self.expr(value)?;
                self.text(vec![value])
            }
            ExprKind::Formatted(parts) => {
                let parts = self.exprs(&parts[..])?;
                self.call_prelude("strings/formats", "format", &parts)
            }
            ExprKind::Repr(value) => {
                let value = self.expr(value)?;
                self.repr(value)
            }
            ExprKind::Ascii(value) => {
                let value = self.expr(value)?;
                self.call_prelude("strings/display", "ascii", &[value])
            }
            ExprKind::Attribute(object, name) => {
                let object = self.expr(object)?;
                self.cases(&[object], &mut |this, object| {
                    this.attribute(&object[0], name)
                })
            }
            ExprKind::Subscript(parts) => {
                let (container, index) = (self.subscripted(&parts[0])?, self.expr(&parts[1])?);
                self.get_item(container, index)
            }
            ExprKind::Call(callee, args, keywords) => self.call_expression(callee, args, keywords),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand)?;
                self.unary(*op, operand)
            }
            ExprKind::Binary(op @ (Operator::And | Operator::Modulo), operands)
                if !self.in_prelude() =>
            {
                self.masked(*op, operands)
            }
            ExprKind::Binary(op, operands) => {
                let left = self.operand_before(&operands[0], &operands[1..])?;
                let right = self.expr(&operands[1])?;
                let is_inverse = *op == Operator::Power
                    && matches!(operands[1].kind, ExprKind::Unary(hir::Unary::Negative, _))
                    && [&left, &right]
                        .iter()
                        .all(|it| matches!(it, Value::Real(Scalar::INT, _)))
                    && !(self.in_prelude() || self.is_numba() || self.is_constant(&right));
                match is_inverse {
                    true => self.call_prelude("arithmetic/python", "inverse_power", &[left, right]),
                    false => self.binary(*op, left, right),
                }
            }
            ExprKind::Compare(first, rest) => {
                let first = self.expr(first)?;
                self.chain(first, rest)
            }
            ExprKind::Not(operand) => {
                let truth = self.condition(operand)?;
                Ok(Value::bool(self.b().not(truth)))
            }
            ExprKind::And(operands) => self.short_circuit(operands, false),
            ExprKind::Or(operands) => self.short_circuit(operands, true),
            ExprKind::Conditional(parts) => {
                let condition = self.condition(&parts[0])?;
                self.branch(condition, |this, truth| {
                    this.expr(&parts[2 - usize::from(truth)])
                })
            }
            ExprKind::Named(parts) => {
                let value = self.expr(&parts[1])?;
                let value = self.reusable(value)?;
                self.assign(&parts[0], value.clone(), parts[1].span)?;
                self.note_named(&parts[0]);
                Ok(value)
            }
            ExprKind::Function(code, defaults) => {
                let defaults = self.exprs(defaults)?;
                let defaults = defaults.into_iter().map(|default| self.reusable(default));
                let defaults = defaults.collect::<Eval<_>>()?;
                Ok(self.closure(code, Mark::None, defaults))
            }
            ExprKind::Yield(item) => {
                let item = self.expr(item)?;
                self.yielded(item)
            }
            ExprKind::Class(code, bases) => self.define_class(code, bases),
            ExprKind::Prelude(module, name) => self.prelude_value(module, name),
            ExprKind::Comprehension(collection, code, iterable) => {
                self.comprehension(*collection, code, iterable)
            }
            ExprKind::Module(path) => self.module_value(path),
            ExprKind::Unsupported(what, help) => {
                let error = self.fault(format!("{what} is not supported"));
                self.stop(if help.is_empty() {
                    error
                } else {
                    error.help(*help)
                })
            }
        }
    }

    /// After an error in `expr`, the operands that follow it are still searched for errors.
    pub(super) fn operand_before(&mut self, expr: &Expr, rest: &[Expr]) -> Eval {
        match self.expr(expr) {
            Err(stop @ (Stop::Error(_) | Stop::Reported)) if self.recovers() => {
                self.report(stop);
                self.require_patience()?;
                self.exprs(rest).and(Err(Stop::Reported))
            }
            outcome => outcome,
        }
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Eval<Vec<Value>> {
        self.spread_exprs(exprs, None)
    }

    /// Evaluates the items of a display or a call, which may be known to need `total` values.
    pub(super) fn spread_exprs(
        &mut self,
        exprs: &[Expr],
        total: Option<usize>,
    ) -> Eval<Vec<Value>> {
        let starred = (exprs.iter()).filter(|expr| matches!(expr.kind, ExprKind::Starred(_)));
        let room = total.and_then(|total| {
            (total + 1)
                .checked_sub(exprs.len())
                .filter(|_| starred.count() == 1)
        });
        let mut values = Vec::with_capacity(exprs.len());
        for (position, expr) in exprs.iter().enumerate() {
            match &expr.kind {
                ExprKind::Starred(inner) => {
                    let iterable = self.expr(inner)?;
                    values.extend(self.at(expr.span, |this| this.spread(&iterable, room))?);
                }
                _ => values.push(self.operand_before(expr, &exprs[position + 1..])?),
            }
        }
        Ok(values)
    }

    fn constant(&mut self, constant: &Constant) -> Value {
        match constant {
            Constant::None => Value::NONE,
            Constant::Ellipsis => Value::Static(Static::Ellipsis),
            Constant::Bool(truth) => self.boolean(*truth),
            Constant::Int(value) => self.integer(*value),
            Constant::Float(value) => Value::Real(Scalar::FLOAT, self.float(*value)),
            Constant::Imaginary(value) => {
                Value::number(Scalar::COMPLEX, &[self.float(0.0), self.float(*value)])
            }
            Constant::Str(text) => Value::Static(Static::Str(text.clone())),
            Constant::Bytes(bytes) => {
                let codes =
                    self.literal_codes(Dtype::U8, bytes.iter().map(|&it| it.into()).collect());
                self.string_of(codes)
            }
            Constant::Exception(class) => Value::Static(Static::Class(Class::Exception(*class))),
        }
    }

    /// The truth of an expression. Here the operands of `and` and `or` need not share a type.
    pub(super) fn condition(&mut self, expr: &Expr) -> Eval<ir::Value> {
        let (operands, decisive) = match &expr.kind {
            ExprKind::And(operands) => (operands, false),
            ExprKind::Or(operands) => (operands, true),
            _ => {
                return self.at(expr.span, |this| {
                    this.in_dialect(&expr.kind)
                        .and_then(|value| this.truth(value))
                });
            }
        };
        let first = self.condition(&operands[0])?;
        let both = self.branch(first, |this, truth| match truth == decisive {
            true => Ok(this.boolean(decisive)),
            false => this.condition(&operands[1]).map(Value::bool),
        })?;
        self.truth(both)
    }

    fn short_circuit(&mut self, operands: &[Expr; 2], decisive: bool) -> Eval {
        let first = self.expr(&operands[0])?;
        // An error is reported at once, or it would pass for a misuse of a `first` that is None.
        self.unless(first, decisive, |this| {
            this.operand_before(&operands[1], &[])
        })
    }

    /// `first` if its truth is `decisive`, and otherwise what `rest` gives.
    fn unless(
        &mut self,
        first: Value,
        decisive: bool,
        mut rest: impl FnMut(&mut Self) -> Eval,
    ) -> Eval {
        self.cases(&[first], &mut |this, first| {
            let truth = this.truth(first[0].clone())?;
            this.branch(truth, |this, truth| match truth == decisive {
                true => Ok(first[0].clone()),
                false => rest(this),
            })
        })
    }

    fn chain(&mut self, left: Value, links: &[(Relation, Expr)]) -> Eval {
        let [(relation, right), rest @ ..] = links else {
            unreachable!("a comparison has an operator");
        };
        let right = self.expr(right)?;
        let holds = self.relate(*relation, left, right.clone())?;
        if rest.is_empty() {
            return Ok(holds);
        }
        let truth = self.truth(holds.clone())?;
        self.branch(truth, |this, truth| match truth {
            true => this.chain(right.clone(), rest),
            false => Ok(holds.clone()),
        })
    }
}
