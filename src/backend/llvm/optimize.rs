//! LLVM's passes.
//!
//! Inlining and the removal of checks have been done on the IR, so this list is a fraction of `-O3`.
//! Nothing may be inlined before the vectoriser: alias classes hold within one function only, and
//! the vectoriser must still see the calls that have vector variants.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Op, Unit, Value};
use crate::rewrite::Goal;

/// `instcombine` sets each comparison of a value against every branch on that value, so its time
/// grows with the square of the checks on one array. A function with more gets the simpler pass.
const MOST_COMBINED_CHECKS: usize = 1000;

pub fn passes(unit: &Unit, goal: Goal) -> String {
    let combine = match unit.functions.values().map(most_checks_of_a_length).max() {
        Some(MOST_COMBINED_CHECKS..) => "instsimplify",
        _ => "instcombine<no-verify-fixpoint>",
    };
    let tidy = format!("sroa,early-cse<memssa>,simplifycfg,{combine}");
    if goal == Goal::Size {
        return format!("always-inline,globaldce,function({tidy},loop-mssa(licm),simplifycfg)");
    }
    let loops = "jump-threading,correlated-propagation,simplifycfg,\
        loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),\
        simplifycfg,loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)";
    let memory = format!("sroa,gvn,{combine},dse,loop-mssa(licm),adce,simplifycfg");
    let vectors = format!(
        "loop(loop-rotate),loop-vectorize,loop-load-elim,{combine},\
        simplifycfg<hoist-common-insts;sink-common-insts;switch-to-lookup>,slp-vectorizer"
    );
    let after = format!(
        "sroa,vector-combine,loop-unroll<O2>,early-cse,{combine},loop-mssa(licm),div-rem-pairs,simplifycfg"
    );
    format!("function({tidy},{loops},{memory},{vectors}),always-inline,globaldce,function({after})")
}

fn most_checks_of_a_length(f: &Function) -> usize {
    let mut counts = FxHashMap::<Value, usize>::default();
    for inst in f
        .all_insts()
        .into_iter()
        .filter(|&it| f[it].op == Op::Index)
    {
        *counts.entry(f[inst].args[1]).or_default() += 1;
    }
    counts.into_values().max().unwrap_or(0)
}
