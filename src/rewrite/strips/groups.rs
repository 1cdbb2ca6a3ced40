//! Finds the statements that can take turns, and how far each must stay behind.

use rustc_hash::FxHashMap;

use super::rows::{self, Access};
use crate::ir::{Aliases, Function, Inst, Op, Region, Value};
use crate::rewrite::reading::only_reads;

const MOST_STAGES: usize = 16;

/// A statement that is known to have no more rows is left alone.
const FEW_ROWS: i128 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It computes its elements into their array.
    Direct,
    /// It computes them into a ring, in which so many rows of earlier strips are still needed.
    Ring { kept: i64 },
    /// It copies the ring of an `Assign` to the target.
    WriteBack,
}

#[derive(Clone)]
pub struct Stage {
    pub inst: Inst,
    pub role: Role,
    /// How many rows it is behind the strip.
    pub lag: i64,
    accesses: Vec<Access>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub stages: Vec<Stage>,
    /// The stages cannot take turns if the two arrays of one of these pairs overlap,
    pub apart: Vec<[Value; 2]>,
    /// or if one of these lengths is 1.
    pub stretches: Vec<Value>,
    /// Those that come after an `Assign`, and so can raise only when the stages are done.
    pub checks: Vec<Inst>,
}

pub struct Search<'a> {
    f: &'a Function,
    aliases: Aliases,
    /// How often each array is an operand, of an instruction or of a region's end.
    uses: FxHashMap<Value, usize>,
}

impl<'a> Search<'a> {
    pub fn new(f: &'a Function) -> Self {
        let operands = f.all_insts().into_iter().flat_map(|it| &f[it].args);
        let passed = (f.all_regions().into_iter()).flat_map(|it| f[it].end.values());
        let mut uses = FxHashMap::default();
        for &array in operands.chain(passed).filter(|&&it| f[it].ty.is_array()) {
            *uses.entry(array).or_default() += 1;
        }
        let aliases = Aliases::new(f);
        Self { f, aliases, uses }
    }

    pub fn groups(&self, region: Region) -> Vec<Group> {
        let (f, mut rest, mut found) = (self.f, &self.f[region].insts[..], Vec::new());
        while !rest.is_empty() {
            // A flat statement loses its one long loop, which only the rows of a stencil make up for.
            let is_stencil = |group: &Group| group.stages.iter().any(|stage| stage.lag > 0);
            let group = (self.group(rest, |_| true).filter(is_stencil))
                .or_else(|| self.group(rest, |inst| !rows::is_flat(f, inst)));
            let last = group.as_ref().map_or(rest[0], Group::last);
            rest = &rest[rest.partition_point(|&inst| inst <= last)..];
            found.extend(group);
        }
        found
    }

    /// The group that starts with the first of these instructions.
    fn group(&self, insts: &[Inst], admits: impl Fn(Inst) -> bool) -> Option<Group> {
        let joined = |group: &Group, inst: Inst| {
            (self.is_statement(inst) && admits(inst)).then(|| self.joined(group, inst))?
        };
        let mut group = joined(&Group::default(), insts[0])?;
        for &inst in &insts[1..] {
            match joined(&group, inst) {
                Some(larger) => group = larger,
                None if self.can_go_before(inst, &group) => {}
                None if self.can_raise_later(inst) => group.checks.push(inst),
                None => break,
            }
        }
        let last = group.last();
        group.checks.retain(|&check| check < last);
        let is_wide = |stage: &Stage| rows::is_wide(self.f, stage.inst);
        (group.stages.len() > 1 && group.stages.iter().any(is_wide)).then(|| self.with_rings(group))
    }

    fn is_statement(&self, inst: Inst) -> bool {
        let f = self.f;
        let has_rows = |&row: &Value| f[row].range.high >= FEW_ROWS;
        matches!(f[inst].op, Op::Map | Op::Assign)
            && f[f[inst].regions[0]].params.first().is_some_and(has_rows)
            && only_reads(f, inst)
    }

    /// Whether it makes no difference that the group's work is put off until after an instruction.
    fn can_go_before(&self, inst: Inst, group: &Group) -> bool {
        let (f, op) = (self.f, &self.f[inst].op);
        let has_assigned = || group.stages.iter().any(|it| f[it.inst].op == Op::Assign);
        let is_written = |read: &Access| {
            let mut accesses = group.stages.iter().flat_map(|it| &it.accesses);
            accesses.any(|it| it.writes && self.may_overlap(it.array, read.array))
        };
        match op {
            _ if op.is_pure() => true,
            _ if !group.checks.is_empty() => false,
            _ if op.is_check() => !has_assigned(),
            Op::Load | Op::Map | Op::Reduce => {
                only_reads(f, inst) && !rows::reads(f, inst).iter().any(is_written)
            }
            _ => false,
        }
    }

    fn can_raise_later(&self, inst: Inst) -> bool {
        matches!(self.f[inst].op, Op::Check | Op::Broadcast)
    }

    /// What was there before a `Map` is not its array, even if it came from the same `Map`.
    fn may_overlap(&self, a: Value, b: Value) -> bool {
        let is_new = self.is_map(a.max(b)) && a != b;
        !is_new && self.aliases.may_overlap(a, b)
    }

    fn is_map(&self, array: Value) -> bool {
        self.f.producer(array).is_some_and(|it| it.op == Op::Map)
    }

    fn joined(&self, group: &Group, inst: Inst) -> Option<Group> {
        let (reads, write) = (rows::reads(self.f, inst), rows::write(self.f, inst));
        let shares_rows = |access: &Access| {
            let mut theirs = group.stages.iter().flat_map(|it| &it.accesses);
            theirs.any(|it| it.array == access.array && it.shift.and(access.shift).is_some())
        };
        let is_related = group.stages.is_empty() || reads.iter().chain([&write]).any(shares_rows);
        (is_related && group.stages.len() < MOST_STAGES).then_some(())?;
        let mut group = group.clone();
        if (reads.iter()).any(|it| it.array == write.array && it.shift != write.shift) {
            rows::is_wide(self.f, inst).then_some(())?;
            let ring = self.stage(&mut group, inst, reads, 0)?;
            group = group.with(ring.clone());
            let back = self.stage(&mut group, inst, vec![write], ring.lag)?;
            let kept = back.lag - ring.lag;
            group.stages.last_mut()?.role = Role::Ring { kept };
            let role = Role::WriteBack;
            return Some(group.with(Stage { role, ..back }));
        }
        for read in &reads {
            self.distance(&mut group, inst, read, &write)?;
        }
        let stage = self.stage(&mut group, inst, [reads, vec![write]].concat(), 0)?;
        Some(group.with(stage))
    }

    /// A stage that stays far enough behind those that the group has.
    fn stage(
        &self,
        group: &mut Group,
        inst: Inst,
        accesses: Vec<Access>,
        mut lag: i64,
    ) -> Option<Stage> {
        for earlier in group.stages.clone() {
            for first in &earlier.accesses {
                for second in accesses.iter().filter(|it| it.writes || first.writes) {
                    (self.f.precedes(first.array, earlier.inst)
                        || first.writes
                        || !self.may_overlap(first.array, second.array))
                    .then_some(())?;
                    let distance = self.distance(group, inst, first, second)?;
                    lag = distance.map_or(lag, |rows| lag.max(earlier.lag + rows));
                }
            }
        }
        Some(Stage {
            inst,
            role: Role::Direct,
            lag,
            accesses,
        })
    }

    /// How many rows further on the second access is, if they are to one array. Records what that
    /// answer takes for granted. `None` if there is no telling.
    fn distance(
        &self,
        group: &mut Group,
        inst: Inst,
        first: &Access,
        second: &Access,
    ) -> Option<Option<i64>> {
        let pair = [first.array, second.array];
        if first.array == second.array {
            (group.stretches).extend(first.stretches.iter().chain(&second.stretches));
            return Some(Some(second.shift? - first.shift?));
        }
        if self.may_overlap(first.array, second.array) {
            let can_test = |it: Value| self.f.precedes(it, inst) && !self.is_map(it);
            pair.into_iter().all(can_test).then_some(())?;
            group.apart.push(pair);
        }
        Some(None)
    }

    /// A `Map` that only the group reads needs no more than the rows that are still to be read.
    fn with_rings(&self, mut group: Group) -> Group {
        let (f, stages) = (self.f, group.stages.clone());
        for stage in &mut group.stages {
            let array = rows::target(f, stage.inst);
            let behind = stages.iter().flat_map(|reader| {
                let reads = (reader.accesses.iter()).filter(|it| it.array == array && !it.writes);
                reads.filter_map(|read| Some(reader.lag - read.shift? - stage.lag))
            });
            let behind: Vec<i64> = behind.collect();
            if f[stage.inst].op == Op::Map
                && rows::is_wide(f, stage.inst)
                && self.uses.get(&array) == Some(&behind.len())
            {
                let kept = behind.into_iter().fold(0, i64::max);
                stage.role = Role::Ring { kept };
            }
        }
        group
    }
}

impl Group {
    fn with(mut self, stage: Stage) -> Self {
        self.stages.push(stage);
        self
    }

    pub fn last(&self) -> Inst {
        self.stages[self.stages.len() - 1].inst
    }
}
