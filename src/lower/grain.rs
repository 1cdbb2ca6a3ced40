//! Chooses how many iterations of a parallel loop make a chunk, from what one of them costs.
//!
//! The cost is worked out before the loop, with the lengths of the loops inside. If one of those is
//! not known there, the chunks stay as small as they can be, and the runtime finds out.
//! A parallel loop inside another runs on the thread that reaches it, as one chunk.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Binary, Builder, Copier, Def, Edit, Function, Inst, Op, Region, Schedule, Step, Unit, Value,
};
use crate::rewrite::{Context, Rewrite};

/// A chunk costs at least 2 to this power, in additions, so that starting it hardly counts.
pub const CHUNK_COST_BITS: i64 = 13;

/// An element of an array that each chunk has a copy of counts as 2 to this power of additions.
const SETUP_BITS: i64 = 6;

/// No cost is counted further, so that products cannot overflow.
const GREATEST_COST: i64 = 1 << 30;

const DEEPEST_EXPRESSION: usize = 16;

pub struct ChooseGrains;

#[derive(Default)]
pub struct Grains {
    /// The loop of each `Grain`, if that is to stay parallel.
    loops: FxHashMap<Inst, Inst>,
    nested: FxHashSet<Inst>,
}

impl Rewrite for ChooseGrains {
    const NAME: &'static str = "choose-grains";
    const NEEDED_BECAUSE: Option<&'static str> = Some("parallel loops would have no chunks");
    type Match = Grains;

    fn find(f: &Function, _: &Context) -> Option<Grains> {
        let insts = f.all_insts();
        let is_parallel = |inst: &Inst| f[*inst].op.is_parallel();
        (insts
            .iter()
            .any(|it| is_parallel(it) || f[*it].op == Op::Grain))
        .then_some(())?;
        let held = insts
            .iter()
            .copied()
            .filter(is_parallel)
            .flat_map(|it| f.inside(it));
        let mut grains = Grains {
            nested: held.filter(is_parallel).collect(),
            ..Grains::default()
        };
        for region in f.all_regions() {
            let mut grain = None;
            for &inst in &f[region].insts {
                if f[inst].op == Op::Grain {
                    grain = Some(inst);
                } else if is_parallel(&inst) && !grains.nested.contains(&inst) {
                    grains.loops.extend(grain.take().map(|it| (it, inst)));
                }
            }
        }
        Some(grains)
    }

    fn apply(f: &mut Function, grains: Grains, context: &Context) {
        *f = Copier::run(f, Choice(grains, &context.unit));
    }
}

struct Choice<'a>(Grains, &'a Unit);

impl<'a> Edit<'a> for Choice<'a> {
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        if copier.edit.0.nested.contains(&inst) {
            let args = copier.args(inst);
            return Ok(copier.counted(inst, Schedule::Ordered, &args));
        }
        if copier.source.f[inst].op != Op::Grain {
            return copier.copy(inst);
        }
        let args = copier.args(inst);
        let (least, whole, setup) = (args[0], args[1], args[2]);
        let Some(&looped) = copier.edit.0.loops.get(&inst) else {
            return Ok([whole][..].into());
        };
        let body = copier.source.f[looped].regions[0];
        let Some(cost) = copier.cost(body, [inst, looped]) else {
            return Ok([least][..].into());
        };
        let b = &mut copier.b;
        let setup = b.bit_length(setup);
        let setup = b.offset(setup, SETUP_BITS);
        let (wanted, own) = (b.at_least(setup, CHUNK_COST_BITS + 1), b.bit_length(cost));
        let grain = b.exact(Binary::Sub, wanted, own);
        let grain = b.binary(Binary::Max, grain, least);
        Ok([b.binary(Binary::Min, grain, whole)][..].into())
    }
}

/// The cost of a function that has no loops.
fn fixed_cost(unit: &Unit, f: &Function) -> Option<usize> {
    let costs = f.all_insts().into_iter().map(|inst| match f[inst].op {
        Op::Call(callee) if unit.is_recursive(callee) => None,
        Op::Call(callee) => fixed_cost(unit, &unit.functions[&callee]),
        ref op => (!op.repeats() && !op.is_bulk()).then(|| op.cost()),
    });
    costs.sum()
}

/// Whether a number follows from that of the chunk.
fn follows_chunk(f: &Function, value: Value, looped: Inst, depth: usize) -> bool {
    let follows = |&operand: &Value| depth > 0 && follows_chunk(f, operand, looped, depth - 1);
    match f.expression(value) {
        _ if f.precedes(value, looped) => false,
        Some((op, operands)) => op.is_pure() && operands.iter().any(follows),
        None => f[value].def == Def::Param(looped),
    }
}

impl Builder {
    fn capped(&mut self, cost: Value) -> Value {
        let (cost, greatest) = (self.at_least(cost, 0), self.int(GREATEST_COST));
        self.binary(Binary::Min, cost, greatest)
    }
}

impl<'a> Copier<'a, Choice<'a>> {
    /// Of a region, where a chunk has one iteration. `place` is the `Grain` and its loop.
    fn cost(&mut self, region: Region, place: [Inst; 2]) -> Option<Value> {
        let (f, unit) = (self.source.f, self.edit.1);
        let (mut fixed, mut total) = (1, self.b.int(0));
        let holds_chunk = |inst: Inst| {
            let mut loops = f.inside(inst).into_iter().chain([inst]);
            loops.any(|it| {
                matches!(f[it].op, Op::For(_))
                    && follows_chunk(f, f[it].args[1], place[1], DEEPEST_EXPRESSION)
            })
        };
        // What a chunk does before and after its iterations is not counted.
        let is_outermost = region == f[place[1]].regions[0];
        for &inst in f[region]
            .insts
            .iter()
            .filter(|&&it| !is_outermost || holds_chunk(it))
        {
            let data = &f[inst];
            let trips = match data.op {
                Op::For(_) if follows_chunk(f, data.args[1], place[1], DEEPEST_EXPRESSION) => {
                    self.b.int(1)
                }
                Op::For(_) => self.trips(inst, place[0])?,
                Op::Call(callee) if unit.is_recursive(callee) => return None,
                Op::Call(callee) => {
                    fixed += fixed_cost(unit, &unit.functions[&callee])?;
                    continue;
                }
                Op::Alloc { zeroed: true } => {
                    let shape = data
                        .args
                        .iter()
                        .map(|&it| self.early(it, place[0], DEEPEST_EXPRESSION));
                    let shape = shape.collect::<Option<Vec<_>>>()?;
                    let size = self.b.product(&shape);
                    let size = self.b.capped(size);
                    total = self.b.exact(Binary::Add, total, size);
                    continue;
                }
                ref op if op.repeats() || op.is_bulk() => return None,
                ref op => {
                    fixed += op.cost();
                    self.b.int(1)
                }
            };
            for &nested in &data.regions {
                let each = self.cost(nested, place)?;
                let all = self.b.exact(Binary::Mul, trips, each);
                let all = self.b.capped(all);
                total = self.b.exact(Binary::Add, total, all);
            }
        }
        let total = self.b.offset(total, fixed as i64);
        Some(self.b.capped(total))
    }

    /// At most how often a loop runs.
    fn trips(&mut self, looped: Inst, grain: Inst) -> Option<Value> {
        let bounds = &self.source.f[looped].args[..2];
        let [start, stop] = [0, 1].map(|it| self.early(bounds[it], grain, DEEPEST_EXPRESSION));
        let trips = match start.zip(stop) {
            Some((start, stop)) => self.b.binary(Binary::Sub, stop, start),
            None => match super::work::most_trips(self.source.f, looped) {
                few @ ..=256 => self.b.int(few.max(0) as i64),
                _ => return None,
            },
        };
        Some(self.b.capped(trips))
    }

    /// Computes a number before the `Grain`, if it is the same throughout the loop.
    fn early(&mut self, value: Value, grain: Inst, depth: usize) -> Option<Value> {
        let f = self.source.f;
        if f.precedes(value, grain) {
            return Some(self.value(value));
        }
        let (op, operands) = f.expression(value).filter(|_| depth > 0)?;
        let (op, operands) = match op {
            Op::Checked(op) | Op::Exact(op) => (Op::Binary(*op), operands),
            Op::Broadcast => (Op::Binary(Binary::Max), &operands[..2]),
            op => (op.is_pure().then(|| op.clone())?, operands),
        };
        let operands = operands.iter().map(|&it| self.early(it, grain, depth - 1));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.b.pure(op, &operands, f[value].ty))
    }
}
