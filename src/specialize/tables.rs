//! Tuples and lists whose items are also held in an array.
//!
//! A long comprehension runs as a loop that fills a *table*, an array that nothing else can write,
//! and the list is then made of one load for each item. The loads that go unused cost nothing, and
//! indexing the list at run time finds the table behind them.

use super::form::Form;
use super::value::Value;
use super::{Eval, Specializer};
use crate::ir::{self, Op, Structured, Ty};
use crate::types::{Dtype, Scalar};

/// A longer sequence of numbers that are not constants is computed by a loop, and kept as a table.
const LONGEST_LOOSE: usize = 16;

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
                && count > LONGEST_LOOSE
                && std::mem::take(&mut may_loop)
                && let Some(class) = self.common_class(&items)
            {
                let args = [
                    Value::tuple(items.clone()),
                    self.integer(count as i128),
                    item.clone(),
                ];
                let fill =
                    &mut |this: &mut Self| this.call_prelude("sequences", "completed", &args);
                if let Some(table) = self.attempt(fill) {
                    return Ok(self.items_of(table?.leaves()[0], class, count));
                }
            }
        }
        Ok(items)
    }

    fn common_class(&self, items: &[Value]) -> Option<Scalar> {
        let &Value::Real(class, _) = items.first()? else {
            return None;
        };
        (items
            .iter()
            .all(|item| self.form(item) == Form::Real(class)))
        .then_some(class)
    }

    /// The table and the class of a long sequence that is not a constant.
    pub(super) fn packed(&mut self, sequence: &Value) -> Option<(ir::Value, Scalar)> {
        let items = sequence.as_sequence()?;
        let is_worthwhile = items.len() > LONGEST_LOOSE && !self.is_constant(sequence);
        let class = self.common_class(items).filter(|_| is_worthwhile)?;
        Some((
            self.table(class.dtype, &[items.len()], &sequence.leaves()),
            class,
        ))
    }

    pub(super) fn items_of(&mut self, table: ir::Value, class: Scalar, count: usize) -> Vec<Value> {
        let b = self.b();
        let loads = (0..count as i64).map(|position| {
            let position = b.int(position);
            b.load(table, &[position])[0]
        });
        let loads: Vec<ir::Value> = loads.collect();
        self.cx.tables.insert(loads.clone(), table);
        (loads.into_iter().map(|load| Value::Real(class, load))).collect()
    }

    /// An array of these parts in C order, which is only read.
    pub(super) fn table(
        &mut self,
        dtype: Dtype,
        shape: &[usize],
        parts: &[ir::Value],
    ) -> ir::Value {
        if let Some(&table) = self.cx.tables.get(parts).filter(|_| shape == [parts.len()]) {
            return table;
        }
        let Some(bits) = parts.iter().map(|&part| self.f().bits(part)).collect() else {
            return self.filled(dtype, shape, parts);
        };
        let lengths: ir::Values = shape.iter().map(|&n| self.b().int(n as i64)).collect();
        (self.b()).pure(
            Op::Table(bits),
            &lengths,
            Ty::contiguous(dtype, shape.len()),
        )
    }

    /// The one form of all the items, if they have one and hold no array.
    pub(super) fn common_form(&self, items: &[Value]) -> Option<Form> {
        let mut forms = items.iter().map(|item| self.form(item));
        let first = forms.next()?;
        let form = forms.try_fold(first, |joined, form| joined.join(&form))?;
        (!form.slots().into_iter().any(Ty::is_array)).then_some(form)
    }

    /// An item at a valid run-time position, from a table for each of its slots.
    pub(super) fn look_up(&mut self, items: &[Value], form: &Form, position: ir::Value) -> Value {
        let rows: Vec<ir::Values> = items.iter().map(|item| self.flatten(item, form)).collect();
        let slots: ir::Values = (0..rows[0].len())
            .map(|slot| {
                let column: Vec<ir::Value> = rows.iter().map(|row| row[slot]).collect();
                if column.iter().all(|&value| value == column[0]) {
                    return column[0];
                }
                let table = self.table(self.f().dtype(column[0]), &[column.len()], &column);
                self.b().load(table, &[position])[0]
            })
            .collect();
        self.unflatten(form, &mut slots.as_slice())
    }
}
