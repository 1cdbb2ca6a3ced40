//! From whole-array operations to loops over counted memory, which back ends only translate.

mod borrows;
mod chains;
mod checks;
mod coalesce;
mod device;
mod edges;
mod facts;
mod flatten;
mod footprint;
mod grain;
mod lanes;
mod levels;
mod loops;
mod neighbours;
mod nests;
mod ownership;
mod polls;
mod prover;
mod registers;
mod segments;
mod spans;
mod storage;
mod summation;
mod tails;
mod threads;
mod tiles;
mod unchecked;
mod work;

use crate::ir::Phase;
use crate::rewrite::{Hoist, Pass, Stage};

pub use device::{
    Convoy, DEVICE_PASSES, Space, device_fault, lasting_loads, misplaced_device_code,
};
pub use levels::useful_levels;
pub use loops::inner_loops;

pub const LOOPS: Stage = Stage {
    phase: Phase::Loop,
    passes: &[
        Pass::of::<nests::MakeLoops>(),
        Pass::of::<neighbours::UnrollNeighbours>(),
        Pass::of::<Hoist>(),
        Pass::of::<threads::ShareNests>(),
        Pass::of::<grain::ChooseGrains>(),
        Pass::of::<storage::PlaceTemporaries>(),
        Pass::of::<edges::PeelEdges>(),
        Pass::of::<device::GuardKernel>(),
        Pass::of::<checks::RemoveChecks>(),
        Pass::of::<unchecked::TrustIndices>(),
        Pass::of::<registers::KeepElements>(),
        Pass::of::<lanes::ChooseTwins>(),
        Pass::of::<lanes::RunInLanes>(),
        Pass::of::<chains::ShortenChains>(),
        Pass::of::<flatten::FlattenBranches>(),
        Pass::of::<segments::CutSegments>(),
        Pass::of::<tails::OverlapTails>(),
        Pass::of::<polls::AddPolls>(),
    ],
};

pub const OWNERSHIP: Stage = Stage {
    phase: Phase::Owned,
    passes: &[Pass::of::<ownership::CountReferences>()],
};
