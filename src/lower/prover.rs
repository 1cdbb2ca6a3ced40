//! Finds a guard under which a polynomial is not negative.
//!
//! The latest variable is replaced by one of its bounds, again and again. To show `n - i - 2 >= 0`
//! inside `for i in range(m)`, it is enough that `n - m - 1 >= 0`. If that cannot be shown either,
//! but its variables are all known before a chosen loop, it is the guard to test there.

use super::facts::{Claim, Facts};
use crate::ir::{
    Binary, Def, DeviceOp, Flow, Function, Guard, Inst, Interval, Op, Polynomial, Unary, Value,
};
use crate::types::{Comparison, Kind};

/// Replacements that one question may try.
const FUEL: usize = 120;

/// Only the newest facts are searched.
const MOST_FACTS: usize = 64;

/// A guard that needs some variable to be larger than this would hardly ever hold.
const PLAUSIBLE: i128 = 1 << 16;

/// The most that a carried value may change in one iteration and still be followed.
pub const LONGEST_STRIDE: i128 = 1 << 32;

pub struct Prover<'a> {
    pub facts: Facts<'a>,
    f: &'a Function,
    flow: Flow,
    /// The loop before which a guard can be tested. Without one, a guard is true or false.
    level: Option<Inst>,
    fuel: usize,
}

/// `factor * variable + rest >= 0`, where the factor has the sign that `rises` says.
struct Goal {
    whole: Polynomial,
    variable: Value,
    factor: Polynomial,
    rises: bool,
}

impl<'a> Prover<'a> {
    pub fn new(f: &'a Function) -> Self {
        Self {
            facts: Facts::new(f),
            f,
            flow: Flow::new(f),
            level: None,
            fuel: 0,
        }
    }

    /// Starts a question.
    pub fn ask(&mut self, level: Option<Inst>) -> &mut Self {
        (self.level, self.fuel) = (level, FUEL);
        self
    }

    /// `a >= b + gap`.
    pub fn exceeds(&mut self, a: Value, b: Value, gap: i128) -> Guard {
        let excess = self.facts.excess(a, b, gap);
        self.non_negative(excess)
    }

    pub fn at_least(&mut self, a: Value, least: i128) -> Guard {
        let excess = self.facts.exact(a).offset(-least);
        self.non_negative(excess)
    }

    /// `low <= value <= high`.
    pub fn between(
        &mut self,
        low: Option<Polynomial>,
        value: &Polynomial,
        high: Option<Polynomial>,
    ) -> Guard {
        let above = self.non_negative(low.and_then(|low| value.clone().plus(-1, &low)));
        self.both(above, |this| {
            this.non_negative(high.and_then(|high| high.plus(-1, value)))
        })
    }

    pub fn condition(&mut self, condition: Value, truth: bool) -> Guard {
        let f = self.f;
        if self.level.is_some_and(|level| f.precedes(condition, level)) {
            let flag = self.facts.exact(condition);
            return self.non_negative(if truth {
                flag.offset(-1)
            } else {
                flag.times(-1)
            });
        }
        self.fuel = self.fuel.saturating_sub(1);
        match f.expression(condition).filter(|_| self.fuel > 0) {
            Some((Op::Unary(Unary::Not), &[opposite])) => self.condition(opposite, !truth),
            Some((&Op::Binary(op @ (Binary::And | Binary::Or)), &[a, b])) => {
                let first = self.condition(a, truth);
                match (op == Binary::And) == truth {
                    true => self.both(first, |this| this.condition(b, truth)),
                    false => self.either(first, |this| this.condition(b, truth)),
                }
            }
            Some((&Op::Compare(test), &[a, b])) if f.dtype(a).kind() != Kind::Float => {
                match if truth { test } else { test.negated() } {
                    Comparison::Lt => self.exceeds(b, a, 1),
                    Comparison::Le => self.exceeds(b, a, 0),
                    Comparison::Gt => self.exceeds(a, b, 1),
                    Comparison::Ge => self.exceeds(a, b, 0),
                    Comparison::Eq => self.exceeds(a, b, 0).and(self.exceeds(b, a, 0)),
                    Comparison::Ne => self.exceeds(a, b, 1).or(self.exceeds(b, a, 1)),
                }
            }
            _ => Guard::FALSE,
        }
    }

    fn both(&mut self, first: Guard, second: impl FnOnce(&mut Self) -> Guard) -> Guard {
        if first.is_false() {
            first
        } else {
            first.and(second(self))
        }
    }

    fn either(&mut self, first: Guard, second: impl FnOnce(&mut Self) -> Guard) -> Guard {
        if first.is_true() {
            first
        } else {
            first.or(second(self))
        }
    }

    /// Whether something holds with no guard at all.
    fn surely(&mut self, question: impl FnOnce(&mut Self) -> Guard) -> bool {
        let level = self.level.take();
        let answer = question(self);
        self.level = level;
        answer.is_true()
    }

    fn non_negative(&mut self, polynomial: Option<Polynomial>) -> Guard {
        let (f, Some(whole)) = (self.f, polynomial) else {
            return Guard::FALSE;
        };
        let variable = match (whole.range(|value| f[value].range), whole.latest()) {
            (Some(range), _) if range.low >= 0 => return Guard::TRUE,
            (Some(range), _) if range.high < 0 => return Guard::FALSE,
            (_, Some(variable)) => variable,
            (_, None) => return Guard::FALSE,
        };
        if self.level.is_some_and(|level| f.precedes(variable, level)) {
            let is_hopeless = whole
                .terms()
                .any(|(monomial, term)| monomial.is_empty() && term < -PLAUSIBLE)
                && whole
                    .terms()
                    .all(|(monomial, term)| monomial.is_empty() || term.abs() < PLAUSIBLE);
            return if is_hopeless || needs_empty_axis(f, &whole) {
                Guard::FALSE
            } else {
                Guard::NonNegative(whole)
            };
        }
        if self.fuel == 0 {
            return Guard::FALSE;
        }
        self.fuel -= 1;
        let next = whole.clone().offset(1);
        if self
            .facts
            .known
            .iter()
            .any(|(claim, fact)| *claim == Claim::NonZero && Some(fact) == next.as_ref())
        {
            return self.non_negative(next);
        }
        let factor = whole.leading_coefficient();
        // Where the factor's sign is open, lengths and counts are the likeliest variables.
        let rises = factor.terms().last().is_some_and(|(_, term)| term > 0);
        let signed = self.non_negative(factor.times(if rises { 1 } else { -1 }));
        self.both(signed, |this| {
            this.eliminate(&Goal {
                whole,
                variable,
                factor,
                rises,
            })
        })
    }

    fn eliminate(&mut self, goal: &Goal) -> Guard {
        let mut guard = self.by_definition(goal);
        let newest = self.facts.known.iter().rev().take(MOST_FACTS);
        let usable = newest.filter(|(claim, fact)| {
            fact.latest() == Some(goal.variable)
                && (*claim == Claim::NonNegative
                    || (*claim == Claim::Checked && self.level.is_none()))
        });
        for fact in usable.map(|(_, fact)| fact.clone()).collect::<Vec<_>>() {
            guard = self.either(guard, |this| this.without_place(goal, &fact));
            guard = self.either(guard, |this| this.by_fact(goal, Some(fact)));
        }
        if !guard.is_false() {
            return guard;
        }
        let Interval { low, high } = self.f[goal.variable].range;
        let limit = if goal.rises { low } else { high };
        let by_limit = |this: &mut Self| this.by_bound(goal, Some(Polynomial::constant(limit)));
        // A guard that left room for any integer at all would hardly ever hold.
        match limit.abs() < 1 << 62 {
            true => by_limit(self),
            false if self.surely(by_limit) => Guard::TRUE,
            false => Guard::FALSE,
        }
    }

    /// A work item's place is asked for early, but varies like the counter of an inner loop. So under
    /// `if place < step`, it is replaced before `step` is.
    fn without_place(&mut self, goal: &Goal, fact: &Polynomial) -> Guard {
        let has_place = |polynomial: &Polynomial| {
            let mut variables = polynomial.terms().flat_map(|(monomial, _)| monomial);
            variables.any(|&it| {
                it != goal.variable
                    && matches!(
                        self.f.expression(it),
                        Some((Op::Device(DeviceOp::Grid(..)), [_]))
                    )
            })
        };
        let rest = has_place(&goal.whole).then(|| goal.whole.clone().plus(-1, fact));
        let rest = rest.flatten().filter(|it| !has_place(it));
        self.non_negative(rest)
    }

    /// Uses `scale * variable + rest >= 0`, if that bounds the variable on the side that matters.
    fn by_fact(&mut self, goal: &Goal, fact: Option<Polynomial>) -> Guard {
        let weaker = fact.and_then(|fact| {
            let scale = fact
                .leading_coefficient()
                .as_constant()
                .filter(|&it| (it > 0) == goal.rises)?;
            let scaled = goal.whole.times(scale.abs())?.offset(scale.abs() - 1)?;
            scaled.plus_product(&goal.factor.times(-scale.signum())?, &fact)
        });
        self.non_negative(weaker)
    }

    /// `bound` is below the variable if the goal rises with it, and otherwise above.
    fn by_bound(&mut self, goal: &Goal, bound: Option<Polynomial>) -> Guard {
        let change = bound.and_then(|bound| bound.plus(-1, &Polynomial::variable(goal.variable)));
        self.non_negative(
            change.and_then(|change| goal.whole.clone().plus_product(&goal.factor, &change)),
        )
    }

    fn by_value(&mut self, goal: &Goal, bound: Value, offset: i128) -> Guard {
        let bound = self.facts.exact(bound).offset(offset);
        self.by_bound(goal, bound)
    }

    /// The variable is one of these.
    fn by_cases(&mut self, goal: &Goal, cases: &[Value]) -> Guard {
        (cases.iter()).fold(Guard::TRUE, |guard, &case| {
            self.both(guard, |this| this.by_value(goal, case, 0))
        })
    }

    fn by_definition(&mut self, goal: &Goal) -> Guard {
        let f = self.f;
        let inst = match f[goal.variable].def {
            Def::Param(looped) => return self.by_iteration(goal, looped),
            Def::Result(inst) => &f[inst],
            Def::Argument | Def::Constant(_) => return Guard::FALSE,
        };
        match (&inst.op, inst.args.as_slice(), goal.rises) {
            (Op::Binary(Binary::Min), &[a, b], false)
            | (Op::Binary(Binary::Max), &[a, b], true) => {
                let first = self.by_value(goal, a, 0);
                self.either(first, |this| this.by_value(goal, b, 0))
            }
            (Op::Binary(Binary::Min | Binary::Max), &[a, b], _) => {
                let (low, high) = if goal.rises {
                    (goal.variable, b)
                } else {
                    (b, goal.variable)
                };
                let is_first = self.surely(|this| this.exceeds(high, low, 1));
                self.by_cases(goal, &[a, b][..2 - usize::from(is_first)])
            }
            (Op::Select, &[condition, a, b], _) => {
                [(true, a), (false, b)]
                    .into_iter()
                    .fold(Guard::TRUE, |guard, (truth, case)| {
                        let before = self.facts.known.len();
                        self.facts.learn(condition, truth);
                        let guard = self.both(guard, |this| this.by_value(goal, case, 0));
                        self.facts.known.truncate(before);
                        guard
                    })
            }
            (Op::If | Op::Try | Op::Block, ..) => {
                let inputs = self.flow.inputs(goal.variable).map(<[Value]>::to_vec);
                inputs.map_or(Guard::FALSE, |inputs| self.by_cases(goal, &inputs))
            }
            (Op::Broadcast, &[n, m, ..], _) => self.by_cases(goal, &[n, m]),
            (Op::Index, &[_, length], false)
            | (Op::Device(DeviceOp::Grid(..)), &[length], false) => self.by_value(goal, length, -1),
            (Op::Index, &[index, _], true) => self.by_value(goal, index, 0),
            (&Op::Binary(op), &[a, b], _) => self.by_operation(goal, op, a, b),
            (Op::RangeItem, &[start, stop, step, position], _) => {
                let ascends = f[step].range.high > 0;
                let direction = self.facts.exact(step).times(if ascends { 1 } else { -1 });
                let directed = self.non_negative(direction);
                let within = self.both(directed, |this| match ascends == goal.rises {
                    true => this.by_value(goal, start, 0),
                    false => this.by_value(goal, stop, if ascends { -1 } else { 1 }),
                });
                // The last item may stop short of the bound.
                if f.integer(step).is_none_or(|step| step.abs() == 1) || ascends == goal.rises {
                    return within;
                }
                let item = self
                    .facts
                    .exact(start)
                    .plus_product(&self.facts.exact(step), &self.facts.exact(position));
                self.either(within, |this| this.by_bound(goal, item))
            }
            _ => Guard::FALSE,
        }
    }

    fn by_operation(&mut self, goal: &Goal, op: Binary, a: Value, b: Value) -> Guard {
        let divisor = match (op, self.f.integer(b)) {
            (Binary::FloorDiv, Some(divisor @ 1..)) => Some(divisor),
            (Binary::Shr, Some(count @ 0..32)) => Some(1 << count),
            _ => None,
        };
        if let Some(divisor) = divisor {
            let remainder = self
                .facts
                .exact(a)
                .plus(-divisor, &Polynomial::variable(goal.variable));
            let room = || remainder.clone()?.times(-1)?.offset(divisor - 1);
            return self.by_fact(
                goal,
                if goal.rises {
                    room()
                } else {
                    remainder.clone()
                },
            );
        }
        // Each of these lies between 0 and a limit, if its operands are large enough.
        let (needs, limit, offset): (&[(Value, i128)], _, _) = match op {
            Binary::Mod => (&[(b, 1)], b, -1),
            Binary::And => (&[(b, 0)], b, 0),
            Binary::Stretch => (&[(a, 0)], a, 0),
            Binary::FloorDiv => (&[(a, 0), (b, 0)], a, 0),
            _ => return Guard::FALSE,
        };
        let valid = (needs.iter()).fold(Guard::TRUE, |guard, &(operand, least)| {
            self.both(guard, |this| this.at_least(operand, least))
        });
        self.both(valid, |this| match goal.rises {
            true => this.by_bound(goal, Some(Polynomial::default())),
            false => this.by_value(goal, limit, offset),
        })
    }

    /// The variable is a loop's counter, or a value that it carries.
    fn by_iteration(&mut self, goal: &Goal, looped: Inst) -> Guard {
        let (f, data) = (self.f, &self.f[looped]);
        let Some(inputs) = self.flow.inputs(goal.variable) else {
            return match goal.rises {
                true => self.by_value(goal, data.args[0], 0),
                false => self.by_value(goal, data.args[1], -1),
            };
        };
        if inputs.len() > 1 && (inputs[1..].iter()).all(|&next| divides(f, next, goal.variable)) {
            let initial = inputs[0];
            let first = self.by_value(goal, initial, 0);
            return self.both(first, |this| {
                this.by_bound(goal, Some(Polynomial::default()))
            });
        }
        let still = Interval::exactly(0);
        let stride = (inputs[1..].iter()).try_fold(still, |all, &next| {
            Some(all.union(self.drift(next, goal.variable, 8)?))
        });
        let (initial, stride) = (
            inputs[0],
            stride.map(|it| if goal.rises { it.low } else { it.high }),
        );
        match stride {
            Some(0) => self.by_value(goal, initial, 0),
            Some(stride) if stride.abs() <= LONGEST_STRIDE && data.op != Op::Loop => {
                let done = self
                    .facts
                    .excess(f[data.regions[0]].params[0], data.args[0], 0);
                let bound = done.and_then(|done| self.facts.exact(initial).plus(stride, &done));
                self.by_bound(goal, bound)
            }
            _ => Guard::FALSE,
        }
    }

    /// What `value - origin` can be.
    fn drift(&self, value: Value, origin: Value, depth: usize) -> Option<Interval> {
        if value == origin {
            return Some(Interval::exactly(0));
        }
        let (f, depth) = (self.f, depth.checked_sub(1).filter(|_| value > origin)?);
        let of = |operand| self.drift(operand, origin, depth);
        let any_of = |cases: &[Value]| {
            cases[1..]
                .iter()
                .try_fold(of(cases[0])?, |all, &case| Some(all.union(of(case)?)))
        };
        match f.expression(value)? {
            (Op::Exact(Binary::Add) | Op::Checked(Binary::Add), &[a, b]) => {
                (of(a).map(|drift| drift + f[b].range)).or_else(|| Some(of(b)? + f[a].range))
            }
            (Op::Exact(Binary::Sub) | Op::Checked(Binary::Sub), &[a, b]) => {
                Some(of(a)? - f[b].range)
            }
            (Op::Select, [_, cases @ ..]) => any_of(cases),
            (Op::If | Op::Try | Op::Block, _) => any_of(self.flow.inputs(value)?),
            _ => None,
        }
    }
}

/// Whether the polynomial is negative unless some length is 0, and then no loop is worth a copy.
fn needs_empty_axis(f: &Function, polynomial: &Polynomial) -> bool {
    let is_length = |&it: &Value| f[it].range.low >= 0 && f[it].range.high > PLAUSIBLE;
    (polynomial.terms()).all(|(monomial, term)| term <= 0 && monomial.iter().all(is_length))
}

/// Whether `next` is a fraction of `value`, and so lies between it and 0.
pub fn divides(f: &Function, next: Value, value: Value) -> bool {
    matches!(f.expression(next), Some((Op::Binary(Binary::FloorDiv | Binary::Shr), &[a, b]))
        if a == value && f.integer(b).is_some_and(|it| it > 0))
}
