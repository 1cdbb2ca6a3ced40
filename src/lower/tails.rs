//! Ends a row with one whole vector, which overlaps the one before, in place of a few single elements.
//!
//! The loop runs twice: over the whole vectors, and over the last vector's worth. That is harmless
//! if it reads nothing that it writes. It pays where an element is slow, or a vector holds many.

use rustc_hash::FxHashMap;

use super::loops::{inner_loops, is_innermost, is_loop};
use crate::ir::{
    Aliases, Binary, Copier, Edit, Function, Inst, Op, Schedule, Step, Structured, Values,
};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::{Comparison, Layout};

/// In bytes, on any CPU.
const WIDEST_VECTOR: usize = 64;

/// A tail of average length must take as long as this many additions to be worth starting again.
const RESTART: usize = 256;

/// A loop that is known to be no longer is a strip of another, and usually has no tail.
const LONGEST_STRIP: i128 = 256;

pub struct OverlapTails;

/// How many iterations of each loop make a vector.
pub struct Widths(FxHashMap<Inst, i64>);

impl Rewrite for OverlapTails {
    const NAME: &'static str = "overlap-tails";
    type Match = Widths;

    fn find(f: &Function, context: &Context) -> Option<Widths> {
        let mut outer = (context.goal == Goal::Speed).then(|| f.all_insts())?;
        outer.retain(|&it| is_loop(f, it));
        let mut rows = Vec::from_iter(outer.into_iter().flat_map(|it| inner_loops(f, it)));
        rows.retain(|&it| f[it].op == Op::For(Schedule::Independent) && is_innermost(f, it));
        let aliases = (!rows.is_empty()).then(|| Aliases::new(f))?;
        let found = (rows.into_iter()).filter_map(|it| Some((it, width(f, &aliases, it)?)));
        Some(Widths(found.collect())).filter(|it| !it.0.is_empty())
    }

    fn apply(f: &mut Function, widths: Widths, _: &Context) {
        *f = Copier::run(f, widths);
    }
}

fn width(f: &Function, aliases: &Aliases, looped: Inst) -> Option<i64> {
    let (&[start, stop], body) = (&f[looped].args[..], f.inside(looped)) else {
        return None;
    };
    let arrays = |op| {
        let accesses = body.iter().filter(move |&&it| f[it].op == op);
        Vec::from_iter(accesses.map(|&it| f[it].args[0]))
    };
    let (read, written) = (arrays(Op::Load), arrays(Op::Store));
    let is_plain = |&it: &Inst| f[it].op.is_pure() || matches!(f[it].op, Op::Load | Op::Store);
    let can_repeat = body.iter().all(is_plain)
        && (written.iter()).all(|&it| read.iter().all(|&other| !aliases.may_overlap(it, other)));
    let is_row = f.integer(start) == Some(0)
        && f[stop].range.high > LONGEST_STRIP
        && (written.iter()).all(|&it| f.array_type(it).layout != Layout::Strided);
    let sizes = read.iter().chain(&written).map(|&it| f.dtype(it).size());
    let width = WIDEST_VECTOR / sizes.max()?;
    let cost: usize = body.iter().map(|&it| f[it].op.cost()).sum();
    let pays =
        width / 2 * cost >= RESTART && !body.iter().any(|&it| matches!(f[it].op, Op::Libm(_)));
    (can_repeat && is_row && pays && width.is_power_of_two()).then_some(width as i64)
}

impl Edit<'_> for Widths {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let Some(&width) = copier.edit.0.get(&inst) else {
            return copier.copy(inst);
        };
        let (stop, b) = (copier.args(inst)[1], &mut copier.b);
        let [zero, one, two, vectors] = [0, 1, 2, -width].map(|it| b.int(it));
        let (whole, last) = (
            b.binary(Binary::And, stop, vectors),
            b.binary(Binary::Add, stop, vectors),
        );
        let (has_vector, has_rest) = (
            b.compare(Comparison::Gt, whole, zero),
            b.compare(Comparison::Ne, whole, stop),
        );
        let has_tail = b.binary(Binary::And, has_vector, has_rest);
        let (passes, first_stop) = (
            b.select(has_tail, two, one),
            b.select(has_tail, whole, stop),
        );
        let last = b.binary(Binary::Max, last, zero);
        Ok(
            copier.count(Schedule::Ordered, &[zero, passes], &[], |this, _, pass| {
                let is_first = this.b.compare(Comparison::Eq, pass[0], zero);
                let bounds =
                    [[zero, last], [first_stop, stop]].map(|[a, b]| this.b.select(is_first, a, b));
                this.counted(inst, Schedule::Independent, &bounds);
                Ok(Values::new())
            }),
        )
    }
}
