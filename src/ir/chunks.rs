//! Cuts loops into the *chunks* that threads take.
//!
//! A chunk has `2 ** grain` iterations. That follows from the loop and from what its body costs, and
//! never from the number of threads, so totals that are joined in the order of the chunks repeat.
//! A *split* keeps the loop as it was for when it is one chunk, so that small inputs lose no time.
//!
//! ```text
//! v5 = grain v3, v4, 0
//! v6 = eq v5, v4
//! if v6 {
//!     for v0, v1 {(i) ..}
//! } {
//!     for parallel 0, v7 {(chunk)
//!         for v11, v14 {(i) ..}
//!     }
//! }
//! ```

use super::{Binary, Builder, Def, Function, Inst, Op, Ty, Unary, Value};
use crate::types::{Comparison, Dtype};

/// There are at most 2 to this power. `runtime/core/src/parallel.rs` has room for them.
pub const CHUNK_BITS: i64 = 8;
pub const MOST_CHUNKS: i64 = 1 << CHUNK_BITS;

/// One loop of a nest.
#[derive(Clone, Copy)]
struct Level {
    bounds: [Value; 2],
    /// The position of its last iteration, and how many bits that has.
    last: Value,
    bits: Value,
}

/// The iterations of a nest, outermost loop first.
pub struct Iterations {
    levels: Vec<Level>,
    /// The grain that makes them one chunk.
    pub bits: Value,
}

pub struct Chunks {
    /// Each with its part of the grain.
    levels: Vec<(Level, Value)>,
    pub count: Value,
}

impl Function {
    /// The `Grain` that an instruction tests, if it is a split.
    pub fn grain_of_split(&self, inst: Inst) -> Option<Inst> {
        let condition = self[inst]
            .args
            .first()
            .filter(|_| self[inst].op == Op::If)?;
        let (_, operands) = self.expression(*condition)?;
        operands
            .iter()
            .find_map(|&operand| match self[operand].def {
                Def::Result(grain) if self[grain].op == Op::Grain => Some(grain),
                _ => None,
            })
    }
}

impl Builder {
    /// How many bits a number has that is not negative.
    pub fn bit_length(&mut self, number: Value) -> Value {
        let (all, zeros) = (self.int(64), self.unary(Unary::Clz, number));
        self.exact(Binary::Sub, all, zeros)
    }

    pub fn at_least(&mut self, number: Value, least: i64) -> Value {
        let least = self.int(least);
        self.binary(Binary::Max, number, least)
    }

    /// A loop that is longer than an int can say is cut short: nothing gets to its end.
    pub fn iterations(&mut self, nest: &[[Value; 2]]) -> Iterations {
        let (mut levels, mut all) = (Vec::new(), self.int(0));
        for &bounds @ [start, stop] in nest {
            let (end, longest) = (self.binary(Binary::Max, start, stop), self.int(i64::MAX));
            let trips = self.binary(Binary::Sub, end, start);
            let has_wrapped = self.compare_with(Comparison::Lt, trips, 0);
            let trips = self.select(has_wrapped, longest, trips);
            let trips = self.at_least(trips, 1);
            let last = self.offset(trips, -1);
            let bits = self.bit_length(last);
            all = self.exact(Binary::Add, all, bits);
            levels.push(Level { bounds, last, bits });
        }
        Iterations { levels, bits: all }
    }

    /// The finest grain that is at least `least`, and that gives no more chunks than there can be.
    pub fn finest_grain(&mut self, iterations: &Iterations, least: Value) -> Value {
        let needed = self.offset(iterations.bits, -CHUNK_BITS);
        let (least, needed) = (self.at_least(least, 0), self.at_least(needed, 0));
        let grain = self.binary(Binary::Max, least, needed);
        self.binary(Binary::Min, grain, iterations.bits)
    }

    /// Leaves it to a pass to make the grain coarser than `least`, if iterations cost little.
    /// Also gives the condition of the split.
    pub fn open_grain(
        &mut self,
        iterations: &Iterations,
        least: Value,
        setup: Value,
    ) -> [Value; 2] {
        let args = [self.finest_grain(iterations, least), iterations.bits, setup];
        let grain = self.emit(Op::Grain, &args, &[Ty::INT], None)[0];
        [grain, self.compare(Comparison::Eq, grain, iterations.bits)]
    }

    /// Inner loops are cut only where a chunk has one iteration of those around them. They are cut
    /// into a power of two of pieces, which takes no division and leaves some chunks empty.
    pub fn chunks(&mut self, iterations: &Iterations, grain: Value) -> Chunks {
        let (mut left, mut levels) = (grain, Vec::new());
        let (mut pieces, mut inner_bits) = (self.int(1), self.int(0));
        for &level in iterations.levels.iter().rev() {
            let own = self.binary(Binary::Min, left, level.bits);
            let own = self.shift_count(own);
            let last_piece = self.binary(Binary::Shr, level.last, own);
            let (one, shift) = (self.int(1), self.shift_count(inner_bits));
            let count = self.binary(Binary::Add, last_piece, one);
            pieces = self.binary(Binary::Shl, count, shift);
            let spare = self.exact(Binary::Sub, level.bits, own);
            inner_bits = self.exact(Binary::Add, inner_bits, spare);
            left = self.exact(Binary::Sub, left, own);
            levels.insert(0, (level, own));
        }
        let (most, pieces) = (self.int(MOST_CHUNKS), self.at_least(pieces, 1));
        let count = self.binary(Binary::Min, pieces, most);
        Chunks { levels, count }
    }

    /// The bounds of each loop in one chunk, in a form that shows them to be within its own.
    pub fn bounds_in(&mut self, chunks: &Chunks, mut chunk: Value) -> Vec<[Value; 2]> {
        let mut all = Vec::new();
        for (depth, &(level, grain)) in chunks.levels.iter().enumerate().rev() {
            let mut piece = chunk;
            if depth > 0 {
                let spare = self.exact(Binary::Sub, level.bits, grain);
                let spare = self.shift_count(spare);
                let mask = self.low_bits(spare);
                piece = self.binary(Binary::And, chunk, mask);
                chunk = self.binary(Binary::Shr, chunk, spare);
            }
            let (first, mask) = (self.binary(Binary::Shl, piece, grain), self.low_bits(grain));
            let last = self.binary(Binary::Or, first, mask);
            let (last, one) = (self.binary(Binary::Min, last, level.last), self.int(1));
            let ([start, stop], end) = (level.bounds, self.binary(Binary::Add, last, one));
            let [first, end] = [first, end].map(|it| self.binary(Binary::Add, start, it));
            let bounds = [(Binary::Max, first, start), (Binary::Min, end, stop)];
            all.insert(0, bounds.map(|(op, a, b)| self.binary(op, a, b)));
        }
        all
    }

    /// Room for a number from each chunk.
    pub fn partial_totals(&mut self, dtype: Dtype) -> Value {
        let length = self.int(MOST_CHUNKS);
        let ty = Ty::contiguous(dtype, 1);
        self.emit(Op::Stack { zeroed: false }, &[length], &[ty], None)[0]
    }

    fn shift_count(&mut self, count: Value) -> Value {
        let mask = self.int(63);
        self.binary(Binary::And, count, mask)
    }

    fn low_bits(&mut self, count: Value) -> Value {
        let ones = self.int(-1);
        let high = self.binary(Binary::Shl, ones, count);
        self.binary(Binary::Xor, high, ones)
    }
}
