//! Removes instructions that have no effect and no user, and merges that nothing reads.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::ir::{Def, End, Flow, Function, Inst, Op, Region, Value, Values};

pub fn remove(f: &mut Function) {
    let live = Liveness::of(f);
    let mut kept = FxHashMap::default();
    sweep(f, f.body, None, &live, &mut kept);
}

#[derive(Default)]
struct Liveness {
    insts: EntitySet<Inst>,
    values: EntitySet<Value>,
}

enum Needed {
    Inst(Inst),
    Value(Value),
}

impl Liveness {
    fn of(f: &Function) -> Self {
        let flow = Flow::new(f);
        let mut pending = Vec::new();
        // An instruction needs the one that holds it, and those that decide whether to jump to it.
        let mut controls = SecondaryMap::<Inst, Vec<Inst>>::new();
        let insts = f.all_insts().into_iter();
        let nested = insts.flat_map(|inst| f[inst].regions.iter().map(move |&it| (it, Some(inst))));
        for (region, owner) in [(f.body, None)].into_iter().chain(nested) {
            for &inst in &f[region].insts {
                controls[inst].extend(owner);
                pending.extend(f[inst].op.has_effect().then_some(Needed::Inst(inst)));
            }
            match &f[region].end {
                End::Exit(target, _) | End::Next(target, _) => controls[*target].extend(owner),
                End::Return(values) | End::Raise(_, values) => {
                    pending.extend(owner.map(Needed::Inst));
                    pending.extend(values.iter().copied().map(Needed::Value));
                }
                End::Yield(_) | End::Unreachable => {}
            }
        }

        let mut live = Self::default();
        while let Some(needed) = pending.pop() {
            match needed {
                Needed::Inst(inst) if live.insts.insert(inst) => {
                    pending.extend(controls[inst].iter().copied().map(Needed::Inst));
                    pending.extend(operands(f, inst).map(Needed::Value));
                }
                Needed::Value(value) if live.values.insert(value) => {
                    if let Def::Result(inst) | Def::Param(inst) = f[value].def {
                        pending.push(Needed::Inst(inst));
                    }
                    let inputs = flow.inputs(value).unwrap_or_default();
                    pending.extend(inputs.iter().copied().map(Needed::Value));
                }
                Needed::Inst(_) | Needed::Value(_) => {}
            }
        }
        live
    }

    /// Which of an instruction's merges are read.
    fn slots(&self, f: &Function, inst: Inst) -> Option<Vec<bool>> {
        let is_read = |value: &Value| self.values.contains(*value);
        let results = &f[inst].results;
        match f[inst].op {
            Op::If | Op::Try | Op::Block => Some(results.iter().map(is_read).collect()),
            Op::Loop | Op::For(_) => {
                let carried = f.carried(inst).iter().enumerate();
                let slots =
                    carried.map(|(slot, it)| is_read(it) || results.get(slot).is_some_and(is_read));
                Some(slots.collect())
            }
            _ => None,
        }
    }
}

/// What an instruction reads, whichever of its results are wanted.
fn operands(f: &Function, inst: Inst) -> impl Iterator<Item = Value> {
    let data = &f[inst];
    let (args, element) = match data.op {
        Op::Loop => (&[][..], &[][..]),
        Op::For(_) => (&data.args[..2], &[][..]),
        _ if data.op.is_elementwise() => (&data.args[..], f[data.regions[0]].end.values()),
        _ => (&data.args[..], &[][..]),
    };
    args.iter().chain(element).copied()
}

/// Filters the last values of a list.
fn retain(values: &mut Values, slots: &[bool]) {
    let leading = values.len().saturating_sub(slots.len());
    let mut keep = std::iter::repeat_n(&true, leading).chain(slots);
    values.retain(|_| keep.next() == Some(&true));
}

fn sweep(
    f: &mut Function,
    region: Region,
    owner: Option<Inst>,
    live: &Liveness,
    kept: &mut FxHashMap<Inst, Vec<bool>>,
) {
    f[region].insts.retain(|&inst| live.insts.contains(inst));
    for inst in f[region].insts.clone() {
        if let Some(slots) = live.slots(f, inst).filter(|slots| slots.contains(&false)) {
            retain(&mut f[inst].results, &slots);
            if f[inst].op.repeats() {
                let body = f[inst].regions[0];
                retain(&mut f[inst].args, &slots);
                retain(&mut f[body].params, &slots);
            }
            kept.insert(inst, slots);
        }
        for nested in f[inst].regions.clone() {
            sweep(f, nested, Some(inst), live, kept);
        }
    }
    let target = f[region].end.target().or(owner);
    if let End::Yield(values) | End::Exit(_, values) | End::Next(_, values) = &mut f[region].end
        && let Some(slots) = target.and_then(|target| kept.get(&target))
    {
        retain(values, slots);
    }
}
