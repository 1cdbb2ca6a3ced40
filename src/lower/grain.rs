//! Chooses how many iterations of a parallel loop make a chunk, from what the loop costs.
//!
//! The cost is estimated before the loop, from the lengths of the loops inside. If one of those is
//! not known there, the chunks stay as small as they can be, and the runtime finds out.
//! A parallel loop inside another runs on the thread that reaches it, as one chunk.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::WIDTH;
use super::loops::{inner_loops, is_loop};
use super::polls::ROUTINE_COST;
use super::work::most_trips;
use crate::ir::{
    Binary, Copier, Def, Edit, Flow, Function, Inst, Number, Op, Region, Schedule, Step, Ty, Unit,
    Value,
};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::{Comparison, Dtype};

/// A chunk costs about 2 to this power of additions or more, so that starting it hardly counts.
pub const CHUNK_COST_BITS: i64 = 13;

/// An element of an array that each chunk has a copy of counts as 2 to this power of additions.
const SETUP_BITS: i64 = 6;

const DEEPEST_EXPRESSION: usize = 16;

pub struct ChooseGrains;

#[derive(Default)]
pub struct Grains {
    /// For each `Grain` that is in no parallel loop, the region that has its loop as one piece.
    outermost: FxHashMap<Inst, Region>,
    /// The parallel loops inside others.
    nested: FxHashSet<Inst>,
}

impl Rewrite for ChooseGrains {
    const NAME: &'static str = "choose-grains";
    const NEEDED_BECAUSE: Option<&'static str> = Some("parallel loops would have no chunks");
    type Match = Grains;

    fn find(f: &Function, _: &Context) -> Option<Grains> {
        let (insts, mut grains) = (f.all_insts(), Grains::default());
        (insts
            .iter()
            .any(|&it| f[it].op.is_parallel() || f[it].op == Op::Grain))
        .then_some(())?;
        for inst in insts {
            if grains.nested.contains(&inst) {
                continue;
            }
            if let Some(grain) = f.grain_of_split(inst) {
                grains.outermost.insert(grain, f[inst].regions[0]);
            } else if !f[inst].op.is_parallel() {
                continue;
            }
            grains.nested.extend(f.walk(f[inst].regions[0]));
        }
        Some(grains)
    }

    fn apply(f: &mut Function, grains: Grains, context: &Context) {
        let choice = Choice {
            grains,
            flow: Flow::new(f),
            unit: &context.unit,
            goal: context.goal,
        };
        *f = Copier::run(f, choice);
    }
}

struct Choice<'a> {
    grains: Grains,
    flow: Flow,
    unit: &'a Unit,
    goal: Goal,
}

impl<'a> Edit<'a> for Choice<'a> {
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        let (f, args) = (copier.source.f, copier.args(inst));
        let is_nested = copier.edit.grains.nested.contains(&inst);
        match f[inst].op {
            Op::For(Schedule::Parallel) if is_nested => {
                Ok(copier.counted(inst, Schedule::Ordered, &args))
            }
            Op::Grain => Ok([copier.grain(inst, [args[0], args[1], args[2]])][..].into()),
            // The chunks can do it all, if a little more slowly.
            _ if f.grain_of_split(inst).is_some()
                && !is_nested
                && copier.edit.goal == Goal::Size =>
            {
                let never = copier.b.boolean(false);
                copier.copy_with(inst, &[never])
            }
            _ => copier.copy(inst),
        }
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

/// Whether a loop is directly around one that carries a float. Its chunks should be whole strips.
fn may_run_in_lanes(f: &Function, region: Region) -> bool {
    let loops = f[region].insts.iter().filter(|&&it| is_loop(f, it));
    let mut carried = loops
        .flat_map(|&it| inner_loops(f, it))
        .filter(|&it| inner_loops(f, it).is_empty())
        .flat_map(|it| f.carried(it));
    carried.any(|&it| matches!(f[it].ty, Ty::Real(Dtype::F32 | Dtype::F64)))
}

/// Which way an estimate should err.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
}

impl<'a> Copier<'a, Choice<'a>> {
    fn grain(&mut self, grain: Inst, [least, whole, setup]: [Value; 3]) -> Value {
        let Some(&region) = self.edit.grains.outermost.get(&grain) else {
            return whole;
        };
        let least = if may_run_in_lanes(self.source.f, region) {
            let strip = self.b.int(WIDTH.ilog2().into());
            let has_two = self.b.compare(Comparison::Gt, whole, strip);
            let strip = self.b.select(has_two, strip, least);
            self.b.binary(Binary::Max, least, strip)
        } else {
            least
        };
        let Some(cost) = self.cost(region, grain) else {
            return least;
        };
        let b = &mut self.b;
        let greatest = b.number(Dtype::F64, Number::Float(1e18));
        let cost = b.binary(Binary::Min, cost, greatest);
        let cost = b.cast(cost, Dtype::I64);
        let (cost, setup) = (b.bit_length(cost), b.bit_length(setup));
        let setup = b.offset(setup, SETUP_BITS);
        let each = b.at_least(setup, CHUNK_COST_BITS + 1);
        let pieces = b.exact(Binary::Sub, cost, each);
        let pieces = b.at_least(pieces, 0);
        let grain = b.exact(Binary::Sub, whole, pieces);
        b.binary(Binary::Max, grain, least)
    }

    fn amount(&mut self, count: usize) -> Value {
        self.b.number(Dtype::F64, Number::Float(count as f64))
    }

    /// In additions, as a float. It is computed before the `Grain`.
    fn cost(&mut self, region: Region, grain: Inst) -> Option<Value> {
        let (f, unit) = (self.source.f, self.edit.unit);
        let (mut fixed, mut products) = (1, Vec::new());
        for &inst in &f[region].insts {
            let data = &f[inst];
            match data.op {
                Op::For(_) => {
                    products.push([self.trips(inst, grain)?, self.cost(data.regions[0], grain)?])
                }
                Op::Call(callee) if unit.is_recursive(callee) => return None,
                Op::Call(callee) => fixed += fixed_cost(unit, &unit.functions[&callee])?,
                Op::Alloc { zeroed: true } => {
                    products.push([self.size(data.results[0], grain)?, self.amount(1)])
                }
                Op::Runtime(_) => {
                    for &array in &data.args {
                        products.push([
                            self.size(array, grain)
                                .or_else(|| self.size(f.base(array), grain))?,
                            self.amount(ROUTINE_COST as usize),
                        ]);
                    }
                }
                Op::Loop => return None,
                ref op => {
                    fixed += op.cost();
                    // Of the two forms of an inner parallel loop, only the first stays.
                    let count = if f.grain_of_split(inst).is_some() {
                        1
                    } else {
                        2
                    };
                    for &nested in data.regions.iter().take(count) {
                        products.push([self.cost(nested, grain)?, self.amount(1)]);
                    }
                }
            }
        }
        let fixed = self.amount(fixed);
        Some(products.into_iter().fold(fixed, |total, [a, b]| {
            let product = self.b.binary(Binary::Mul, a, b);
            self.b.binary(Binary::Add, total, product)
        }))
    }

    fn count_of(&mut self, number: Value) -> Value {
        let number = self.b.at_least(number, 0);
        self.b.cast(number, Dtype::F64)
    }

    fn trips(&mut self, looped: Inst, grain: Inst) -> Option<Value> {
        let f = self.source.f;
        if let few @ ..=8 = most_trips(f, looped) {
            return Some(self.amount(few.max(0) as usize));
        }
        let bounds = [(0, Side::Low), (1, Side::High)];
        match bounds
            .map(|(it, side)| self.early(f[looped].args[it], side, grain, DEEPEST_EXPRESSION))
        {
            [Some(start), Some(stop)] => {
                let [start, stop] = [start, stop].map(|it| self.b.cast(it, Dtype::F64));
                let (trips, none) = (self.b.binary(Binary::Sub, stop, start), self.amount(0));
                Some(self.b.binary(Binary::Max, trips, none))
            }
            _ => {
                (most_trips(f, looped) <= 256).then(|| self.amount(most_trips(f, looped) as usize))
            }
        }
    }

    fn size(&mut self, array: Value, grain: Inst) -> Option<Value> {
        let mut axes = 0..self.source.f.array_type(array).rank;
        axes.try_fold(self.amount(1), |size, axis| {
            let length = self.length(array, axis, grain, DEEPEST_EXPRESSION)?;
            let length = self.count_of(length);
            Some(self.b.binary(Binary::Mul, size, length))
        })
    }

    /// An array that changes is taken to keep the length that it starts with.
    fn length(&mut self, array: Value, axis: usize, grain: Inst, depth: usize) -> Option<Value> {
        let (f, depth) = (self.source.f, depth.checked_sub(1)?);
        if f.precedes(array, grain) {
            let array = self.value(array);
            return Some(self.b.dim(array, axis));
        }
        match (self.edit.flow.inputs(array), f.expression(array)) {
            (Some(inputs), _) => self.length(*inputs.first()?, axis, grain, depth),
            (_, made) => self.early(
                made?.1[made?.0.shape_position()? + axis],
                Side::High,
                grain,
                depth,
            ),
        }
    }

    /// Computes, before the `Grain`, about the least or the most that a number in the loop can be.
    fn early(&mut self, value: Value, side: Side, grain: Inst, depth: usize) -> Option<Value> {
        let f = self.source.f;
        if f.precedes(value, grain) {
            return Some(self.value(value));
        }
        let depth = depth.checked_sub(1)?;
        if let Def::Param(looped) = f[value].def {
            (!f.carried(looped).contains(&value)).then_some(())?;
            return self.early(f[looped].args[side as usize], side, grain, depth);
        }
        let (op, operands) = match f.expression(value)? {
            (&Op::Dim(axis), operands) => return self.length(operands[0], axis, grain, depth),
            (&(Op::Checked(op) | Op::Exact(op)), operands) => (Op::Binary(op), operands),
            (Op::Broadcast, operands) => (Op::Binary(Binary::Max), &operands[..2]),
            (op, operands) => (op.is_pure().then(|| op.clone())?, operands),
        };
        let operands = operands.iter().enumerate().map(|(position, &operand)| {
            let is_flipped = position == 1 && op == Op::Binary(Binary::Sub);
            let side = if is_flipped == (side == Side::High) {
                Side::Low
            } else {
                Side::High
            };
            self.early(operand, side, grain, depth)
        });
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.b.pure(op, &operands, f[value].ty))
    }
}
