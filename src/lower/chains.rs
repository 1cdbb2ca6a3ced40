//! Regroups integer minima and maxima so that what an iteration waits for is joined last.
//!
//! In `here[j] = min(above[j] + 1, here[j - 1] + 1, above[j - 1])`, only one `min` is then left
//! between one iteration's result and the next's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::is_innermost;
use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Step, Value, Values};
use crate::rewrite::{Context, Rewrite};

pub struct ShortenChains;

/// The three operands of each pair of operations. The awaited one is last.
pub struct Chains(FxHashMap<Inst, [Value; 3]>);

impl Rewrite for ShortenChains {
    const NAME: &'static str = "shorten-chains";
    const FUEL: usize = 3;
    type Match = Chains;

    fn find(f: &Function, _: &Context) -> Option<Chains> {
        let loops = f.all_insts().into_iter().filter(|&it| is_innermost(f, it));
        Some(Chains(loops.flat_map(|it| chains(f, it)).collect())).filter(|it| !it.0.is_empty())
    }

    fn apply(f: &mut Function, chains: Chains, _: &Context) {
        *f = Copier::run(f, chains);
    }
}

fn chains(f: &Function, looped: Inst) -> Vec<(Inst, [Value; 3])> {
    let (body, mut found) = (f.inside(looped), Vec::new());
    let stores = Vec::from_iter(
        body.iter()
            .filter(|&&it| f[it].op == Op::Store)
            .map(|&it| &f[it].args),
    );
    let mut awaited = FxHashSet::from_iter(f.carried(looped).iter().copied());
    for &inst in &body {
        let (data, waits) = (&f[inst], |it: &Value| awaited.contains(it));
        // Another element of the row that the loop writes.
        let is_neighbour = |store: &&Values| {
            let (last, row) = data.args.split_last().expect("a load has an array");
            store.starts_with(row) && !row.is_empty() && store.get(row.len()) != Some(last)
        };
        if let (Op::Binary(Binary::Min | Binary::Max), &[a, b]) = (&data.op, &data.args[..])
            && f.dtype(a).is_integer()
            && waits(&a) != waits(&b)
        {
            let (inner, other) = if waits(&a) { (a, b) } else { (b, a) };
            if let Some((op, &[x, y])) = f.expression(inner).filter(|_| !f.precedes(inner, looped))
                && *op == data.op
                && waits(&x) != waits(&y)
            {
                found.push((
                    inst,
                    if waits(&x) {
                        [other, y, x]
                    } else {
                        [other, x, y]
                    },
                ));
            }
        }
        if data.args.iter().any(waits) || (data.op == Op::Load && stores.iter().any(is_neighbour)) {
            awaited.extend(&data.results);
        }
    }
    found
}

impl Edit<'_> for Chains {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let (Some(&operands), &Op::Binary(op)) =
            (copier.edit.0.get(&inst), &copier.source.f[inst].op)
        else {
            return copier.copy(inst);
        };
        let operands = copier.values(&operands);
        let ready = copier.b.binary(op, operands[0], operands[1]);
        Ok([copier.b.binary(op, operands[2], ready)][..].into())
    }
}
