//! Whether an `Assign` may overwrite an element that it has yet to read.
//!
//! The *footprint* of a load is the view of its array that it reads over the whole assignment.

use super::nests::Nests;
use crate::ir::{Axis, Binary, Builder, Copier, Def, Inst, Interval, Op, Ty, Value, Walk};
use crate::types::{Comparison, Layout};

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
                let can_meet = self.b.can_meet(target, read, elementwise);
                let conflict = self.b.binary(Binary::And, can_meet, conflict);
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

impl Builder {
    /// False if two views of one array have no element in common, or none at different indices
    /// if `elementwise`. Their addresses cannot tell that of two columns.
    fn can_meet(&mut self, target: Value, read: Value, elementwise: bool) -> Value {
        let mut can_meet = self.boolean(true);
        let [Some((base, ours)), Some((other, theirs))] = [target, read].map(|it| self.moves(it))
        else {
            return can_meet;
        };
        if base != other || !matches!(self.f.array_type(base).layout, Layout::C | Layout::Fortran) {
            return can_meet;
        }
        let pairs = || ours.iter().copied().zip(theirs.iter().copied());
        let in_step = |(a, b): (Axis, Axis)| {
            a.walk == b.walk && (a.walk == Walk::Fixed || (a.start, a.step) == (b.start, b.step))
        };
        if elementwise && pairs().all(in_step) {
            return self.boolean(false);
        }
        for (a, b) in pairs().filter(|&(a, b)| a.walk == Walk::Fixed || a.start != b.start) {
            for (first, second, view) in [(a, b, read), (b, a, target)] {
                let rises = first.walk == Walk::Fixed || self.f[first.step].range.low >= 0;
                if let Some(end) = self.end_of(view, second).filter(|_| rises) {
                    let is_before = self.compare(Comparison::Lt, first.start, end);
                    can_meet = self.binary(Binary::And, can_meet, is_before);
                }
            }
        }
        can_meet
    }

    /// The array that a view is directly of, and how it moves along each axis there.
    fn moves(&self, view: Value) -> Option<(Value, Vec<Axis>)> {
        let (Op::View(walks), args) = self.f.expression(view)? else {
            return None;
        };
        let axes = Axis::of_view(walks, args).1;
        let is_stretched = |axis: &Axis| matches!(axis.walk, Walk::Stretched(_));
        (!axes.iter().any(is_stretched)).then_some((args[0], axes))
    }

    /// A position beyond all that a view reaches on an axis of its base.
    fn end_of(&mut self, view: Value, axis: Axis) -> Option<Value> {
        let length = match axis.walk {
            Walk::Along(to) if self.f[axis.step].range.within(Interval::new(0, 1)) => {
                self.dim(view, to)
            }
            Walk::Fixed => self.int(1),
            _ => return None,
        };
        Some(self.binary(Binary::Add, axis.start, length))
    }
}
