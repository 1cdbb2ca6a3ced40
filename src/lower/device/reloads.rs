//! The loads that a driver must not repeat.
//!
//! PoCL 7.1 does not keep a cheap value over a barrier: it computes it again, loads and all, though
//! the memory may have changed. It may also put barriers of its own around a loop's body.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Aliases, Def, Flow, Function, Inst, Op, Region, Value};

/// Those from memory that the kernel writes, which go into a value that outlasts its *phase*: the
/// time between two edges of a loop or of the [forks](super::Convoy::forks).
pub fn lasting_loads(f: &Function, forks: &FxHashSet<Inst>) -> FxHashSet<Inst> {
    let mut phases = Phases {
        f,
        forks,
        now: 0,
        births: FxHashMap::default(),
        lasting: Vec::new(),
    };
    phases.region(f.body);
    let (flow, aliases, mut pending) = (Flow::new(f), Aliases::new(f), phases.lasting);
    let stores = (f.all_insts().into_iter()).filter(|&it| f[it].op.writes_first());
    let written = FxHashSet::from_iter(stores.map(|it| f[it].args[0]));
    let (mut seen, mut loads) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        match (flow.inputs(value), &f[value].def) {
            _ if !seen.insert(value) => {}
            (Some(inputs), &Def::Result(inst)) if f[inst].op == Op::If => {
                pending.extend(inputs.iter().chain(&f[inst].args));
            }
            (Some(inputs), _) => pending.extend(inputs),
            (None, &Def::Result(inst)) => {
                let may_change = |&it: &Value| aliases.may_overlap(it, f[inst].args[0]);
                if f[inst].op == Op::Load && written.iter().any(may_change) {
                    loads.insert(inst);
                }
                pending.extend(&f[inst].args);
            }
            (None, _) => {}
        }
    }
    loads
}

struct Phases<'a> {
    f: &'a Function,
    forks: &'a FxHashSet<Inst>,
    now: usize,
    births: FxHashMap<Value, usize>,
    lasting: Vec<Value>,
}

impl Phases<'_> {
    fn define(&mut self, values: &[Value]) {
        self.births.extend(values.iter().map(|&it| (it, self.now)));
    }

    fn read(&mut self, values: &[Value]) {
        let is_older = |it: &&Value| self.births.get(it) != Some(&self.now);
        self.lasting.extend(values.iter().filter(is_older));
    }

    fn region(&mut self, region: Region) {
        let f = self.f;
        self.define(&f[region].params);
        for &inst in &f[region].insts {
            let (data, waits) = (&f[inst], self.forks.contains(&inst));
            let is_edge = usize::from(waits || data.op.repeats());
            self.now += is_edge;
            self.read(&data.args);
            for &inner in &data.regions {
                self.region(inner);
                self.now += is_edge;
                self.lasting
                    .extend(f[inner].params.iter().filter(|_| waits));
            }
            self.define(&data.results);
            self.lasting.extend(data.results.iter().filter(|_| waits));
        }
        self.read(f[region].end.values());
    }
}
