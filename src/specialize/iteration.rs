//! Every iterable as a length and a function from a position to an item.

use super::arithmetic::OVERFLOW;
use super::generators::ITERATORS;
use super::heap::{Object, Sort};
use super::lists::LISTS;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::hir::Name;
use crate::ir::{self, Binary, Op, Structured, Ty};
use crate::types::{Comparison, Dtype, Exception, MAX_RANK, Scalar};

/// A longer tuple of like items is visited by a real loop: in the user's code, and in the prelude,
/// whose loops over axes must unroll.
const LONGEST_UNROLLED_LOOP: [usize; 2] = [8, 2 * MAX_RANK];

/// The most items that are ever listed one by one.
pub const LONGEST_LISTING: i128 = 1 << 16;

pub struct Items {
    pub length: ir::Value,
    pub item: Value,
    /// The length is a constant, and the items may differ in type.
    pub unroll: bool,
}

impl Specializer<'_> {
    pub(super) fn range(&mut self, args: &[Value]) -> Eval {
        let mut bounds = Vec::new();
        for arg in args {
            let bound = match *arg {
                Value::Real(Scalar::BOOL, truth) => Some(self.b().cast(truth, Dtype::I64)),
                Value::Array(array) if self.f().array_type(array).rank == 0 => {
                    let number = self.element(array, &[]);
                    self.as_int(&number)
                }
                _ => self.as_int(arg),
            };
            let Some(bound) = bound else {
                let error = self.fault(format!(
                    "`range` takes integers, not `{}`",
                    self.describe(arg)
                ));
                return self.stop(error.help("convert it with `int(...)`, or divide with `//`"));
            };
            bounds.push(bound);
        }
        let (zero, one) = (self.b().int(0), self.b().int(1));
        let bounds = match bounds[..] {
            [stop] => [zero, stop, one],
            [start, stop] => [start, stop, one],
            [start, stop, step] => [start, stop, step],
            _ => return self.refuse("`range` takes one, two or three arguments"),
        };
        let moves = self.b().compare_with(Comparison::Ne, bounds[2], 0);
        self.require(
            moves,
            Exception::ValueError,
            "range() arg 3 must not be zero",
        );
        Ok(Value::compound(Tag::Range, bounds.map(Value::int)))
    }

    /// The bounds of a range whose step is 1.
    pub(super) fn unit_range(&self, iterable: &Value) -> Option<[ir::Value; 2]> {
        let Value::Compound(Tag::Range, _) = iterable else {
            return None;
        };
        let bounds = iterable.leaves();
        (self.f().integer(bounds[2]) == Some(1)).then(|| [bounds[0], bounds[1]])
    }

    /// What `__iter__` gives, or the iterable itself.
    pub(super) fn iterator(&mut self, iterable: &Value) -> Eval {
        match iterable.field("__iter__") {
            Some(method) => self.call(method, &[], &[]),
            None if matches!(iterable, Value::Static(Static::Defined(_))) => {
                self.call_prelude("protocols", "plain", std::slice::from_ref(iterable))
            }
            None if iterable.is_instance() => {
                self.operator("iterator", std::slice::from_ref(iterable))
            }
            None => Ok(iterable.clone()),
        }
    }

    /// The same value, such that it can be used twice. Iterators that are compounds have no state.
    pub(super) fn reusable(&mut self, value: Value) -> Eval {
        if !value.holds_iterator() {
            return Ok(value);
        }
        self.cases(&[value], &mut |this, value| match &value[0] {
            Value::Compound(tag @ (Tag::Tuple | Tag::List(_)), items) => {
                let items = items.iter().map(|item| this.reusable(item.clone()));
                Ok(Value::Compound(tag.clone(), items.collect::<Eval<_>>()?))
            }
            other if other.holds_iterator() => this.call_prelude(ITERATORS, "iter", value),
            other => Ok(other.clone()),
        })
    }

    /// The number of items, if that is a constant. For a generator, the number that it looks at.
    pub(super) fn known_length(&mut self, iterable: &Value) -> Option<i128> {
        match iterable {
            Value::Compound(Tag::Generator, parts) => return self.known_length(&parts[0]),
            Value::Compound(Tag::Tuple | Tag::List(_), items) => return Some(items.len() as i128),
            Value::Object(..) | Value::Compound(Tag::Stepped, _) => return None,
            _ => {}
        }
        let mut length = None;
        self.attempt(&mut |this| {
            let items = this.items(iterable)?;
            length = this.f().integer(items.length);
            Err(Stop::Reported)
        });
        length
    }

    pub(super) fn items(&mut self, iterable: &Value) -> Eval<Items> {
        let iterable = &match iterable {
            Value::Compound(Tag::Text, _) => self.run_time_string(iterable),
            Value::Object(
                Object {
                    sort: Sort::List, ..
                },
                _,
            ) => return self.snapshot(iterable),
            _ => self.iterator(iterable)?,
        };
        let mut item = Value::compound(Tag::Item, [iterable.clone()]);
        let (length, unroll) = match iterable {
            Value::Compound(Tag::Counted { unroll }, parts) => {
                item = parts[1].clone();
                (parts[0].leaves()[0], *unroll)
            }
            Value::Compound(Tag::Tuple | Tag::List(_), items) => {
                let is_long = items.len() > LONGEST_UNROLLED_LOOP[usize::from(self.in_prelude())];
                let unroll = !is_long || self.common_form(items).is_none();
                (self.b().int(items.len() as i64), unroll)
            }
            _ if iterable.is_string() => {
                let is_short = |text: &Name| text.chars().count() <= LONGEST_UNROLLED_LOOP[0];
                (
                    self.string_length(iterable),
                    iterable.as_str().is_some_and(is_short),
                )
            }
            Value::Compound(Tag::Range, _) => (self.range_length(iterable), false),
            Value::Compound(Tag::Nested, parts) => (self.b().product(&parts[0].leaves()), false),
            Value::Array(array) if self.f().array_type(*array).rank > 0 => {
                (self.b().dim(*array, 0), false)
            }
            Value::Compound(Tag::Generator | Tag::Stepped, _) => return self.snapshot(iterable),
            other => {
                return self.refuse(format!("`{}` is not iterable", self.describe(other)));
            }
        };
        Ok(Items {
            length,
            item,
            unroll,
        })
    }

    /// Takes all the items at once, to learn how many there are.
    fn snapshot(&mut self, iterable: &Value) -> Eval<Items> {
        let counted = self.call_prelude(LISTS, "snapshot", std::slice::from_ref(iterable))?;
        self.items(&counted)
    }

    /// Like `items`, but a range may be longer than an int can say: no loop gets to its end.
    pub(super) fn items_to_visit(&mut self, iterable: &Value) -> Eval<Items> {
        let Value::Compound(Tag::Range, _) = iterable else {
            return self.items(iterable);
        };
        let b = self.b();
        let length = b.pure(Op::RangeLength, &iterable.leaves(), Ty::INT);
        let (wrapped, longest) = (b.compare_with(Comparison::Lt, length, 0), b.int(i64::MAX));
        Ok(Items {
            length: b.select(wrapped, longest, length),
            item: Value::compound(Tag::Item, [iterable.clone()]),
            unroll: false,
        })
    }

    fn range_length(&mut self, range: &Value) -> ir::Value {
        if let Some([start, stop]) = self.unit_range(range) {
            let end = self.b().binary(Binary::Max, stop, start);
            return self.checked(Binary::Sub, end, start);
        }
        let length = self.b().pure(Op::RangeLength, &range.leaves(), Ty::INT);
        let fits = self.b().compare_with(Comparison::Ge, length, 0);
        self.require(fits, Exception::OverflowError, OVERFLOW);
        length
    }

    /// The item of an iterable at a valid position.
    pub(super) fn item(&mut self, iterable: &Value, position: ir::Value) -> Eval {
        match iterable {
            Value::Array(array) => Ok(self.element(*array, &[position])),
            Value::Compound(Tag::Range, _) => Ok(Value::int(match self.unit_range(iterable) {
                Some([start, _]) => self.b().exact(Binary::Add, start, position),
                None => {
                    let args = [&iterable.leaves()[..], &[position]].concat();
                    self.b().pure(Op::RangeItem, &args, Ty::INT)
                }
            })),
            Value::Compound(Tag::Nested, parts) => {
                let (mut index, mut rest) = (parts[0].leaves(), position);
                for length in index.iter_mut().rev() {
                    let b = self.b();
                    (*length, rest) = (
                        b.binary(Binary::Mod, rest, *length),
                        b.binary(Binary::FloorDiv, rest, *length),
                    );
                }
                self.call(&parts[1], &[Value::ints(&index)], &[])
            }
            _ => self.subscript(iterable, &Value::int(position)),
        }
    }

    /// The items of an iterable whose length is a constant.
    pub(super) fn unrolled(&mut self, iterable: &Value) -> Eval<Vec<Value>> {
        if let Some(items) = iterable.as_sequence() {
            return Ok(items.to_vec());
        }
        if let Value::Compound(Tag::Generator, _) = iterable {
            return self.unrolled_within(iterable, LONGEST_LISTING);
        }
        if let Value::Object(
            Object {
                sort: Sort::List,
                ty,
            },
            _,
        ) = iterable
        {
            self.heap.unroll(*ty);
        }
        let Items { length, item, .. } = self.items(iterable)?;
        let count = self.require_listable(self.f().integer(length))?;
        self.first_items(&item, count)
    }

    /// Refuses to make a tuple, a list or a string whose length is unknown or great.
    pub(super) fn require_listable(&self, length: Option<i128>) -> Eval<usize> {
        self.stop(match length {
            Some(length @ ..=LONGEST_LISTING) => return Ok(length as usize),
            Some(_) => (self.fault(format!("this would have more than {LONGEST_LISTING} items")))
                .help("use a list or an array"),
            None => (self.fault("the length of this must be known at build time"))
                .help("pass it whole, or unpack it first, as in `a, b, c = values`"),
        })
    }

    /// The items of `*iterable` in a call that has room for `count` of them, if that is known.
    pub(super) fn spread(&mut self, iterable: &Value, count: Option<usize>) -> Eval<Vec<Value>> {
        let (Value::Array(_) | Value::Object(..), Some(count)) = (iterable, count) else {
            return self.unrolled(iterable);
        };
        let Items { length, item, .. } = self.items(iterable)?;
        let fits = self.b().compare_with(Comparison::Eq, length, count as i128);
        self.require(
            fits,
            Exception::TypeError,
            &format!("the starred argument must have {count} items"),
        );
        self.first_items(&item, count)
    }

    /// The items that an unpacking assignment to `count` targets takes.
    pub(super) fn exactly(&mut self, iterable: &Value, count: usize) -> Eval<Vec<Value>> {
        if let Some(items) = iterable.as_sequence() {
            return match items.len() {
                length if length == count => Ok(items.to_vec()),
                length => self.refuse(format!(
                    "{length} values cannot be unpacked into {count} targets"
                )),
            };
        }
        let Items { length, item, .. } = self.items(iterable)?;
        let complaints = [
            (
                Comparison::Le,
                vec![Value::str(&format!(
                    "too many values to unpack (expected {count})"
                ))],
            ),
            (
                Comparison::Ge,
                vec![
                    Value::str(&format!(
                        "not enough values to unpack (expected {count}, got "
                    )),
                    Value::int(length),
                    Value::str(")"),
                ],
            ),
        ];
        for (test, text) in complaints {
            let holds = self.b().compare_with(test, length, count as i128);
            let (site, values) = self.message(
                Some(Exception::ValueError),
                &Value::compound(Tag::Text, text),
            )?;
            self.b().check(holds, &site, &values);
        }
        self.first_items(&item, count)
    }
}
