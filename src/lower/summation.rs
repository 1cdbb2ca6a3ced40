//! NumPy's pairwise sum, as loops.
//!
//! NumPy halves a range until it is one *block*, sums that in eight lanes, and adds up the halves.
//! Two small stacks stand for the recursion: the lengths of right halves, and the sums of left ones.
//!
//! A simple element of one row is added straight to its lane. Any other is put in a buffer by a
//! loop that can vectorise, and `BlockSum` sums that.
//!
//! Threads take the ranges that the first few halvings give, so the sum is the same with them.

use super::grain::CHUNK_COST_BITS;
use super::nests::Nests;
use crate::ir::{
    Binary, Builder, CHUNK_BITS, Copier, End, Inst, Number, Op, SUM_BLOCK, SUM_LANES, Schedule,
    Step, Structured, Ty, Value, Values,
};
use crate::rewrite::Goal;
use crate::types::{Comparison, Dtype};

/// No length can be halved this often.
const DEEPEST: usize = 64;

/// An element of at most this many instructions is worth a copy for each lane.
const SMALL_ELEMENT: usize = 20;

struct Sum {
    inst: Inst,
    dtype: Dtype,
    shape: Values,
    goes_to_lanes: bool,
}

impl Sum {
    fn block(&self) -> usize {
        SUM_BLOCK / self.dtype.parts()
    }

    fn lanes(&self) -> usize {
        SUM_LANES / self.dtype.parts()
    }
}

impl Copier<'_, Nests> {
    pub fn pairwise_sum(&mut self, inst: Inst) -> Step {
        let (f, args) = (self.source.f, self.args(inst));
        let (shape, bounds) = args.split_at(args.len() - 2);
        let is_real = f[inst].results.len() == 1;
        let part = f.dtype(f[inst].results[0]);
        let dtype = if is_real {
            part
        } else {
            part.promote(Dtype::C64)
        };
        let shape = self.coalesce(inst, shape).unwrap_or_else(|| shape.into());
        let (start, length) = (bounds[0], self.b.exact(Binary::Sub, bounds[1], bounds[0]));

        let body = f.inside(inst);
        let is_plain =
            |&it: &Inst| f[it].regions.is_empty() && !matches!(f[it].op, Op::LibmWhere(_));
        let is_simple = body.len() <= SMALL_ELEMENT && body.iter().all(is_plain);
        let is_short = self.b.f[length].range.high < (SUM_LANES / dtype.parts()) as i128;
        let is_row = self.b.long_axes(&shape).len() <= 1;
        let is_quicker = is_short || (is_simple && self.edit.goal == Goal::Speed);
        let goes_to_lanes = is_row && (is_quicker || self.edit.is_on_gpu);
        let sum = Sum {
            inst,
            dtype,
            shape,
            goes_to_lanes,
        };
        match self.b.f[length].range.high <= sum.block() as i128 {
            true => self.block_sum(&sum, start, length),
            false if self.edit.has_threads => self.in_chunks(&sum, start, length),
            false if goes_to_lanes => self.short_or_by_halves(&sum, start, length),
            false => self.by_halves(&sum, start, length),
        }
    }

    /// A sum that does not fill the lanes takes less time than setting up for the halves.
    fn short_or_by_halves(&mut self, sum: &Sum, start: Value, length: Value) -> Step {
        let is_short = self
            .b
            .compare_with(Comparison::Lt, length, sum.lanes() as i128);
        self.if_else(is_short, |this, is_short| {
            if !is_short {
                return this.by_halves(sum, start, length);
            }
            let count = this.b.at_most(length, sum.lanes() - 1);
            this.in_lanes(sum, start, count)
        })
    }

    fn in_chunks(&mut self, sum: &Sum, start: Value, length: Value) -> Step {
        let (f, b) = (self.source.f, &mut self.b);
        let cost: usize = f.inside(sum.inst).iter().map(|&it| f[it].op.cost()).sum();
        // Every range that is halved must be longer than a block.
        let least =
            (CHUNK_COST_BITS - i64::from((cost + 1).ilog2())).max((2 * SUM_BLOCK).ilog2().into());
        let [zero, least] = [0, least].map(|it| b.int(it));
        let iterations = b.iterations(&[[zero, length]]);
        let grain = b.finest_grain(&iterations, least);
        let depth = b.exact(Binary::Sub, iterations.bits, grain);
        let depth = b.at_most(depth, CHUNK_BITS as usize);
        let is_whole = b.compare_with(Comparison::Eq, depth, 0);
        let is_whole = if self.edit.goal == Goal::Size {
            b.boolean(false)
        } else {
            is_whole
        };
        self.if_else(is_whole, |this, is_whole| match is_whole {
            true => this.by_halves(sum, start, length),
            false => this.at_depth(sum, [start, length], depth),
        })
    }

    /// Threads sum the ranges that so many halvings give.
    fn at_depth(&mut self, sum: &Sum, [start, length]: [Value; 2], depth: Value) -> Step {
        let b = &mut self.b;
        let [zero, one] = [0, 1].map(|it| b.int(it));
        let (count, partials) = (
            b.binary(Binary::Shl, one, depth),
            b.partial_totals(sum.dtype),
        );
        self.count(Schedule::Parallel, &[zero, count], &[], |this, _, chunk| {
            let range = this.b.descend(sum, [start, length], depth, chunk[0]);
            let total = this.by_halves(sum, range[0], range[1])?;
            this.b.store(partials, chunk, &total, None);
            Ok(Values::new())
        });
        self.b.count(
            Schedule::Fallback,
            &[zero, depth, count],
            &[Ty::INT],
            |b, _, params| {
                let pairs = b.halved(params[1], 1);
                b.count(Schedule::Fallback, &[zero, pairs], &[], |b, _, pair| {
                    let left = b.exact(Binary::Add, pair[0], pair[0]);
                    let [left, right] = [left, b.offset(left, 1)].map(|it| b.load(partials, &[it]));
                    let total = b.added(&left, &right);
                    b.store(partials, pair, &total, None);
                    Ok(Values::new())
                });
                Ok([pairs][..].into())
            },
        );
        Ok(self.b.load(partials, &[zero]))
    }

    fn by_halves(&mut self, sum: &Sum, start: Value, length: Value) -> Step {
        let stacks @ [rights, _] =
            [Dtype::I64, sum.dtype].map(|dtype| self.b.stack(dtype, DEEPEST));
        let initial = [start, length, self.b.int(0)];
        let block = self.b.int(sum.block() as i64);
        self.block(|this, done| {
            Err(this.repeat(&initial, &[Ty::INT; 3], |this, again, state| {
                let (b, start, length, depth) = (&mut this.b, state[0], state[1], state[2]);
                let is_long = b.compare(Comparison::Gt, length, block);
                b.if_else(is_long, |b, is_long| {
                    if !is_long {
                        return Ok(Values::new());
                    }
                    let left = b.left_half(sum, length);
                    let (right, deeper) = (b.exact(Binary::Sub, length, left), b.offset(depth, 1));
                    b.store(rights, &[depth], &[right], None);
                    Err(b.end(End::Next(again, [start, left, deeper][..].into())))
                })?;
                let count = b.at_most(length, sum.block());
                let total = this.block_sum(sum, start, count)?;
                let rest = this.b.ascend(stacks, depth, &total, done)?;
                Ok([this.b.exact(Binary::Add, start, count), rest[0], rest[1]][..].into())
            }))
        })
    }

    fn block_sum(&mut self, sum: &Sum, first: Value, count: Value) -> Step {
        match sum.goes_to_lanes {
            true => self.in_lanes(sum, first, count),
            false => self.in_buffer(sum, first, count),
        }
    }

    fn in_lanes(&mut self, sum: &Sum, first: Value, count: Value) -> Step {
        let (zero, lanes) = (self.b.int(0), self.b.int(sum.lanes() as i64));
        let nothing = vec![self.b.number(sum.dtype.part(), Number::Float(-0.0)); SUM_LANES];
        let rounds = self.b.halved(count, sum.lanes().ilog2());
        let position = |b: &mut Builder, round| {
            let offset = b.exact(Binary::Mul, round, lanes);
            b.exact(Binary::Add, first, offset)
        };
        let has_rounds = self.b.compare_with(Comparison::Gt, rounds, 0);
        let total = self.if_else(has_rounds, |this, has_rounds| {
            if !has_rounds {
                return Ok(nothing[..sum.dtype.parts()].into());
            }
            let (args, types) = (
                [&[zero, rounds], &nothing[..]].concat(),
                this.b.f.types(&nothing),
            );
            let totals = this.count(Schedule::Ordered, &args, &types, |this, _, params| {
                let (start, mut next) = (position(&mut this.b, params[0]), Values::new());
                for (lane, total) in params[1..].chunks(sum.dtype.parts()).enumerate() {
                    let column = this.b.offset(start, lane as i64);
                    next.extend(this.accumulate(sum, total, column)?);
                }
                Ok(next)
            });
            Ok(match this.edit.is_on_gpu {
                true => this.b.added_in_pairs(&totals, sum.dtype.parts()),
                false => this.b.sum_of_lanes(sum, &totals),
            })
        })?;
        let (rest, last_lane) = (position(&mut self.b, rounds), self.b.offset(lanes, -1));
        let left_over = if self.b.f.integer(rounds) == Some(0) {
            count
        } else {
            self.b.binary(Binary::And, count, last_lane)
        };
        let args = [&[zero, left_over], &total[..]].concat();
        let is_constant = self.b.f.integer(left_over).is_some();
        let schedule = if is_constant {
            Schedule::Ordered
        } else {
            Schedule::Fallback
        };
        Ok(self.count(
            schedule,
            &args,
            &Ty::element(sum.dtype),
            |this, _, params| {
                let column = this.b.exact(Binary::Add, rest, params[0]);
                this.accumulate(sum, &params[1..], column)
            },
        ))
    }

    fn accumulate(&mut self, sum: &Sum, total: &[Value], column: Value) -> Step {
        let only_row = self.b.int(0);
        let index = self.b.row_index(&sum.shape, only_row, column);
        let element = self.element(sum.inst, &index)?;
        Ok(self.b.added(total, &element))
    }

    fn in_buffer(&mut self, sum: &Sum, first: Value, count: Value) -> Step {
        let (zero, buffer) = (self.b.int(0), self.b.stack(sum.dtype, sum.block()));
        let long = Vec::from_iter(
            self.b
                .long_axes(&sum.shape)
                .iter()
                .map(|&axis| sum.shape[axis]),
        );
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
                        let taken = b.at_most(taken, sum.block());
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

    fn added_in_pairs(&mut self, totals: &[Value], parts: usize) -> Values {
        if totals.len() == parts {
            return totals.into();
        }
        let (left, right) = totals.split_at(totals.len() / 2);
        let [left, right] = [left, right].map(|it| self.added_in_pairs(it, parts));
        self.added(&left, &right)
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
        let mut long = self.long_axes(shape);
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

    fn left_half(&mut self, sum: &Sum, length: Value) -> Value {
        let (half, whole_lanes) = (self.halved(length, 1), self.int(-(sum.lanes() as i64)));
        self.binary(Binary::And, half, whole_lanes)
    }

    /// The start and length of a range that some halvings give. The bits of `path` say which.
    fn descend(&mut self, sum: &Sum, range: [Value; 2], depth: Value, path: Value) -> Values {
        let args = [self.int(0), depth, range[0], range[1]];
        self.count(Schedule::Fallback, &args, &[Ty::INT; 2], |b, _, params| {
            let (start, length, left) = (params[1], params[2], b.left_half(sum, params[2]));
            let below = b.exact(Binary::Sub, depth, params[0]);
            let below = b.offset(below, -1);
            let turns = b.binary(Binary::Shr, path, below);
            let turn = b.at_most(turns, 1);
            let is_right = b.compare_with(Comparison::Ne, turn, 0);
            let right = [
                b.exact(Binary::Add, start, left),
                b.exact(Binary::Sub, length, left),
            ];
            let halves = right.into_iter().zip([start, left]);
            Ok(halves
                .map(|(right, left)| b.select(is_right, right, left))
                .collect())
        })
    }

    fn halved(&mut self, number: Value, times: u32) -> Value {
        let times = self.int(times.into());
        self.binary(Binary::Shr, number, times)
    }

    /// A number between 0 and the limit, in a form that tells later passes that it is small.
    fn at_most(&mut self, number: Value, limit: usize) -> Value {
        let mask = self.int((limit + 1).next_power_of_two() as i64 - 1);
        self.binary(Binary::And, number, mask)
    }

    /// Through memory, from where LLVM sees that the lanes make one vector.
    fn sum_of_lanes(&mut self, sum: &Sum, totals: &[Value]) -> Values {
        let (buffer, count) = (
            self.stack(sum.dtype, sum.lanes()),
            self.int(sum.lanes() as i64),
        );
        for (lane, total) in totals.chunks(sum.dtype.parts()).enumerate() {
            let lane = self.int(lane as i64);
            self.store(buffer, &[lane], total, None);
        }
        self.emit(
            Op::BlockSum,
            &[buffer, count],
            &Ty::element(sum.dtype),
            None,
        )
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
        let started = self.int(0);
        let (args, types) = (
            [&[started, self.at_most(depth, DEEPEST - 1)], total].concat(),
            self.f.types(total),
        );
        self.block(|b, found| {
            let whole = b.count(Schedule::Fallback, &args, &types, |b, _, params| {
                let (depth, total) = (b.exact(Binary::Sub, depth, params[0]), &params[1..]);
                let parent = [b.offset(depth, -1)];
                let right = b.load(rights, &parent)[0];
                let is_left = b.compare(Comparison::Ne, right, started);
                b.if_else(is_left, |b, is_left| {
                    if !is_left {
                        let left = b.load(lefts, &parent);
                        return Ok(b.added(&left, total));
                    }
                    b.store(lefts, &parent, total, None);
                    b.store(rights, &parent, &[started], None);
                    Err(b.end(End::Exit(found, [right, depth][..].into())))
                })
            });
            Err(b.end(End::Exit(done, whole)))
        })
    }
}
