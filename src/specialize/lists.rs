//! The two ways in which a list is held.
//!
//! A short one whose length is known is a compound of its items, like a tuple, and costs nothing:
//! `np.array([x, y])`. Anything that changes such a list, or needs it to have an identity, makes its
//! type *real*. From the next [round](super::heap) on it is an object of the prelude's class.

use super::heap::{Object, Sort, TypeId};
use super::iteration::LONGEST_LISTING;
use super::value::{Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{Expr, ExprKind, ParamKind};

pub const LISTS: &str = "containers/lists";
const TUPLES: &str = "containers/tuples";

/// A list that is computed, and longer than this, is real unless something needs its length.
const LONGEST_COMPOUND: i128 = 64;

fn is_starred(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Starred(_))
}

fn real(ty: TypeId) -> Object {
    let sort = Sort::List;
    Object { sort, ty }
}

impl Specializer<'_> {
    /// A new list of these items.
    pub(super) fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Eval {
        let ty = self.type_here(Sort::List).ty;
        self.current(Value::compound(Tag::List(ty), items))
    }

    /// A new tuple or list, whichever the tag says.
    pub(super) fn sequence_like(
        &mut self,
        tag: &Tag,
        items: impl IntoIterator<Item = Value>,
    ) -> Eval {
        match tag {
            Tag::List(_) => self.list(items),
            _ => Ok(Value::tuple(items)),
        }
    }

    /// The same value, as an object if it is a list that has to be one.
    pub(super) fn current(&mut self, value: Value) -> Eval {
        match value {
            Value::Compound(Tag::List(ty), _) if self.heap.is_real(ty) => self.realised(value),
            _ => Ok(value),
        }
    }

    /// The same value, as an object if it is a list.
    pub(super) fn realised(&mut self, value: Value) -> Eval {
        let Value::Compound(Tag::List(ty), items) = value else {
            return Ok(value);
        };
        self.heap.make_real(ty);
        // An error about the items points at where they were listed.
        let (here, listed) = (self.cx.at, self.heap.made_at(ty));
        self.cx.at = listed.unwrap_or(here);
        let list = self.filled_list(ty, Value::Compound(Tag::Tuple, items));
        self.cx.at = here;
        list
    }

    fn filled_list(&mut self, ty: TypeId, iterable: Value) -> Eval {
        let list = self.new_object(real(ty));
        // One expression may need several lists, and each has rows of its own type.
        self.at_position(ty.as_u32() as usize, |this| {
            this.call_prelude(LISTS, "filled", &[list, iterable])
        })
    }

    /// Whether the current expression may make a compound of this length.
    pub(super) fn may_list(&mut self, length: Option<i128>) -> bool {
        let ty = self.type_here(Sort::List).ty;
        let is_short = |length| length <= LONGEST_COMPOUND || self.heap.is_unrolled(ty);
        length.is_some_and(is_short) && !self.heap.is_real(ty)
    }

    /// `list(iterable)`.
    pub(super) fn collected(&mut self, iterable: &Value) -> Eval {
        let length = self.known_length(iterable);
        let ty = self.type_here(Sort::List).ty;
        let most = match self.heap.is_unrolled(ty) {
            true => LONGEST_LISTING,
            false => LONGEST_COMPOUND,
        };
        let listed = &mut |this: &mut Self| {
            let items = this.unrolled_within(iterable, most)?;
            this.list(items)
        };
        (self
            .may_list(length)
            .then(|| self.attempt(listed))
            .flatten())
        .unwrap_or_else(|| self.filled_list(ty, iterable.clone()))
    }

    /// `tuple(iterable)`.
    pub(super) fn tuple_of(&mut self, iterable: &Value) -> Eval {
        let listed = &mut |this: &mut Self| this.unrolled(iterable).map(Value::tuple);
        if self.in_prelude() && !iterable.is_instance() {
            return listed(self);
        }
        let long = |this: &mut Self| {
            this.call_prelude(TUPLES, "long_tuple", std::slice::from_ref(iterable))
        };
        let has_length = self.known_length(iterable).is_some();
        (has_length.then(|| self.attempt(listed)).flatten()).unwrap_or_else(|| long(self))
    }

    /// The arguments of `f(a, *b)`, if `b` makes all of a `*args` parameter and so may be of any length.
    pub(super) fn with_whole_rest(
        &mut self,
        callee: &Value,
        args: &[Expr],
    ) -> Eval<Option<Vec<Value>>> {
        let callee = callee.field("__call__").unwrap_or(callee);
        let (function, bound) = match callee {
            Value::Compound(Tag::Method, parts) => (&parts[0], 1),
            _ => (callee, 0),
        };
        let (Value::Compound(Tag::Function(function), _), [leading @ .., last]) = (function, args)
        else {
            return Ok(None);
        };
        let is_rest = (function.code.params.get(bound + leading.len()))
            .is_some_and(|it| it.kind == ParamKind::Rest);
        let (ExprKind::Starred(iterable), true) =
            (&last.kind, is_rest && !leading.iter().any(is_starred))
        else {
            return Ok(None);
        };
        let (mut values, iterable) = (self.spread_exprs(leading, None)?, self.expr(iterable)?);
        match self.at(last.span, |this| this.tuple_of(&iterable))? {
            Value::Compound(Tag::Tuple, items) => values.extend_from_slice(&items),
            long => values.push(Value::compound(Tag::Rest, [long])),
        }
        Ok(Some(values))
    }

    /// `[a, *b]`.
    pub(super) fn list_display(&mut self, items: &[Expr]) -> Eval {
        if !items.iter().any(is_starred) {
            let items = self.spread_exprs(items, None)?;
            return self.list(items);
        }
        let mut list = self.list([])?;
        for (position, item) in items.iter().enumerate() {
            let more = match &item.kind {
                ExprKind::Starred(inner) => self.expr(inner)?,
                _ => Value::tuple([self.expr(item)?]),
            };
            let length = self
                .known_length(&more)
                .filter(|_| list.as_sequence().is_some());
            list = self.at_position(position, |this| match this.may_list(length) {
                true => {
                    let items = [this.unrolled(&list)?, this.unrolled(&more)?].concat();
                    this.list(items)
                }
                false => {
                    let list = this.realised(list.clone())?;
                    this.call_prelude(LISTS, "extended", &[list, more])
                }
            })?;
        }
        Ok(list)
    }
}
