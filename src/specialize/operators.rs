//! Operators: on static values and sequences here, on real numbers in `arithmetic`, and on all else
//! in the prelude.

use super::heap::Sort;
use super::iteration::LONGEST_LISTING;
use super::lists::LISTS;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{Operator, Relation, Unary};
use crate::ir::{self, Binary, Structured};
use crate::types::{Comparison, Dtype, Kind};

impl Specializer<'_> {
    pub(super) fn operator(&mut self, name: &str, operands: &[Value]) -> Eval {
        let has_methods = operands.iter().any(Value::is_instance);
        self.call_prelude(
            if has_methods {
                "protocols"
            } else {
                "operations"
            },
            name,
            operands,
        )
    }

    pub(super) fn truth(&mut self, value: Value) -> Eval<ir::Value> {
        let truth = self.cases(&[value], &mut |this, value| match &value[0] {
            Value::Real(_, number) => Ok(Value::bool(this.b().cast(*number, Dtype::Bool))),
            Value::Static(Static::None) => Ok(this.boolean(false)),
            Value::Static(Static::Str(text)) => Ok(this.boolean(!text.is_empty())),
            Value::Static(Static::Wide(_)) => Ok(this.boolean(true)),
            Value::Compound(Tag::Tuple | Tag::List(_), items) => {
                Ok(this.boolean(!items.is_empty()))
            }
            _ => this.operator("truth", value),
        })?;
        match truth {
            Value::Real(scalar, truth) if scalar.dtype == Dtype::Bool => Ok(truth),
            other => self.truth(other),
        }
    }

    pub(super) fn unary(&mut self, op: Unary, operand: Value) -> Eval {
        self.cases(&[operand], &mut |this, operand| match (op, &operand[0]) {
            (_, number)
                if this.is_numba()
                    && let Some(result) = this.numba_unary(op, number) =>
            {
                result
            }
            (_, constant) if let Some(value) = this.python_int(constant) => {
                Ok(this.integer(match op {
                    Unary::Negative => value.saturating_neg(),
                    Unary::Positive => value,
                    Unary::Invert => !value,
                }))
            }
            (Unary::Negative, &Value::Real(scalar, value)) => this.negate(scalar, value),
            _ => this.operator(op.function(), operand),
        })
    }

    /// The value of a constant of the class `int`.
    fn python_int(&self, value: &Value) -> Option<i128> {
        match value {
            Value::Real(scalar, _) if !scalar.python || scalar.dtype != Dtype::I64 => None,
            _ => self.known_integer(value),
        }
    }

    pub(super) fn binary(&mut self, op: Operator, left: Value, right: Value) -> Eval {
        self.cases(&[left, right], &mut |this, operands| {
            let (left, right) = (&operands[0], &operands[1]);
            if this.is_numba()
                && let Some(result) = (this.numba_binary(op, left, right))
                    .or_else(|| this.numba_elementwise(op, operands))
            {
                return result;
            }
            if let (Some(a), Some(b)) = (this.python_int(left), this.python_int(right))
                && let Some(result) = on_constants(op, a, b)
            {
                return match result {
                    Some(result) => Ok(this.integer(result)),
                    None => this.refuse("this constant is too large"),
                };
            }
            (this.on_sequences(op, left, right))
                .or_else(|| this.arithmetic(op, left, right))
                .unwrap_or_else(|| this.operator(op.function(), operands))
        })
    }

    pub(super) fn in_place(&mut self, op: Operator, left: Value, right: Value) -> Eval {
        let name = format!("i{}", op.function().trim_end_matches('_'));
        self.cases(&[left], &mut |this, left| match &left[0] {
            Value::Array(_) if this.is_numba() && op != Operator::MatrixMultiply => {
                let operands = [Value::str(op.function()), left[0].clone(), right.clone()];
                this.call_prelude(super::numba_expressions::ARRAYS, "updated", &operands)
            }
            Value::Array(_) => {
                this.call_prelude("operations", &name, &[left[0].clone(), right.clone()])
            }
            Value::Object(..) | Value::Compound(Tag::List(_) | Tag::Instance(..), _)
                if let Some(method) = this.special_method(&left[0], &format!("__{name}__"))? =>
            {
                this.call(&method, std::slice::from_ref(&right), &[])
            }
            _ => this.binary(op, left[0].clone(), right.clone()),
        })
    }

    fn on_sequences(&mut self, op: Operator, left: &Value, right: &Value) -> Option<Eval> {
        use Value::{Compound, Real};
        let is_text = |value: &Value| {
            value.is_str()
                && !value
                    .leaves()
                    .iter()
                    .any(|&leaf| self.f()[leaf].ty.is_array())
        };
        Some(match (op, left, right) {
            (Operator::Add, ..) if is_text(left) && is_text(right) => {
                self.text(vec![left.clone(), right.clone()])
            }
            (Operator::Add, Compound(tag @ Tag::Tuple, a), Compound(Tag::Tuple, b))
            | (Operator::Add, Compound(tag @ Tag::List(_), a), Compound(Tag::List(_), b)) => self
                .require_listable(Some((a.len() + b.len()) as i128))
                .and_then(|_| self.sequence_like(tag, a.iter().chain(b.iter()).cloned())),
            (Operator::Multiply, sequence, count @ Real(class, _))
            | (Operator::Multiply, count @ Real(class, _), sequence)
                if class.dtype.kind() < Kind::Float
                    && (sequence.as_sequence().is_some()
                        || self.is_short_repeat(sequence, count)) =>
            {
                self.repeated(sequence, count)
            }
            _ => return None,
        })
    }

    fn is_short_repeat(&self, string: &Value, count: &Value) -> bool {
        let operands = string.as_str().zip(self.known_integer(count));
        operands.is_some_and(|(text, count)| count * text.len() as i128 <= LONGEST_LISTING)
    }

    /// `sequence * count`, for a string, a tuple or a list.
    fn repeated(&mut self, sequence: &Value, times: &Value) -> Eval {
        let count = self.known_integer(times).map(|count| count.max(0));
        let total = |length: usize| count.map(|count| count * length as i128);
        match self.reusable(sequence.clone())? {
            Value::Compound(Tag::List(_), items) if !self.may_list(total(items.len())) => {
                let (ty, items) = (
                    self.type_here(Sort::List),
                    Value::Compound(Tag::Tuple, items),
                );
                let list = self.new_object(ty);
                self.call_prelude(LISTS, "repeated", &[list, items, times.clone()])
            }
            Value::Compound(tag, items) => {
                let length = self.require_listable(total(items.len()))?;
                self.sequence_like(&tag, items.iter().cycle().take(length).cloned())
            }
            text => {
                let letters = self.str_operand(&text)?.chars();
                let length = self.require_listable(total(letters.clone().count()))?;
                Ok(Value::str(
                    &letters.cycle().take(length).collect::<String>(),
                ))
            }
        }
    }

    pub(super) fn relate(&mut self, relation: Relation, left: Value, right: Value) -> Eval {
        let holds = match relation {
            Relation::Order(test) => return self.compare(test, left, right),
            Relation::Is | Relation::IsNot => self.identical(&left, &right)?,
            Relation::In | Relation::NotIn => self.contains(right, left)?,
        };
        Ok(Value::bool(match relation {
            Relation::IsNot | Relation::NotIn => self.b().not(holds),
            _ => holds,
        }))
    }

    fn compare(&mut self, test: Comparison, left: Value, right: Value) -> Eval {
        self.cases(&[left, right], &mut |this, operands| {
            if matches!(test, Comparison::Eq | Comparison::Ne)
                && let Some(equal) = statically_equal(&operands[0], &operands[1])
            {
                return Ok(this.boolean(equal == (test == Comparison::Eq)));
            }
            let operands = &match this.is_numba() {
                true => this.numba_comparands(&operands[0], &operands[1])?,
                false => [operands[0].clone(), operands[1].clone()],
            };
            (this.compare_reals(test, &operands[0], &operands[1]))
                .unwrap_or_else(|| this.operator(test.function(), operands))
        })
    }

    fn contains(&mut self, container: Value, item: Value) -> Eval<ir::Value> {
        if let Value::Static(Static::Defined(_)) = container {
            let found = self.call_prelude("enum", "has", &[container, item])?;
            return self.truth(found);
        }
        let answers: Option<Vec<bool>> = (container.as_sequence()).and_then(|items| {
            items
                .iter()
                .map(|other| statically_equal(&item, other))
                .collect()
        });
        let found = match (answers, container.as_str(), item.as_str()) {
            (Some(answers), ..) => self.boolean(answers.contains(&true)),
            (_, Some(text), Some(part)) => self.boolean(text.contains(&**part)),
            _ => self.operator("contains", &[container, item])?,
        };
        self.truth(found)
    }

    pub(super) fn identical(&mut self, left: &Value, right: &Value) -> Eval<ir::Value> {
        let is_bool =
            |value: &Value| matches!(value, Value::Real(scalar, _) if scalar.dtype == Dtype::Bool);
        let is_object = |value: &Value| {
            matches!(
                value,
                Value::Static(_) | Value::Compound(Tag::Function(_) | Tag::Record(_), _)
            )
        };
        let same = match (left, right) {
            (Value::Union(variants), other) | (other, Value::Union(variants)) => {
                let mut any = self.b().boolean(false);
                for (flag, variant) in variants.iter() {
                    let same = self.identical(variant, other)?;
                    let this_one = self.b().binary(Binary::And, *flag, same);
                    any = self.b().binary(Binary::Or, any, this_one);
                }
                return Ok(any);
            }
            (Value::Real(a, x), Value::Real(b, y)) if a == b && is_bool(left) => {
                return Ok(self.b().compare(Comparison::Eq, *x, *y));
            }
            _ if left.is_str() && right.is_str() && left.as_str().and(right.as_str()).is_none() => {
                let error = self.fault("`is` does not work between strings");
                return self.stop(error.help("compare them with `==`"));
            }
            _ if is_object(left) || is_object(right) => left == right,
            (Value::Compound(Tag::Instance(..), _), _)
            | (_, Value::Compound(Tag::Instance(..), _))
                if let Some(same) = self.same_member(left, right) =>
            {
                return Ok(same);
            }
            (Value::Object(..) | Value::Compound(Tag::List(_), _), _)
            | (_, Value::Object(..) | Value::Compound(Tag::List(_), _)) => {
                return self.same_object(left, right);
            }
            _ if is_bool(left) || is_bool(right) => false,
            _ => {
                let error =
                    self.fault("`is` works only with None, booleans, types, functions and objects");
                return self.stop(error.help("compare values with `==`"));
            }
        };
        Ok(self.b().boolean(same))
    }
}

/// `==`, where a static value settles it. An array compares elementwise with anything.
fn statically_equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Static(Static::Foreign(_)), _) | (_, Value::Static(Static::Foreign(_))) => None,
        (Value::Static(Static::Dtype(dtype)), Value::Static(other))
        | (Value::Static(other), Value::Static(Static::Dtype(dtype))) => Some(match other {
            Static::Dtype(other) => other == dtype,
            Static::Class(Class::Scalar(scalar)) => scalar.dtype == *dtype,
            Static::Str(name) => Dtype::spelt(name)? == *dtype,
            Static::None => *dtype == Dtype::F64,
            _ => false,
        }),
        (Value::Static(a), Value::Static(b)) => Some(a == b),
        _ if left.is_instance() || right.is_instance() => None,
        (Value::Static(Static::Wide(_)), _) | (_, Value::Static(Static::Wide(_))) => None,
        (Value::Array(_) | Value::Union(_) | Value::Compound(Tag::Str | Tag::Text, _), _)
        | (_, Value::Array(_) | Value::Union(_) | Value::Compound(Tag::Str | Tag::Text, _)) => None,
        (Value::Static(_), _) | (_, Value::Static(_)) => Some(false),
        (Value::Compound(Tag::Function(_) | Tag::Record(_), _), _) => Some(left == right),
        _ => None,
    }
}

/// The exact result, which is `Some(None)` past 128 bits, and `None` if it is no int or raises.
fn on_constants(op: Operator, a: i128, b: i128) -> Option<Option<i128>> {
    let power = |base: i128| base.checked_pow(u32::try_from(b).ok()?);
    let machine = match op {
        Operator::Divide | Operator::MatrixMultiply => return None,
        Operator::FloorDivide | Operator::Modulo if b == 0 => return None,
        Operator::Power | Operator::ShiftLeft | Operator::ShiftRight if b < 0 => return None,
        Operator::Power if a.unsigned_abs() <= 1 => return None,
        Operator::Power => return Some(power(a)),
        Operator::ShiftLeft if a == 0 => return Some(Some(0)),
        Operator::ShiftLeft => return Some(power(2).and_then(|scale| a.checked_mul(scale))),
        Operator::ShiftRight => Binary::Shr,
        other => super::arithmetic::machine(other)?,
    };
    Some(machine.on_integers(a, b, i128::BITS))
}
