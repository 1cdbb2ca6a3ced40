//! Which values flow into each merge.

use rustc_hash::FxHashMap;

use super::{End, Function, Op, Region, Value, Values};

/// A *merge* is a result of an `If`, a `Try`, a `Block` or a `For`, or a value that a loop carries.
pub struct Flow {
    inputs: FxHashMap<Value, Values>,
}

impl Flow {
    pub fn new(f: &Function) -> Self {
        let inputs = FxHashMap::default();
        let mut flow = Self { inputs };
        flow.region(f, f.body, &[]);
        flow
    }

    /// What can flow into a merge. For a loop, the initial value is first.
    pub fn inputs(&self, value: Value) -> Option<&[Value]> {
        self.inputs.get(&value).map(Values::as_slice)
    }

    fn connect(&mut self, merges: &[Value], values: &[Value]) {
        for (&merge, &value) in merges.iter().zip(values) {
            self.inputs.entry(merge).or_default().push(value);
        }
    }

    fn region(&mut self, f: &Function, region: Region, yields_to: &[Value]) {
        for &inst in &f[region].insts {
            let data = &f[inst];
            if matches!(data.op, Op::For(_) | Op::Loop) {
                self.connect(f.carried(inst), f.initial(inst));
                self.connect(&data.results, f.initial(inst));
            }
            let results = if matches!(data.op, Op::If | Op::Try) {
                &data.results[..]
            } else {
                &[]
            };
            for &nested in &data.regions {
                self.region(f, nested, results);
            }
        }
        match &f[region].end {
            End::Yield(values) => self.connect(yields_to, values),
            End::Exit(block, values) => self.connect(&f[*block].results, values),
            End::Next(looped, values) => {
                self.connect(f.carried(*looped), values);
                self.connect(&f[*looped].results, values);
            }
            End::Return(_) | End::Raise(..) | End::Unreachable => {}
        }
    }
}

impl Function {
    /// The parameters that a `Loop` or a `For` carries from one iteration to the next.
    pub fn carried(&self, looped: super::Inst) -> &[Value] {
        let params = &self[self[looped].regions[0]].params;
        &params[usize::from(self[looped].op != Op::Loop)..]
    }

    /// The values that the carried parameters start with.
    pub fn initial(&self, looped: super::Inst) -> &[Value] {
        let args = &self[looped].args;
        &args[args.len() - self.carried(looped).len()..]
    }
}
