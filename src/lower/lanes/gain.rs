//! Whether a loop is faster in lanes than LLVM would make it.

use super::survey::Survey;
use crate::ir::{Binary, Inst, Op, Polynomial, Unary, Value};
use crate::lower::facts::Facts;
use crate::lower::loops::is_loop;
use crate::lower::spans::{Test, has_span, place};
use crate::types::{Kind, Layout};

/// Early work of this cost is worth vectors even though the rest of the loop is not.
const HEAVY: usize = 24;

/// Each takes up to 16 KiB of the stack.
const MOST_PANELS: usize = 4;

pub struct Gain {
    /// Whether it is inner loops that run in lanes.
    pub is_nest: bool,
    /// Whether lanes load from places that are not neighbours.
    pub is_scattered: bool,
    /// Of two loops, one inside the other, that with the lower one is chosen.
    pub penalty: usize,
    /// The inner loops that must be long, since a CPU overlaps short ones by itself.
    pub chains: Vec<Inst>,
}

impl Survey<'_> {
    pub fn gain(&self) -> Option<Gain> {
        let (f, inside) = (self.f, self.inside(self.looped));
        let mut loops = Vec::from_iter(inside.iter().copied().filter(|&it| is_loop(f, it)));
        let is_nest = !loops.is_empty();
        loops.retain(|it| {
            self.early.contains(it) && !self.inside(*it).iter().any(|&it| is_loop(f, it))
        });
        let hot = match is_nest {
            true => loops.iter().flat_map(|&it| self.inside(it)).collect(),
            false => Vec::from_iter(inside.iter().copied().filter(|it| self.early.contains(it))),
        };
        let is_gather = |&&it: &&Inst| {
            let is_moved = || self.is_steady(it) || self.panel_loop(it).is_some();
            f[it].op == Op::Load && !(is_nest && is_moved()) && !self.is_dense(it)
        };
        let gathers = hot.iter().filter(is_gather).count();
        let cost: usize = hot.iter().map(|&it| self.work(it)).sum();
        let divides = |&it: &Inst| matches!(f[it].op, Op::Binary(Binary::Mod | Binary::FloorDiv));
        let panels = inside.iter().filter_map(|&it| self.panel_loop(it));
        let is_gain = !hot.iter().any(divides)
            && panels.count() <= MOST_PANELS
            && match is_nest {
                true => !loops.is_empty() && loops.iter().all(|&it| self.suits_lanes(it, gathers)),
                false => self.is_held_back(&inside, cost >= HEAVY + 4 * gathers, gathers),
            };
        let has_light_tail = !is_nest && !f.carried(self.looped).is_empty() && cost < 2 * HEAVY;
        let is_scattered = gathers > 0 && cost < HEAVY;
        loops.retain(|&it| {
            is_scattered
                && inside.iter().all(|&outer| {
                    !f[outer].op.repeats() || outer == it || !self.inside(outer).contains(&it)
                })
        });
        is_gain.then_some(Gain {
            is_nest,
            is_scattered,
            penalty: 2 * gathers + usize::from(has_light_tail),
            chains: loops,
        })
    }

    /// Whether some instructions are the reason that an innermost loop runs in lanes.
    pub fn is_most_work(&self, insts: &[Inst]) -> bool {
        let work = |insts: &[Inst]| -> usize {
            let all = insts
                .iter()
                .flat_map(|&it| self.inside(it).into_iter().chain([it]));
            all.filter(|it| self.early.contains(it))
                .map(|it| self.work(it))
                .sum()
        };
        let (own, all) = (
            work(insts),
            work(&self.f[self.f[self.looped].regions[0]].insts),
        );
        own >= HEAVY
            && all - own < HEAVY
            && !self
                .inside(self.looped)
                .iter()
                .any(|&it| self.f[it].op.repeats())
    }

    /// What vectors would save of an instruction's cost.
    fn work(&self, inst: Inst) -> usize {
        match &self.f[inst].op {
            Op::Twinned(..) | Op::Binary(Binary::Div) | Op::Unary(Unary::Sqrt) => HEAVY,
            op if op.is_pure() && !self.is_formula(self.f[inst].results[0]) => op.cost(),
            _ => 0,
        }
    }

    /// Whether the lanes of an access are all at one element, or at neighbours.
    pub fn is_dense(&self, access: Inst) -> bool {
        let (f, counter) = (self.f, Polynomial::variable(self.counter()));
        let (array, index) = (f.array_type(f[access].args[0]), &place(f, access)[1..]);
        let fastest = match array.layout {
            Layout::C | Layout::Rows => index.len().checked_sub(1),
            Layout::Fortran => Some(0),
            Layout::Strided => None,
        };
        index.iter().enumerate().all(|(axis, &position)| {
            let is_next = |step: i128| {
                let rest = Facts::new(f).modular(position).plus(-step, &counter);
                rest.is_some_and(|rest| {
                    rest.terms().flat_map(|it| it.0).all(|&it| !self.varies(it))
                })
            };
            !self.varies(position) || (Some(axis) == fastest && (is_next(1) || is_next(-1)))
        })
    }

    /// Whether a loop carries a float from one rounding to the next.
    fn has_chain(&self, looped: Inst) -> bool {
        let f = self.f;
        let is_strict = |&next: &Value| {
            let is_free = matches!(
                f.expression(next),
                Some((Op::Binary(Binary::LooseAdd | Binary::Min | Binary::Max), _))
            );
            !f[next].ty.is_counted() && f.dtype(next).kind() == Kind::Float && !is_free
        };
        let mut edges = self.ends(looped).filter(|end| end.target() == Some(looped));
        edges.any(|end| end.values().iter().any(is_strict))
    }

    fn suits_lanes(&self, inner: Inst, gathers: usize) -> bool {
        let (f, body) = (self.f, self.inside(inner));
        let loads = || body.iter().filter(|&&it| f[it].op == Op::Load);
        match self.targets(inner).is_empty() {
            true => {
                let is_regular = |&it: &Inst| {
                    f[it].args[1..]
                        .iter()
                        .all(|&it| has_span(f, it, self.looped))
                };
                f[inner].op != Op::Loop && self.has_chain(inner) && loads().all(is_regular)
            }
            // A lane that has finished idles, so the others must gain a lot.
            false => {
                gathers == 0
                    && (f[inner].op == Op::Loop || self.has_chain(inner))
                    && self.cannot_leave_late()
            }
        }
    }

    /// An iteration that would not have run might never end.
    fn cannot_leave_late(&self) -> bool {
        let (f, inside) = (self.f, self.inside(self.looped));
        let mut late = inside
            .iter()
            .filter(|it| !self.early.contains(it) && !self.mixed.contains(it));
        late.all(|&it| !f[it].op.may_fail() && self.ends(it).all(|end| !self.is_failure(end)))
    }

    /// Whether something keeps an innermost loop from vectorising that would not keep its lanes.
    fn is_held_back(&self, inside: &[Inst], is_heavy: bool, gathers: usize) -> bool {
        let (f, looped) = (self.f, self.looped);
        let is_early = |it: &Inst| self.early.contains(it);
        let fails = |it: &Inst| {
            f[*it].op.may_fail()
                || self
                    .regions(*it)
                    .iter()
                    .any(|&it| self.is_failure(&f[it].end))
        };
        let is_plain = |it: &Inst| match f[*it].op {
            _ if is_early(it) => true,
            Op::Load | Op::Store => {
                f[*it].args[1..]
                    .iter()
                    .take(place(f, *it).len() - 1)
                    .all(|&it| self.is_formula(it))
                    && self.is_dense(*it)
            }
            Op::Libm(_) => false,
            ref op => (op.is_pure() || matches!(op, Op::If | Op::Block)) && !fails(it),
        };
        // LLVM does not unroll a short loop that has branches.
        let is_opaque = |it: &Inst| match f[*it].op {
            Op::Twinned(..) => true,
            Op::For(_) => self.inside(*it).iter().any(|&it| f[it].op == Op::If),
            _ => fails(it),
        };
        let rest_vectorises = f.carried(looped).is_empty() && inside.iter().all(is_plain);
        let is_hindered =
            inside.iter().filter(|it| is_early(it)).any(is_opaque) || self.reads_own_range();
        match rest_vectorises {
            true => {
                is_hindered
                    && (is_heavy
                        || (gathers == 0 && inside.iter().any(|&it| f[it].op == Op::Store)))
            }
            false => {
                is_heavy && (is_hindered || self.has_chain(looped) || !inside.iter().all(is_plain))
            }
        }
    }

    /// Whether the loop reads one element of a row that it writes, and its bounds do not avoid that.
    fn reads_own_range(&self) -> bool {
        let (f, mut facts) = (self.f, Facts::new(self.f));
        let bounds = [0, 1].map(|it| facts.exact(f[self.looped].args[it]));
        self.tests.iter().any(|test| {
            let &Test::Distinct([store, load]) = test else {
                return false;
            };
            let mut pairs = place(f, store).iter().zip(place(f, load));
            pairs.all(|(&written, &read)| {
                let is_near = |bound: &Polynomial| {
                    facts
                        .exact(read)
                        .plus(-1, bound)
                        .is_some_and(|it| it.as_constant().is_some())
                };
                !self.varies(read)
                    && (written == read || (self.varies(written) && !bounds.iter().any(is_near)))
            })
        })
    }
}
