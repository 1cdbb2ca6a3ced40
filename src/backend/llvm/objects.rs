//! Making, reading, writing and counting objects. `runtime/core/src/object.rs` has their header.

use std::cmp::Reverse;

use inkwell::IntPredicate::{EQ, NE, SGT};
use inkwell::module::Linkage;
use inkwell::values::InstructionOpcode::{Add, Mul};

use super::code::{Code, Operand, Type, instruction};
use super::function::Emitter;
use crate::ir::{Field, Inst, Op, Ty};
use crate::types::Dtype;

/// The bytes before an object's first row. Its count comes first.
const HEADER: usize = 24;

impl<'c> Code<'c> {
    /// Where each slot of a row starts, and then the size of the row. The widest come first.
    fn offsets(&self, row: &[Ty]) -> Vec<usize> {
        let alignment = |ty| match ty {
            Ty::Real(dtype) => dtype.size(),
            _ => 8,
        };
        let mut slots = Vec::from_iter(row.iter().copied().enumerate());
        slots.sort_by_key(|&(_, ty)| Reverse(alignment(ty)));
        let (mut offsets, mut end) = (vec![0; row.len()], 0usize);
        for &(slot, ty) in &slots {
            offsets[slot] = end;
            end += alignment(ty) * self.fields_of(&[ty]).len();
        }
        offsets.push(end.next_multiple_of(slots.first().map_or(1, |&(_, ty)| alignment(ty))));
        offsets
    }

    /// The runtime's `Layout` of a row.
    fn layout(&self, row: &[Ty]) -> Operand<'c> {
        let offsets = self.offsets(row);
        let counted = row.iter().zip(&offsets).filter(|(ty, _)| ty.is_counted());
        let counted =
            Vec::from_iter(counted.map(|(ty, offset)| offset + usize::from(ty.is_array())));
        let words = [&[offsets[row.len()], counted.len()], &counted[..]].concat();
        let name = format!(".layout{words:?}")
            .replace(['[', ',', ']'], "")
            .replace(' ', ".");
        let global = self.module.get_global(&name).unwrap_or_else(|| {
            let words =
                Vec::from_iter(words.iter().map(|&it| self.int(it as i64).into_int_value()));
            let contents = self.context.i64_type().const_array(&words);
            let global = self.module.add_global(contents.get_type(), None, &name);
            global.set_initializer(&contents);
            global.set_linkage(Linkage::Private);
            global.set_constant(true);
            global
        });
        global.as_pointer_value().into()
    }

    /// Adds to an object's count, unless it is null or frozen. Frees it at zero.
    pub fn count_object(&self, object: Operand<'c>, change: i64) {
        let [exists, counted, after] = [self.block(), self.block(), self.block()];
        self.branch(self.compare(NE, object, self.null()), [exists, after]);
        self.enter(exists);
        let count = self.load(self.word(), object);
        self.classify(instruction(count), "count");
        let mut otherwise = after;
        if change < 0 {
            let (last, free) = (self.block(), self.block());
            self.enter(free);
            self.run("pycc_release_object", &[object]);
            self.jump(after);
            self.enter(last);
            self.branch(self.compare_with(EQ, count, 1), [free, after]);
            self.enter(exists);
            otherwise = last;
        }
        let stays = self.compare_with(SGT, count, i128::from(change < 0));
        self.branch(stays, [counted, otherwise]);
        self.enter(counted);
        let store = self.store(object, self.binary(Add, count, self.int(change)));
        self.classify(store, "count");
        self.jump(after);
        self.enter(after);
    }
}

impl<'c> Emitter<'_, 'c> {
    pub fn object(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        let first = self.scalar(data.args[0]);
        let result = match &data.op {
            Op::New(row) => {
                let object = code.call("pycc_new_object", &[code.layout(row), first]);
                self.require(inst, code.compare(NE, object, code.null()), &[]);
                vec![object]
            }
            Op::Get(field) => Vec::from_iter(self.places(inst, field).map(|(address, ty)| {
                let is_bool = field.ty() == Ty::BOOL;
                let stored = code.load(if is_bool { code.bytes(1) } else { ty }, address);
                code.classify(instruction(stored), &field.id.to_string());
                match is_bool {
                    true => code.in_register(stored, Dtype::Bool),
                    false => stored,
                }
            })),
            Op::Set(field) => {
                let parts = self.fields(&data.args[2..], &[field.ty()]);
                for ((address, _), mut part) in self.places(inst, field).zip(parts) {
                    if let Ty::Real(dtype) = field.ty() {
                        part = code.in_memory(part, dtype);
                    }
                    code.classify(code.store(address, part), &field.id.to_string());
                }
                return;
            }
            Op::Same => vec![code.compare(EQ, first, self.scalar(data.args[1]))],
            Op::Address => self.slots(&data.args),
            _ => {
                code.run("pycc_freeze", &[first]);
                return;
            }
        };
        self.bind(&data.results, &result);
    }

    /// The address and type of each field of the value that a `Get` or a `Set` moves.
    fn places(&self, inst: Inst, field: &Field) -> std::vec::IntoIter<(Operand<'c>, Type<'c>)> {
        let (code, args) = (self.code, &self.f[inst].args);
        let offsets = code.offsets(&field.row);
        let size = code.int(offsets[field.row.len()] as i64);
        let skipped = code.exact(Mul, self.scalar(args[1]), size);
        let row = code.step(self.scalar(args[0]), code.bytes(1), skipped);
        let start = code.step(
            row,
            code.bytes(1),
            code.int((HEADER + offsets[field.slot]) as i64),
        );
        let types = code.fields_of(&[field.ty()]).into_iter().enumerate();
        Vec::from_iter(types.map(|(position, ty)| (code.slot(start, position), ty))).into_iter()
    }
}
