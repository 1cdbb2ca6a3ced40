//! Objects: counted memory that can hold arrays and other objects.
//!
//! An object is some *rows* of one layout, which start as zeros. An instance of a class has one row,
//! and the items of a list are an object with a row for each.

use std::sync::Arc;

use cranelift_entity::entity_impl;

use super::{Builder, Function, Inst, Op, Site, Ty, Value};

/// The types of a row's slots.
pub type Row = Arc<[Ty]>;

/// Accesses with different numbers never touch the same memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);
entity_impl!(FieldId, "field");

/// One slot of each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub id: FieldId,
    pub row: Row,
    pub slot: usize,
}

impl Field {
    pub fn ty(&self) -> Ty {
        self.row[self.slot]
    }
}

impl Function {
    /// Whether an instruction is a call that can reach objects. While a module is loading, each
    /// call is passed one, since it may change those that globals hold.
    pub fn calls_with_objects(&self, inst: Inst) -> bool {
        let data = &self[inst];
        let mut values = data.args.iter().chain(&data.results);
        matches!(data.op, Op::Call(_)) && values.any(|&value| self[value].ty == Ty::Object)
    }
}

impl Builder {
    /// Stands where there is no object. It must not be read.
    pub fn no_object(&mut self) -> Value {
        self.constant(Ty::Object, 0)
    }

    pub fn new_object(&mut self, row: Row, length: Value, site: &Site) -> Value {
        self.emit(Op::New(row), &[length], &[Ty::Object], Some(site))[0]
    }

    pub fn get(&mut self, field: Field, object: Value, position: Value) -> Value {
        let ty = field.ty();
        self.emit(Op::Get(field), &[object, position], &[ty], None)[0]
    }

    pub fn set(&mut self, field: Field, object: Value, position: Value, value: Value) {
        self.emit(Op::Set(field), &[object, position, value], &[], None);
    }
}
