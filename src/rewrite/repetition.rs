//! Whether the loops around a load may bring it to the same element again.
//!
//! The answer decides only whether fusion pays, never whether it is right.

use smallvec::SmallVec;

use crate::ir::{Binary, Def, Function, Inst, Op, Value};

const DEEPEST_EXPRESSION: usize = 10;

type Counters = SmallVec<[Value; 4]>;

pub fn revisits(f: &Function, load: Inst, loops: &[Inst]) -> bool {
    let Some(&outermost) = loops.first() else {
        return false;
    };
    // A sum of part of its range goes on where the last one stopped.
    let sums = loops.iter().filter(|&&looped| f[looped].op == Op::Reduce);
    let starts = sums.map(|&sum| f[sum].args[f[sum].args.len() - 2]);
    let mut followed = Counters::new();
    for position in f[load].args[1..].iter().copied().chain(starts) {
        match counters(f, position, outermost, DEEPEST_EXPRESSION) {
            Some(found) => followed.extend(found),
            None => return true,
        }
    }
    loops.iter().any(|&looped| {
        let params = &f[f[looped].regions[0]].params;
        let counters = match f[looped].op {
            Op::Loop => return true,
            Op::For(_) => &params[..1],
            _ => params,
        };
        (counters.iter()).any(|it| f[*it].range.single().is_none() && !followed.contains(it))
    })
}

/// The counters that a position moves with. `None` if two of them make a sliding window.
fn counters(f: &Function, position: Value, outermost: Inst, depth: usize) -> Option<Counters> {
    if depth == 0 || f.precedes(position, outermost) {
        return Some(Counters::new());
    }
    if let Def::Param(_) = f[position].def {
        return Some([position][..].into());
    }
    let of = |operand| counters(f, operand, outermost, depth - 1);
    let is_scaled = |operand| {
        let op = f.expression(operand).map(|(op, _)| op);
        matches!(op, Some(Op::Binary(Binary::Mul) | Op::Exact(Binary::Mul)))
    };
    match f.expression(position)? {
        (Op::Binary(Binary::Stretch), &[index, _]) | (Op::RangeItem, &[.., index]) => of(index),
        (Op::Binary(op) | Op::Exact(op), &[a, b])
            if matches!(op, Binary::Add | Binary::Sub | Binary::Mul) =>
        {
            let (left, right) = (of(a)?, of(b)?);
            let is_distinct = left.is_empty() || right.is_empty() || is_scaled(a) || is_scaled(b);
            is_distinct.then(|| left.into_iter().chain(right).collect())
        }
        (Op::Select, &[_, a, _]) => of(a),
        _ => Some(Counters::new()),
    }
}
