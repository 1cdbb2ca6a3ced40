//! Writes out the short loops over an element's neighbours, so that `peel-edges` sees constant offsets.
//!
//! ```text
//! for j:                              for j:
//!     for d in range(-1, 2):              s += a[(j - 1) % n]
//!         s += a[(j + d) % n]             s += a[j % n]; s += a[(j + 1) % n]
//! ```

use rustc_hash::FxHashSet;

use super::edges::{LARGEST_BODY, has_edges};
use super::facts::Facts;
use super::loops::is_innermost;
use super::work::most_trips;
use crate::ir::{Copier, Edit, Function, Inst, Op, Schedule, Step, Structured, Ty, Value, Values};
use crate::rewrite::{Context, Goal, Rewrite};

pub struct UnrollNeighbours;

pub struct Short(FxHashSet<Inst>);

impl Rewrite for UnrollNeighbours {
    const NAME: &'static str = "unroll-neighbours";
    type Match = Short;

    fn find(f: &Function, context: &Context) -> Option<Short> {
        let all = (context.goal == Goal::Speed).then(|| f.all_insts())?;
        let hot = all.into_iter().filter(|&it| {
            matches!(f[it].op, Op::For(Schedule::Ordered | Schedule::Independent))
                && is_innermost(f, it)
        });
        let found = hot.filter_map(|it| short_loops(f, it)).flatten();
        Some(Short(found.collect())).filter(|it| !it.0.is_empty())
    }

    fn apply(f: &mut Function, short: Short, _: &Context) {
        *f = Copier::run(f, short);
    }
}

/// Those in an innermost loop, if one of them moves its edges.
fn short_loops(f: &Function, looped: Inst) -> Option<Vec<Inst>> {
    let body = f.inside(looped);
    let is_short = |&it: &Inst| f[it].op.repeats();
    let short = Vec::from_iter(body.iter().copied().filter(is_short));
    let is_plain = |&it: &Inst| {
        !f[it].op.is_parallel() && f.carried(it).iter().all(|&it| !f[it].ty.is_counted())
    };
    (!short.is_empty() && short.iter().all(is_plain)).then_some(())?;
    (unrolled_size(f, looped) <= LARGEST_BODY).then_some(())?;
    let (counter, mut facts) = (|it: Inst| f[f[it].regions[0]].params[0], Facts::new(f));
    let mut is_neighbour = |index: Value| {
        let index = facts.modular(index);
        let has = |looped| index.terms().any(|it| it.0.contains(&counter(looped)));
        has(looped) && short.iter().any(|&it| has(it))
    };
    let operands = body.iter().filter(|&&it| has_edges(&f[it].op));
    let mut operands = operands.flat_map(|&it| &f[it].args);
    (operands.any(|&it| f[it].ty == Ty::INT && is_neighbour(it))).then_some(short)
}

fn unrolled_size(f: &Function, holder: Inst) -> usize {
    let held = f[holder].regions.iter().flat_map(|&it| &f[it].insts);
    let sizes = held.map(|&it| match f[it].op {
        Op::For(_) => unrolled_size(f, it).saturating_mul(most_trips(f, it).max(0) as usize),
        _ => unrolled_size(f, it),
    });
    sizes.fold(1, usize::saturating_add)
}

impl Edit<'_> for Short {
    /// Each copy stays a loop, of one iteration, so that `continue` has a place to go.
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if !copier.edit.0.contains(&inst) {
            return copier.copy(inst);
        }
        let (args, types) = (copier.args(inst), f.types(f.carried(inst)));
        let mut carried = Values::from(&args[2..]);
        for done in 0..most_trips(f, inst) as i64 {
            let bounds = [done, done + 1].map(|it| copier.b.offset(args[0], it));
            let all = [&bounds[..], &carried].concat();
            carried = copier.count(Schedule::Ordered, &all, &types, |this, label, params| {
                this.iteration(inst, label, &[&bounds[..1], &params[1..]].concat())
            });
        }
        Ok(carried)
    }
}
