//! The registry of rewrites, and those that work on HIR and on whole arrays.

mod across;
mod columns;
mod dead_code;
mod fusion;
mod hoist;
mod in_place;
mod inline;
mod loosen;
mod main_guard;
mod overlap;
mod reading;
mod reads;
mod registry;
mod repetition;
mod simplify;
mod strips;

use crate::hir;
use crate::ir::Phase;

pub use fusion::{Unfused, unfused};
pub use hoist::Hoist;
pub use registry::{Context, Goal, Pass, Rewrite, Stage};
pub use simplify::simplify;

const BEFORE_INFERENCE: &[Pass<hir::Module, ()>] = &[Pass::of::<main_guard::DropMainGuard>()];

pub const ARRAYS: Stage = Stage {
    phase: Phase::Array,
    passes: &[
        Pass::of::<simplify::Simplify>(),
        Pass::of::<inline::Inline>(),
        Pass::of::<reads::HoistReads>(),
        Pass::of::<overlap::SettleOverlaps>(),
        Pass::of::<fusion::Fuse>(),
        Pass::of::<columns::KeepColumns>(),
        Pass::of::<across::SumAcross>(),
        Pass::of::<strips::ShareStrips>(),
        Pass::of::<in_place::WriteInPlace>(),
        Pass::of::<loosen::LoosenSums>(),
        Pass::of::<Hoist>(),
    ],
};

pub fn before_inference(module: &mut hir::Module) {
    for pass in BEFORE_INFERENCE {
        pass.run(module, &(), |_| ());
    }
}
