//! Operations on unions, one case at a time.

use super::attribute::NO_ATTRIBUTE;
use super::conflict::Meeting;
use super::form::Form;
use super::seeds::NOT_GROWN;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::ir;
use crate::types::{Dtype, Exception, Scalar};

/// Past this many combinations, unions are left for inner operations to split.
const MOST_CASES: usize = 16;

type Operation<'a, 's> = dyn FnMut(&mut Specializer<'s>, &[Value]) -> Eval + 'a;

/// A union that has a [seed](super::seeds), whose array is taken first.
#[derive(Clone)]
struct Seeded {
    union: Form,
    /// What the operation has given for the array.
    grown: Option<Form>,
}

/// The items in which unions are looked for.
fn nested(value: &Value, deep: bool) -> &[Value] {
    match value {
        Value::Compound(
            Tag::Tuple | Tag::List(_) | Tag::Slice | Tag::Text | Tag::Exception(_),
            items,
        ) if deep => items,
        _ => &[],
    }
}

fn unions<'a>(values: &'a [Value], deep: bool, found: &mut Vec<&'a [(ir::Value, Value)]>) {
    for value in values {
        match value {
            Value::Union(variants) if !found.contains(&&**variants) => found.push(variants),
            _ => unions(nested(value, deep), deep, found),
        }
    }
}

impl<'s> Specializer<'s> {
    /// Drops the variants that the path to here rules out.
    pub(super) fn narrow(&mut self, value: &Value) -> Value {
        let Value::Union(variants) = value else {
            return value.clone();
        };
        let truth = |flag: &ir::Value| self.cx.b.truth(*flag);
        let certain = variants.iter().find(|(flag, _)| truth(flag) == Some(true));
        let possible = variants
            .iter()
            .filter(|(flag, _)| truth(flag) != Some(false));
        let possible: Vec<_> = possible.cloned().collect();
        match (certain, possible.as_slice()) {
            (Some((_, only)), _) | (_, [(_, only)]) => only.clone(),
            (_, []) => variants[0].1.clone(),
            _ => Value::Union(possible.into()),
        }
    }

    fn narrow_all(&mut self, values: &[Value]) -> Vec<Value> {
        let narrow = |value: &Value| match (value, nested(value, true)) {
            (Value::Compound(tag, _), items @ [_, ..]) => {
                Value::compound(tag.clone(), self.narrow_all(items))
            }
            _ => self.narrow(value),
        };
        values.iter().map(narrow).collect()
    }

    /// Applies an operation to each combination of variants that the operands can have.
    pub(super) fn cases(&mut self, operands: &[Value], operation: &mut Operation<'_, 's>) -> Eval {
        let affordable = [true, false].into_iter().find_map(|deep| {
            let mut found = Vec::new();
            unions(operands, deep, &mut found);
            let count =
                (found.iter()).fold(1usize, |count, union| count.saturating_mul(union.len()));
            (count <= MOST_CASES || (!deep && found.len() <= 3)).then(|| found.first().copied())
        });
        let Some(variants) = affordable.flatten() else {
            return operation(self, operands);
        };
        let union = self.form(&Value::Union(variants.into()));
        if !union.has_seed() {
            return self.split(variants, 0, operands, operation, None);
        }
        let mut variants = variants.to_vec();
        variants.sort_by_key(|(_, variant)| self.form(variant).is_seed_in(&union));
        let seeded = Seeded { union, grown: None };
        self.split(&variants, 0, operands, operation, Some(seeded))
    }

    /// Whether a variant is the complex form of another, as the eigenvalues of a real matrix have.
    fn is_complex_twin(&self, variant: &Value, variants: &[(ir::Value, Value)]) -> bool {
        let dtype = |value: &Value| match self.form(value) {
            Form::Array(array) => Some(array.dtype),
            form => (form.scalar())
                .filter(|&class| class == Scalar::numpy(class.dtype))
                .map(|class| class.dtype),
        };
        let part = dtype(variant)
            .filter(|own| own.parts() == 2)
            .map(Dtype::part);
        part.is_some() && variants.iter().any(|(_, other)| dtype(other) == part)
    }

    /// Takes the variants from a position on.
    fn split(
        &mut self,
        variants: &[(ir::Value, Value)],
        position: usize,
        operands: &[Value],
        operation: &mut Operation<'_, 's>,
        mut seeded: Option<Seeded>,
    ) -> Eval {
        let [(flag, variant), rest @ ..] = &variants[position..] else {
            unreachable!("a union has variants");
        };
        let is_seed = (seeded.as_ref()).is_some_and(|it| self.form(variant).is_seed_in(&it.union));
        let meeting = seeded.as_ref().map_or(Meeting::Paths, |_| Meeting::Cases);
        let mut arm = |this: &mut Self, is_this_one: bool| {
            if !is_this_one {
                return this.split(variants, position + 1, operands, operation, seeded.clone());
            }
            let narrowed = this.narrow_all(operands);
            let result = match this.cases(&narrowed, operation) {
                // The program may rule these out in a way that cannot be seen here.
                Err(Stop::Error(error))
                    if *variant == Value::Static(Static::None)
                        || this.is_complex_twin(variant, variants)
                        || is_seed =>
                {
                    let class = match error.message.contains(NO_ATTRIBUTE) {
                        true => Exception::AttributeError,
                        false => Exception::TypeError,
                    };
                    return Err(this.raise(class, &error.message));
                }
                outcome => outcome?,
            };
            match seeded.as_mut().map(|it| &mut it.grown) {
                Some(Some(grown)) if is_seed && !grown.may_grow_from(&this.form(&result)) => {
                    return Err(this.raise(Exception::ValueError, NOT_GROWN));
                }
                Some(grown @ None) if !is_seed => *grown = Some(this.form(&result)),
                _ => {}
            }
            Ok(result)
        };
        match rest {
            [] => arm(self, true),
            _ => self.branch_to(meeting, *flag, arm),
        }
    }
}
