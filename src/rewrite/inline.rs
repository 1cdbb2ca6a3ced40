//! Copies into their callers the functions that are small, are called once, or would keep a loop
//! from vectorising.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Rewrite};
use crate::ir::{Copier, Edit, Function, FunctionId, Inst, Op, Schedule, Step, Unit};
use crate::manifest::Device;

/// A function of at most this many instructions is copied to every call.
const SMALL: usize = 250;

/// A caller takes in no further copies once it is this large.
const LARGE: usize = 4000;

/// A function that calls itself takes in one level of those calls, if that adds no more than this.
const SMALL_RECURSION: usize = 120;

pub struct Inline;

impl Rewrite for Inline {
    const NAME: &'static str = "inline";
    type Match = FxHashSet<Inst>;

    fn find(f: &Function, context: &Context) -> Option<Self::Match> {
        let unit = &context.unit;
        f.callees().next()?;
        let mut call_counts = FxHashMap::<FunctionId, usize>::default();
        for callee in unit.functions.values().flat_map(Function::callees) {
            *call_counts.entry(callee).or_default() += 1;
        }
        let (mut size, in_vector_loops) = (f.all_insts().len(), in_vector_loops(f));
        let calls = f.all_insts().into_iter().filter(|&inst| {
            let Op::Call(id) = f[inst].op else {
                return false;
            };
            let callee = &unit.functions[&id];
            let added = callee.all_insts().len();
            let is_only_call = call_counts[&id] == 1;
            let is_cheap = (added <= SMALL
                || (in_vector_loops.contains(&inst) && is_straight(callee)))
                && size + added <= LARGE;
            let chosen = match unit.is_recursive(id) {
                is_recursive if context.options.device != Device::Cpu => !is_recursive,
                true => {
                    id == context.current && added * callee.callees().count() <= SMALL_RECURSION
                }
                false => !callee.outlined && (is_only_call || is_cheap),
            };
            size += if chosen { added } else { 0 };
            chosen
        });
        Some(calls.collect::<Self::Match>()).filter(|calls| !calls.is_empty())
    }

    fn apply(f: &mut Function, calls: Self::Match, context: &Context) {
        let unit = &context.unit;
        *f = Copier::run(f, Inliner { unit, calls });
    }
}

/// What is computed for each element of a `Map`, or of an innermost loop of independent iterations.
fn in_vector_loops(f: &Function) -> FxHashSet<Inst> {
    let is_loop = |&it: &Inst| matches!(f[it].op, Op::Map | Op::For(Schedule::Independent));
    let bodies = f
        .all_insts()
        .into_iter()
        .filter(is_loop)
        .map(|it| f.inside(it));
    (bodies.filter(|body| !body.iter().any(|&it| f[it].op.repeats())))
        .flatten()
        .collect()
}

/// Whether a loop that holds a copy of it could vectorise.
fn is_straight(f: &Function) -> bool {
    let hinders = |op: &Op| op.repeats() || op.is_bulk() || *op == Op::Print;
    !f.all_insts().iter().any(|&it| hinders(&f[it].op))
}

struct Inliner<'a> {
    unit: &'a Unit,
    calls: FxHashSet<Inst>,
}

impl<'a> Edit<'a> for Inliner<'a> {
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        let (Op::Call(id), true) = (&copier.source.f[inst].op, copier.edit.calls.contains(&inst))
        else {
            return copier.copy(inst);
        };
        let (callee, args) = (&copier.edit.unit.functions[id], copier.args(inst));
        let site = copier.own_site(inst);
        // The callee's own calls have been considered already, and its numbers mean other things.
        let calls = std::mem::take(&mut copier.edit.calls);
        let results = copier.inline(callee, &args, site);
        copier.edit.calls = calls;
        results
    }
}
