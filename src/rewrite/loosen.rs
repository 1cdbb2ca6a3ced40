//! Under `fast-math`, lets the terms of a running total be regrouped, so that its loop vectorises.
//!
//! Other arithmetic stays as written: the prelude's functions depend on each of their roundings.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Context, Rewrite};
use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Step, Unary, Value};
use crate::types::Kind;

pub struct LoosenSums;

pub struct Additions(FxHashSet<Inst>);

impl Rewrite for LoosenSums {
    const NAME: &'static str = "loosen-sums";
    type Match = Additions;

    fn find(f: &Function, context: &Context) -> Option<Additions> {
        let insts = context.options.fast_math.then(|| f.all_insts())?;
        let mut readers = SecondaryMap::<Value, usize>::new();
        for &inst in insts.iter().filter(|&&inst| f[inst].op != Op::Select) {
            f[inst].args.iter().for_each(|&arg| readers[arg] += 1);
        }
        let (mut totals, mut found) = (FxHashSet::default(), FxHashSet::default());
        for inst in insts {
            let is_total = |value: &Value| totals.contains(value) && readers[*value] == 1;
            match (&f[inst].op, f[inst].args.as_slice()) {
                (Op::For(_), _) => totals.extend(
                    f.carried(inst)
                        .iter()
                        .filter(|&&it| f.dtype(it).kind() == Kind::Float),
                ),
                (Op::Binary(op @ (Binary::Add | Binary::Sub)), [a, b])
                    if is_total(a) || (*op == Binary::Add && is_total(b)) =>
                {
                    totals.insert(f[inst].results[0]);
                    found.insert(inst);
                }
                _ => {}
            }
        }
        (!found.is_empty()).then_some(Additions(found))
    }

    fn apply(f: &mut Function, additions: Additions, _: &Context) {
        *f = Copier::run(f, additions);
    }
}

impl Edit<'_> for Additions {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if !copier.edit.0.contains(&inst) {
            return copier.copy(inst);
        }
        let (args, b) = (copier.args(inst), &mut copier.b);
        let term = match copier.source.f[inst].op {
            Op::Binary(Binary::Sub) => b.unary(Unary::Neg, args[1]),
            _ => args[1],
        };
        Ok([b.binary(Binary::LooseAdd, args[0], term)][..].into())
    }
}
