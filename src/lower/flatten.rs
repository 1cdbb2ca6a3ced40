//! Computes both arms of a short branch in a loop even though they hold checks, as the builder does
//! for arms that hold none. A check then passes wherever its arm is not the chosen one.
//!
//! In `x = x // 2 if x % 2 == 0 else 3 * x + 1`, only the test for overflow stands between a branch
//! that no CPU can predict and a `Select`.

use rustc_hash::FxHashSet;

use crate::ir::{
    Binary, Builder, Copier, Edit, End, Function, Inst, Op, Region, Step, Structured, Value, Values,
};
use crate::rewrite::{Context, Rewrite};
use crate::types::Comparison;

/// The most that one arm may cost.
const CHEAP: usize = 8;

pub struct FlattenBranches;

pub struct Branches {
    chosen: FxHashSet<Inst>,
    /// Inside an arm, the condition under which the other one is chosen.
    skipped: Option<Value>,
}

impl Rewrite for FlattenBranches {
    const NAME: &'static str = "flatten-branches";
    type Match = Branches;

    fn find(f: &Function, _: &Context) -> Option<Branches> {
        let loops = f
            .all_insts()
            .into_iter()
            .filter(|&inst| f[inst].op.repeats());
        let is_flat = |&inst: &Inst| {
            let data = &f[inst];
            let selects =
                !data.results.is_empty() && !data.results.iter().any(|&it| f[it].ty.is_counted());
            data.op == Op::If && selects && data.regions.iter().all(|&arm| is_cheap(f, arm))
        };
        let chosen: FxHashSet<_> = loops
            .flat_map(|inst| f.inside(inst))
            .filter(is_flat)
            .collect();
        (!chosen.is_empty()).then_some(Branches {
            chosen,
            skipped: None,
        })
    }

    fn apply(f: &mut Function, branches: Branches, _: &Context) {
        *f = Copier::run(f, branches);
    }
}

fn is_cheap(f: &Function, arm: Region) -> bool {
    let insts = || f[arm].insts.iter().map(|&inst| &f[inst]);
    let can_run = insts().all(|inst| match inst.op {
        Op::Checked(_) => inst.args.iter().any(|&arg| f.integer(arg).is_some()),
        Op::Check => true,
        ref op => op.is_pure(),
    });
    matches!(f[arm].end, End::Yield(_))
        && can_run
        && insts().map(|inst| inst.op.cost()).sum::<usize>() <= CHEAP
}

impl Edit<'_> for Branches {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if copier.edit.chosen.contains(&inst) {
            return copier.both_arms(inst);
        }
        // It was shown not to overflow only in its own arm, and a test may now read it anywhere.
        if let (Some(_), &Op::Exact(op)) = (copier.edit.skipped, &f[inst].op) {
            let args = copier.args(inst);
            return Ok([copier.b.binary(op, args[0], args[1])][..].into());
        }
        let (Some(skipped), true) = (copier.edit.skipped, f[inst].op.is_check()) else {
            return copier.copy(inst);
        };
        let (args, site, b) = (copier.args(inst), copier.own_site(inst), &mut copier.b);
        let Op::Checked(op) = f[inst].op else {
            let passes = b.binary(Binary::Or, skipped, args[0]);
            b.check(passes, &site, &args[1..]);
            return Ok(Values::new());
        };
        // Overflow is rare in the other arm's place too, so this branch is predictable.
        let fits = b.fits_with_constant(op, args[0], args[1]);
        b.if_else(fits, |b, fits| {
            if !fits {
                b.check(skipped, &site, &[]);
            }
            Ok(Values::new())
        })?;
        Ok([b.binary(op, args[0], args[1])][..].into())
    }
}

impl Copier<'_, Branches> {
    fn both_arms(&mut self, branch: Inst) -> Step {
        let (f, condition) = (self.source.f, self.args(branch)[0]);
        let mut arms = Vec::new();
        for (&arm, skipped) in f[branch]
            .regions
            .iter()
            .zip([self.b.not(condition), condition])
        {
            self.edit.skipped = Some(skipped);
            arms.push(self.region(arm, &[])?);
        }
        self.edit.skipped = None;
        Ok((arms[0]
            .iter()
            .zip(&arms[1])
            .map(|(&a, &b)| self.b.select(condition, a, b)))
        .collect())
    }
}

impl Builder {
    /// Whether arithmetic that has a constant operand does not overflow.
    fn fits_with_constant(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let (least, most) = (i128::from(i64::MIN), i128::from(i64::MAX));
        let (variable, constant, is_first) = match (self.f.integer(a), self.f.integer(b)) {
            (_, Some(constant)) => (a, constant, false),
            (constant, None) => (b, constant.expect("one operand is a constant"), true),
        };
        let ends = match op {
            Binary::Add => [least - constant, most - constant],
            Binary::Sub if is_first => [constant - most, constant - least],
            Binary::Sub => [least + constant, most + constant],
            _ if constant == 0 => [least, most],
            _ => [least / constant, most / constant],
        };
        let above = self.compare_with(Comparison::Ge, variable, ends[0].min(ends[1]).max(least));
        let below = self.compare_with(Comparison::Le, variable, ends[0].max(ends[1]).min(most));
        self.binary(Binary::And, above, below)
    }
}
