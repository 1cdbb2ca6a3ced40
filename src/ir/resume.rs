//! Turns a function that suspends itself into one that returns there, and later goes on.
//!
//! The *spine* is the instructions that are or hold a `Suspend`. A *frame* object keeps the number
//! of the `Suspend` that was reached, its *target*, and each value that is needed after one. A call
//! enters the same nest again, skips what comes before the target, and there sets the target to 0.
//!
//! ```text
//! a = ..                  if target == 0 { set frame.a, .. }
//! for i in 0, a {         if target == 0 { set frame.i, 0 }
//!     suspend             for i in frame.i, frame.a {
//! }                           set frame.i, i
//!                             if target == 0 { target = 1; return true }
//!                             target = 0
//!                         }
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Copier, Edit, End, Field, FieldId, Function, Inst, Op, Region, Row, Site, Step, Structured, Ty,
    Value, Values,
};
use crate::types::Comparison;

/// `f` takes an object, whose field `home` will hold the frame. It returns false at its end.
/// `id` gives a number of its own for each slot of the frame.
pub fn resumable(
    f: &Function,
    home: Field,
    site: Site,
    id: impl FnMut(usize) -> FieldId,
) -> Function {
    let mut plan = Plan::default();
    plan.region(f, f.body);
    plan.kept
        .retain(|value| plan.used_elsewhere.contains(value));
    let types = f.types(&Vec::from_iter(plan.kept.iter().copied()));
    let row: Row = types.into_iter().chain([Ty::INT]).collect();
    let field = |(slot, id)| Field {
        id,
        row: row.clone(),
        slot,
    };
    let fields = (0..row.len()).map(id).enumerate().map(field).collect();
    let resumption = Resumption {
        plan,
        fields,
        home,
        site,
        frame: None,
    };
    Copier::run(f, resumption)
}

/// What an instruction of a region with a spine has to do.
#[derive(Clone)]
enum Role {
    /// It starts these instructions, which are off the spine and come before a part of it.
    Skipped(Vec<Inst>),
    /// It is one of those.
    Copied,
    /// With the last `Suspend` that it holds, and whether another follows in its region.
    Spine { last: i64, is_skippable: bool },
}

#[derive(Default)]
struct Plan {
    suspends: i64,
    roles: FxHashMap<Inst, Role>,
    /// The last `Suspend` in or before each region that has a spine.
    ends: FxHashMap<Region, i64>,
    /// The parameters of the loop whose body starts with an instruction.
    params: FxHashMap<Inst, Values>,
    kept: IndexSet<Value>,
    used_elsewhere: FxHashSet<Value>,
}

impl Plan {
    /// Says whether the region has a spine.
    fn region(&mut self, f: &Function, region: Region) -> bool {
        let (mut run, mut previous) = (Vec::new(), None);
        for &inst in &f[region].insts {
            let first = self.suspends;
            self.suspends += i64::from(f[inst].op == Op::Suspend);
            f[inst]
                .regions
                .iter()
                .for_each(|&nested| _ = self.region(f, nested));
            if self.suspends == first {
                run.push(inst);
                continue;
            }
            self.used_elsewhere.extend(&f[inst].args);
            for &nested in &f[inst].regions {
                if !self.ends.contains_key(&nested) {
                    self.note_uses(f, &f[nested].insts);
                    self.used_elsewhere.extend(f[nested].end.values());
                }
            }
            if let Some(Role::Spine { is_skippable, .. }) =
                previous.and_then(|it| self.roles.get_mut(&it))
            {
                *is_skippable = true;
            }
            self.kept
                .extend(previous.iter().chain(&run).flat_map(|&it| &f[it].results));
            self.note_uses(f, &run);
            self.roles.extend(run.iter().map(|&it| (it, Role::Copied)));
            self.roles.extend(
                run.first()
                    .copied()
                    .map(|it| (it, Role::Skipped(run.clone()))),
            );
            let (last, is_skippable) = (self.suspends, false);
            self.roles.insert(inst, Role::Spine { last, is_skippable });
            (run, previous) = (Vec::new(), Some(inst));
        }
        if previous.is_some() {
            let params = &f[region].params;
            if region != f.body {
                self.params.insert(f[region].insts[0], params.clone());
                self.kept.extend(params);
            }
            self.used_elsewhere
                .extend(params.iter().chain(f[region].end.values()));
            self.note_uses(f, &run);
            self.ends.insert(region, self.suspends);
        }
        previous.is_some()
    }

    /// Notes what some instructions use and do not define.
    fn note_uses(&mut self, f: &Function, run: &[Inst]) {
        let own: FxHashSet<Value> = run.iter().flat_map(|&it| f[it].results.clone()).collect();
        for inst in run
            .iter()
            .flat_map(|&it| f.inside(it).into_iter().chain([it]))
        {
            let ends = f[inst].regions.iter().flat_map(|&it| f[it].end.values());
            let used = f[inst].args.iter().chain(ends);
            self.used_elsewhere
                .extend(used.filter(|it| !own.contains(it)));
        }
    }
}

struct Resumption {
    plan: Plan,
    /// One for each value that is kept, and then the target.
    fields: Vec<Field>,
    home: Field,
    site: Site,
    frame: Option<Value>,
}

impl Edit<'_> for Resumption {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        copier.frame();
        if let Some(params) = copier.edit.plan.params.get(&inst).cloned() {
            let values = copier.values(&params);
            copier.save(&params, &values);
        }
        let (insts, last) = match copier.edit.plan.roles.get(&inst).cloned() {
            None => return copier.copy(inst),
            Some(Role::Copied) => return Ok(copier.values(&f[inst].results)),
            Some(Role::Spine {
                is_skippable: false,
                ..
            }) => return copier.spine(inst),
            Some(Role::Spine { last, .. }) => (vec![inst], last),
            Some(Role::Skipped(run)) => (run, 0),
        };
        copier.unless_past(last, |this| {
            insts.iter().try_for_each(|&inst| {
                let results = if last == 0 {
                    this.copy(inst)?
                } else {
                    this.spine(inst)?
                };
                this.bind(&f[inst].results, &results);
                this.save(&f[inst].results, &results);
                Ok(())
            })
        })?;
        for &result in insts.iter().flat_map(|&inst| &f[inst].results) {
            let value = copier
                .saved(result)
                .unwrap_or(copier.b.constant(f[result].ty, 0));
            copier.bind(&[result], &[value]);
        }
        Ok(copier.values(&f[inst].results))
    }
}

impl Copier<'_, Resumption> {
    /// The first call makes it.
    fn frame(&mut self) -> [Value; 2] {
        let (
            b,
            Resumption {
                fields,
                home,
                site,
                frame,
                ..
            },
        ) = (&mut self.b, &mut self.edit);
        let (owner, zero) = (b.f.params()[0], b.int(0));
        let frame = *frame.get_or_insert_with(|| {
            let operands = [b.get(home.clone(), owner, zero), b.no_object()];
            let is_new = b.pure(Op::Same, &operands, Ty::BOOL);
            let made = b.if_else(is_new, |b, is_new| {
                if is_new {
                    let one = b.int(1);
                    let frame = b.new_object(fields[0].row.clone(), one, site);
                    b.set(home.clone(), owner, zero, frame);
                }
                Ok(Values::new())
            });
            made.expect("neither arm leaves");
            b.get(home.clone(), owner, zero)
        });
        [frame, zero]
    }

    fn get(&mut self, slot: usize) -> Value {
        let [frame, row] = self.frame();
        self.b.get(self.edit.fields[slot].clone(), frame, row)
    }

    fn set(&mut self, slot: usize, value: Value) {
        let [frame, row] = self.frame();
        self.b
            .set(self.edit.fields[slot].clone(), frame, row, value);
    }

    fn saved(&mut self, old: Value) -> Option<Value> {
        (self.edit.plan.kept.get_index_of(&old)).map(|slot| self.get(slot))
    }

    fn save(&mut self, old: &[Value], new: &[Value]) {
        for (old, &new) in old.iter().zip(new) {
            if let Some(slot) = self.edit.plan.kept.get_index_of(old) {
                self.set(slot, new);
            }
        }
    }

    fn target_is_within(&mut self, last: i64) -> Value {
        let target = self.get(self.edit.plan.kept.len());
        self.b.compare_with(Comparison::Le, target, last.into())
    }

    fn set_target(&mut self, target: i64) {
        let target = self.b.int(target);
        self.set(self.edit.plan.kept.len(), target);
    }

    /// Builds code that is skipped on the way to a later `Suspend` than `last`.
    fn unless_past(&mut self, last: i64, mut build: impl FnMut(&mut Self) -> Step<()>) -> Step {
        let runs = self.target_is_within(last);
        self.if_else(runs, |this, runs| {
            (if runs { build(this) } else { Ok(()) }).map(|()| Values::new())
        })
    }

    fn spine(&mut self, inst: Inst) -> Step {
        let (f, mut args) = (self.source.f, self.args(inst));
        let data = &f[inst];
        match data.op {
            Op::Suspend => {
                let Role::Spine { last, .. } = self.edit.plan.roles[&inst] else {
                    unreachable!("it is on the spine");
                };
                self.unless_past(0, |this| {
                    this.set_target(last);
                    let more = this.b.boolean(true);
                    Err(this.b.end(End::Return([more][..].into())))
                })?;
                self.set_target(0);
                return Ok(Values::new());
            }
            Op::If => {
                let first_arm = self.edit.plan.ends.get(&data.regions[0]).copied();
                let (is_running, resumes_there) = (
                    self.target_is_within(0),
                    self.target_is_within(first_arm.unwrap_or(0)),
                );
                args[0] = self.b.select(is_running, args[0], resumes_there);
            }
            Op::Loop | Op::For(_) => {
                let params = &f[data.regions[0]].params;
                let stop = (data.op != Op::Loop).then(|| args.remove(1));
                self.unless_past(0, |this| {
                    this.save(params, &args);
                    Ok(())
                })?;
                args = params
                    .iter()
                    .filter_map(|&param| self.saved(param))
                    .collect();
                args.insert_many(args.len().min(1), stop);
            }
            _ => {}
        }
        self.copy_with(inst, &args)
    }
}
