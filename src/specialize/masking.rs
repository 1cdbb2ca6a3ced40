//! Integer arithmetic under a mask.
//!
//! The low bits of a sum or a product depend only on the low bits of its operands. So in
//! `(h * 0xCC9E2D51 + 1) & 0xFFFFFFFF` the operations may wrap: they need no check, and the result
//! is right even where Python's intermediate values leave 64 bits.

use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::diagnostics::Span;
use crate::hir::{Expr, ExprKind, Operator};
use crate::ir::{self, Binary, Structured};
use crate::types::Scalar;

enum Term {
    Done(Value),
    /// An operation on Python ints that waits to learn whether all of its bits are needed.
    Pending(Operator, Box<[Term; 2]>, Span),
}

impl Term {
    fn is_python_int(&self) -> bool {
        matches!(
            self,
            Self::Pending(..)
                | Self::Done(Value::Real(Scalar::INT, _) | Value::Static(Static::Wide(_)))
        )
    }
}

fn wrapping(op: Operator) -> Option<Binary> {
    match op {
        Operator::ShiftLeft => Some(Binary::Shl),
        Operator::Divide | Operator::FloorDivide | Operator::Modulo => None,
        _ => super::arithmetic::machine(op),
    }
}

impl Specializer<'_> {
    /// Evaluates `a & b` or `a % b`.
    pub(super) fn masked(&mut self, op: Operator, operands: &[Expr; 2]) -> Eval {
        let term = self.operation(op, operands, self.cx.at)?;
        self.exact_value(term)
    }

    fn operation(&mut self, op: Operator, operands: &[Expr; 2], span: Span) -> Eval<Term> {
        let [left, right] = [self.term(&operands[0])?, self.term(&operands[1])?];
        let masked = match (self.mask(op, &right), op) {
            (Some(mask), _) => Some((mask, &left)),
            (None, Operator::And) => self.mask(op, &left).zip(Some(&right)),
            _ => None,
        };
        if let Some((mask, term)) = masked.filter(|(_, term)| term.is_python_int()) {
            let bits = self.low_bits(term);
            return Ok(Term::Done(Value::int(self.b().binary(
                Binary::And,
                bits,
                mask,
            ))));
        }
        let is_constant =
            |term: &Term| matches!(term, Term::Done(value) if self.is_constant(value));
        let can_wait = wrapping(op).is_some()
            && left.is_python_int()
            && right.is_python_int()
            && !(is_constant(&left) && is_constant(&right))
            && (op != Operator::ShiftLeft || self.natural(&right).is_some());
        let term = Term::Pending(op, Box::new([left, right]), span);
        match can_wait {
            true => Ok(term),
            false => self.exact_value(term).map(Term::Done),
        }
    }

    fn term(&mut self, expr: &Expr) -> Eval<Term> {
        match &expr.kind {
            ExprKind::Binary(op, operands) => self.operation(*op, operands, expr.span),
            _ => self.expr(expr).map(Term::Done),
        }
    }

    /// A Python int that is known not to be negative.
    fn natural(&self, term: &Term) -> Option<ir::Value> {
        match *term {
            Term::Done(Value::Real(Scalar::INT, n)) if self.f()[n].range.low >= 0 => Some(n),
            _ => None,
        }
    }

    /// The bits that `& operand` or `% operand` keeps, if all are among the lowest 63.
    fn mask(&mut self, op: Operator, operand: &Term) -> Option<ir::Value> {
        match (op, operand) {
            (Operator::Modulo, Term::Done(modulus)) if operand.is_python_int() => {
                let modulus = u64::try_from(self.known_integer(modulus)?).ok()?;
                (modulus.is_power_of_two()).then(|| self.b().int((modulus - 1) as i64))
            }
            (Operator::And, _) => self.natural(operand),
            _ => None,
        }
    }

    /// The value modulo 2 ** 64.
    fn low_bits(&mut self, term: &Term) -> ir::Value {
        match term {
            &Term::Done(Value::Static(Static::Wide(wide))) => self.b().int(wide as i64),
            Term::Done(value) => value.leaves()[0],
            Term::Pending(op, operands, _) => {
                let [a, b] = operands.each_ref().map(|operand| self.low_bits(operand));
                self.b()
                    .binary(wrapping(*op).expect("only these wait"), a, b)
            }
        }
    }

    fn exact_value(&mut self, term: Term) -> Eval {
        match term {
            Term::Done(value) => Ok(value),
            Term::Pending(op, operands, span) => {
                let [left, right] = *operands;
                let (left, right) = (self.exact_value(left)?, self.exact_value(right)?);
                self.at(span, |this| this.binary(op, left, right))
            }
        }
    }
}
