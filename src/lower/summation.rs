//! NumPy's pairwise sum, as loops.
//!
//! NumPy halves a range until it is one *block*, sums that in eight lanes, and adds up the halves.
//! Here a loop that can vectorise puts a block's elements in a buffer, and `BlockSum` sums it. Two
//! small stacks stand for the recursion: the lengths of right halves, and the sums of left ones.

use super::nests::Nests;
use crate::ir::{
    Binary, Builder, Copier, End, Inst, Number, Op, Schedule, Step, Structured, Ty, Value, Values,
};
use crate::rewrite::Goal;
use crate::types::{Comparison, Dtype};

/// In real numbers, of which a complex element has two.
const BLOCK: usize = 128;
const LANES: usize = 8;

/// No length can be halved this often.
const DEEPEST: usize = 64;

/// An element of at most this many instructions gets a second loop, for very short sums.
const SMALL_ELEMENT: usize = 32;

struct Sum {
    inst: Inst,
    dtype: Dtype,
    shape: Values,
    start: Value,
    length: Value,
}

impl Copier<'_, Nests> {
    pub fn pairwise_sum(&mut self, inst: Inst) -> Step {
        let (f, args) = (self.source.f, self.args(inst));
        let (shape, bounds) = args.split_at(args.len() - 2);
        let is_real = f[inst].results.len() == 1;
        let part = f.dtype(f[inst].results[0]);
        let sum = Sum {
            inst,
            dtype: if is_real {
                part
            } else {
                part.promote(Dtype::C64)
            },
            shape: self.coalesce(inst, shape).unwrap_or_else(|| shape.into()),
            start: bounds[0],
            length: self.b.exact(Binary::Sub, bounds[1], bounds[0]),
        };
        let body = f.inside(inst);
        let is_small = body.len() <= SMALL_ELEMENT && !body.iter().any(|&it| f[it].op.repeats());
        let long_axes = sum
            .shape
            .iter()
            .filter(|&&n| self.b.f.integer(n) != Some(1));
        let is_row = long_axes.count() <= 1;
        let is_short = (self.b).compare_with(
            Comparison::Lt,
            sum.length,
            (LANES / sum.dtype.parts()) as i128,
        );
        let is_certain = self.b.truth(is_short).is_some();
        if !(is_row && (is_certain || (is_small && self.edit.goal == Goal::Speed))) {
            return self.by_halves(&sum);
        }
        self.if_else(is_short, |this, short| match short {
            true => Ok(this.one_by_one(&sum)),
            false => this.by_halves(&sum),
        })
    }

    fn one_by_one(&mut self, sum: &Sum) -> Values {
        let nothing = self.b.number(sum.dtype.part(), Number::Float(-0.0));
        let mut args = vec![sum.start, self.b.exact(Binary::Add, sum.start, sum.length)];
        args.resize(2 + sum.dtype.parts(), nothing);
        let first_row = self.b.int(0);
        self.count(
            Schedule::Fallback,
            &args,
            &Ty::element(sum.dtype),
            |this, _, params| {
                let index = this.b.row_index(&sum.shape, first_row, params[0]);
                let element = this.element(sum.inst, &index)?;
                Ok(this.b.added(&params[1..], &element))
            },
        )
    }

    fn by_halves(&mut self, sum: &Sum) -> Step {
        let block = BLOCK / sum.dtype.parts();
        let buffer = self.b.stack(sum.dtype, block);
        if self.b.f[sum.length].range.high <= block as i128 {
            return self.block_sum(sum, buffer, sum.start, sum.length);
        }
        let (rights, lefts) = (
            self.b.stack(Dtype::I64, DEEPEST),
            self.b.stack(sum.dtype, DEEPEST),
        );
        let initial = [sum.start, sum.length, self.b.int(0)];
        self.block(|this, done| {
            Err(this.repeat(&initial, &[Ty::INT; 3], |this, _, state| {
                let leaf = this.b.descend(sum.dtype, rights, state[1], state[2])?;
                let total = this.block_sum(sum, buffer, state[0], leaf[0])?;
                let rest = this.b.ascend([rights, lefts], leaf[1], &total, done)?;
                Ok([
                    this.b.exact(Binary::Add, state[0], leaf[0]),
                    rest[0],
                    rest[1],
                ][..]
                    .into())
            }))
        })
    }

    fn block_sum(&mut self, sum: &Sum, buffer: Value, first: Value, count: Value) -> Step {
        let zero = self.b.int(0);
        let long: Vec<Value> = (sum.shape.iter().copied())
            .filter(|&n| self.b.f.integer(n) != Some(1))
            .collect();
        if let [_, .., width] = long[..] {
            let (row, column) = (
                self.b.binary(Binary::FloorDiv, first, width),
                self.b.binary(Binary::Mod, first, width),
            );
            self.block(|this, full| {
                Err(
                    this.repeat(&[zero, row, column], &[Ty::INT; 3], |this, _, state| {
                        let (b, filled) = (&mut this.b, state[0]);
                        let is_full = b.compare(Comparison::Ge, filled, count);
                        b.exit_if(is_full, full, &[])?;
                        let (room, rest) = (
                            b.exact(Binary::Sub, count, filled),
                            b.exact(Binary::Sub, width, state[2]),
                        );
                        let taken = b.binary(Binary::Min, room, rest);
                        this.gather(sum, buffer, state, taken);
                        Ok([
                            this.b.exact(Binary::Add, filled, taken),
                            this.b.offset(state[1], 1),
                            zero,
                        ][..]
                            .into())
                    }),
                )
            })?;
        } else {
            self.gather(sum, buffer, &[zero, zero, first], count);
        }
        Ok(self.b.emit(
            Op::BlockSum,
            &[buffer, count],
            &Ty::element(sum.dtype),
            None,
        ))
    }

    /// Puts part of one row in the buffer. `place` is the slot there, the row and the column.
    fn gather(&mut self, sum: &Sum, buffer: Value, place: &[Value], count: Value) {
        let bounds = [self.b.int(0), count];
        self.count(Schedule::Independent, &bounds, &[], |this, _, counter| {
            let [slot, column] =
                [place[0], place[2]].map(|from| this.b.exact(Binary::Add, from, counter[0]));
            let index = this.b.row_index(&sum.shape, place[1], column);
            let element = this.element(sum.inst, &index)?;
            this.b.store(buffer, &[slot], &element, None);
            Ok(Values::new())
        });
    }
}

impl Builder {
    fn stack(&mut self, dtype: Dtype, length: usize) -> Value {
        let length = self.int(length as i64);
        self.emit(
            Op::Stack { zeroed: false },
            &[length],
            &[Ty::contiguous(dtype, 1)],
            None,
        )[0]
    }

    fn added(&mut self, a: &[Value], b: &[Value]) -> Values {
        a.iter()
            .zip(b)
            .map(|(&a, &b)| self.binary(Binary::Add, a, b))
            .collect()
    }

    /// The index of a column of a row. Rows lie along the last axis that may be longer than 1.
    fn row_index(&mut self, shape: &[Value], mut row: Value, column: Value) -> Vec<Value> {
        let mut index = vec![self.int(0); shape.len()];
        let mut long: Vec<usize> = (0..shape.len())
            .filter(|&axis| self.f.integer(shape[axis]) != Some(1))
            .collect();
        long.pop().into_iter().for_each(|last| index[last] = column);
        for &axis in long.iter().skip(1).rev() {
            index[axis] = self.binary(Binary::Mod, row, shape[axis]);
            row = self.binary(Binary::FloorDiv, row, shape[axis]);
        }
        long.first()
            .into_iter()
            .for_each(|&first| index[first] = row);
        index
    }

    /// Takes left halves until one is a block. Gives its length and the new depth.
    fn descend(&mut self, dtype: Dtype, rights: Value, length: Value, depth: Value) -> Step {
        let whole_lanes = self.int(-((LANES / dtype.parts()) as i64));
        self.block(|b, found| {
            Err(b.repeat(&[length, depth], &[Ty::INT; 2], |b, _, state| {
                let is_block =
                    b.compare_with(Comparison::Le, state[0], (BLOCK / dtype.parts()) as i128);
                b.exit_if(is_block, found, state)?;
                let one = b.int(1);
                let half = b.binary(Binary::Shr, state[0], one);
                let left = b.binary(Binary::And, half, whole_lanes);
                let right = b.exact(Binary::Sub, state[0], left);
                b.store(rights, &state[1..], &[right], None);
                Ok([left, b.offset(state[1], 1)][..].into())
            }))
        })
    }

    /// Adds the halves that are complete. Gives the length and depth of the next right half, or
    /// leaves `done` with the whole sum. A right half that has been started is marked with 0.
    fn ascend(
        &mut self,
        [rights, lefts]: [Value; 2],
        depth: Value,
        total: &[Value],
        done: Inst,
    ) -> Step {
        let initial = [&[depth], total].concat();
        let types = self.f.types(&initial);
        self.block(|b, found| {
            Err(b.repeat(&initial, &types, |b, _, state| {
                let (depth, total) = (state[0], &state[1..]);
                let is_root = b.compare_with(Comparison::Eq, depth, 0);
                b.exit_if(is_root, done, total)?;
                let parent = [b.offset(depth, -1)];
                let right = b.load(rights, &parent)[0];
                let is_left = b.compare_with(Comparison::Ne, right, 0);
                b.if_else(is_left, |b, is_left| {
                    if !is_left {
                        let left = b.load(lefts, &parent);
                        return Ok(parent.into_iter().chain(b.added(&left, total)).collect());
                    }
                    let started = b.int(0);
                    b.store(lefts, &parent, total, None);
                    b.store(rights, &parent, &[started], None);
                    Err(b.end(End::Exit(found, [right, depth][..].into())))
                })
            }))
        })
    }
}
