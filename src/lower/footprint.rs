//! Whether an `Assign` may overwrite an element that it has yet to read.
//!
//! The *footprint* of a load is the view of its array that it reads over the whole assignment.

use super::nests::Nests;
use crate::ir::{Axis, Binary, Copier, Def, Inst, Op, Ty, Value, Walk};

impl Copier<'_, Nests> {
    pub fn conflict(&mut self, assign: Inst, target: Value) -> Value {
        let f = self.source.f;
        let mut any = self.b.boolean(false);
        for reader in f.inside(assign) {
            let data = &f[reader];
            if data.op.is_pure() {
                continue;
            }
            for &array in &data.args {
                if !self.edit.aliases.may_overlap(f[assign].args[0], array) {
                    continue;
                }
                let (read, elementwise) = match data.op {
                    _ if !f.precedes(f.base(array), assign) => return self.b.boolean(true),
                    Op::Load if f.precedes(array, assign) => {
                        self.footprint(assign, target, &data.args)
                    }
                    _ => (self.value(f.base(array)), false),
                };
                let conflict =
                    self.b
                        .pure(Op::Conflicts { elementwise }, &[target, read], Ty::BOOL);
                any = self.b.binary(Binary::Or, any, conflict);
            }
        }
        any
    }

    /// Also says whether the view is exact. Otherwise it has all of each axis that is irregular.
    fn footprint(&mut self, assign: Inst, target: Value, load: &[Value]) -> (Value, bool) {
        let (array, mut shape) = (self.value(load[0]), self.b.shape(target));
        let (rank, mut axes) = (shape.len(), Vec::new());
        for (along, &position) in load[1..].iter().enumerate() {
            axes.push(self.axis(assign, position).unwrap_or_else(|| {
                shape.push(self.b.dim(array, along));
                self.b.plain_axis(Walk::Along(shape.len() - 1))
            }));
        }
        (self.b.view(array, &shape, &axes), shape.len() == rank)
    }

    /// A position as `start + step * index[axis]`.
    fn axis(&mut self, assign: Inst, position: Value) -> Option<Axis> {
        let f = self.source.f;
        if f.precedes(position, assign) {
            let start = self.value(position);
            return Some(Axis {
                start,
                ..self.b.plain_axis(Walk::Fixed)
            });
        }
        if f[position].def == Def::Param(assign) {
            let axis = f[f[assign].regions[0]]
                .params
                .iter()
                .position(|&it| it == position)?;
            return Some(self.b.plain_axis(Walk::Along(axis)));
        }
        let (&(Op::Binary(op) | Op::Exact(op)), &[a, b]) = f.expression(position)? else {
            return None;
        };
        let (moving, fixed) = match op {
            Binary::Add | Binary::Mul if f.precedes(a, assign) => (b, a),
            Binary::Add | Binary::Mul | Binary::Stretch if f.precedes(b, assign) => (a, b),
            _ => return None,
        };
        let (axis, fixed) = (self.axis(assign, moving)?, self.value(fixed));
        Some(Axis {
            walk: axis.walk,
            start: self.b.binary(op, axis.start, fixed),
            step: if op == Binary::Add {
                axis.step
            } else {
                self.b.binary(op, axis.step, fixed)
            },
        })
    }
}
