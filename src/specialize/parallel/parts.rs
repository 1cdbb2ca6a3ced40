//! Where each chunk leaves its parts of the totals.

use super::totals::Total;
use crate::hir::Name;
use crate::ir::{self, MOST_CHUNKS, Op, Structured, Ty};
use crate::specialize::form::Form;
use crate::specialize::heap::Sort;
use crate::specialize::objects::RowOf;
use crate::specialize::value::Value;
use crate::specialize::{Eval, Specializer};
use crate::types::{Dtype, Kind};

pub enum Shelf {
    /// Numbers, as the bits of their widest dtypes. A tuple of this form is stored at each multiple
    /// of its size, which is learnt from the first.
    Stack(ir::Value, Form),
    Rows(RowOf),
}

fn widest(dtype: Dtype) -> Dtype {
    if dtype.kind() == Kind::Float {
        Dtype::F64
    } else {
        Dtype::U64
    }
}

impl Specializer<'_> {
    pub(super) fn shelf(&mut self, count: ir::Value, holds_counted: bool) -> Shelf {
        if holds_counted {
            let rows = self.type_here(Sort::Rows);
            let rows = self.new_rows(rows, count);
            return Shelf::Rows(self.first_row(&rows).expect("it is an object"));
        }
        Shelf::Stack(self.b().partial_totals(Dtype::U64), Form::Poison)
    }

    fn places(&mut self, chunk: ir::Value, width: usize) -> Vec<ir::Value> {
        let size = self.b().int(width as i64);
        let first = self.b().exact(ir::Binary::Mul, chunk, size);
        (0..width)
            .map(|it| self.b().offset(first, it as i64))
            .collect()
    }

    pub(super) fn shelve(
        &mut self,
        shelf: &mut Shelf,
        chunk: ir::Value,
        totals: &[Total],
    ) -> Eval<()> {
        let parts = Value::tuple(self.current_parts(totals).into_iter().map(|it| it.value));
        let (array, form) = match shelf {
            Shelf::Stack(array, form) => (*array, form),
            &mut Shelf::Rows(rows) => {
                return self.put_field(
                    RowOf {
                        position: chunk,
                        ..rows
                    },
                    &Name::from("parts"),
                    &parts,
                );
            }
        };
        *form = self.form(&parts);
        let slots = self.flatten(&parts, form);
        let length = self.b().int(MOST_CHUNKS * slots.len().max(1) as i64);
        if let ir::Def::Result(stack) = self.f()[array].def {
            self.b().f[stack].args[0] = length;
        }
        for (place, slot) in self.places(chunk, slots.len()).into_iter().zip(slots) {
            let b = self.b();
            let wide = b.cast(slot, widest(b.f.dtype(slot)));
            let bits = b.pure(Op::Bitcast, &[wide], Ty::Real(Dtype::U64));
            b.store(array, &[place], &[bits], None);
        }
        Ok(())
    }

    pub(super) fn unshelve(&mut self, shelf: &Shelf, chunk: ir::Value) -> Eval<Vec<Value>> {
        let parts = match *shelf {
            Shelf::Rows(rows) => self.read_field(
                RowOf {
                    position: chunk,
                    ..rows
                },
                &Name::from("parts"),
            )?,
            Shelf::Stack(array, ref form) => {
                let (types, mut slots) = (form.slots(), Vec::new());
                for (place, ty) in self.places(chunk, types.len()).into_iter().zip(types) {
                    let (Ty::Real(dtype), b) = (ty, self.b()) else {
                        unreachable!("counted values are kept in rows");
                    };
                    let bits = b.load(array, &[place]);
                    let wide = b.pure(Op::Bitcast, &bits, Ty::Real(widest(dtype)));
                    slots.push(b.cast(wide, dtype));
                }
                self.unflatten(form, &mut slots.as_slice())
            }
        };
        Ok(parts.parts().cloned().collect())
    }
}
