//! Making objects, and reading and writing their fields.

use super::arithmetic::OVERFLOW;
use super::form::Form;
use super::heap::{Object, Place, Sort, TypeId};
use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::hir::Name;
use crate::ir::{self, End, Structured};
use crate::types::Exception;

/// One row of an object.
#[derive(Clone, Copy)]
pub struct RowOf {
    pub ty: TypeId,
    pub object: ir::Value,
    pub position: ir::Value,
}

impl Specializer<'_> {
    /// The type of what the current expression makes.
    pub(super) fn type_here(&mut self, sort: Sort) -> Object {
        let calls = self.cx.frames.iter().map(|frame| frame.at);
        let place = Place::Code {
            instance: self.cx.instance.clone(),
            params: self.f().types(self.f().params()),
            calls: calls.chain([self.cx.at]).collect(),
            positions: self.cx.positions.clone(),
            sort: sort.clone(),
        };
        let ty = self.heap.at(place);
        Object { sort, ty }
    }

    /// Evaluates one step of something unrolled, whose objects get types of their own.
    pub(super) fn at_position<T>(
        &mut self,
        position: usize,
        step: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.cx.positions.push(position);
        let outcome = step(self);
        self.cx.positions.pop();
        outcome
    }

    pub(super) fn no_memory_for_object(&self) -> ir::Site {
        self.failure(
            Exception::MemoryError,
            "cannot allocate memory for an object",
        )
    }

    pub(super) fn new_rows(&mut self, object: Object, length: ir::Value) -> Value {
        if self.f().integer(length) == Some(0) {
            return Value::Object(object, self.b().no_object());
        }
        let site = self.no_memory_for_object();
        let row = self.heap.row(object.ty);
        Value::Object(object, self.b().new_object(row, length, &site))
    }

    pub(super) fn new_object(&mut self, object: Object) -> Value {
        let one = self.b().int(1);
        self.new_rows(object, one)
    }

    pub(super) fn first_row(&mut self, value: &Value) -> Option<RowOf> {
        let &Value::Object(Object { ty, .. }, object) = value else {
            return None;
        };
        let position = self.b().int(0);
        Some(RowOf {
            ty,
            object,
            position,
        })
    }

    pub(super) fn field_form(&self, ty: TypeId, name: &str) -> Eval<Option<Form>> {
        match self.heap.form(ty, name) {
            Some(Form::Conflict(conflict)) => self.stop(conflict.in_object(name, self.cx.at)),
            form => Ok(form.cloned()),
        }
    }

    /// Control does not get past reading what nothing stores.
    pub(super) fn read_field(&mut self, row: RowOf, name: &Name) -> Eval {
        let Some(form) = self.field_form(row.ty, name)? else {
            return Err(self.b().end(End::Unreachable).into());
        };
        let fields = self.heap.slots(row.ty, name).into_iter();
        let slots =
            Vec::from_iter(fields.map(|field| self.b().get(field, row.object, row.position)));
        Ok(self.unflatten(&form, &mut slots.as_slice()))
    }

    pub(super) fn write_field(&mut self, row: RowOf, name: &Name, value: Value) -> Eval<()> {
        let value = self.as_stored(row.ty, name, value)?;
        if let Value::Static(Static::Wide(_)) = value {
            return Err(self.raise(Exception::OverflowError, OVERFLOW));
        }
        let value = self.reusable(value)?;
        let value = self.without_seeds(value)?;
        self.put_field(row, name, &value)
    }

    /// For a value that is read once, and so may be an iterator without state.
    pub(super) fn put_field(&mut self, row: RowOf, name: &Name, value: &Value) -> Eval<()> {
        let form = self.form(value).with_run_time_strings();
        self.heap.widen(row.ty, name, form, self.cx.at);
        let form = self
            .field_form(row.ty, name)?
            .expect("it has just been widened");
        let slots = self.flatten(value, &form);
        for (field, slot) in self.heap.slots(row.ty, name).into_iter().zip(slots) {
            self.b().set(field, row.object, row.position, slot);
        }
        Ok(())
    }

    /// Gives up the references that a row holds.
    pub(super) fn clear_row(&mut self, row: RowOf) {
        for name in self.heap.names(row.ty) {
            for field in self.heap.slots(row.ty, &name) {
                if field.ty().is_counted() {
                    let nothing = self.b().constant(field.ty(), 0);
                    self.b().set(field, row.object, row.position, nothing);
                }
            }
        }
    }
}
