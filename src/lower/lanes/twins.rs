//! Computes functions of the C library inline in the loops that can then run in lanes.

use rustc_hash::FxHashSet;

use super::candidates;
use crate::ir::{Copier, Edit, Function, Inst, Op, Site, Step, Unit};
use crate::rewrite::{Context, Rewrite};

pub struct ChooseTwins;

impl Rewrite for ChooseTwins {
    const NAME: &'static str = "choose-twins";
    const NEEDED_BECAUSE: Option<&'static str> = Some("a function and its twin would both be left");
    /// Those that are inlined.
    type Match = FxHashSet<Inst>;

    fn find(f: &Function, context: &Context) -> Option<Self::Match> {
        let is_twinned = |it: &Inst| matches!(f[*it].op, Op::Twinned(..));
        f.all_insts().iter().any(is_twinned).then_some(())?;
        let loops = candidates(f, context, |it| f.inside(it).iter().any(is_twinned));
        let early = loops.into_iter().flat_map(|(survey, _)| survey.early);
        Some(early.filter(is_twinned).collect())
    }

    fn apply(f: &mut Function, chosen: Self::Match, context: &Context) {
        *f = Copier::run(f, Twins(chosen, &context.unit));
    }
}

struct Twins<'a>(FxHashSet<Inst>, &'a Unit);

impl<'a> Edit<'a> for Twins<'a> {
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        let (f, Twins(chosen, unit)) = (copier.source.f, &copier.edit);
        let Op::Twinned(name, twin) = &f[inst].op else {
            return copier.copy(inst);
        };
        let (twin, args) = (
            chosen.contains(&inst).then(|| &unit.functions[twin]),
            copier.args(inst),
        );
        match twin {
            Some(twin) => copier.inline(twin, &args, Site::default()),
            None => Ok(copier.b.emit(
                Op::Libm(name.clone()),
                &args,
                &f.types(&f[inst].results),
                None,
            )),
        }
    }
}
