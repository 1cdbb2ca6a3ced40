//! Which memory an array value may show.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Def, FieldId, Flow, Function, Inst, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// Any two parameters may overlap.
    Param(usize),
    /// Memory that an instruction allocates, or that a call gives.
    Fresh(Inst),
    /// A table of the module. A parameter may be one too.
    Table,
    /// Whatever has been stored in a field of an object.
    Field(FieldId),
    /// Not memory, but a mark that writing is forbidden.
    ReadOnly,
}

pub struct Aliases {
    origins: FxHashMap<Value, SmallVec<[Origin; 2]>>,
    /// What an object may hold.
    stored: FxHashSet<Origin>,
}

impl Aliases {
    /// Takes a call's results to show a table, or any of its arguments.
    pub fn new(f: &Function) -> Self {
        Self::with_calls(f, |call, _| {
            let params = (0..f[call].args.len()).map(Origin::Param);
            params.chain([Origin::Table]).collect()
        })
    }

    /// `shown` gives the origins of a call's result, as the callee sees them.
    pub fn with_calls(f: &Function, shown: impl Fn(Inst, Value) -> Vec<Origin>) -> Self {
        let flow = Flow::new(f);
        let params = f
            .all_regions()
            .into_iter()
            .flat_map(|region| f[region].params.clone());
        let results = f
            .all_insts()
            .into_iter()
            .flat_map(|inst| f[inst].results.clone());
        let arrays = params
            .chain(results)
            .filter(|&value| f[value].ty.is_array());
        let origins = arrays.map(|array| (array, trace(f, &flow, array, &shown)));
        let mut aliases = Self {
            origins: origins.collect(),
            stored: FxHashSet::default(),
        };
        let stores = |&inst: &Inst| matches!(f[inst].op, Op::Set(_)) || f.calls_with_objects(inst);
        let stored = (f.all_insts().into_iter().filter(stores)).flat_map(|inst| &f[inst].args);
        aliases.stored = (stored.flat_map(|&it| aliases.origins(it)).copied()).collect();
        aliases
    }

    /// Whether memory can be reached other than through this function's own values.
    pub fn is_outside(&self, origin: Origin) -> bool {
        match origin {
            Origin::Param(_) | Origin::Table | Origin::Field(_) => true,
            Origin::Fresh(_) => self.stored.contains(&origin),
            Origin::ReadOnly => false,
        }
    }

    pub fn origins(&self, array: Value) -> &[Origin] {
        self.origins.get(&array).map_or(&[], |origins| origins)
    }

    pub fn may_overlap(&self, a: Value, b: Value) -> bool {
        let outside = |origin| self.is_outside(origin);
        (self.origins(a).iter())
            .any(|&a| (self.origins(b).iter()).any(|&b| a == b || (outside(a) && outside(b))))
    }

    /// Numbers the arrays so that two with different numbers never overlap.
    pub fn classes(&self) -> FxHashMap<Value, usize> {
        let node = |origin: &Origin| match origin {
            Origin::Fresh(inst) if !self.is_outside(*origin) => inst.as_u32() as usize + 1,
            _ => 0,
        };
        let mut parents = FxHashMap::default();
        let root = |parents: &FxHashMap<usize, usize>, mut node| {
            while let Some(&parent) = parents.get(&node) {
                node = parent;
            }
            node
        };
        for pair in self.origins.values().flat_map(|origins| origins.windows(2)) {
            let (a, b) = (
                root(&parents, node(&pair[0])),
                root(&parents, node(&pair[1])),
            );
            if a != b {
                parents.insert(a.max(b), a.min(b));
            }
        }
        let class = |origins: &[Origin]| root(&parents, origins.first().map_or(0, node));
        (self.origins.iter())
            .map(|(&array, origins)| (array, class(origins)))
            .collect()
    }
}

fn trace(
    f: &Function,
    flow: &Flow,
    array: Value,
    shown: &impl Fn(Inst, Value) -> Vec<Origin>,
) -> SmallVec<[Origin; 2]> {
    let mut origins = SmallVec::new();
    let (mut seen, mut pending) = (FxHashSet::default(), vec![array]);
    while let Some(value) = pending.pop() {
        if !f[value].ty.is_array() || !seen.insert(value) {
            continue;
        }
        match (flow.inputs(value), f[value].def) {
            (Some(inputs), _) => pending.extend(inputs),
            (_, Def::Argument) => {
                origins.extend(
                    f.params()
                        .iter()
                        .position(|&p| p == value)
                        .map(Origin::Param),
                );
            }
            (_, Def::Result(inst)) => match &f[inst].op {
                Op::Table(_) | Op::Global(_) | Op::ThreadLocal(_) => origins.push(Origin::Table),
                Op::Get(field) => origins.push(Origin::Field(field.id)),
                op if op.is_view() => {
                    origins.extend((*op == Op::ReadOnly).then_some(Origin::ReadOnly));
                    pending.push(f[inst].args[0]);
                }
                Op::Call(_) => {
                    origins.push(Origin::Fresh(inst));
                    for origin in shown(inst, value) {
                        match origin {
                            Origin::Param(param) => pending.push(f[inst].args[param]),
                            other => origins.push(other),
                        }
                    }
                }
                _ => origins.push(Origin::Fresh(inst)),
            },
            (_, Def::Constant(_) | Def::Param(_)) => {}
        }
    }
    origins.sort_unstable();
    origins.dedup();
    origins
}
