//! Under `parallel = true`, makes parallel loops of the nests whose iterations can be shared out.
//!
//! Those are nests that are known to be independent, nests that only gather a total which no order
//! changes, and nests in which some loops each keep to their own part of every array they write.

use rustc_hash::FxHashMap;

use super::grain::CHUNK_COST_BITS;
use super::loops::{inner_loops, is_loop};
use super::work::most_trips;
use crate::ir::{
    Aliases, Binary, Chunks, Copier, Edit, End, Function, Inst, Number, Op, Region, Schedule, Step,
    Structured, Ty, Unit, Value, Values,
};
use crate::rewrite::{Context, Rewrite};
use crate::types::Kind;

/// Columns are shared out in strips of at least 2 to this power, so that threads keep to their own
/// pages.
const STRIP_BITS: i64 = 9;

pub struct ShareNests;

struct Nest {
    /// The loops that are cut, outermost first.
    levels: Vec<Inst>,
    /// How each value that the nest carries is gathered.
    totals: Vec<Binary>,
}

#[derive(Default)]
pub struct Nests {
    chosen: FxHashMap<Inst, Nest>,
    /// Those of the loops that are being cut.
    bounds: FxHashMap<Inst, [Value; 2]>,
}

impl Rewrite for ShareNests {
    const NAME: &'static str = "share-nests";
    type Match = Nests;

    fn find(f: &Function, context: &Context) -> Option<Nests> {
        let aliases = context.options.parallel.then(|| Aliases::new(f))?;
        let (mut nests, mut pending) = (Nests::default(), vec![f.body]);
        while let Some(region) = pending.pop() {
            for &inst in f[region]
                .insts
                .iter()
                .filter(|&&it| !f[it].op.is_parallel() && f.grain_of_split(it).is_none())
            {
                match shareable(f, inst, &aliases, &context.unit) {
                    Some(nest) => drop(nests.chosen.insert(inst, nest)),
                    None => pending.extend(&f[inst].regions),
                }
            }
        }
        (!nests.chosen.is_empty()).then_some(nests)
    }

    fn apply(f: &mut Function, nests: Nests, _: &Context) {
        *f = Copier::run(f, nests);
    }
}

fn shareable(f: &Function, root: Inst, aliases: &Aliases, unit: &Unit) -> Option<Nest> {
    let is_counted = matches!(
        f[root].op,
        Op::For(Schedule::Ordered | Schedule::Independent)
    );
    (is_counted && is_loop(f, root) && may_be_large(f, root)).then_some(())?;
    let (body, mut levels) = (f.inside(root), spine(f, root));
    let ops = || body.iter().map(|&inst| &f[inst].op);
    let ends = || regions(f, root).map(|region| &f[region].end);
    let leaves =
        |end: &End| matches!(end, End::Return(_)) || end.target().is_some_and(|it| it < root);
    (!ends().any(leaves) && !ops().any(Op::is_parallel)).then_some(())?;
    if f[root].op == Op::For(Schedule::Independent) {
        let is_independent = |&it: &Inst| f[it].op == Op::For(Schedule::Independent);
        levels.truncate(levels.iter().take_while(|it| is_independent(it)).count());
        let callees = ops().filter_map(|op| match *op {
            Op::Call(callee) => Some(callee),
            _ => None,
        });
        let called = unit
            .reached_from(callees)
            .flat_map(|g| g.all_insts().into_iter().map(|it| &g[it].op));
        let has_order = |op: &Op| op.needs_caller() || matches!(op, Op::Set(_) | Op::State);
        let totals = Vec::new();
        return (f.carried(root).is_empty() && !ops().chain(called).any(has_order))
            .then_some(Nest { levels, totals });
    }
    let is_plain = |op: &Op| {
        !op.needs_caller()
            && !op.may_fail()
            && (!op.has_effect() || matches!(op, Op::Store | Op::Loop))
    };
    (ops().all(is_plain) && !ends().any(|end| matches!(end, End::Raise(..)))).then_some(())?;
    let is_shared = |inst: &Inst| {
        let maker = f[*inst].args.first().and_then(|&it| f.producer(f.base(it)));
        let is_own = maker.is_some_and(|it| matches!(it.op, Op::Stack { .. }))
            && !f.precedes(f.base(f[*inst].args[0]), root);
        matches!(f[*inst].op, Op::Load | Op::Store | Op::BlockSum) && !is_own
    };
    let accesses = Vec::from_iter(body.iter().copied().filter(is_shared));
    let stores = Vec::from_iter(accesses.iter().copied().filter(|&it| f[it].op == Op::Store));
    let innermost = *levels.last()?;
    let totals = (0..f.carried(root).len()).map(|slot| gathering(f, root, innermost, slot));
    let totals = totals.collect::<Option<Vec<_>>>()?;
    (totals.is_empty() != stores.is_empty()).then_some(())?;
    levels.retain(|&level| {
        let counter = f[f[level].regions[0]].params[0];
        stores.iter().all(|&store| {
            let (array, index) = (
                f[store].args[0],
                &f[store].args[..=f.array_type(f[store].args[0]).rank],
            );
            let axis = index.iter().position(|&it| it == counter);
            let mut rivals =
                (accesses.iter()).filter(|&&it| aliases.may_overlap(array, f[it].args[0]));
            let is_alongside = |&rival: &Inst| {
                f[rival].args[0] == array
                    && axis.and_then(|it| f[rival].args.get(it)) == Some(&counter)
            };
            f.precedes(array, root) && axis.is_some() && rivals.all(is_alongside)
        })
    });
    (!levels.is_empty()).then_some(Nest { levels, totals })
}

fn regions(f: &Function, root: Inst) -> impl Iterator<Item = Region> {
    let holders = f.inside(root).into_iter().chain([root]);
    holders.flat_map(|inst| f[inst].regions.clone())
}

/// False if a loop is known to be too short for two chunks.
fn may_be_large(f: &Function, looped: Inst) -> bool {
    fn most_cost(f: &Function, inst: Inst) -> i128 {
        let held = f[inst].regions.iter().flat_map(|&region| &f[region].insts);
        let body = held.fold(1, |total: i128, &it| total.saturating_add(most_cost(f, it)));
        match f[inst].op {
            Op::For(_) => most_trips(f, inst).max(0).saturating_mul(body),
            Op::Loop | Op::Call(_) => i128::MAX,
            ref op => body.saturating_add(op.cost() as i128),
        }
    }
    most_cost(f, looped) >= 8 << CHUNK_COST_BITS
}

/// A loop, and those inside it as far as each is all that the one around it does.
fn spine(f: &Function, root: Inst) -> Vec<Inst> {
    let only_inner = |&outer: &Inst| {
        let (body, &[inner]) = (&f[f[outer].regions[0]], &inner_loops(f, outer)[..]) else {
            return None;
        };
        let is_aside = |&it: &Inst| it == inner || f[it].op.is_pure() || f[it].op == Op::Load;
        let is_only = body.insts.contains(&inner) && body.insts.iter().all(is_aside);
        let uses = |value: &Value| uses_of(f, root, *value);
        (is_only
            && matches!(f[inner].op, Op::For(_))
            && f[inner].args[..2].iter().all(|&it| f.precedes(it, root))
            && f.initial(inner) == f.carried(outer)
            && body.end == End::Next(outer, f[inner].results.clone())
            && f.carried(outer)
                .iter()
                .chain(&f[inner].results)
                .all(|it| uses(it) == 1))
        .then_some(inner)
    };
    std::iter::successors(Some(root), only_inner).collect()
}

fn uses_of(f: &Function, root: Inst, value: Value) -> usize {
    let operands = f.inside(root).into_iter().flat_map(|inst| &f[inst].args);
    let passed = regions(f, root).flat_map(|region| f[region].end.values());
    operands.chain(passed).filter(|&&it| it == value).count()
}

/// The operation by which a loop does nothing but add to a value that it carries, in any order.
fn gathering(f: &Function, root: Inst, looped: Inst, slot: usize) -> Option<Binary> {
    let (total, end) = (f.carried(looped)[slot], &f[f[looped].regions[0]].end);
    let next = *end
        .values()
        .get(slot)
        .filter(|_| end.target() == Some(looped))?;
    let (&Op::Binary(op), operands) = f.expression(next)? else {
        return None;
    };
    let is_free = match op {
        Binary::Min | Binary::Max | Binary::LooseAdd | Binary::And | Binary::Or | Binary::Xor => {
            true
        }
        Binary::Add | Binary::Mul => f.dtype(total).kind() != Kind::Float,
        _ => false,
    };
    let edges = regions(f, root).filter(|&region| f[region].end.target() == Some(looped));
    let is_alone = [total, next].iter().all(|&it| uses_of(f, root, it) == 1);
    (is_free && is_alone && operands.contains(&total) && edges.count() == 1).then_some(op)
}

impl Edit<'_> for Nests {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let mut args = copier.args(inst);
        match copier.edit.chosen.remove(&inst) {
            Some(nest) => copier.share(inst, &nest),
            None => {
                if let Some(bounds) = copier.edit.bounds.remove(&inst) {
                    args[..2].copy_from_slice(&bounds);
                }
                copier.copy_with(inst, &args)
            }
        }
    }
}

impl Copier<'_, Nests> {
    fn share(&mut self, root: Inst, nest: &Nest) -> Step {
        let (f, zero) = (self.source.f, self.b.int(0));
        let levels = nest.levels.iter();
        let bounds =
            Vec::from_iter(levels.map(|&it| [0, 1].map(|end| self.value(f[it].args[end]))));
        let iterations = self.b.iterations(&bounds);
        let least = self.b.int(if nest.levels[0] == root {
            0
        } else {
            STRIP_BITS
        });
        let [grain, is_whole] = self.b.open_grain(&iterations, least, zero);
        self.if_else(is_whole, |this, is_whole| match is_whole {
            true => this.copy(root),
            false => {
                let chunks = this.b.chunks(&iterations, grain);
                this.in_chunks(root, nest, &chunks)
            }
        })
    }

    fn in_chunks(&mut self, root: Inst, Nest { levels, totals }: &Nest, chunks: &Chunks) -> Step {
        let (f, args, zero) = (self.source.f, self.args(root), self.b.int(0));
        let (types, carried) = (f.types(f.carried(root)), f.carried(root).iter());
        let partials = Vec::from_iter(carried.map(|&it| self.b.partial_totals(f.dtype(it))));
        let all = [zero, chunks.count];
        self.count(Schedule::Parallel, &all, &[], |this, _, chunk| {
            let cut = this.b.bounds_in(chunks, chunk[0]);
            this.edit.bounds.extend(levels.iter().copied().zip(cut));
            let mut own = args.clone();
            own[..2].copy_from_slice(&this.edit.bounds.remove(&root).unwrap_or([args[0], args[1]]));
            for (start, &op) in own[2..].iter_mut().zip(totals) {
                let neutral = match op {
                    Binary::LooseAdd => Number::Float(-0.0),
                    Binary::Add | Binary::Xor => Number::Int(0),
                    Binary::Mul => Number::Int(1),
                    _ => continue,
                };
                *start = this.b.number(this.b.f.dtype(*start), neutral);
            }
            for (&partial, total) in partials.iter().zip(this.copy_with(root, &own)?) {
                this.b.store(partial, chunk, &[total], None);
            }
            Ok(Values::new())
        });
        Ok(self.joined(&[&all, &args[2..]].concat(), &types, &partials, totals))
    }

    fn joined(
        &mut self,
        args: &[Value],
        types: &[Ty],
        partials: &[Value],
        ops: &[Binary],
    ) -> Values {
        self.b
            .count(Schedule::Fallback, args, types, |b, _, params| {
                let join = |((&total, &partial), &op): ((&Value, &Value), &Binary)| {
                    let term = b.load(partial, &params[..1])[0];
                    b.binary(op, total, term)
                };
                Ok(params[1..]
                    .iter()
                    .zip(partials)
                    .zip(ops)
                    .map(join)
                    .collect())
            })
    }
}
