//! Keeps an element that a loop stores to again and again in a variable.
//!
//! ```text
//! for k: c[i, j] += a[i, k] * b[k, j]    becomes    t = c[i, j]
//!                                                   for k: t += a[i, k] * b[k, j]
//!                                                   c[i, j] = t
//! ```
//!
//! The loop must not raise or be left early. That nothing else in it reaches the element is tested
//! first, and the original loop runs if something may.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::loops::{is_loop, leaves};
use super::spans::{Stretch, Test, place};
use crate::ir::{
    Aliases, Binary, Copier, Edit, End, Function, Inst, Op, Region, Schedule, Step, Structured, Ty,
    Value, Values,
};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::{Comparison, Dtype};

const MOST_TESTS: usize = 32;

pub struct KeepElements;

struct Plan {
    /// One store to each element.
    stores: Vec<Inst>,
    tests: IndexSet<Test>,
}

#[derive(Default)]
pub struct Elements {
    plans: FxHashMap<Inst, Plan>,
    /// In a loop that is being changed, what each element holds by now.
    current: IndexMap<Values, Value>,
    is_fallback: bool,
}

impl Rewrite for KeepElements {
    const NAME: &'static str = "keep-elements";
    type Match = Elements;

    fn find(f: &Function, context: &Context) -> Option<Elements> {
        let aliases = std::cell::LazyCell::new(|| Aliases::new(f));
        let mut pending = Vec::from_iter((context.goal == Goal::Speed).then_some(f.body));
        let mut found = Elements::default();
        while let Some(region) = pending.pop() {
            for &inst in &f[region].insts {
                let stores = steady_stores(f, inst).filter(|it| !it.is_empty());
                match stores.and_then(|stores| plan(f, inst, stores, &aliases)) {
                    Some(plan) => drop(found.plans.insert(inst, plan)),
                    None => pending.extend(&f[inst].regions),
                }
            }
        }
        (!found.plans.is_empty()).then_some(found)
    }

    fn apply(f: &mut Function, elements: Elements, _: &Context) {
        *f = Copier::run(f, elements);
    }
}

/// One store for each element of real numbers that stays the same throughout a loop.
fn steady_stores(f: &Function, looped: Inst) -> Option<Vec<Inst>> {
    (f[looped].op == Op::For(Schedule::Ordered) && is_loop(f, looped)).then_some(())?;
    let is_steady = |&it: &Inst| {
        f[it].op == Op::Store
            && f.dtype(f[it].args[0]).parts() == 1
            && place(f, it).iter().all(|&it| f.precedes(it, looped))
    };
    let stores = f.inside(looped).into_iter().filter(is_steady);
    Some(
        IndexMap::<_, _>::from_iter(stores.map(|it| (place(f, it), it)))
            .into_values()
            .collect(),
    )
}

fn plan(f: &Function, looped: Inst, stores: Vec<Inst>, aliases: &Aliases) -> Option<Plan> {
    let inside = f.inside(looped);
    let is_kept = |it: &Inst| {
        f[*it].op == Op::Store && stores.iter().any(|&own| place(f, own) == place(f, *it))
    };
    let can_carry = |inst: Inst| match f[inst].op {
        Op::Load | Op::Store => true,
        Op::If | Op::Block | Op::For(Schedule::Ordered | Schedule::Independent) => {
            let is_plain = |region: Region| matches!(f[region].end, End::Yield(_) | End::Next(..));
            let is_straight = f[inst]
                .regions
                .iter()
                .all(|&it| is_plain(it) && !f[it].insts.iter().any(|&it| leaves(f, it)));
            !f.inside(inst).iter().any(is_kept) || (is_straight && f[inst].op != Op::Block)
        }
        ref op => op.is_pure(),
    };
    (!leaves(f, looped) && inside.iter().copied().chain([looped]).all(can_carry)).then_some(())?;
    let mut tests = IndexSet::from_iter(stores.iter().copied().map(Test::InBounds));
    for &store in &stores {
        let is_rival = |it: &&Inst| {
            matches!(f[**it].op, Op::Load | Op::Store)
                && place(f, **it) != place(f, store)
                && aliases.may_overlap(f[**it].args[0], f[store].args[0])
        };
        for &rival in inside.iter().filter(is_rival) {
            tests.insert(Test::separating(f, [store, rival], looped)?);
        }
    }
    (tests.len() <= MOST_TESTS).then_some(Plan { stores, tests })
}

impl Edit<'_> for Elements {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if let Some(plan) = copier.edit.plans.remove(&inst) {
            return copier.with_variables(inst, &plan);
        }
        let (args, current) = (copier.args(inst), &mut copier.edit.current);
        let is_kept = |it: Inst| f[it].op == Op::Store && current.contains_key(place(f, it));
        match f[inst].op {
            Op::For(_) if copier.edit.is_fallback => {
                Ok(copier.counted(inst, Schedule::Fallback, &args))
            }
            _ if current.is_empty() => copier.copy(inst),
            Op::Load if let Some(&held) = current.get(place(f, inst)) => Ok([held][..].into()),
            Op::Store if is_kept(inst) => {
                current.insert(place(f, inst).into(), args[args.len() - 1]);
                Ok(Values::new())
            }
            _ if f.inside(inst).into_iter().any(is_kept) => copier.carrying(inst, &args),
            _ => copier.copy(inst),
        }
    }
}

impl Copier<'_, Elements> {
    fn with_variables(&mut self, looped: Inst, plan: &Plan) -> Step {
        let (f, args, one) = (self.source.f, self.args(looped), self.b.int(1));
        let last = self.b.binary(Binary::Sub, args[1], one);
        let is_safe = self.passes(plan.tests.iter().copied(), Stretch(looped, [args[0], last]));
        let runs = self.b.compare(Comparison::Lt, args[0], args[1]);
        let is_safe = self.b.binary(Binary::And, is_safe, runs);
        self.if_else(is_safe, |this, is_safe| {
            if !is_safe {
                this.edit.is_fallback = true;
                let results = Elements::inst(this, looped);
                this.edit.is_fallback = false;
                return results;
            }
            for &store in &plan.stores {
                let own = this.values(place(f, store));
                (this.edit.current)
                    .insert(place(f, store).into(), this.b.load(own[0], &own[1..])[0]);
            }
            let before = Vec::from_iter(this.edit.current.values().copied());
            let results = this.carrying(looped, &args);
            let after = std::mem::take(&mut this.edit.current).into_values();
            for ((&store, old), new) in plan.stores.iter().zip(before).zip(after) {
                let is_sure = f[f[looped].regions[0]].insts.contains(&store);
                this.write_back(store, (!is_sure).then_some(old), new)?;
            }
            results
        })
    }

    /// A loop that might not have stored must leave the element to other threads, if it is as `old`.
    fn write_back(&mut self, store: Inst, old: Option<Value>, new: Value) -> Step {
        let (element, b) = (self.values(place(self.source.f, store)), &mut self.b);
        let bits = match b.f.dtype(new) {
            Dtype::F32 => Dtype::U32,
            Dtype::F64 => Dtype::U64,
            integer => integer,
        };
        let differs = old.map_or(b.boolean(true), |old| {
            let [old, new] = [old, new].map(|it| match b.f.dtype(it) == bits {
                true => it,
                false => b.pure(Op::Bitcast, &[it], Ty::Real(bits)),
            });
            b.compare(Comparison::Ne, old, new)
        });
        b.if_else(differs, |b, differs| {
            if differs {
                b.store(element[0], &element[1..], &[new], None);
            }
            Ok(Values::new())
        })
    }

    /// Takes what the elements hold from the end of some values.
    fn hold(&mut self, values: &[Value]) -> Values {
        let (own, held) = values.split_at(values.len() - self.edit.current.len());
        (self.edit.current.values_mut().zip(held)).for_each(|(current, &held)| *current = held);
        own.into()
    }

    /// Copies an `If` or a `For`, with the elements as further results.
    fn carrying(&mut self, inst: Inst, args: &[Value]) -> Step {
        let (f, before) = (
            self.source.f,
            Values::from_iter(self.edit.current.values().copied()),
        );
        let run = |this: &mut Self, arm: usize, state: &[Value]| {
            let (region, params) = (&f[f[inst].regions[arm]], this.hold(state));
            this.bind(&region.params, &params);
            this.insts(&region.insts)?;
            let mut results = this.values(region.end.values());
            results.extend(this.edit.current.values().copied());
            Ok(results)
        };
        let results = match f[inst].op {
            Op::For(_) => {
                let types = [f.types(&f[inst].results), self.b.f.types(&before)].concat();
                let args = [args, &before].concat();
                self.count(Schedule::Ordered, &args, &types, |this, _, state| {
                    run(this, 0, state)
                })
            }
            _ => self.if_else(args[0], |this, truth| {
                run(this, usize::from(!truth), &before)
            })?,
        };
        Ok(self.hold(&results))
    }
}
