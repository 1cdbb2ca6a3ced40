//! What a GPU can run: one function of loops, numbers and views, which needs no runtime.

mod faults;
mod guard;
mod joins;
mod reloads;
mod steering;

use crate::ir::{Aliases, DeviceOp, Function, Op, Origin, Value};

pub use faults::{device_fault, misplaced_device_code};
pub use guard::GuardKernel;
pub use reloads::lasting_loads;
pub use steering::Convoy;

/// The passes that a kernel goes through. The others serve the CPU.
pub const DEVICE_PASSES: [&str; 9] = [
    "simplify",
    "inline",
    "settle-overlaps",
    "fuse",
    "hoist",
    "make-loops",
    "guard-kernel",
    "remove-checks",
    "trust-indices",
];

/// Where the elements of an array are. A GPU has other instructions for each place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    Constant,
    /// One work item's.
    Private,
}

impl Space {
    /// None if it depends on the path that was taken.
    pub fn of(f: &Function, aliases: &Aliases, array: Value) -> Option<Self> {
        let mut spaces = aliases.origins(array).iter().filter_map(|it| match *it {
            Origin::Fresh(it) if f[it].op == Op::Device(DeviceOp::Shared) => Some(Self::Shared),
            Origin::Fresh(it) if matches!(f[it].op, Op::Stack { .. }) => Some(Self::Private),
            Origin::Table => Some(Self::Constant),
            Origin::ReadOnly => None,
            _ => Some(Self::Global),
        });
        let first = spaces.next().unwrap_or(Self::Global);
        spaces.all(|it| it == first).then_some(first)
    }
}
