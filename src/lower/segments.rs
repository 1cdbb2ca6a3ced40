//! Cuts a loop into *segments* at the places where an index jumps, as that of a rolled array does.
//!
//! ```text
//! for i in 0..n                                for each segment, from `start`
//!     p = i - s                     becomes        jump = select start - s < 0, n, 0
//!     load a, select p < 0, p + n, p               for i in the segment: load a, i - s + jump
//! ```
//!
//! Within a segment the loads are of neighbours, and so can vectorise. The body is not copied.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::loops::is_innermost;
use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Schedule, Step, Structured, Ty, Value};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::Comparison;

/// The difference of two numbers of this size cannot overflow.
const LARGEST: i128 = 1 << 61;

pub struct CutSegments;

/// `select position < limit, position + by, position`.
#[derive(Clone, Copy)]
struct Jump {
    position: Value,
    limit: Value,
    by: Value,
}

/// How a loop works out the indices that jump.
#[derive(Clone, Default)]
struct Indices {
    insts: BTreeSet<Inst>,
    jumps: BTreeMap<Inst, Jump>,
}

#[derive(Default)]
pub struct Segments {
    loops: FxHashMap<Inst, Indices>,
    /// For each jump in the current segment, its position in the source and what is added to that.
    settled: FxHashMap<Inst, [Value; 2]>,
}

impl Rewrite for CutSegments {
    const NAME: &'static str = "cut-segments";
    type Match = Segments;

    fn find(f: &Function, context: &Context) -> Option<Segments> {
        let mut loops = (context.goal == Goal::Speed).then(|| f.all_insts())?;
        loops.retain(|&it| {
            f[it].op == Op::For(Schedule::Independent)
                && f[it].results.is_empty()
                && is_innermost(f, it)
        });
        let found = loops.into_iter().map(|it| (it, Indices::of(f, it)));
        let loops = FxHashMap::from_iter(found.filter(|(_, it)| !it.jumps.is_empty()));
        (!loops.is_empty()).then(|| Segments {
            loops,
            ..Segments::default()
        })
    }

    fn apply(f: &mut Function, segments: Segments, _: &Context) {
        *f = Copier::run(f, segments);
    }
}

impl Indices {
    fn of(f: &Function, looped: Inst) -> Self {
        let body = &f[f[looped].regions[0]];
        // The values that go up by one in each iteration, but for jumps.
        let mut rising = FxHashMap::from_iter([(body.params[0], Self::default())]);
        let mut used = Self::default();
        for &inst in &body.insts {
            let is_fixed = |value| f.precedes(value, looped);
            let (from, jump) = match (&f[inst].op, f[inst].args.as_slice()) {
                (Op::Exact(Binary::Add | Binary::Sub), &[a, b]) if is_fixed(b) => (a, None),
                (Op::Exact(Binary::Add), &[a, b]) if is_fixed(a) => (b, None),
                (Op::Select, &[test, moved, position]) => {
                    match Jump::of(f, test, moved, position) {
                        Some(jump) if is_fixed(jump.limit) && is_fixed(jump.by) => {
                            (position, Some(jump))
                        }
                        _ => continue,
                    }
                }
                (Op::Load, [_, .., last]) if let Some(indices) = rising.get(last) => {
                    used.insts.extend(&indices.insts);
                    used.jumps.extend(&indices.jumps);
                    continue;
                }
                _ => continue,
            };
            if let Some(mut indices) = rising.get(&from).cloned() {
                indices.insts.insert(inst);
                indices.jumps.extend(jump.map(|jump| (inst, jump)));
                rising.insert(f[inst].results[0], indices);
            }
        }
        used
    }
}

impl Jump {
    fn of(f: &Function, test: Value, moved: Value, position: Value) -> Option<Self> {
        let (
            (Op::Compare(Comparison::Lt), &[tested, limit]),
            (Op::Exact(Binary::Add), &[start, by]),
        ) = (f.expression(test)?, f.expression(moved)?)
        else {
            return None;
        };
        let is_small = [position, limit, by]
            .iter()
            .all(|&it| f[it].range.magnitude() <= LARGEST);
        (is_small && tested == position && start == position).then_some(Self {
            position,
            limit,
            by,
        })
    }
}

impl Edit<'_> for Segments {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if let Some(&[position, by]) = copier.edit.settled.get(&inst) {
            let position = copier.value(position);
            return Ok([copier.b.exact(Binary::Add, position, by)][..].into());
        }
        let Some(indices) = copier.edit.loops.get(&inst).cloned() else {
            return copier.copy(inst);
        };
        let bounds = copier.args(inst);
        copier.block(|this, done| {
            Err(this.repeat(&bounds[..1], &[Ty::INT], |this, _, state| {
                let is_done = this.b.compare(Comparison::Ge, state[0], bounds[1]);
                this.b.exit_if(is_done, done, &[])?;
                let end = this.settle(inst, &indices, state[0], bounds[1])?;
                this.counted(inst, Schedule::Independent, &[state[0], end]);
                this.edit.settled.clear();
                Ok([end][..].into())
            }))
        })
    }
}

impl Copier<'_, Segments> {
    /// Decides each jump for the segment that starts here, and gives the end of that.
    fn settle(
        &mut self,
        looped: Inst,
        indices: &Indices,
        start: Value,
        stop: Value,
    ) -> Step<Value> {
        let (f, zero) = (self.source.f, self.b.int(0));
        self.bind(&f[f[looped].regions[0]].params, &[start]);
        let mut length = self.b.exact(Binary::Sub, stop, start);
        for &inst in &indices.insts {
            if let Some(jump) = indices.jumps.get(&inst) {
                let [position, limit, by] =
                    [jump.position, jump.limit, jump.by].map(|it| self.value(it));
                let b = &mut self.b;
                let (is_before, room) = (
                    b.compare(Comparison::Lt, position, limit),
                    b.exact(Binary::Sub, limit, position),
                );
                let shorter = b.binary(Binary::Min, length, room);
                length = b.select(is_before, shorter, length);
                let added = b.select(is_before, by, zero);
                self.edit.settled.insert(inst, [jump.position, added]);
            }
            self.insts(&[inst])?;
        }
        Ok(self.b.exact(Binary::Add, start, length))
    }
}
