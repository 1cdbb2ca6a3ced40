//! Finds the arrays and objects that are read from a field and need no reference of their own.
//!
//! The field's reference is enough while nothing can overwrite the field and its object is kept. So
//! `grid[i][j]` counts nothing, although it reads three objects.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{FieldId, Function, Inst, Op, Region, Value};

pub fn borrowed(f: &Function) -> FxHashSet<Value> {
    let mut survey = Survey {
        f,
        position: 0,
        loops: Vec::new(),
        reads: Vec::new(),
        defined: FxHashMap::default(),
        last_use: FxHashMap::default(),
        repeated_in: Vec::new(),
        loop_ends: SecondaryMap::new(),
        passed_on: FxHashSet::default(),
        writes: FxHashMap::default(),
    };
    survey.region(f.body);
    survey.borrowed()
}

/// A position counts instructions in the order of the text.
struct Survey<'a> {
    f: &'a Function,
    position: usize,
    /// The loops around here, and where each starts.
    loops: Vec<(Inst, usize)>,
    reads: Vec<(Inst, FieldId)>,
    defined: FxHashMap<Value, usize>,
    last_use: FxHashMap<Value, usize>,
    /// Values that a loop uses but does not define, which are needed until its end.
    repeated_in: Vec<(Value, Inst)>,
    loop_ends: SecondaryMap<Inst, usize>,
    /// To a merge, a field or the caller, which needs a reference anyway.
    passed_on: FxHashSet<Value>,
    /// Where each field is written. Under `None` are the calls that may write any.
    writes: FxHashMap<Option<FieldId>, Vec<usize>>,
}

impl Survey<'_> {
    fn region(&mut self, region: Region) {
        let f = self.f;
        for &inst in &f[region].insts {
            let data = &f[inst];
            self.position += 1;
            data.args.iter().for_each(|&arg| self.used(f.base(arg)));
            match &data.op {
                Op::Get(field) if field.ty().is_counted() => {
                    self.defined.insert(data.results[0], self.position);
                    self.reads.push((inst, field.id));
                }
                Op::Set(field) => {
                    self.written(Some(field.id));
                    self.pass_on(&data.args[2..]);
                }
                Op::SetGlobal(_) | Op::Loop | Op::For(_) => self.pass_on(&data.args),
                _ if f.calls_with_objects(inst) => self.written(None),
                _ => {}
            }
            let repeats = data.op.repeats();
            self.loops.extend(repeats.then_some((inst, self.position)));
            data.regions.iter().for_each(|&nested| self.region(nested));
            self.loops.pop_if(|_| repeats);
            self.loop_ends[inst] = self.position;
        }
        self.pass_on(f[region].end.values());
    }

    fn used(&mut self, value: Value) {
        if let Some(&defined) = self.defined.get(&value) {
            self.last_use.insert(value, self.position);
            let outermost = self.loops.iter().find(|(_, start)| *start > defined);
            (self.repeated_in).extend(outermost.map(|&(looped, _)| (value, looped)));
        }
    }

    fn written(&mut self, field: Option<FieldId>) {
        self.writes.entry(field).or_default().push(self.position);
    }

    fn pass_on(&mut self, values: &[Value]) {
        (self.passed_on).extend(values.iter().map(|&value| self.f.base(value)));
    }

    fn is_written(&self, field: Option<FieldId>, start: usize, end: usize) -> bool {
        let writes = self.writes.get(&field).map_or(&[][..], Vec::as_slice);
        let next = writes.get(writes.partition_point(|&position| position < start));
        next.is_some_and(|&position| position <= end)
    }

    /// Later reads are decided first, since one that borrows needs its object for as long.
    fn borrowed(mut self) -> FxHashSet<Value> {
        let mut ends = std::mem::take(&mut self.last_use);
        let extend = |ends: &mut FxHashMap<Value, usize>, value, end: usize| {
            ends.entry(value)
                .and_modify(|known| *known = end.max(*known));
        };
        for &(value, looped) in &self.repeated_in {
            extend(&mut ends, value, self.loop_ends[looped]);
        }
        let mut borrowed = FxHashSet::default();
        for &(read, field) in self.reads.iter().rev() {
            let (object, value) = (self.f[read].args[0], self.f[read].results[0]);
            let (start, end) = (self.defined[&value], ends.get(&value).copied().unwrap_or(0));
            let may_change = |field| self.is_written(field, start, end);
            if !self.passed_on.contains(&value) && !may_change(Some(field)) && !may_change(None) {
                borrowed.insert(value);
                extend(&mut ends, object, end);
            }
        }
        borrowed
    }
}
