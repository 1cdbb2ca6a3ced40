//! Runs iterations of a loop on [symbols], to learn which elements they touch.
//!
//! A *sample* is one particular iteration, in which inner loops run twice: what it touches is
//! evidence. The *general* iteration has symbols for all counters, and takes every branch.

mod symbols;
mod touches;

use rustc_hash::FxHashMap;

use crate::diagnostics::Span;
use crate::ir::{End, Function, FunctionId, Inst, Op, Polynomial, Region, Value};
use crate::types::MAX_RANK;
use symbols::{Known, Symbol};

pub use symbols::{Nature, Window};
pub use touches::Touch;

/// A rehearsal stops after this many instructions, or this far into calls.
const MOST_STEPS: usize = 100_000;
const DEEPEST_CALL: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    Maybe,
    /// The program seems to be choosing the iterations that may do this.
    Unlikely,
}

/// A jump to the end of an instruction, or without one, of the function.
struct Arrival {
    target: Option<Inst>,
    values: Vec<Known>,
    certainty: Certainty,
}

struct Call<'a> {
    f: &'a Function,
    values: FxHashMap<Value, Known>,
    arrivals: Vec<Arrival>,
}

pub struct Rehearsal<'a> {
    find: &'a dyn Fn(FunctionId) -> Option<&'a Function>,
    looped: Inst,
    calls: Vec<Call<'a>>,
    symbols: Vec<Symbol>,
    results: FxHashMap<(Op, Vec<Polynomial>, usize), Polynomial>,
    is_sample: bool,
    certainty: Certainty,
    span: Span,
    steps: usize,
    touches: Vec<Touch>,
    /// Whether every iteration so far was followed to its end, through all calls.
    pub is_complete: bool,
}

/// The array and the index that an integer is loaded from.
fn loaded_from(f: &Function, value: Value) -> Option<&[Value]> {
    match f.expression(value)? {
        (Op::Cast, &[narrow]) => loaded_from(f, narrow),
        (op, operands) => (*op == Op::Load).then_some(operands),
    }
}

impl<'a> Rehearsal<'a> {
    pub fn new(
        f: &'a Function,
        looped: Inst,
        find: &'a dyn Fn(FunctionId) -> Option<&'a Function>,
        span: Span,
    ) -> Self {
        let (values, arrivals, results) = Default::default();
        let mut rehearsal = Self {
            find,
            looped,
            calls: vec![Call {
                f,
                values,
                arrivals,
            }],
            symbols: Vec::new(),
            results,
            is_sample: false,
            certainty: Certainty::Sure,
            span,
            steps: 0,
            touches: Vec::new(),
            is_complete: true,
        };
        (0..MAX_RANK).for_each(|_| drop(rehearsal.symbol(Nature::Fixed)));
        rehearsal
    }

    /// What some iteration touches, and its counter.
    pub fn general(&mut self) -> (Vec<Touch>, Polynomial) {
        let counter = self.symbol(Nature::Own);
        self.is_sample = false;
        (self.iteration(counter.clone()), counter)
    }

    /// Nothing, if the loop is known to be shorter.
    pub fn sample(&mut self, position: i128) -> Vec<Touch> {
        let (f, was_complete) = (self.call().f, self.is_complete);
        let [start, stop] = [0, 1].map(|it| f[self.looped].args[it]);
        let most = f[stop].range.high - f[start].range.low;
        let [start, stop] = [start, stop].map(|it| self.number(it));
        let trips = stop.plus(-1, &start).and_then(|it| it.as_constant());
        self.is_sample = true;
        let counter = start
            .offset(position)
            .filter(|_| position < trips.unwrap_or(most));
        let touches = counter.map_or(Vec::new(), |counter| self.iteration(counter));
        self.is_complete = was_complete;
        touches
    }

    fn iteration(&mut self, counter: Polynomial) -> Vec<Touch> {
        let (f, looped) = (self.call().f, self.looped);
        (self.certainty, self.steps) = (Certainty::Sure, 0);
        let carried = f
            .carried(looped)
            .iter()
            .map(|&it| self.unknown(f[it].ty, Nature::Loaded));
        let carried = Vec::from_iter(carried);
        self.region(
            f[looped].regions[0],
            looped,
            [vec![counter.into()], carried].concat(),
        );
        self.call().arrivals.clear();
        std::mem::take(&mut self.touches)
    }

    fn call(&mut self) -> &mut Call<'a> {
        self.calls.last_mut().expect("the loop's function is there")
    }

    /// The positions that are tried in a loop of some length.
    fn positions(&mut self, length: Option<Polynomial>) -> Vec<Polynomial> {
        if self.is_sample {
            let count = length.and_then(|it| it.as_constant()).unwrap_or(2);
            return (0..count.min(2)).map(Polynomial::constant).collect();
        }
        vec![self.add_symbol(Symbol {
            nature: Nature::Step,
            last: length.and_then(|it| it.offset(-1)),
            is_selective: false,
        })]
    }

    fn region(&mut self, region: Region, owner: Inst, params: Vec<Known>) {
        let data = &self.call().f[region];
        self.call()
            .values
            .extend(data.params.iter().copied().zip(params));
        if data.insts.iter().all(|&inst| self.inst(inst).is_some()) {
            let target = match data.end {
                End::Yield(_) => Some(owner),
                End::Exit(target, _) | End::Next(target, _) => Some(target),
                End::Return(_) => None,
                End::Raise(..) | End::Unreachable => return,
            };
            let (values, certainty) = (self.all(data.end.values()), self.certainty);
            self.call().arrivals.push(Arrival {
                target,
                values,
                certainty,
            });
        }
    }

    /// Runs some regions of an instruction, and gives what reaches its end, if anything does.
    fn meeting(&mut self, target: Option<Inst>, run: impl FnOnce(&mut Self)) -> Option<Vec<Known>> {
        let (certainty, pending) = (self.certainty, self.call().arrivals.len());
        run(self);
        let arrivals = &mut self.call().arrivals;
        let own = Vec::from_iter(arrivals.extract_if(pending.., |it| it.target == target));
        self.certainty = match arrivals.len() == pending {
            true => certainty,
            false => own.iter().map(|it| it.certainty).min()?,
        };
        let mut merged = own.first()?.values.clone();
        for (known, other) in own.iter().flat_map(|it| it.values.iter().enumerate()) {
            let known = &mut merged[known];
            if known != other {
                let nature = self.nature(&known.number).max(self.nature(&other.number));
                known.number = self.symbol(nature.max(Nature::Computed));
                let more = Vec::from_iter(
                    other
                        .windows
                        .iter()
                        .filter(|it| !known.windows.contains(it)),
                );
                known.windows.extend(more.into_iter().cloned());
            }
        }
        Some(merged)
    }

    /// Gives nothing if control does not get past it.
    fn inst(&mut self, inst: Inst) -> Option<()> {
        let (f, is_outermost) = (self.call().f, self.calls.len() == 1);
        let data = &f[inst];
        self.steps += 1;
        self.is_complete &= self.steps < MOST_STEPS;
        (self.steps < MOST_STEPS).then_some(())?;
        self.span = data.span().filter(|_| is_outermost).unwrap_or(self.span);
        let operands = self.all(&data.args);
        let mut results = match data.op {
            Op::If => self.meeting(Some(inst), |this| this.branch(inst, &operands[0].number))?,
            Op::Block | Op::Try => self.meeting(Some(inst), |this| {
                let certainty = this.certainty;
                for (position, &region) in data.regions.iter().enumerate() {
                    this.certainty = if position == 0 {
                        certainty
                    } else {
                        Certainty::Unlikely
                    };
                    this.region(region, inst, Vec::new());
                }
            })?,
            Op::For(_) | Op::Loop => self.repetition(inst, operands)?,
            Op::Call(callee) => self.descend(callee, inst, operands)?,
            ref op => {
                self.accesses(inst, &operands);
                let is_function =
                    op.is_pure() || op.is_check() || matches!(op, Op::Load | Op::Get(_));
                let results = data.results.iter().filter(|_| is_function);
                results
                    .map(|&it| self.result(op, &data.args, operands.clone(), it))
                    .collect()
            }
        };
        let missing = data.results.iter().skip(results.len());
        results.extend(missing.map(|&it| self.unknown(f[it].ty, Nature::Loaded)));
        self.call()
            .values
            .extend(data.results.iter().copied().zip(results));
        Some(())
    }

    fn branch(&mut self, inst: Inst, condition: &Polynomial) {
        let (f, before) = (self.call().f, self.certainty);
        let mut arms = f[inst].regions.to_vec();
        let is_selective = self.symbols_in(condition).iter().any(|it| it.is_selective);
        let certainty = match (condition.as_constant(), self.nature(condition)) {
            (Some(truth), _) => {
                arms.remove(usize::from(truth != 0));
                Certainty::Sure
            }
            (_, Nature::Loaded) => Certainty::Maybe,
            _ if is_selective => Certainty::Unlikely,
            // All iterations may well take the same arm.
            _ if self.is_sample => {
                arms.remove(usize::from(matches!(f[arms[0]].end, End::Yield(_))));
                Certainty::Maybe
            }
            _ => Certainty::Maybe,
        };
        for arm in arms {
            self.certainty = before.max(certainty);
            self.region(arm, inst, Vec::new());
        }
    }

    /// Whether a loop runs from `offsets[i]` to `offsets[i + 1]`, as over a row of a sparse matrix.
    fn is_own_stretch(&mut self, looped: Inst) -> bool {
        let f = self.call().f;
        let [Some(&[a, first]), Some(&[b, next])] =
            [0, 1].map(|it| loaded_from(f, f[looped].args[it]))
        else {
            return false;
        };
        let first = self.number(first);
        self.nature(&first) == Nature::Own
            && self.number(a) == self.number(b)
            && first.offset(1) == Some(self.number(next))
    }

    fn repetition(&mut self, inst: Inst, mut operands: Vec<Known>) -> Option<Vec<Known>> {
        let (f, before, pending) = (self.call().f, self.certainty, self.call().arrivals.len());
        let initial = operands.split_off(operands.len() - f.carried(inst).len());
        let counters = match &operands[..] {
            [start, stop] => {
                let length = stop.number.clone().plus(-1, &start.number);
                let (start, length) = match self.is_own_stretch(inst) {
                    true => (self.symbol(Nature::Own), Some(Polynomial::constant(1))),
                    false => (start.number.clone(), length),
                };
                let positions = self.positions(length).into_iter();
                Vec::from_iter(positions.map(|it| vec![self.or_unknown(it.plus(1, &start)).into()]))
            }
            _ => vec![Vec::new()],
        };
        let mut blurred = initial.clone();
        for known in &mut blurred {
            known.number = self.symbol(Nature::Computed);
        }
        let mut carried = Some(if self.is_sample {
            initial
        } else {
            blurred.clone()
        });
        for counter in counters {
            let Some(params) = carried else { break };
            let run =
                |this: &mut Self| this.region(f[inst].regions[0], inst, [counter, params].concat());
            carried = self.meeting(Some(inst), run);
        }
        // A sample does not see the later iterations, which may leave the loop.
        let has_left = self.call().arrivals.len() > pending;
        self.certainty = if has_left {
            before.max(Certainty::Maybe)
        } else {
            before
        };
        (f[inst].op != Op::Loop).then_some(blurred)
    }

    fn descend(&mut self, callee: FunctionId, inst: Inst, args: Vec<Known>) -> Option<Vec<Known>> {
        let is_new = |f: &&Function| self.calls.iter().all(|it| !std::ptr::eq(it.f, *f));
        let is_shown = args.iter().any(|it| !it.windows.is_empty());
        let f = (self.find)(callee).filter(is_new);
        let Some(f) = f.filter(|_| is_shown && self.calls.len() < DEEPEST_CALL) else {
            self.is_complete &= !is_shown;
            return Some(Vec::new());
        };
        let (values, arrivals) = Default::default();
        self.calls.push(Call {
            f,
            values,
            arrivals,
        });
        let results = self.meeting(None, |this| this.region(f.body, inst, args));
        self.calls.pop();
        results
    }
}
