//! Under `bounds-check = false`, an index that is left only wraps around, unless a `try` in the
//! same function is waiting for its IndexError.

use rustc_hash::FxHashSet;

use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Step};
use crate::rewrite::{Context, Rewrite};
use crate::types::{Comparison, ErrorClass, Exception};

pub struct TrustIndices;

/// The instructions that keep their checks.
pub struct Awaited(FxHashSet<Inst>);

impl Rewrite for TrustIndices {
    const NAME: &'static str = "trust-indices";
    type Match = Awaited;

    fn find(f: &Function, context: &Context) -> Option<Awaited> {
        let insts = (!context.options.bounds_check).then(|| f.all_insts())?;
        let class = ErrorClass::from(Exception::IndexError);
        let waits = |&inst: &Inst| f[inst].op == Op::Try && class.is_a(f.caught_by(inst));
        let attempts = insts.into_iter().filter(waits);
        Some(Awaited(attempts.flat_map(|inst| f.inside(inst)).collect()))
    }

    fn apply(f: &mut Function, awaited: Awaited, _: &Context) {
        *f = Copier::run(f, awaited);
    }
}

impl Edit<'_> for Awaited {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if copier.source.f[inst].op != Op::Index || copier.edit.0.contains(&inst) {
            return copier.copy(inst);
        }
        let (args, b) = (copier.args(inst), &mut copier.b);
        let is_negative = b.compare_with(Comparison::Lt, args[0], 0);
        let from_end = b.binary(Binary::Add, args[0], args[1]);
        Ok([b.select(is_negative, from_end, args[0])][..].into())
    }
}
