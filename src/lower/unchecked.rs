//! Under `bounds-check = false`, an index that is left only wraps around.

use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Step};
use crate::rewrite::{Context, Rewrite};
use crate::types::Comparison;

pub struct TrustIndices;

impl Rewrite for TrustIndices {
    const NAME: &'static str = "trust-indices";
    type Match = ();

    fn find(_: &Function, context: &Context) -> Option<()> {
        (!context.options.bounds_check).then_some(())
    }

    fn apply(f: &mut Function, (): (), _: &Context) {
        *f = Copier::run(f, Self);
    }
}

impl Edit<'_> for TrustIndices {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if copier.source.f[inst].op != Op::Index {
            return copier.copy(inst);
        }
        let (args, b) = (copier.args(inst), &mut copier.b);
        let is_negative = b.compare_with(Comparison::Lt, args[0], 0);
        let from_end = b.binary(Binary::Add, args[0], args[1]);
        Ok([b.select(is_negative, from_end, args[0])][..].into())
    }
}
