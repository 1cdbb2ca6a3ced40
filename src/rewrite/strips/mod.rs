//! Lets neighbouring statements take turns on a *strip* of rows, while that is in the cache.
//!
//! ```text
//! t = map n, m {..}                                for each strip of rows
//! u = map n - 1, m {(i, j)             becomes         make those rows of t, in a ring
//!     yield load t, i + 1, j - load t, i, j}           make those rows of u, one row behind
//! ```
//!
//! Each statement is a *stage*, which stays far enough behind the earlier ones to read and write
//! every row in the original order. An array that only later stages read shrinks to a *ring* of a
//! few rows. So does the buffer of an assignment that reads its target's neighbouring rows.
//!
//! If arguments turn out to overlap, or a row to be broadcast, there is one strip of all the rows.
//! That is the original order, in the same code. The same goes where a check of shapes between two
//! stages fails: the later ones then have no rows, and the check raises when the earlier ones are done.

mod groups;
mod rows;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Goal, Rewrite};
use crate::ir::{
    Axis, Binary, Builder, Copier, Def, Edit, Function, Inst, Op, Schedule, Step, Structured, Ty,
    Unary, Value, Values, Walk,
};
use crate::types::Comparison;
use groups::{Group, Role, Search, Stage};

/// A strip has about this many elements of each array, or else one row.
const STRIP: i64 = 1024;

pub struct ShareStrips;

#[derive(Default)]
pub struct Strips {
    /// Under its last statement, where its work is done.
    groups: FxHashMap<Inst, Group>,
    /// That of each statement's first stage.
    roles: FxHashMap<Inst, Role>,
    rings: FxHashMap<Inst, Ring>,
    late_checks: FxHashSet<Inst>,
    /// Whether those that have been met in this group will pass.
    passing: Option<Value>,
    /// The same, as it was at each statement.
    reached: FxHashMap<Inst, Value>,
}

/// Row `i` is at `i & mask`.
#[derive(Clone, Copy)]
struct Ring {
    array: Value,
    mask: Value,
}

impl Rewrite for ShareStrips {
    const NAME: &'static str = "share-strips";
    type Match = Strips;

    /// Threads need the rows of each statement to be independent.
    fn find(f: &Function, context: &Context) -> Option<Strips> {
        let has_statements = f.all_insts().iter().any(|&it| f[it].op.is_elementwise());
        let applies = has_statements && context.goal == Goal::Speed && !context.options.parallel;
        let (search, mut strips) = (applies.then(|| Search::new(f))?, Strips::default());
        let mut pending = vec![f.body];
        while let Some(region) = pending.pop() {
            for group in search.groups(region) {
                let stages = group.stages.iter().rev();
                strips.roles.extend(stages.map(|it| (it.inst, it.role)));
                strips.late_checks.extend(&group.checks);
                strips.groups.insert(group.last(), group);
            }
            let holders = (f[region].insts.iter()).filter(|&&it| !f[it].op.is_elementwise());
            pending.extend(holders.flat_map(|&it| &f[it].regions));
        }
        (!strips.groups.is_empty()).then_some(strips)
    }

    fn apply(f: &mut Function, strips: Strips, _: &Context) {
        *f = Copier::run(f, strips);
    }
}

impl Edit<'_> for Strips {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if let (Op::Load, [array, index @ ..]) = (&f[inst].op, f[inst].args.as_slice())
            && let Def::Result(map) = f[*array].def
            && let Some(&ring) = copier.edit.rings.get(&map)
        {
            let index = copier.values(index);
            return Ok(ring.load(&mut copier.b, &index));
        }
        if copier.edit.late_checks.remove(&inst) {
            return Ok(copier.foresee(inst));
        }
        let Some(&role) = copier.edit.roles.get(&inst) else {
            return copier.copy(inst);
        };
        let is_reached = copier.passing();
        copier.edit.reached.insert(inst, is_reached);
        let results = match (role, f[inst].results.as_slice()) {
            (Role::Direct, &[array]) => {
                let (shape, site) = (copier.shape_of(inst), copier.own_site(inst));
                [copier.b.alloc(f.dtype(array), &shape, false, &site)][..].into()
            }
            (_, &[array]) => [copier.b.constant(f[array].ty, 0)][..].into(),
            _ => Values::new(),
        };
        if let Some(group) = copier.edit.groups.remove(&inst) {
            copier.bind(&f[inst].results, &results);
            copier.take_turns(&group);
            copier.edit.passing = None;
            copier.insts(&group.checks)?;
        }
        Ok(results)
    }
}

impl Copier<'_, Strips> {
    fn passing(&mut self) -> Value {
        self.edit.passing.unwrap_or_else(|| self.b.boolean(true))
    }

    /// Notes whether a check will pass, and gives what it gives if so.
    fn foresee(&mut self, check: Inst) -> Values {
        let (args, so_far) = (self.args(check), self.passing());
        let b = &mut self.b;
        let (passes, results) = match (&self.source.f[check].op, &args[..]) {
            (Op::Broadcast, &[n, m, ..]) => {
                let [first, second] = [n, m].map(|it| b.compare_with(Comparison::Eq, it, 1));
                let (either, same) = (
                    b.binary(Binary::Or, first, second),
                    b.compare(Comparison::Eq, n, m),
                );
                (
                    b.binary(Binary::Or, either, same),
                    [b.select(first, m, n)][..].into(),
                )
            }
            _ => (args[0], Values::new()),
        };
        self.edit.passing = Some(b.binary(Binary::And, so_far, passes));
        results
    }

    fn take_turns(&mut self, group: &Group) {
        let shapes = Vec::from_iter(group.stages.iter().map(|it| self.shape_of(it.inst)));
        let [zero, one] = [0, 1].map(|it| self.b.int(it));
        let (mut rows, mut widest) = (one, one);
        for (stage, shape) in group.stages.iter().zip(&shapes) {
            let (end, width) = (
                self.b.offset(shape[0], stage.lag),
                self.b.product(&shape[1..]),
            );
            rows = self.b.binary(Binary::Max, rows, end);
            widest = self.b.binary(Binary::Max, widest, width);
        }
        let bits = self.strip_bits(group, rows, widest);
        let height = self.b.binary(Binary::Shl, one, bits);
        for (stage, shape) in group.stages.iter().zip(&shapes) {
            if let Role::Ring { kept } = stage.role {
                let needed = self.b.offset(height, kept);
                let ring = self.ring(stage.inst, shape, needed);
                self.edit.rings.insert(stage.inst, ring);
            }
        }
        let last_row = self.b.offset(rows, -1);
        let last_strip = self.b.binary(Binary::Shr, last_row, bits);
        let bounds = [zero, self.b.offset(last_strip, 1)];
        self.count(Schedule::Ordered, &bounds, &[], |this, _, strip| {
            let top = this.b.exact(Binary::Mul, strip[0], height);
            let bottom = this.b.exact(Binary::Add, top, height);
            for (stage, shape) in group.stages.iter().zip(&shapes) {
                let bounds = [top, bottom].map(|row| {
                    let row = this.b.offset(row, -stage.lag);
                    let row = this.b.binary(Binary::Min, row, shape[0]);
                    this.b.binary(Binary::Max, row, zero)
                });
                this.if_else(this.edit.reached[&stage.inst], |this, is_reached| {
                    if is_reached {
                        this.turn(stage, shape, bounds);
                    }
                    Ok(Values::new())
                })?;
            }
            Ok(Values::new())
        });
    }

    /// Zeros, but for constants, if the statement is not reached.
    fn shape_of(&mut self, inst: Inst) -> Values {
        let (args, is_reached, zero) = (self.args(inst), self.edit.reached[&inst], self.b.int(0));
        let shape = match self.source.f[inst].op {
            Op::Map => args,
            _ => self.b.shape(args[0]),
        };
        let lengths = shape.into_iter();
        // A constant length says which axes a nest has.
        lengths
            .map(|it| {
                self.b
                    .f
                    .integer(it)
                    .map_or_else(|| self.b.select(is_reached, it, zero), |_| it)
            })
            .collect()
    }

    /// The logarithm of the height of a strip.
    fn strip_bits(&mut self, group: &Group, rows: Value, widest: Value) -> Value {
        // Rows without elements can be very many, and so are not taken a few at a time.
        let (is_narrow, passing) = (
            self.b.compare_with(Comparison::Le, widest, 1),
            self.passing(),
        );
        let fails = self.b.not(passing);
        let mut is_whole = self.b.binary(Binary::Or, fails, is_narrow);
        for pair in &group.apart {
            let (pair, elementwise) = (self.values(pair), false);
            let overlap = self.b.pure(Op::Conflicts { elementwise }, &pair, Ty::BOOL);
            is_whole = self.b.binary(Binary::Or, is_whole, overlap);
        }
        for length in self.values(&group.stretches) {
            let is_stretched = self.b.compare_with(Comparison::Eq, length, 1);
            is_whole = self.b.binary(Binary::Or, is_whole, is_stretched);
        }
        let b = &mut self.b;
        let [zero, most] = [0, STRIP.ilog2().into()].map(|it| b.int(it));
        let [all, taken] = [rows, widest].map(|it| b.bits_to_count(it));
        let left = b.exact(Binary::Sub, most, taken);
        let left = b.binary(Binary::Max, left, zero);
        b.select(is_whole, all, left)
    }

    fn ring(&mut self, inst: Inst, shape: &[Value], needed: Value) -> Ring {
        let (f, site) = (self.source.f, self.own_site(inst));
        let b = &mut self.b;
        let (one, bits) = (b.int(1), b.bits_to_count(needed));
        let size = b.binary(Binary::Shl, one, bits);
        let shape = [&[b.binary(Binary::Min, size, shape[0])], &shape[1..]].concat();
        Ring {
            array: b.alloc(f.dtype(rows::target(f, inst)), &shape, false, &site),
            mask: b.offset(size, -1),
        }
    }

    /// One stage's work on the rows between two bounds.
    fn turn(&mut self, stage: &Stage, shape: &[Value], bounds: [Value; 2]) {
        let (f, site) = (self.source.f, self.own_site(stage.inst));
        let (region, ring) = (
            f[stage.inst].regions[0],
            self.edit.rings.get(&stage.inst).copied(),
        );
        let mut axes =
            Vec::from_iter((0..shape.len()).map(|it| self.b.plain_axis(Walk::Along(it))));
        if let (Role::Ring { .. }, Some(ring)) = (stage.role, ring) {
            axes.rotate_right(1);
            self.count(Schedule::Ordered, &bounds, &[], |this, _, row| {
                let (walk, start) = (Walk::Fixed, this.b.binary(Binary::And, row[0], ring.mask));
                axes[0] = Axis {
                    walk,
                    start,
                    ..axes[0]
                };
                let slot = this.b.view(ring.array, &shape[1..], &axes);
                this.assign(slot, &site, |this, index| {
                    this.region(region, &[row, index].concat())
                });
                Ok(Values::new())
            });
            return;
        }
        axes[0].start = bounds[0];
        let height = self.b.exact(Binary::Sub, bounds[1], bounds[0]);
        let target = self.value(rows::target(f, stage.inst));
        let mut shape = self.b.shape(target);
        shape[0] = height;
        let strip = self.b.view(target, &shape, &axes);
        self.assign(strip, &site, |this, index| {
            let index = [
                &[this.b.exact(Binary::Add, index[0], bounds[0])],
                &index[1..],
            ]
            .concat();
            match ring {
                Some(ring) => Ok(ring.load(&mut this.b, &index)),
                None => this.region(region, &index),
            }
        });
    }
}

impl Ring {
    fn load(self, b: &mut Builder, index: &[Value]) -> Values {
        let row = b.binary(Binary::And, index[0], self.mask);
        b.load(self.array, &[&[row], &index[1..]].concat())
    }
}

impl Builder {
    /// The least power of two that reaches a positive count, as its logarithm.
    fn bits_to_count(&mut self, count: Value) -> Value {
        let (last, width) = (self.offset(count, -1), self.int(i64::BITS.into()));
        let unused = self.unary(Unary::Clz, last);
        self.exact(Binary::Sub, width, unused)
    }
}
