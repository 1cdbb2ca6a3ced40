//! Runs strips of a loop's iterations side by side, in *lanes*, where LLVM could not vectorise it.
//!
//! What only reads and computes is done [early](survey), for all lanes at once. The rest, such as
//! stores and running totals, is then done for each iteration in turn. Every iteration keeps its own
//! operations in their order, so results are the same to the bit.
//!
//! ```text
//! for j:                          for strip:
//!     t = 0                           for lane: t[lane] = 0
//!     for k: t += a[k] * b[k, j]      for k: for lane: t[lane] += a[k] * b[k, j + lane]
//!     c[j] = t                        for lane: c[j + lane] = t[lane]
//! ```
//!
//! An early check only clears a flag. Nothing has been written by then, so the original loop can run
//! over the strip, and raise at the right iteration.

mod flags;
mod gain;
mod lockstep;
mod panels;
mod survey;
mod twins;

use std::cell::LazyCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::spans::Stretch;
use super::work::most_trips;
use crate::ir::{
    Aliases, Binary, Copier, Def, Edit, End, Function, Inst, Op, Region, Schedule, Step,
    Structured, Ty, Value, Values,
};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::{Comparison, Dtype};
use gain::Gain;
use lockstep::{Lanes, Lockstep, Strip};
use survey::{Survey, is_versioned};

pub use twins::ChooseTwins;

/// Lanes: enough for two of the widest vectors of `f8`, or for as many scalars as fit in registers.
pub const WIDTH: i64 = 16;
const SCATTERED_WIDTH: i64 = 8;

/// The fewest iterations of an inner loop that scattered lanes are used for.
const LONG_CHAIN: i128 = 24;

const LARGEST_BODY: usize = 1200;

pub struct RunInLanes;

impl Rewrite for RunInLanes {
    const NAME: &'static str = "run-in-lanes";
    /// The loops.
    type Match = Vec<Inst>;

    fn find(f: &Function, context: &Context) -> Option<Vec<Inst>> {
        let mut chosen: Vec<(Inst, usize)> = Vec::new();
        for (Survey { looped, .. }, gain) in candidates(f, context, |_| true).into_iter().rev() {
            let inside = f.inside(looped);
            if (chosen.iter())
                .all(|(inner, penalty)| !inside.contains(inner) || gain.penalty < *penalty)
            {
                chosen.retain(|it| !inside.contains(&it.0));
                chosen.push((looped, gain.penalty));
            }
        }
        (!chosen.is_empty()).then(|| chosen.into_iter().map(|it| it.0).collect())
    }

    fn apply(f: &mut Function, loops: Vec<Inst>, context: &Context) {
        let plans = candidates(f, context, |it| loops.contains(&it)).into_iter();
        let plans = plans.map(|plan| (plan.0.looped, plan)).collect();
        *f = Copier::run(f, Strips { plans, late: None });
    }
}

/// The loops that would gain, among those that are asked for, each before those inside it.
fn candidates<'a>(
    f: &'a Function,
    context: &Context,
    is_asked: impl Fn(Inst) -> bool,
) -> Vec<(Survey<'a>, Gain)> {
    let aliases = LazyCell::new(|| Aliases::new(f));
    let loops = f.all_insts().into_iter().filter(|&it| {
        context.goal == Goal::Speed
            && matches!(f[it].op, Op::For(Schedule::Ordered | Schedule::Independent))
            && most_trips(f, it) >= WIDTH.into()
            && f.inside(it).len() <= LARGEST_BODY
            && is_asked(it)
    });
    let surveys = loops.filter_map(|it| Survey::new(f, it, &aliases));
    surveys
        .filter_map(|survey| survey.gain().map(|gain| (survey, gain)))
        .collect()
}

impl Survey<'_> {
    /// Whether the late part has no need of an instruction, but for its results.
    fn is_done(&self, inst: Inst) -> bool {
        let is_formula = self.f[inst]
            .results
            .first()
            .is_some_and(|&it| self.is_formula(it));
        self.early.contains(&inst) && !is_formula && self.targets(inst).is_empty()
    }

    /// Adds the early values that the late part of a region uses.
    fn find_wanted(&self, region: Region, wanted: &mut IndexSet<Value>) {
        let (f, mut used) = (self.f, Vec::new());
        for &inst in f[region].insts.iter().filter(|&&it| !self.is_done(it)) {
            let is_known = self.early.contains(&inst) || self.mixed.contains(&inst);
            used.extend(
                f[inst]
                    .args
                    .iter()
                    .filter(|_| !(is_known && is_versioned(f, inst))),
            );
            let regions = if is_known {
                self.regions(inst)
            } else {
                &f[inst].regions
            };
            regions.iter().for_each(|&it| self.find_wanted(it, wanted));
        }
        used.extend(f[region].end.values());
        let is_early = |it: &Value| matches!(f[*it].def, Def::Result(it) if self.is_done(it));
        wanted.extend(used.into_iter().filter(is_early));
    }
}

struct Strips<'a> {
    plans: FxHashMap<Inst, (Survey<'a>, Gain)>,
    late: Option<Late<'a>>,
}

/// The iteration whose late part is being built.
struct Late<'a> {
    survey: Rc<Survey<'a>>,
    lane: Value,
    values: FxHashMap<Value, Lanes>,
}

impl<'a> Edit<'a> for Strips<'a> {
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if let Some((survey, gain)) = copier.edit.plans.remove(&inst) {
            return Ok(copier.in_strips(&Rc::new(survey), &gain));
        }
        match &copier.edit.late {
            Some(Late {
                survey,
                lane,
                values,
            }) if survey.is_done(inst) => {
                let result = |it: &Value| match values.get(it) {
                    Some(&Lanes::Buffer(buffer)) => copier.b.load(buffer, &[*lane])[0],
                    Some(&(Lanes::Same(value) | Lanes::Made(_, value))) => value,
                    None => copier.b.constant(f[*it].ty, 0),
                };
                Ok(f[inst].results.iter().map(result).collect())
            }
            Some(Late { survey, .. })
                if is_versioned(f, inst)
                    && (survey.mixed.contains(&inst) || survey.early.contains(&inst)) =>
            {
                copier.region(f[inst].regions[0], &[])
            }
            _ => copier.copy(inst),
        }
    }
}

impl<'a> Copier<'a, Strips<'a>> {
    fn in_strips(&mut self, survey: &Rc<Survey<'a>>, gain: &Gain) -> Values {
        let (f, looped) = (self.source.f, survey.looped);
        let (args, types) = (self.args(looped), f.types(&f[looped].results));
        let width = if gain.is_scattered && gain.is_nest {
            SCATTERED_WIDTH
        } else {
            WIDTH
        };
        let suits = self.has_long_chains(looped, gain);
        let (b, start, stop) = (&mut self.b, args[0], args[1]);
        let [zero, one, size, bits] = [0, 1, width, width.ilog2().into()].map(|it| b.int(it));
        // The count of iterations may need all 64 bits.
        let last = b.binary(Binary::Sub, stop, start);
        let last = b.binary(Binary::Sub, last, one);
        let [last, bits] = [last, bits].map(|it| b.cast(it, Dtype::U64));
        let last = b.binary(Binary::Shr, last, bits);
        let last = b.cast(last, Dtype::I64);
        let (count, runs) = (b.offset(last, 1), b.compare(Comparison::Lt, start, stop));
        // If no strip will do, the original loop gets all iterations at once.
        let count = b.select(suits, count, one);
        let count = b.select(runs, count, zero);
        let (all, types) = (
            [&[zero, count, zero], &args[2..]].concat(),
            [vec![Ty::INT], types].concat(),
        );
        let results = self.count(Schedule::Ordered, &all, &types, |this, _, state| {
            let (b, rest, carried) = (&mut this.b, state[1], &state[2..]);
            let done = b.binary(Binary::Mul, state[0], size);
            let first = b.binary(Binary::Add, start, done);
            let left = b.binary(Binary::Sub, stop, first);
            let [left, most] = [left, size].map(|it| b.cast(it, Dtype::U64));
            let length = b.binary(Binary::Min, left, most);
            let length = b.cast(length, Dtype::I64);
            let end = b.binary(Binary::Add, first, length);
            let end = b.select(suits, end, stop);
            // The last strip of a nest starts early, rather than leave its inner loops to scalars.
            let skipped = if gain.is_nest {
                b.exact(Binary::Sub, size, length)
            } else {
                zero
            };
            let is_full = match gain.is_nest {
                true => b.compare(Comparison::Le, skipped, done),
                false => b.compare(Comparison::Eq, length, size),
            };
            let is_full = b.binary(Binary::And, is_full, suits);
            let base = b.binary(Binary::Sub, first, skipped);
            this.block(|this, finished| {
                let rest = this.block(|this, failure| {
                    let (is_resting, less) = (
                        this.b.compare(Comparison::Gt, rest, zero),
                        this.b.offset(rest, -1),
                    );
                    this.b.exit_if(is_resting, failure, &[less])?;
                    let (prologue, _) = (this.b.open(), this.b.close());
                    let strip = Strip {
                        width,
                        base,
                        first: skipped,
                        failure,
                        prologue,
                    };
                    let results = this.strip(survey, strip, is_full, carried)?;
                    Err(this.b.end(End::Exit(
                        finished,
                        [zero].into_iter().chain(results).collect(),
                    )))
                })?;
                let results = this.counted(
                    looped,
                    Schedule::Fallback,
                    &[&[first, end], carried].concat(),
                );
                Ok(rest.into_iter().chain(results).collect())
            })
        });
        results[1..].into()
    }

    fn has_long_chains(&mut self, looped: Inst, gain: &Gain) -> Value {
        let (f, mut all) = (self.source.f, self.b.boolean(true));
        let bounds = gain.chains.iter().map(|&it| &f[it].args[..2]);
        for bounds in bounds.filter(|bounds| bounds.iter().all(|&it| f.precedes(it, looped))) {
            let bounds = self.values(bounds);
            let trips = self.b.binary(Binary::Sub, bounds[1], bounds[0]);
            let is_long = self.b.compare_with(Comparison::Ge, trips, LONG_CHAIN);
            all = self.b.binary(Binary::And, all, is_long);
        }
        all
    }

    fn strip(
        &mut self,
        survey: &Rc<Survey<'a>>,
        strip: Strip,
        is_full: Value,
        carried: &[Value],
    ) -> Step {
        let (f, looped) = (self.source.f, survey.looped);
        let (
            Strip {
                base,
                first,
                prologue,
                ..
            },
            width,
        ) = (strip, self.b.int(strip.width));
        let last = self.b.int(strip.width - 1);
        let stretch = Stretch(looped, [base, self.b.binary(Binary::Add, base, last)]);
        for holds in [is_full, self.passes(survey.tests.iter().copied(), stretch)] {
            let (fails, zero) = (self.b.not(holds), self.b.int(0));
            self.b.exit_if(fails, strip.failure, &[zero])?;
        }
        let mut wanted = IndexSet::new();
        survey.find_wanted(f[looped].regions[0], &mut wanted);
        let used = survey.inside(looped).into_iter().flat_map(|it| &f[it].args);
        let used = used
            .chain(survey.ends(looped).flat_map(End::values))
            .copied();
        let outer = Vec::from_iter(
            used.filter(|&it| f.precedes(it, looped))
                .map(|it| (it, self.value(it))),
        );
        self.b.open();
        let values = Lockstep::run(
            &mut self.b,
            survey,
            strip,
            outer.into_iter(),
            &Vec::from_iter(wanted),
        );
        let early = self.b.close();
        self.b.splice(prologue);
        self.b.splice(early);
        let values = values.map_err(|_| self.b.take_end(early))?;
        let (args, types) = (
            [&[first, width], carried].concat(),
            f.types(&f[looped].results),
        );
        let Op::For(schedule) = f[looped].op else {
            unreachable!("only counted loops are surveyed");
        };
        let results = self.count(schedule, &args, &types, |this, label, state| {
            let (survey, lane) = (survey.clone(), state[0]);
            this.edit.late = Some(Late {
                survey,
                lane,
                values,
            });
            let counter = this.b.exact(Binary::Add, base, lane);
            this.iteration(looped, label, &[&[counter], &state[1..]].concat())
        });
        self.edit.late = None;
        Ok(results)
    }
}
