//! Which loops do no more work than a walk through some array, and so end soon enough.

use super::loops::{inner_loops, is_loop};
use crate::ir::{Binary, Def, Function, Inst, Op, Value};

/// A loop of this many iterations takes some milliseconds.
pub const STRIP: i64 = 1 << 20;

const DEEPEST_EXPRESSION: usize = 8;

pub fn most_trips(f: &Function, looped: Inst) -> i128 {
    f[f[looped].args[1]].range.high - f[f[looped].args[0]].range.low
}

/// In additions, without the loops inside.
pub fn iteration_cost(f: &Function, looped: Inst) -> usize {
    let held = f[looped]
        .regions
        .iter()
        .flat_map(|&region| &f[region].insts);
    let costs = held.map(|&inst| match f[inst].op {
        _ if is_loop(f, inst) => 1,
        Op::For(_) => most_trips(f, inst).max(0) as usize * iteration_cost(f, inst),
        Op::If | Op::Try | Op::Block => iteration_cost(f, inst),
        ref op => op.cost(),
    });
    costs.fold(1, usize::saturating_add).min(1 << 24)
}

/// A nest of counted loops, outermost first, if its size is known beforehand and is limited.
pub fn limited_nest(f: &Function, outermost: Inst) -> Option<Vec<Inst>> {
    let (mut nest, mut inner) = (Vec::new(), vec![outermost]);
    while let [looped] = inner[..] {
        let is_counted = matches!(f[looped].op, Op::For(_));
        (is_counted
            && f[looped].args[..2]
                .iter()
                .all(|&it| f.precedes(it, outermost)))
        .then_some(())?;
        nest.push(looped);
        inner = inner_loops(f, looped);
    }
    let is_limited = match nest[..] {
        [only] if most_trips(f, only) <= STRIP.into() => true,
        [only]
            if f[f[only].args[0]].range.low >= (-STRIP).into()
                && is_length(f, f[only].args[1], DEEPEST_EXPRESSION) =>
        {
            true
        }
        _ => walks_an_array(f, &nest),
    };
    (inner.is_empty() && is_limited).then_some(nest)
}

/// Whether a number is at most the length of an array, give or take a little.
fn is_length(f: &Function, number: Value, depth: usize) -> bool {
    let of = |operand| depth > 0 && is_length(f, operand, depth - 1);
    match (f[number].def, f.expression(number)) {
        _ if f[number].range.high <= STRIP.into() => true,
        (Def::Param(looped), _) => !f.carried(looped).contains(&number) && of(f[looped].args[1]),
        (_, Some((Op::Dim(_), _))) => true,
        (_, Some((Op::Binary(Binary::Min), &[a, b]))) => of(a) || of(b),
        (
            _,
            Some((Op::Exact(Binary::Add) | Op::Binary(Binary::Max) | Op::Broadcast, &[a, b, ..])),
        ) => of(a) && of(b),
        (_, Some((Op::Exact(Binary::Sub), &[a, b]))) => of(a) && f[b].range.low >= 0,
        _ => false,
    }
}

/// Whether every iteration moves on to another element of one array, each loop along its own axis.
fn walks_an_array(f: &Function, nest: &[Inst]) -> bool {
    let body = |looped: &Inst| &f[f[*looped].regions[0]];
    let insts = nest
        .last()
        .into_iter()
        .flat_map(|innermost| &body(innermost).insts);
    let mut accesses = insts
        .map(|&inst| &f[inst])
        .filter(|inst| matches!(inst.op, Op::Load | Op::Store));
    accesses.any(|access| {
        let mut index = access.args[1..=f.array_type(access.args[0]).rank].to_vec();
        nest.iter().all(|looped| {
            let moves = |&position: &Value| {
                follows(f, position, body(looped).params[0], DEEPEST_EXPRESSION)
            };
            (index.iter().position(moves).map(|axis| index.remove(axis))).is_some()
        })
    })
}

fn follows(f: &Function, position: Value, counter: Value, depth: usize) -> bool {
    let is_step = |op: &Op| {
        use Binary::{Add, Mul, Sub};
        matches!(
            op,
            Op::Index | Op::RangeItem | Op::Exact(_) | Op::Checked(_) | Op::Binary(Add | Sub | Mul)
        )
    };
    let step = f
        .expression(position)
        .filter(|(op, _)| depth > 0 && is_step(op));
    position == counter
        || step.is_some_and(|(_, args)| args.iter().any(|&arg| follows(f, arg, counter, depth - 1)))
}
