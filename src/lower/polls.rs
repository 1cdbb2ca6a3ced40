//! Lets long calls notice Ctrl-C, and deep ones the end of the stack.
//!
//! A loop that could vectorise never polls. Its iterations are counted before it starts, or before
//! its whole nest does; and if no array limits their number, it runs in strips, with a poll before
//! each. A poll counts the cost of the work ahead, which also tells a parallel loop whether threads
//! would pay. The front end gives a loop its own poll where a handler of Ctrl-C reads its variables.

use super::loops::{inner_loops, is_innermost, is_loop};
use super::work::{STRIP, iteration_cost, limited_nest, most_trips};
use crate::ir::{
    Binary, Copier, Edit, Function, Inst, Op, Region, Schedule, Site, Step, Structured, Value,
    Values,
};
use crate::rewrite::{Context, Rewrite};
use crate::types::{Comparison, Exception};

/// An innermost loop of at most this many iterations counts as part of the code around it.
const NEGLIGIBLE: i128 = 64;

/// What a routine of the runtime is taken to do for each element, in additions.
pub const ROUTINE_COST: i64 = 32;

pub struct AddPolls;

/// What is known of the code that is being copied.
pub struct Polls {
    /// In a recursive function, the calls before which to look at the stack.
    deepening: Vec<Inst>,
    /// It may run many times in one call of the export.
    repeated: bool,
    /// The iterations of its loops have been counted.
    counted: bool,
}

impl Rewrite for AddPolls {
    const NAME: &'static str = "add-polls";
    const NEEDED_BECAUSE: Option<&'static str> = Some("deep recursion would overflow the stack");
    type Match = Polls;

    fn find(f: &Function, context: &Context) -> Option<Polls> {
        let is_recursive = context.unit.is_recursive(context.current);
        let polls = Polls {
            deepening: if is_recursive {
                first_calls(f, f.body)
            } else {
                Vec::new()
            },
            repeated: context.current != context.unit.entry,
            counted: false,
        };
        let takes_time = |&inst: &Inst| f[inst].op.repeats() || f[inst].op.is_bulk();
        (is_recursive || f.all_insts().iter().any(takes_time)).then_some(polls)
    }

    fn apply(f: &mut Function, polls: Polls, _: &Context) {
        *f = Copier::run(f, polls);
    }
}

impl Edit<'_> for Polls {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        match f[inst].op {
            Op::Call(_) if copier.edit.deepening.contains(&inst) => {
                let site = place(f, inst).raising(
                    Exception::RecursionError,
                    "maximum recursion depth exceeded",
                );
                copier.b.emit(Op::CheckStack, &[], &[], Some(&site));
                copier.poll_once(inst, f[inst].op.cost());
                copier.copy(inst)
            }
            Op::Runtime(_) => {
                let args = copier.args(inst);
                copier.poll_for_arrays(&args, ROUTINE_COST, inst);
                copier.copy(inst)
            }
            ref op if op.is_bulk() => {
                let results = copier.copy(inst)?;
                copier.poll_for_arrays(&results, 1, inst);
                Ok(results)
            }
            _ if is_loop(f, inst) && polls_itself(f, inst) => {
                let outside = std::mem::replace(&mut copier.edit.repeated, true);
                let results = copier.copy(inst);
                copier.edit.repeated = outside;
                results
            }
            _ if is_loop(f, inst) && !copier.edit.counted => copier.looped(inst),
            _ => copier.copy(inst),
        }
    }

    fn iteration(copier: &mut Copier<'_, Self>, looped: Inst) {
        let f = copier.source.f;
        let polls = |&inner: &Inst| {
            is_loop(f, inner) && limited_nest(f, inner).is_some_and(|nest| !is_negligible(f, &nest))
        };
        let polls_anyway =
            || f[looped].op != Op::Loop && f[f[looped].regions[0]].insts.iter().any(polls);
        if !copier.edit.counted && is_loop(f, looped) && !polls_anyway() && !polls_itself(f, looped)
        {
            copier.poll_once(
                looped,
                iteration_cost(f, looped) + negligible_cost(f, looped),
            );
        }
    }
}

/// Whether a poll starts each iteration of a loop, or each run of a `Try`.
fn polls_itself(f: &Function, holder: Inst) -> bool {
    (f[f[holder].regions[0]].insts.iter())
        .any(|&inst| f[inst].op == Op::Poll || (f[inst].op == Op::Try && polls_itself(f, inst)))
}

/// The calls that may be the first on some path through a region.
fn first_calls(f: &Function, region: Region) -> Vec<Inst> {
    let mut found = Vec::new();
    for &inst in &f[region].insts {
        if let Op::Call(_) = f[inst].op {
            found.push(inst);
            break;
        }
        found.extend(
            f[inst]
                .regions
                .iter()
                .flat_map(|&nested| first_calls(f, nested)),
        );
    }
    found
}

/// The first line of the user's that an instruction or its regions name.
fn place(f: &Function, inst: Inst) -> Site {
    let insts = [inst].into_iter().chain(f.inside(inst));
    let mut sites = insts.filter_map(|inst| f[inst].site.as_ref());
    let frames = sites
        .find(|site| !site.frames.is_empty())
        .map(|site| site.frames.clone());
    Site {
        frames: frames.unwrap_or_default(),
        exception: None,
        text: [].into(),
    }
}

fn is_negligible(f: &Function, nest: &[Inst]) -> bool {
    matches!(nest, &[only] if most_trips(f, only) <= NEGLIGIBLE)
}

/// That of the loops in an iteration which are too short to count their own.
fn negligible_cost(f: &Function, looped: Inst) -> usize {
    let short = inner_loops(f, looped)
        .into_iter()
        .filter(|&it| is_innermost(f, it) && is_negligible(f, &[it]));
    short
        .map(|it| most_trips(f, it).max(0) as usize * iteration_cost(f, it))
        .sum()
}

impl Copier<'_, Polls> {
    fn poll(&mut self, work: Value, inst: Inst) {
        let site = place(self.source.f, inst).raising(Exception::KeyboardInterrupt, "");
        self.b.emit(Op::Poll, &[work], &[], Some(&site));
    }

    fn poll_once(&mut self, inst: Inst, cost: usize) {
        let work = self.b.int(cost as i64);
        self.poll(work, inst);
    }

    /// `cost` is for each element of the largest.
    fn poll_for_arrays(&mut self, arrays: &[Value], cost: i64, inst: Inst) {
        let b = &mut self.b;
        let largest = arrays.iter().fold(b.int(0), |largest, &array| {
            let shape = b.shape(array);
            let size = b.product(&shape);
            b.binary(Binary::Max, largest, size)
        });
        let cost = b.int(cost);
        let work = b.binary(Binary::Mul, largest, cost);
        self.poll(work, inst);
    }

    fn looped(&mut self, inst: Inst) -> Step {
        let (f, repeated) = (self.source.f, self.edit.repeated);
        let nest = limited_nest(f, inst);
        if let Some(nest) = nest
            .as_ref()
            .filter(|nest| repeated && !is_negligible(f, nest))
        {
            let work = nest.iter().rev().fold(self.b.int(0), |inner, &looped| {
                let (bounds, b) = (self.values(&f[looped].args[..2]), &mut self.b);
                let end = b.binary(Binary::Max, bounds[0], bounds[1]);
                let (trips, own) = (
                    b.binary(Binary::Sub, end, bounds[0]),
                    b.int(iteration_cost(f, looped) as i64),
                );
                let body = b.binary(Binary::Add, inner, own);
                b.binary(Binary::Mul, trips, body)
            });
            self.poll(work, inst);
        }
        (self.edit.repeated, self.edit.counted) = (true, nest.is_some() || is_innermost(f, inst));
        let results = match f[inst].op {
            Op::For(schedule) if nest.is_none() && self.edit.counted => {
                self.in_strips(inst, schedule)
            }
            _ => self.copy(inst),
        };
        (self.edit.repeated, self.edit.counted) = (repeated, false);
        results
    }

    fn in_strips(&mut self, inst: Inst, schedule: Schedule) -> Step {
        let (f, args) = (self.source.f, self.args(inst));
        let (stop, state) = (args[1], [&args[..1], &args[2..]].concat());
        let types = [f.types(&f[inst].args[..1]), f.types(f.carried(inst))].concat();
        self.block(|this, done| {
            Err(this.repeat(&state, &types, |this, _, state| {
                let (b, start) = (&mut this.b, state[0]);
                let is_done = b.compare(Comparison::Ge, start, stop);
                b.exit_if(is_done, done, &state[1..])?;
                let last_start = b.int(i64::MAX - STRIP);
                let safe_start = b.binary(Binary::Min, start, last_start);
                let full = b.offset(safe_start, STRIP);
                let end = b.binary(Binary::Min, full, stop);
                let trips = b.exact(Binary::Sub, end, start);
                let cost = b.int(iteration_cost(f, inst) as i64);
                let work = b.exact(Binary::Mul, trips, cost);
                this.poll(work, inst);
                let carried = this.counted(inst, schedule, &[&[start, end], &state[1..]].concat());
                Ok([end].into_iter().chain(carried).collect::<Values>())
            }))
        })
    }
}
