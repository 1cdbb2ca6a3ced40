//! Tuples and lists whose items are also held in an array.
//!
//! A *grid* is a sequence of numbers of one class, or of equal grids. A long comprehension that
//! makes one runs as a loop that fills a *table*, an array that nothing else can write, and the list
//! is then made of one load for each number. The loads that go unused cost nothing, and indexing
//! the list at run time finds the table behind them.

use super::form::Form;
use super::value::{Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::ir::{self, Op, Structured, Ty};
use crate::types::{Dtype, MAX_RANK, Scalar};

/// A grid with more numbers than this is handled by loops over a table.
const LARGEST_LOOSE: usize = 16;

/// The class and the shape of a grid, or of a number.
fn grid(form: &Form) -> Option<(Scalar, Vec<usize>)> {
    match form {
        Form::Real(class) => Some((*class, Vec::new())),
        Form::Compound(Tag::Tuple | Tag::List(_), items) => {
            let (class, inner) = grid(items.first()?)?;
            let is_regular = inner.len() < MAX_RANK
                && (items[1..].iter()).all(|item| {
                    *item == items[0] || (item.is_like(&items[0]) && grid(item) == grid(&items[0]))
                });
            is_regular.then(|| (class, [&[items.len()], &inner[..]].concat()))
        }
        _ => None,
    }
}

fn large_grid(form: &Form) -> Option<(Scalar, Vec<usize>)> {
    grid(form).filter(|(_, shape)| shape.iter().product::<usize>() > LARGEST_LOOSE)
}

impl Specializer<'_> {
    /// What `item` gives for the first `count` positions.
    pub(super) fn first_items(&mut self, item: &Value, count: usize) -> Eval<Vec<Value>> {
        let (mut items, mut may_loop) = (Vec::new(), !self.in_prelude());
        for position in 0..count {
            let position = self.integer(position as i128);
            let next = self.call(item, &[position], &[])?;
            let is_computed = !self.is_constant(&next);
            items.push(next);
            if is_computed
                && std::mem::take(&mut may_loop)
                && let Some(all) = self.attempt(&mut |this| this.completed(&items, item, count))
            {
                return self.unrolled(&all?);
            }
        }
        Ok(items)
    }

    /// Computes the items after the `first` in a loop. It fails unless they make a large grid.
    fn completed(&mut self, first: &[Value], item: &Value, count: usize) -> Eval {
        let row = self.form(&first[0]);
        let form = Form::Compound(Tag::Tuple, vec![row.clone(); count]);
        let (class, shape) = large_grid(&form).ok_or(Stop::Reported)?;
        let table = self.allocated(class.dtype, &shape);
        let store = |this: &mut Self, position: ir::Value, value: &Value| {
            if this.form(value) != row {
                return Err(Stop::Reported);
            }
            if let Value::Real(_, number) = *value {
                this.b().store(table, &[position], &[number], None);
            } else {
                let source = this.table(class.dtype, &shape[1..], &value.leaves());
                let target = this.element(table, &[position]).leaves()[0];
                this.copy_into(target, source);
            }
            Ok(Vec::new())
        };
        for (value, position) in first.iter().zip(0..) {
            let position = self.b().int(position);
            store(self, position, value)?;
        }
        let bounds = [first.len(), count].map(|bound| self.b().int(bound as i64));
        self.settle(
            Some(bounds),
            &[],
            &mut Vec::new(),
            &mut |this, position, _| {
                let value = this.call(item, &[Value::int(position)], &[])?;
                store(this, position, &value)
            },
        )?;
        Ok(self.grid_in(table, &[], &form))
    }

    /// The table of a large grid, and the class of its numbers.
    pub(super) fn table_of(&mut self, value: &Value) -> Option<(ir::Value, Scalar)> {
        let (class, shape) = large_grid(&self.form(value))?;
        Some((self.table(class.dtype, &shape, &value.leaves()), class))
    }

    /// The grid of a form that a table holds at an index.
    pub(super) fn grid_in(&mut self, table: ir::Value, index: &[ir::Value], form: &Form) -> Value {
        let (Form::Compound(tag, items), Some((_, shape))) = (form, grid(form)) else {
            let number = self.b().load(table, index);
            return self.unflatten(form, &mut number.as_slice());
        };
        let items = items.iter().zip(0..).map(|(item, position)| {
            let position = self.b().int(position);
            self.grid_in(table, &[index, &[position]].concat(), item)
        });
        let value = Value::compound(tag.clone(), items);
        if !self.is_constant(&value) {
            let part = self.element(table, index).leaves()[0];
            self.cx
                .tables
                .insert((shape, value.leaves().to_vec()), part);
        }
        value
    }

    /// An array of these parts in C order, which is only read.
    pub(super) fn table(
        &mut self,
        dtype: Dtype,
        shape: &[usize],
        parts: &[ir::Value],
    ) -> ir::Value {
        let bits = parts.iter().map(|&part| self.f().bits(part));
        let Some(bits) = bits.collect::<Option<Vec<_>>>() else {
            let known = self
                .cx
                .tables
                .get(&(shape.to_vec(), parts.to_vec()))
                .copied();
            return known.unwrap_or_else(|| self.filled(dtype, shape, parts));
        };
        let lengths: ir::Values = shape.iter().map(|&n| self.b().int(n as i64)).collect();
        (self.b()).pure(
            Op::Table(ir::Contents::of_bits(dtype, &bits)),
            &lengths,
            Ty::contiguous(dtype, shape.len()),
        )
    }

    fn allocated(&mut self, dtype: Dtype, shape: &[usize]) -> ir::Value {
        let (site, b) = (self.out_of_memory(), self.b());
        let lengths: ir::Values = shape.iter().map(|&n| b.int(n as i64)).collect();
        b.alloc(dtype, &lengths, false, &site)
    }

    pub(super) fn filled(
        &mut self,
        dtype: Dtype,
        shape: &[usize],
        parts: &[ir::Value],
    ) -> ir::Value {
        let (array, b) = (self.allocated(dtype, shape), self.b());
        for (mut position, element) in parts.chunks(dtype.parts()).enumerate() {
            let mut index = b.shape(array);
            for (slot, length) in index.iter_mut().zip(shape).rev() {
                (*slot, position) = (b.int((position % length) as i64), position / length);
            }
            b.store(array, &index, element, None);
        }
        array
    }

    /// The one form of all the items, if they have one and hold no array or object but constants.
    pub(super) fn common_form(&self, items: &[Value]) -> Option<Form> {
        let mut forms = items.iter().map(|item| self.form(item));
        let first = forms.next()?;
        let form = forms.try_fold(first, |joined, form| joined.join(&form))?;
        let has_array = form.slots().into_iter().any(Ty::is_counted);
        (!has_array || items.iter().all(|item| self.is_constant(item))).then_some(form)
    }

    /// An item at a valid run-time position, from one table, or from one for each of its slots.
    pub(super) fn look_up(&mut self, items: &[Value], form: &Form, position: ir::Value) -> Value {
        if let Some((table, _)) = self.table_of(&Value::tuple(items.to_vec())) {
            (items.iter()).for_each(|item| self.heap.connect(&self.form(item), form));
            return self.grid_in(table, &[position], form);
        }
        let rows: Vec<ir::Values> = items.iter().map(|item| self.flatten(item, form)).collect();
        let slots: ir::Values = (0..rows[0].len())
            .map(|slot| {
                let column: Vec<ir::Value> = rows.iter().map(|row| row[slot]).collect();
                if column.iter().all(|&value| value == column[0]) {
                    return column[0];
                }
                if self.f()[column[0]].ty.is_array() {
                    return self.look_up_codes(&column, position);
                }
                let table = self.table(self.f().dtype(column[0]), &[column.len()], &column);
                self.b().load(table, &[position])[0]
            })
            .collect();
        self.unflatten(form, &mut slots.as_slice())
    }
}
