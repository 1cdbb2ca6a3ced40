//! The two ways in which a list is held.
//!
//! A short one whose length is known is a compound of its items, like a tuple, and costs nothing:
//! `np.array([x, y])`. Anything that changes such a list, or needs it to have an identity, makes its
//! type *real*. From the next [round](super::heap) on it is an object of the prelude's class.
//!
//! Until its variable is first read, a new list has no other holder. A store to an item then only
//! gives the variable another compound, so `shape = list(a.shape); shape[0] = 1` keeps its length.

use super::heap::{Object, Sort, TypeId};
use super::iteration::LONGEST_LISTING;
use super::value::{Binding, Tag, Value};
use super::{Eval, Specializer};
use crate::diagnostics::Span;
use crate::hir::{Expr, ExprKind, Local, ParamKind, Stmt, StmtKind};
use crate::types::MAX_RANK;

pub const LISTS: &str = "containers/lists";
const TUPLES: &str = "containers/tuples";

/// A list that is computed, and longer than this, is real unless something needs its length.
const LONGEST_COMPOUND: i128 = 64;

pub fn is_starred(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Starred(_))
}

/// Whether a list that this expression makes goes nowhere else.
fn is_fresh(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::List(_) | ExprKind::Comprehension(..) | ExprKind::Binary(..) => true,
        ExprKind::Call(callee, ..) => {
            matches!(&callee.kind, ExprKind::Global(name) if &**name == "list")
        }
        _ => false,
    }
}

/// A variable that alone holds a list.
#[derive(Clone, Copy, PartialEq)]
pub struct NewList {
    local: Local,
    assigned: Span,
    /// How many loops are around that statement.
    loops: usize,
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
        let items = self.without_seeds(Value::Compound(Tag::Tuple, items));
        let list = items.and_then(|items| self.filled_list(ty, items));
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

    /// Notes a statement that has given a variable a list which it made itself.
    pub(super) fn note_new_list(&mut self, stmt: &Stmt) {
        if let StmtKind::Assign(targets, value) = &stmt.kind
            && let [
                Expr {
                    kind: ExprKind::Local(local),
                    ..
                },
            ] = targets[..]
            && let Value::Compound(Tag::List(ty), _) = self.frame().local(local).value
            && is_fresh(value)
            && self.heap.made_at(ty) == Some(value.span)
        {
            let frame = self.frame();
            let (assigned, loops) = (stmt.span, frame.loops.len());
            frame.new_lists.push(NewList {
                local,
                assigned,
                loops,
            });
        }
    }

    /// In a loop, a read that comes later in the source may have come earlier in time.
    fn holds_new_list(&mut self, local: Local) -> bool {
        let frame = self.frame();
        (frame.new_lists.iter()).any(|it| (it.local, it.loops) == (local, frame.loops.len()))
    }

    /// Evaluates what is to be subscripted, which gives a list no other holder.
    pub(super) fn subscripted(&mut self, container: &Expr) -> Eval {
        let ExprKind::Local(_) = container.kind else {
            return self.expr(container);
        };
        let kept = std::mem::take(&mut self.frame().new_lists);
        let value = self.expr(container);
        self.frame().new_lists = kept;
        value
    }

    /// For a variable that is read, captured or assigned.
    pub(super) fn forget_new_list(&mut self, local: Local) {
        self.frame().new_lists.retain(|it| it.local != local);
    }

    /// `list[index] = value` for a new list. False if the store has to be a real one.
    pub(super) fn replace_item(
        &mut self,
        list: &Expr,
        index: &Value,
        value: &Value,
        span: Span,
    ) -> Eval<bool> {
        let ExprKind::Local(local) = list.kind else {
            return Ok(false);
        };
        let is_new = self.holds_new_list(local) && !self.is_numba();
        let Value::Compound(tag @ Tag::List(_), items) = self.frame().local(local).value.clone()
        else {
            return Ok(false);
        };
        if !is_new
            || items.len() > MAX_RANK
            || !matches!(index, Value::Real(..))
            || value.holds_iterator()
        {
            return Ok(false);
        }
        let args = [
            Value::Compound(Tag::Tuple, items),
            index.clone(),
            value.clone(),
        ];
        let replaced = self.attempt(&mut |this| this.call_prelude("sequences", "replaced", &args));
        let Some(Value::Compound(_, items)) = replaced.transpose()? else {
            return Ok(false);
        };
        self.share_later_assigned(value)?;
        *self.frame().local(local) = Binding {
            value: Value::Compound(tag, items),
            span,
        };
        Ok(true)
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
