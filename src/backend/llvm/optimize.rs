//! LLVM's passes.
//!
//! Inlining and the removal of checks have been done on the IR, so this list is a fraction of `-O3`.
//! Nothing may be inlined before the vectoriser: alias classes hold within one function only, and
//! the vectoriser must still see the calls that have vector variants.

use crate::rewrite::Goal;

const COMBINE: &str = "instcombine<no-verify-fixpoint>";

pub fn passes(goal: Goal) -> String {
    let tidy = format!("sroa,early-cse<memssa>,simplifycfg,{COMBINE}");
    if goal == Goal::Size {
        return format!("always-inline,globaldce,function({tidy},loop-mssa(licm),simplifycfg)");
    }
    let loops = "jump-threading,correlated-propagation,simplifycfg,\
        loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),\
        simplifycfg,loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)";
    let memory = format!("sroa,gvn,{COMBINE},dse,loop-mssa(licm),adce,simplifycfg");
    let vectors = format!(
        "loop(loop-rotate),loop-vectorize,loop-load-elim,{COMBINE},\
        simplifycfg<hoist-common-insts;sink-common-insts;switch-to-lookup>,slp-vectorizer"
    );
    let after = format!(
        "sroa,vector-combine,loop-unroll<O2>,early-cse,{COMBINE},loop-mssa(licm),div-rem-pairs,simplifycfg"
    );
    format!("function({tidy},{loops},{memory},{vectors}),always-inline,globaldce,function({after})")
}
