//! Removes the checks that cannot fail, and tests for the others once, before their loop nest.
//!
//! Where that test passes, a copy of the nest without them runs. Where it does not, the original
//! runs, so that whatever comes before a failing check still happens.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Claim;
use super::loops::{inner_loops, is_loop};
use super::prover::{LONGEST_STRIDE, Prover};
use crate::ir::{
    Binary, Copier, Def, Edit, End, Function, Guard, Inst, Interval, Op, Polynomial, Region,
    Schedule, Step, Structured, Ty, Values,
};
use crate::rewrite::{Context, Goal, Rewrite};

/// How many loops a test may be moved out of.
const MOST_LEVELS: usize = 6;

/// A nest of more instructions is not copied.
const LARGEST_NEST: usize = 1500;

/// What an instruction comes to.
#[derive(Clone, Copy)]
enum Verdict {
    Operand(usize),
    /// An index that counts from the end.
    FromEnd,
    NoOverflow(Binary),
    Passes,
    Is(bool),
}

/// A loop or the rest of the function, and what can be tested before it.
struct Version {
    level: Inst,
    is_rest: bool,
    guard: Guard,
    verdicts: FxHashMap<Inst, Verdict>,
}

impl Version {
    fn new(level: Inst, is_rest: bool) -> Self {
        Self {
            level,
            is_rest,
            guard: Guard::TRUE,
            verdicts: FxHashMap::default(),
        }
    }
}

#[derive(Default)]
pub struct Findings {
    certain: FxHashMap<Inst, Verdict>,
    versions: FxHashMap<Inst, Version>,
    /// Inside a copy of a nest: whether it is the one whose guard holds, and what follows if so.
    copying: Option<(bool, Version)>,
}

impl Findings {
    /// With one test for all that follows a place in the function's body, if that removes a check.
    pub fn from_here_on(f: &Function, level: Inst) -> Option<Self> {
        (f.all_insts().len() <= LARGEST_NEST).then_some(())?;
        let mut search = Search::new(f, Goal::Size);
        search.candidates.push(Version::new(level, true));
        search.region(f.body);
        let version = (search.candidates.pop()).filter(|it| !it.verdicts.is_empty())?;
        search.findings.versions.insert(level, version);
        Some(search.findings)
    }
}

pub struct RemoveChecks;

impl Rewrite for RemoveChecks {
    const NAME: &'static str = "remove-checks";
    type Match = Findings;

    fn find(f: &Function, context: &Context) -> Option<Findings> {
        let mut search = Search::new(f, context.goal);
        search.region(f.body);
        Some(search.findings)
            .filter(|found| !(found.certain.is_empty() && found.versions.is_empty()))
    }

    fn apply(f: &mut Function, findings: Findings, _: &Context) {
        *f = Copier::run(f, findings);
    }
}

struct Search<'a> {
    f: &'a Function,
    prover: Prover<'a>,
    goal: Goal,
    loops: Vec<Inst>,
    /// The loops around that could be copied, innermost first, and those inside them that have ended.
    candidates: Vec<Version>,
    finished: Vec<Version>,
    findings: Findings,
}

/// The innermost loop of a nest that could be copied: each of its loops holds only the next.
fn innermost_of(f: &Function, looped: Inst, levels: usize) -> Option<Inst> {
    let is_counted = matches!(
        f[looped].op,
        Op::For(Schedule::Ordered | Schedule::Independent)
    );
    (is_counted && levels > 0 && f.inside(looped).len() <= LARGEST_NEST).then_some(())?;
    // Work items that took different copies would not meet.
    (!f.has_barrier(looped)).then_some(())?;
    match inner_loops(f, looped)[..] {
        [] => Some(looped),
        [inner] => innermost_of(f, inner, levels - 1),
        _ => None,
    }
}

impl<'a> Search<'a> {
    fn new(f: &'a Function, goal: Goal) -> Self {
        Self {
            f,
            prover: Prover::new(f),
            goal,
            loops: Vec::new(),
            candidates: Vec::new(),
            finished: Vec::new(),
            findings: Findings::default(),
        }
    }

    fn region(&mut self, region: Region) {
        let f = self.f;
        for &inst in &f[region].insts {
            let data = &f[inst];
            match (&data.op, data.args.as_slice()) {
                (Op::If, &[condition]) => {
                    let arms = data.regions.iter().zip([true, false]);
                    for (&arm, truth) in arms.clone() {
                        self.scoped(arm, |search| search.prover.facts.learn(condition, truth));
                    }
                    for (_, truth) in arms.filter(|(arm, _)| !matches!(f[**arm].end, End::Yield(_)))
                    {
                        self.prover.facts.learn(condition, !truth);
                    }
                }
                (Op::Try, _) => {
                    self.scoped(data.regions[1], |_| ());
                    self.region(data.regions[0]);
                }
                (Op::Block, _) => self.scoped(data.regions[0], |_| ()),
                (Op::Loop | Op::For(_), _) => self.looped(inst),
                _ => self.consider(inst),
            }
        }
    }

    fn scoped(&mut self, region: Region, assume: impl FnOnce(&mut Self)) {
        let before = self.prover.facts.known.len();
        assume(self);
        self.region(region);
        self.prover.facts.known.truncate(before);
    }

    fn looped(&mut self, inst: Inst) {
        let (f, data) = (self.f, &self.f[inst]);
        let counts = is_loop(f, inst);
        self.loops.extend(counts.then_some(inst));
        let innermost =
            innermost_of(f, inst, MOST_LEVELS).filter(|_| counts && self.goal == Goal::Speed);
        if innermost.is_some() {
            self.candidates.insert(0, Version::new(inst, false));
        }
        self.scoped(data.regions[0], |search| {
            if data.op != Op::Loop {
                search.prover.facts.order(data.args[1], data.args[0], 1);
            }
        });
        if let Some(innermost) = innermost {
            self.finished.push(self.candidates.remove(0));
            if self.candidates.is_empty() {
                self.choose_version(innermost);
            }
        }
        self.loops.pop_if(|_| counts);
    }

    /// What counts are the checks in the innermost loop, and those whose results it uses.
    fn choose_version(&mut self, innermost: Inst) {
        let (f, body) = (self.f, self.f.inside(innermost));
        let makers = body
            .iter()
            .flat_map(|&it| &f[it].args)
            .filter_map(|&it| match f[it].def {
                Def::Result(maker) => Some(maker),
                _ => None,
            });
        let hot = FxHashSet::from_iter(makers.chain(body.iter().copied()));
        let gain = |version: &Version| {
            version
                .verdicts
                .keys()
                .filter(|it| hot.contains(it))
                .count()
        };
        let best = self
            .finished
            .drain(..)
            .max_by_key(gain)
            .filter(|it| gain(it) > 0);
        (self.findings.versions).extend(best.map(|version| (version.level, version)));
    }

    fn consider(&mut self, inst: Inst) {
        let data = &self.f[inst];
        if let Some((verdict, _)) = self.verdict(inst, None) {
            self.findings.certain.insert(inst, verdict);
        } else if data.op.is_check() || data.op == Op::Binary(Binary::Stretch) {
            for position in 0..self.candidates.len() {
                let Some((verdict, guard)) =
                    self.verdict(inst, Some(self.candidates[position].level))
                else {
                    break;
                };
                let version = &mut self.candidates[position];
                version.guard = std::mem::replace(&mut version.guard, Guard::TRUE).and(guard);
                version.verdicts.insert(inst, verdict);
            }
        }
        let facts = &mut self.prover.facts;
        match (&data.op, data.args.as_slice()) {
            (Op::Check, &[holds, ..]) => facts.learn(holds, true),
            (Op::Index, &[index, length]) => {
                let room = facts.excess(length, index, 1);
                facts.add(Claim::Checked, room);
            }
            _ => {}
        }
    }

    fn verdict(&mut self, inst: Inst, level: Option<Inst>) -> Option<(Verdict, Guard)> {
        let (f, prover) = (self.f, &mut self.prover);
        let constant = |value| Some(Polynomial::constant(value));
        let mut under = |verdict, question: &dyn Fn(&mut Prover) -> Guard| {
            Some((verdict, question(prover.ask(level)))).filter(|(_, guard)| !guard.is_false())
        };
        let in_bounds = |prover: &mut Prover, index, length| {
            let (index, last) = (
                prover.facts.modular(index),
                prover.facts.exact(length).offset(-1),
            );
            prover.between(constant(0), &index, last)
        };
        match (&f[inst].op, f[inst].args.as_slice()) {
            (Op::Index, &[index, length]) => under(Verdict::Operand(0), &|prover| {
                in_bounds(prover, index, length)
            })
            .or_else(|| {
                // `i - 1` is negative throughout only in a loop that ends at once, so a test for
                // that would leave all the work to the checked copy.
                let Interval { low, high } = f[index].range;
                (level.is_none() || high.saturating_add(low) < LONGEST_STRIDE).then_some(())?;
                under(Verdict::FromEnd, &|prover| {
                    let (index, first) = (
                        prover.facts.modular(index),
                        prover.facts.exact(length).times(-1),
                    );
                    prover.between(first, &index, constant(-1))
                })
            }),
            (Op::Binary(Binary::Stretch), &[index, length]) => {
                under(Verdict::Operand(0), &|prover| prover.at_least(length, 2)).or_else(|| {
                    under(Verdict::Operand(0), &|prover| {
                        in_bounds(prover, index, length)
                    })
                })
            }
            (&Op::Checked(op), &[a, b]) => {
                let fits = |prover: &mut Prover, result: Option<Polynomial>| {
                    let (least, most) = (constant(i64::MIN.into()), constant(i64::MAX.into()));
                    result.map_or(Guard::FALSE, |result| prover.between(least, &result, most))
                };
                let by_terms = under(Verdict::NoOverflow(op), &|prover| {
                    let result = prover.facts.arithmetic(op, a, b, false);
                    fits(prover, result)
                });
                // The range of a small term may say more than the way that it was computed.
                let Interval { low, high } = f[b].range;
                by_terms.or_else(|| {
                    (op == Binary::Add && f[b].range.magnitude() <= LONGEST_STRIDE).then_some(())?;
                    under(Verdict::NoOverflow(op), &|prover| {
                        let [least, most] =
                            [low, high].map(|term| prover.facts.exact(a).offset(term));
                        fits(prover, least).and(fits(prover, most))
                    })
                })
            }
            (Op::Check, &[holds, ..]) => {
                under(Verdict::Passes, &|prover| prover.condition(holds, true))
            }
            (Op::Broadcast, &[n, m, ..]) => under(Verdict::Operand(0), &|prover| {
                prover.exceeds(n, m, 0).and(prover.exceeds(m, n, 0))
            }),
            // Outside loops these are not worth the time that it takes to ask.
            _ if self.loops.is_empty() => None,
            (Op::Binary(Binary::Mod), &[a, n]) if f[a].ty == Ty::INT => {
                under(Verdict::Operand(0), &|prover| in_bounds(prover, a, n))
            }
            (Op::Compare(_), _) => [true, false].into_iter().find_map(|truth| {
                under(Verdict::Is(truth), &|prover| {
                    prover.condition(f[inst].results[0], truth)
                })
            }),
            (&Op::Binary(op @ (Binary::Min | Binary::Max)), &[a, b]) if f[a].ty == Ty::INT => {
                let larger = usize::from(op == Binary::Min);
                under(Verdict::Operand(larger), &|prover| prover.exceeds(a, b, 0)).or_else(|| {
                    under(Verdict::Operand(1 - larger), &|prover| {
                        prover.exceeds(b, a, 0)
                    })
                })
            }
            _ => None,
        }
    }
}

impl Edit<'_> for Findings {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if let Some(version) = copier.edit.versions.remove(&inst) {
            return copier.both_versions(version);
        }
        let Findings {
            certain, copying, ..
        } = &copier.edit;
        let guarded = copying
            .iter()
            .filter(|(holds, _)| *holds)
            .find_map(|(_, it)| it.verdicts.get(&inst));
        let Some(&verdict) = certain.get(&inst).or(guarded) else {
            if matches!(copying, Some((false, _))) && matches!(copier.source.f[inst].op, Op::For(_))
            {
                let args = copier.args(inst);
                return Ok(copier.counted(inst, Schedule::Fallback, &args));
            }
            return copier.copy(inst);
        };
        let (args, b) = (copier.args(inst), &mut copier.b);
        let result = match verdict {
            Verdict::Operand(position) => args[position],
            Verdict::FromEnd => b.exact(Binary::Add, args[0], args[1]),
            Verdict::NoOverflow(op) => b.exact(op, args[0], args[1]),
            Verdict::Is(truth) => b.boolean(truth),
            Verdict::Passes => return Ok(Values::new()),
        };
        Ok([result][..].into())
    }
}

impl Copier<'_, Findings> {
    fn both_versions(&mut self, version: Version) -> Step {
        let (level, mut operands) = (version.level, Vec::new());
        let guard = Op::Guard(version.guard.numbered(&mut operands).into());
        let operands = self.values(&operands);
        let holds = match version.guard.is_true() {
            true => self.b.boolean(true),
            false => self.b.pure(guard, &operands, Ty::BOOL),
        };
        let (f, is_rest) = (self.source.f, version.is_rest);
        let start = is_rest.then(|| f[f.body].insts.iter().position(|&it| it == level));
        self.edit.copying = Some((true, version));
        let results = self.if_else(holds, |this, truth| {
            this.edit
                .copying
                .iter_mut()
                .for_each(|(holds, _)| *holds = truth);
            match start.flatten() {
                Some(start) => this.rest(f.body, start),
                None => Findings::inst(this, level),
            }
        });
        self.edit.copying = None;
        results
    }
}
