//! The operations that only a GPU has.
//!
//! A kernel runs once for each *work item* of a grid. Work items come in *groups*, which can share
//! memory and wait for each other.

use super::{Function, Inst, Interval, Op};

/// A launch has at most this many work items along an axis. The runtime sees to it.
const MOST_ITEMS: i128 = (1 << 32) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceOp {
    /// `(limit?)`: along one of the three axes. A position is less than its limit.
    Grid(Grid, usize),
    /// Waits for the group, whose stores are then visible.
    Barrier,
    /// `(shape..)`: the array of constant shape that the group shares.
    Shared,
    /// `(array, index.., number)`: adds in one step, and gives the element from before.
    AtomicAdd,
}

/// What a work item can ask about its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grid {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
}

impl Grid {
    pub const ALL: [Self; 5] = [
        Self::GlobalId,
        Self::LocalId,
        Self::GroupId,
        Self::GlobalSize,
        Self::LocalSize,
    ];

    /// As `pycc.gpu` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::GlobalId => "global_id",
            Self::LocalId => "local_id",
            Self::GroupId => "group_id",
            Self::GlobalSize => "global_size",
            Self::LocalSize => "local_size",
        }
    }

    pub(super) fn range(self) -> Interval {
        match self {
            Self::GlobalSize | Self::LocalSize => Interval::new(1, MOST_ITEMS),
            _ => Interval::new(0, MOST_ITEMS - 1),
        }
    }
}

impl Function {
    /// Whether an instruction is a barrier, or holds one.
    pub fn has_barrier(&self, inst: Inst) -> bool {
        let mut all = self.inside(inst).into_iter().chain([inst]);
        all.any(|it| self[it].op == Op::Device(DeviceOp::Barrier))
    }
}
