//! How loops nest. One that LLVM will unroll completely does not count as a loop.

use crate::ir::{End, Function, Inst, Op, Schedule};

const LONGEST_UNROLLED: i128 = 8;

pub fn is_loop(f: &Function, inst: Inst) -> bool {
    match (&f[inst].op, f[inst].args.as_slice()) {
        (Op::For(Schedule::Lanes), _) => false,
        (Op::For(_), &[start, stop, ..]) => {
            let trips = f
                .integer(stop)
                .zip(f.integer(start))
                .map(|(stop, start)| stop - start);
            trips.is_none_or(|trips| trips > LONGEST_UNROLLED) || !inner_loops(f, inst).is_empty()
        }
        (op, _) => op.repeats(),
    }
}

/// The outermost of the loops that an instruction holds.
pub fn inner_loops(f: &Function, inst: Inst) -> Vec<Inst> {
    let held = f[inst].regions.iter().flat_map(|&region| &f[region].insts);
    let loops = held.flat_map(|&inner| match is_loop(f, inner) {
        true => vec![inner],
        false => inner_loops(f, inner),
    });
    loops.collect()
}

/// A counted loop that holds no other, and so may vectorise.
pub fn is_innermost(f: &Function, inst: Inst) -> bool {
    matches!(f[inst].op, Op::For(_)) && is_loop(f, inst) && inner_loops(f, inst).is_empty()
}

/// Whether an instruction's regions may raise, return or jump out of it.
pub fn leaves(f: &Function, inst: Inst) -> bool {
    let holders = f.inside(inst).into_iter().chain([inst]);
    holders
        .flat_map(|it| &f[it].regions)
        .any(|&region| match &f[region].end {
            End::Return(_) | End::Raise(..) => true,
            end => end.target().is_some_and(|it| it < inst),
        })
}
