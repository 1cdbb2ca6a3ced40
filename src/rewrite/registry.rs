//! What a rewrite is, and how a list of them is run.

use std::hash::{Hash, Hasher};

use crate::ir::{Function, FunctionId, Phase, Unit, assert_valid};
use crate::manifest::Options;

use super::simplify::simplify;

/// A change to an `S`, which is the HIR of a file or the IR of a function.
pub trait Rewrite<S = Function, C = Context> {
    const NAME: &'static str;
    /// How many times in a row it may be applied.
    const FUEL: usize = 1;
    /// Why it cannot be switched off, if it is more than an optimisation.
    const NEEDED_BECAUSE: Option<&'static str> = None;
    /// Everything in the subject that it would change.
    type Match;

    fn find(subject: &S, context: &C) -> Option<Self::Match>;
    fn apply(subject: &mut S, found: Self::Match, context: &C);
}

/// A rewrite, as an item of a list.
pub struct Pass<S = Function, C = Context> {
    pub name: &'static str,
    pub needed_because: Option<&'static str>,
    fuel: usize,
    step: fn(&mut S, &C) -> bool,
}

impl<S, C> Hash for Pass<S, C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl<S, C> Pass<S, C> {
    pub const fn of<R: Rewrite<S, C>>() -> Self {
        Self {
            name: R::NAME,
            needed_because: R::NEEDED_BECAUSE,
            fuel: R::FUEL,
            step: |subject, context| {
                let found = R::find(subject, context);
                (found.map(|found| R::apply(subject, found, context))).is_some()
            },
        }
    }

    /// Applies it until nothing matches or the fuel is spent, and says whether anything did.
    pub fn run(&self, subject: &mut S, context: &C, after_each: impl Fn(&mut S)) -> bool {
        let mut steps = 0;
        while steps < self.fuel && (self.step)(subject, context) {
            after_each(subject);
            steps += 1;
        }
        steps > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Speed,
    /// No code is duplicated to make it faster.
    Size,
}

/// What surrounds the function that is being rewritten.
#[derive(Hash)]
pub struct Context {
    pub unit: Unit,
    pub current: FunctionId,
    pub options: Options,
    pub goal: Goal,
}

/// Passes after each of which the unit is in one phase.
pub struct Stage {
    pub phase: Phase,
    pub passes: &'static [Pass],
}

impl Context {
    pub fn new(unit: Unit, options: Options, goal: Goal) -> Self {
        Self {
            current: unit.entry,
            unit,
            options,
            goal,
        }
    }

    /// Runs a pass that leaves the unit in `phase`, and says whether it found anything to do.
    pub fn run(&mut self, pass: &Pass, phase: Phase) -> bool {
        // Counts of references would not survive a change in the order of instructions.
        let tidy = |f: &mut Function| {
            if phase < Phase::Owned {
                simplify(f);
            }
        };
        let mut changed = false;
        for id in self.unit.callees_first() {
            self.current = id;
            let mut f = self.unit.functions[&id].clone();
            changed |= pass.run(&mut f, self, tidy);
            self.unit.functions.insert(id, f);
        }
        if changed {
            self.unit.drop_unreachable();
            assert_valid(&self.unit, phase, pass.name);
        }
        changed
    }
}
