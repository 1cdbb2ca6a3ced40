//! Finds the instructions of a loop that can run *early*: for a whole strip of iterations, before
//! any of those has stored anything. The others are *late*.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::ir::{Aliases, Def, End, Function, Inst, Op, Polynomial, Region, Schedule, Ty, Value};
use crate::lower::facts::Facts;
use crate::lower::loops::leaves;
use crate::lower::spans::{Test, has_span, may_repeat, place};

const DEEPEST_FORMULA: usize = 6;

pub struct Survey<'a> {
    pub f: &'a Function,
    pub looped: Inst,
    /// Those that are early with all that they hold.
    pub early: FxHashSet<Inst>,
    /// Branches and blocks whose way is known early, but which hold something late.
    pub mixed: FxHashSet<Inst>,
    /// What must hold for a strip.
    pub tests: IndexSet<Test>,
    /// The values that differ between iterations.
    varying: FxHashSet<Value>,
}

/// What has come before an instruction.
#[derive(Clone, Copy, Default)]
struct Path {
    /// Something late may have jumped past it, or may have raised.
    may_have_left: bool,
    may_have_failed: bool,
    /// Some iterations do not get here, unless they fail.
    is_partial: bool,
    /// A check or a branch may be what keeps a load in bounds.
    is_guarded: bool,
    is_in_loop: bool,
}

struct Surveyor<'a, 'b> {
    found: Survey<'a>,
    aliases: &'b Aliases,
    facts: Facts<'a>,
    writes: Vec<Inst>,
    path: Path,
    /// Then lanes run iterations that never come, whose unchecked indices may be anything.
    may_end_early: bool,
}

/// Whether an `If` chooses between a fast copy of a loop and the original.
pub fn is_versioned(f: &Function, inst: Inst) -> bool {
    let is_fallback = |&it: &Inst| f[it].op == Op::For(Schedule::Fallback);
    f[inst].op == Op::If && f[f[inst].regions[1]].insts.iter().any(is_fallback)
}

impl<'a> Survey<'a> {
    pub fn new(f: &'a Function, looped: Inst, aliases: &Aliases) -> Option<Self> {
        let (early, mixed, tests, mut varying) = <(_, _, _, FxHashSet<_>)>::default();
        varying.insert(f[f[looped].regions[0]].params[0]);
        let may_end_early = leaves(f, looped);
        let mut surveyor = Surveyor {
            found: Self {
                f,
                looped,
                early,
                mixed,
                tests,
                varying,
            },
            aliases,
            facts: Facts::new(f),
            writes: Vec::new(),
            path: Path {
                is_guarded: may_end_early,
                ..Path::default()
            },
            may_end_early,
        };
        surveyor.find_writes(f[looped].regions[0], false)?;
        surveyor.region(f[looped].regions[0])?;
        Some(surveyor.found)
    }

    pub fn counter(&self) -> Value {
        self.f[self.f[self.looped].regions[0]].params[0]
    }

    /// Of a versioned `If`, only the fast copy ever runs in lanes.
    pub fn regions(&self, inst: Inst) -> &'a [Region] {
        let regions = &self.f[inst].regions;
        &regions[..regions.len() - usize::from(is_versioned(self.f, inst))]
    }

    /// The instructions in those regions, at every depth.
    pub fn inside(&self, inst: Inst) -> Vec<Inst> {
        let held = self.regions(inst).iter().flat_map(|&it| &self.f[it].insts);
        held.flat_map(|&it| [vec![it], self.inside(it)].concat())
            .collect()
    }

    pub fn ends(&self, inst: Inst) -> impl Iterator<Item = &'a End> {
        let holders = self.inside(inst).into_iter().chain([inst]);
        holders
            .flat_map(|it| self.regions(it))
            .map(|&it| &self.f[it].end)
    }

    /// Whether an end leaves the loop, which makes its strip run again in the original.
    pub fn is_failure(&self, end: &End) -> bool {
        matches!(end, End::Raise(..) | End::Return(_))
            || end.target().is_some_and(|it| it < self.looped)
    }

    /// The instructions around one that it jumps to.
    pub fn targets(&self, inst: Inst) -> IndexSet<Inst> {
        let targets = self
            .ends(inst)
            .filter(|it| !self.is_failure(it))
            .filter_map(End::target);
        targets.filter(|&it| it < inst).collect()
    }

    pub fn varies(&self, value: Value) -> bool {
        self.varying.contains(&value)
    }

    /// Whether an integer follows from counters so simply that it is best computed again.
    pub fn is_formula(&self, value: Value) -> bool {
        fn within(f: &Function, value: Value, looped: Inst, depth: usize) -> bool {
            match (f[value].def, f.expression(value)) {
                _ if f.precedes(value, looped) => true,
                (Def::Param(own), _) => !f.carried(own).contains(&value),
                (_, Some((op, operands))) => {
                    op.is_pure()
                        && op.cost() <= 1
                        && (f[value].ty == Ty::INT || f[value].ty.is_array())
                        && depth > 0
                        && operands.iter().all(|&it| within(f, it, looped, depth - 1))
                }
                _ => false,
            }
        }
        within(self.f, value, self.looped, DEEPEST_FORMULA)
    }

    /// Whether a load in an inner loop reads the same element throughout.
    pub fn is_steady(&self, load: Inst) -> bool {
        self.tests.contains(&Test::InBounds(load))
            && self.varies(self.f[load].results[0])
            && self.inner_counters(&self.f[load].args).is_empty()
    }

    /// The operands of an instruction, without what a loop starts from but never reads.
    fn operands(&self, inst: Inst) -> Vec<Value> {
        let (f, data) = (self.f, &self.f[inst]);
        let Op::For(_) = data.op else {
            return data.args.to_vec();
        };
        let used = self.inside(inst).into_iter().flat_map(|it| &f[it].args);
        let used = FxHashSet::from_iter(used.chain(self.ends(inst).flat_map(End::values)));
        let read = (f.initial(inst).iter().zip(f.carried(inst))).filter(|it| used.contains(it.1));
        data.args[..2]
            .iter()
            .chain(read.map(|it| it.0))
            .copied()
            .collect()
    }

    pub fn is_known(&self, value: Value) -> bool {
        match self.f[value].def {
            _ if self.f.precedes(value, self.looped) || self.is_formula(value) => true,
            Def::Param(own) => own != self.looped,
            Def::Result(inst) => self.early.contains(&inst),
            Def::Constant(_) | Def::Argument => true,
        }
    }
}

impl Surveyor<'_, '_> {
    /// Gives nothing if the loop may write to any array.
    fn find_writes(&mut self, region: Region, is_in_loop: bool) -> Option<()> {
        let f = self.found.f;
        for &inst in &f[region].insts {
            let is_call = matches!(f[inst].op, Op::Call(_));
            (!is_call || !f[inst].args.iter().any(|&it| f[it].ty.is_counted())).then_some(())?;
            self.writes
                .extend(f[inst].op.writes_first().then_some(inst));
            let regions = if is_in_loop {
                &f[inst].regions
            } else {
                self.found.regions(inst)
            };
            for &nested in regions {
                self.find_writes(nested, is_in_loop || f[inst].op.repeats())?;
            }
        }
        Some(())
    }

    /// Gives nothing if the loop cannot run in lanes.
    fn region(&mut self, region: Region) -> Option<()> {
        let f = self.found.f;
        for &inst in &f[region].insts {
            let data = &f[inst];
            if data.args.iter().any(|&it| self.found.varies(it)) || !data.regions.is_empty() {
                self.found.varying.extend(&data.results);
            }
            let is_ready = !self.path.may_have_left
                && self
                    .found
                    .operands(inst)
                    .iter()
                    .all(|&it| self.found.is_known(it));
            let is_early = is_ready
                && match data.op {
                    Op::If | Op::Block => self.branch(inst)?,
                    Op::For(_) | Op::Loop => self.repetition(inst)?,
                    Op::Load => self.load(inst).is_some(),
                    Op::Check | Op::Checked(_) | Op::Index => true,
                    Op::Libm(_) | Op::ThreadLocal(_) => false,
                    ref op => op.is_pure(),
                }
                && data
                    .results
                    .iter()
                    .all(|&it| matches!(f[it].ty, Ty::Real(_)));
            self.path.is_guarded |= data.op.is_check();
            if is_early {
                self.found.early.insert(inst);
            } else if !self.found.mixed.contains(&inst) {
                self.late(inst)?;
            }
        }
        Some(())
    }

    fn late(&mut self, inst: Inst) -> Option<()> {
        let (f, found) = (self.found.f, &mut self.found);
        let held = Vec::from_iter(f.inside(inst).into_iter().chain([inst]));
        // `find_writes` has not looked at the original of a versioned loop.
        let is_unseen = |&it: &Inst| f[it].op.writes_first() && !self.writes.contains(&it);
        (!held.iter().any(is_unseen)).then_some(())?;
        for it in &held {
            found.early.remove(it);
            found.mixed.remove(it);
        }
        let mut ends = held
            .iter()
            .flat_map(|&it| &f[it].regions)
            .map(|&it| &f[it].end);
        self.path.may_have_failed |= held.iter().any(|&it| f[it].op.is_check())
            || ends.clone().any(|end| matches!(end, End::Raise(..)));
        self.path.may_have_left |= ends
            .any(|end| matches!(end, End::Return(_)) || end.target().is_some_and(|it| it < inst));
        Some(())
    }

    fn is_all_early(&self, inst: Inst) -> bool {
        let found = &self.found;
        let mut passed = found
            .ends(inst)
            .filter(|it| !found.is_failure(it))
            .flat_map(End::values);
        found.inside(inst).iter().all(|it| found.early.contains(it))
            && passed.all(|&it| found.is_known(it))
    }

    fn branch(&mut self, inst: Inst) -> Option<bool> {
        let (f, was_partial) = (self.found.f, self.path.is_partial);
        self.path.is_guarded |= f[inst].op == Op::If;
        self.path.is_partial |= f[inst].op == Op::If && !is_versioned(f, inst);
        (self.found.regions(inst).iter()).try_for_each(|&it| self.region(it))?;
        self.path.is_partial = was_partial || !self.found.targets(inst).is_empty();
        let is_early = self.is_all_early(inst)
            && f[inst]
                .results
                .iter()
                .all(|&it| matches!(f[it].ty, Ty::Real(_)));
        if !is_early {
            // What an inner loop did in each iteration is not kept, so it cannot be gone through again.
            let found = &self.found;
            let is_stranded = |&it: &Inst| {
                f[it].op.repeats()
                    && found.early.contains(&it)
                    && found.targets(it).iter().any(|it| !found.early.contains(it))
            };
            (!found.inside(inst).iter().any(is_stranded)).then_some(())?;
            self.found.mixed.insert(inst);
        }
        Some(is_early)
    }

    fn repetition(&mut self, inst: Inst) -> Option<bool> {
        let (f, before, tests) = (self.found.f, self.path, self.found.tests.len());
        let bounds = &f[inst].args[..f[inst].args.len() - f.carried(inst).len()];
        let targets = self.found.targets(inst);
        if before.is_partial
            || f[inst].op.is_parallel()
            || targets.contains(&self.found.looped)
            || !bounds
                .iter()
                .all(|&it| self.found.is_formula(it) && !self.found.varies(it))
            || !f
                .carried(inst)
                .iter()
                .all(|&it| matches!(f[it].ty, Ty::Real(_)))
        {
            return Some(false);
        }
        self.found.varying.extend(f.carried(inst));
        let diverges = !targets.is_empty();
        self.path = Path {
            is_in_loop: true,
            is_partial: diverges,
            is_guarded: before.is_guarded || diverges,
            ..before
        };
        self.region(f[inst].regions[0])?;
        (self.path.is_in_loop, self.path.is_partial) = (before.is_in_loop, diverges);
        let is_early = self.is_all_early(inst);
        if !is_early {
            self.found.tests.truncate(tests);
        }
        Some(is_early)
    }

    fn load(&mut self, load: Inst) -> Option<()> {
        let (f, looped) = (self.found.f, self.found.looped);
        (f.precedes(f[load].args[0], looped) && !self.path.may_have_failed).then_some(())?;
        let (index, mut tests) = (&f[load].args[1..], Vec::new());
        let is_regular = index.iter().all(|&it| has_span(f, it, looped));
        let is_checked = |&it: &Value| {
            matches!(f.expression(it), Some((Op::Index, _))) || !self.found.varies(it)
        };
        (is_regular || !self.may_end_early || index.iter().all(is_checked)).then_some(())?;
        for write in self.writes.clone() {
            if self.aliases.may_overlap(f[write].args[0], f[load].args[0]) {
                (f[write].op == Op::Store).then_some(())?;
                match self.is_ahead(load, write) {
                    Some(is_ahead) => is_ahead.then_some(())?,
                    None => tests.push(Test::separating(f, [write, load], looped)?),
                }
            }
        }
        self.found.tests.extend(tests);
        if is_regular {
            let is_new = self.found.tests.insert(Test::InBounds(load));
            let is_moved = self.found.is_steady(load) || self.found.panel_loop(load).is_some();
            let is_needed = self.path.is_guarded || (self.path.is_in_loop && is_moved);
            if is_new && !is_needed {
                self.found.tests.pop();
            }
        }
        Some(())
    }

    /// Whether a load never reads what a store has written before it, if that can be seen here.
    fn is_ahead(&mut self, load: Inst, store: Inst) -> Option<bool> {
        let (f, looped, counter) = (self.found.f, self.found.looped, self.found.counter());
        if f[looped].op == Op::For(Schedule::Independent) && load < store {
            return Some(true);
        }
        (f[load].args[0] == f[store].args[0] && !may_repeat(f, f[load].args[0])).then_some(())?;
        let mut is_ahead = false;
        for (&read, &written) in place(f, load).iter().zip(place(f, store)).skip(1) {
            let [read, written] = [read, written].map(|it| self.facts.modular(it));
            let lead = read.plus(-1, &written)?.as_constant()?;
            let is_fixed = |it: &Polynomial| it.latest().is_none_or(|it| f.precedes(it, looped));
            is_ahead |= match written.clone().plus(-1, &Polynomial::variable(counter)) {
                _ if is_fixed(&written) => lead != 0,
                Some(rest) if is_fixed(&rest) => {
                    lead > 0 || (lead == 0 && load < store && !self.path.is_in_loop)
                }
                _ => false,
            };
        }
        Some(is_ahead)
    }
}
