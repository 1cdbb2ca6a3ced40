//! Variables that a loop makes into arrays.
//!
//! ```python
//! total = 0
//! for row in rows:
//!     total += row
//! ```
//!
//! What such a variable starts from is its *seed*: a number, a list, a tuple or an array of lower
//! rank. The variable is a union of the seed and the array, and so is what is computed from it. Only
//! a loop starts such a union. The array is the usual case: an operation that does not compile for
//! the seed raises if it meets one, and so does storing one in an object or returning it to Python.

use super::form::Form;
use super::heap::Sort;
use super::value::{Tag, Value};
use super::{Eval, Specializer};
use crate::ir::Structured;
use crate::types::Exception;

pub const NOT_GROWN: &str = "a loop makes an array of this variable, but has not done so yet; \
    start it from an array of that rank";

impl Form {
    /// Whether a loop may grow it into an array of this rank.
    fn is_seed_of(&self, rank: usize) -> bool {
        match self {
            Self::Array(array) => array.rank < rank,
            Self::Compound(Tag::Tuple, _) => rank > 0,
            Self::Compound(Tag::Method, parts) => parts[1].is_seed_of(rank),
            _ if let Some(object) = self.object() => object.sort == Sort::List && rank > 0,
            _ => self.scalar().is_some() && rank > 0,
        }
    }

    /// Of the arrays among some variants, or that methods among them are bound to.
    fn highest_rank(variants: &[Self]) -> usize {
        let rank = |form: &Self| match form {
            Self::Array(array) => array.rank,
            Self::Compound(Tag::Method, parts) => Self::highest_rank(&parts[1..]),
            _ => 0,
        };
        variants.iter().map(rank).max().unwrap_or(0)
    }

    /// Whether it is the seed among the variants of a union.
    pub fn is_seed_in(&self, union: &Self) -> bool {
        self.is_seed_of(Self::highest_rank(union.variants()))
    }

    pub fn has_seed(&self) -> bool {
        self.variants().iter().any(|it| it.is_seed_in(self))
    }

    /// The seeds among some variants, and the others.
    pub fn seeds_apart(variants: &[Self]) -> [Vec<&Self>; 2] {
        let rank = Self::highest_rank(variants);
        let (seeds, others) = variants.iter().partition(|it| it.is_seed_of(rank));
        [seeds, others]
    }

    /// Whether what an operation gives for a seed can stand for this, which it gives for the array.
    pub fn may_grow_from(&self, seed: &Self) -> bool {
        let joined = self.join_keeping(seed, true);
        let is_same_tuple = matches!(self, Self::Compound(..)) && self.is_like(seed);
        let mut items = self.parts().iter().zip(seed.parts());
        match is_same_tuple {
            true => items.all(|(item, seed)| item.may_grow_from(seed)),
            false => {
                joined.is_some_and(|it| !self.variants().iter().all(|own| own.is_seed_in(&it)))
            }
        }
    }

    /// The form at the head of a loop, if an iteration makes an array of this one on some path.
    pub fn sprouted(&self, next: &Self) -> Option<Self> {
        let sides = match next {
            Self::Conflict(conflict) => Vec::from_iter(conflict.forms()),
            _ => vec![next],
        };
        let join = |form: Self, side| form.join_keeping(side, true);
        let form = sides.into_iter().try_fold(self.clone(), join)?;
        let is_seed = |it: &Self| it.is_seed_in(&form) || matches!(it, Self::Static(_));
        (form.has_seed() && self.variants().iter().all(is_seed)).then_some(form)
    }
}

impl Specializer<'_> {
    /// Raises where a value, or an item of it, is still a seed.
    pub(super) fn without_seeds(&mut self, value: Value) -> Eval {
        let form = self.form(&value);
        match &value {
            _ if !form.holds(&Form::has_seed) => Ok(value),
            Value::Compound(tag @ (Tag::Tuple | Tag::List(_) | Tag::Instance(..)), items) => {
                let items = items.iter().map(|item| self.without_seeds(item.clone()));
                let items = items.collect::<Eval<Vec<_>>>()?;
                Ok(Value::compound(tag.clone(), items))
            }
            Value::Union(variants) if form.has_seed() => {
                for ((flag, _), own) in variants.iter().zip(form.variants()) {
                    if own.is_seed_in(&form) {
                        let has_grown = self.b().not(*flag);
                        self.require(has_grown, Exception::ValueError, NOT_GROWN);
                    }
                }
                Ok(self.narrow(&value))
            }
            _ => Ok(value),
        }
    }
}
