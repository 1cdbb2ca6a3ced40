//! Expressions under Numba's arithmetic.
//!
//! Numba computes an *array expression*, a tree of operators and ufuncs, one element at a time by its
//! scalar rules, and only then converts to the dtype that NumPy's loops would give. So for bytes,
//! `(a + b) // 2` does not wrap. Until its root is reached, such a tree is *unfinished*: a record of
//! the wide array and that dtype, which `prelude/numba/rules/arrays.py` makes.

use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::hir::{Constant, Expr, ExprKind, Operator, Relation};
use crate::types::{Dtype, Scalar};

pub const ARRAYS: &str = "numba/rules/arrays";

fn is_unfinished(value: &Value) -> bool {
    value.field("_wide_").is_some()
}

/// Whether operands make their operator a part of an array expression.
fn is_elementwise(operands: &[Value]) -> bool {
    let is_array = |it: &Value| matches!(it, Value::Array(_)) || is_unfinished(it);
    operands.iter().any(is_array)
        && (operands.iter()).all(|it| is_array(it) || it.as_number().is_some())
}

/// CPython works these out before Numba sees them.
fn is_literal(kind: &ExprKind) -> bool {
    match kind {
        ExprKind::Constant(constant) => matches!(constant, Constant::Int(_) | Constant::Float(_)),
        ExprKind::Unary(_, operand) => is_literal(&operand.kind),
        ExprKind::Binary(_, operands) => operands.iter().all(|it| is_literal(&it.kind)),
        _ => false,
    }
}

impl Specializer<'_> {
    pub(super) fn numba_expression(&mut self, kind: &ExprKind) -> Eval {
        let value = self.unfinished(kind)?;
        self.finished(value)
    }

    fn finished(&mut self, value: Value) -> Eval {
        if !value.variants().any(is_unfinished) {
            return Ok(value);
        }
        self.call_prelude(ARRAYS, "finished", &[value])
    }

    fn unfinished(&mut self, kind: &ExprKind) -> Eval {
        let value = match kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) if is_literal(kind) => {
                let dialect = std::mem::take(&mut self.frame().dialect);
                let value = self.evaluate(kind);
                self.frame().dialect = dialect;
                value
            }
            ExprKind::Unary(op, operand) => {
                self.branch_of(op.function(), &[operand], &|this, it| {
                    this.unary(*op, it[0].clone())
                })
            }
            ExprKind::Binary(op, operands) if *op != Operator::MatrixMultiply => {
                self.branch_of(op.function(), &operands.each_ref(), &|this, it| {
                    this.binary(*op, it[0].clone(), it[1].clone())
                })
            }
            ExprKind::Compare(left, rest)
                if let [(relation @ Relation::Order(test), right)] = &rest[..] =>
            {
                self.branch_of(test.function(), &[left, right], &|this, it| {
                    this.relate(*relation, it[0].clone(), it[1].clone())
                })
            }
            _ => self.evaluate(kind),
        }?;
        Ok(self.typed_by_numba(value))
    }

    /// An operator outside any expression, as in `total += row`. Nothing, unless it is on arrays.
    pub(super) fn numba_elementwise(&mut self, op: Operator, operands: &[Value]) -> Option<Eval> {
        (op != Operator::MatrixMultiply && is_elementwise(operands)).then(|| {
            let value = self.operated(op.function(), operands)?;
            self.finished(value)
        })
    }

    fn operated(&mut self, name: &str, operands: &[Value]) -> Eval {
        self.call_prelude(
            ARRAYS,
            "operated",
            &[&[Value::str(name)], operands].concat(),
        )
    }

    fn operands(&mut self, exprs: &[&Expr]) -> Eval<Vec<Value>> {
        let operand = |it: &&Expr| self.at(it.span, |this| this.unfinished(&it.kind));
        exprs.iter().map(operand).collect()
    }

    /// An operator, as a part of an array expression if it is one.
    fn branch_of(
        &mut self,
        name: &str,
        operands: &[&Expr],
        otherwise: &dyn Fn(&mut Self, &[Value]) -> Eval,
    ) -> Eval {
        let operands = self.operands(operands)?;
        self.cases(&operands, &mut |this, operands| {
            if is_elementwise(operands) {
                return this.operated(name, operands);
            }
            let operands = operands.iter().map(|it| this.finished(it.clone()));
            let operands = operands.collect::<Eval<Vec<_>>>()?;
            otherwise(this, &operands)
        })
    }

    /// A call of a ufunc with its inputs alone, which can be a part of an array expression.
    pub(super) fn ufunc_branch(&mut self, callee: &Value, args: &[Expr]) -> Option<Eval> {
        let count = self.known_integer(callee.field("core").and(callee.field("nin"))?)?;
        let is_plain = |it: &Expr| !matches!(it.kind, ExprKind::Starred(_));
        (count == args.len() as i128 && args.iter().all(is_plain)).then(|| {
            let mut operands = self.operands(&Vec::from_iter(args))?;
            operands.insert(0, callee.clone());
            self.call_prelude(ARRAYS, "applied", &operands)
        })
    }

    /// A number as one of Numba's types: NumPy's and Python's of the same width are one.
    fn typed_by_numba(&mut self, value: Value) -> Value {
        match value {
            Value::Static(Static::Wide(wide)) if let Ok(bits) = u64::try_from(wide) => {
                let bits = self.cx.b.constant(crate::ir::Ty::Real(Dtype::U64), bits);
                Value::Real(Scalar::numpy(Dtype::U64), bits)
            }
            Value::Union(_) => self.unified_value(value),
            _ => match value.as_number() {
                Some((class, parts)) => Value::number(Scalar::parameter(class.dtype), &parts),
                None => value,
            },
        }
    }
}
