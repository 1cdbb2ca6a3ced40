//! Decides whether the iterations of a `prange` loop can run at once, from a trial build of it.

use indexmap::IndexSet;

use super::races::{Race, Traffic};
use super::rehearsal::Rehearsal;
use super::totals::{Role, Total, Variables};
use crate::diagnostics::{Diagnostic, Span};
use crate::hir::{self, Local};
use crate::ir::{self, Function, Inst, Op, Polynomial};
use crate::specialize::Specializer;
use crate::specialize::value::Value;

pub struct Plan {
    pub totals: Vec<Total>,
    /// The totals that may hold arrays or objects.
    pub counted: Vec<Local>,
    /// A written array and another. If they share memory, the loop runs in order.
    pub rivals: IndexSet<[ir::Value; 2]>,
}

pub enum Obstacle {
    Error(Diagnostic),
    /// What the loop does that has to happen in order, and where.
    Order(&'static str, Span),
}

/// A loop that has been built as an ordinary one.
pub struct Trial<'h> {
    pub looped: &'h hir::Loop,
    pub inst: Inst,
    /// The locals before it.
    pub before: Vec<Value>,
}

impl Trial<'_> {
    fn value(&self, local: Local) -> &Value {
        &self.before[local.as_u32() as usize]
    }
}

fn is_new(f: &Function, object: ir::Value, looped: Option<Inst>) -> bool {
    matches!(f.expression(object), Some((Op::New(_), _)))
        && looped.is_none_or(|it| !f.precedes(object, it))
}

impl Specializer<'_> {
    pub(super) fn plan_threads(
        &self,
        trial: &Trial,
        variables: &Variables,
    ) -> Result<Plan, Obstacle> {
        let find = |id| self.functions[id].as_ref();
        let mut traffic = Traffic::new(Rehearsal::new(self.f(), trial.inst, &find, self.cx.at));
        self.require_no_order(trial, &traffic)?;
        let mut plan = Plan {
            totals: variables.totals.clone(),
            counted: Vec::new(),
            rivals: IndexSet::new(),
        };
        // The prelude knows what it is doing.
        if !self.in_prelude() {
            self.separate_arrays(trial, variables, &mut traffic, &mut plan)?;
        }
        let after = self.locals();
        let is_counted = |local: &Local| {
            let values = [trial.value(*local), &after[local.as_u32() as usize].value];
            values
                .into_iter()
                .flat_map(Value::leaves)
                .any(|it| self.f()[it].ty.is_counted())
        };
        plan.counted = plan
            .totals
            .iter()
            .map(|it| it.local)
            .filter(is_counted)
            .collect();
        Ok(plan)
    }

    fn require_no_order(&self, trial: &Trial, traffic: &Traffic) -> Result<(), Obstacle> {
        let (f, exposed) = (self.f(), trial.looped.exposed.iter());
        let cells = trial.before.iter().filter(|it| it.is_cell());
        let given = Value::tuple(exposed.map(|&it| trial.value(it)).chain(cells).cloned());
        let shared = self.heap.reached(&self.form(&given));
        let counts_up = f[f[trial.inst].args[0]].range.low >= 0;
        let order = |f: &Function, inst: Inst, looped| match &f[inst].op {
            Op::Print => Some("prints"),
            Op::Suspend => Some("yields"),
            Op::ThreadLocal(name) if &**name == "thread_id" => Some("calls `get_thread_id`"),
            Op::State | Op::ThreadLocal(_) => Some("draws random numbers"),
            op if op.needs_caller() => Some("calls `hash`"),
            Op::Call(callee) if self.functions[*callee].is_none() => Some("is in a recursion"),
            Op::Set(field) if !is_new(f, f[inst].args[0], looped) => {
                let is_counted = field.ty().is_counted();
                let is_safe =
                    traffic.is_field_divided(field.id, is_counted) && (counts_up || !is_counted);
                let is_shared = shared.contains(&self.heap.root(self.heap.owner(field.id)));
                (is_shared && !is_safe).then_some("changes an object that its iterations share")
            }
            _ => None,
        };
        let (mut seen, mut span) = (IndexSet::new(), self.cx.at);
        for inst in f.inside(trial.inst) {
            span = f[inst].span().unwrap_or(span);
            let mut next = seen.len();
            let mut found = order(f, inst, Some(trial.inst));
            if let Op::Call(callee) = f[inst].op {
                seen.insert(callee);
            }
            while let (None, Some(&callee)) = (found, seen.get_index(next)) {
                let callee = self.functions[callee]
                    .as_ref()
                    .expect("`order` has checked");
                found = callee
                    .all_insts()
                    .into_iter()
                    .find_map(|it| order(callee, it, None));
                seen.extend(callee.callees());
                next += 1;
            }
            if let Some(what) = found {
                return Err(Obstacle::Order(what, span));
            }
        }
        Ok(())
    }

    fn separate_arrays(
        &self,
        trial: &Trial,
        variables: &Variables,
        traffic: &mut Traffic,
        plan: &mut Plan,
    ) -> Result<(), Obstacle> {
        let mut arrays = Vec::new();
        for &local in &trial.looped.exposed {
            let leaves = trial.value(local).leaves().into_iter();
            let own =
                leaves.filter(|&it| self.f()[it].ty.is_array() && self.f().bits(it).is_none());
            arrays.extend(own.map(|it| (local, it, traffic.rehearsal.memory_of(it))));
        }
        let memory_of = |local: Local| arrays.iter().find(|it| it.0 == local).map(|it| &it.2);
        let needs_copies = |memory: &Polynomial| {
            let is_plain_race = traffic.is_used_as_variables(memory)
                && traffic
                    .races
                    .iter()
                    .any(|it| it.memory == *memory && it.is_sure);
            !is_plain_race && !traffic.is_divided(memory) && traffic.can_be_regrouped(memory)
        };
        let bins = variables
            .bins
            .iter()
            .filter(|it| memory_of(it.local).is_some_and(needs_copies));
        plan.totals.extend(bins.cloned());
        let is_total = |local: Local| {
            (plan.totals.iter())
                .any(|it| it.local == local && matches!(it.role, Role::Gathered(..)))
        };
        let is_copied =
            |memory: &Polynomial| arrays.iter().any(|it| it.2 == *memory && is_total(it.0));
        let races = traffic.races.iter().filter(|it| !is_copied(&it.memory));
        if let Some(race) = races.rev().max_by_key(|it| it.is_sure) {
            let name = arrays.iter().find(|it| it.2 == race.memory).map(|it| it.0);
            return Err(self.obstacle(race, name));
        }
        if let Some((_, span)) = traffic.scattered_updates().find(|it| !is_copied(it.0)) {
            return Err(Obstacle::Order(
                "may update one element in several iterations",
                span,
            ));
        }
        for (local, array, memory) in &arrays {
            let is_rival =
                |(other, _, its): &&(Local, ir::Value, Polynomial)| match is_total(*local) {
                    true => other != local,
                    false => its != memory && traffic.may_write(memory),
                };
            let pairs = arrays.iter().filter(is_rival).map(|it| [*array, it.1]);
            plan.rivals.extend(pairs.map(|[a, b]| [a.min(b), a.max(b)]));
        }
        Ok(())
    }

    fn obstacle(&self, race: &Race, local: Option<Local>) -> Obstacle {
        if !race.is_sure {
            let what = match race.read {
                Some(_) => "may write an element that another iteration reads",
                None => "may write one element in several iterations",
            };
            return Obstacle::Order(what, race.write);
        }
        let locals = self.cx.frames.last().map(|frame| &frame.code.locals);
        let array = local
            .zip(locals)
            .map_or("an array".to_owned(), |(it, names)| {
                format!("`{}`", names[it])
            });
        let error = Diagnostic::error(format!("the iterations of this `prange` race on {array}"));
        Obstacle::Error(match race.read {
            Some(read) => error
                .label(race.write, "one iteration writes an element here")
                .label(read, "and another reads it here")
                .help("write to a separate array, or use `range`"),
            None => error
                .label(race.write, "several iterations write the same element")
                .help("keep a total in a variable, make a scratch array inside the loop, or use `range`"),
        })
    }
}
