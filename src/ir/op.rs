//! The operations, their operands and their effects.
//!
//! An *element* is one value, or two for a complex dtype. Shapes and indices are `i8` values, one
//! for each axis.

use std::sync::Arc;

use super::{Contents, DeviceOp, Field, FunctionId, Global, Guard, Row};
use crate::types::{Comparison, Thrown};

/// NumPy sums a *block* of up to so many real numbers without halving it, in so many lanes.
pub const SUM_BLOCK: usize = 128;
pub const SUM_LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Neg,
    Abs,
    /// Of a boolean.
    Not,
    Popcount,
    Clz,
    Ctz,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Rint,
}

/// Each is defined for all operands: integers wrap, and a zero divisor gives 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    /// A float addition that may be regrouped with others, and fused with a product.
    LooseAdd,
    Sub,
    Mul,
    /// The upper half of the product of two `u8`.
    MulHigh,
    Div,
    FloorDiv,
    Mod,
    Shl,
    Shr,
    /// On booleans the second operand matters only where the first leaves the result open.
    And,
    Or,
    Xor,
    Min,
    Max,
    CopySign,
    /// `(index, length)`: the index, or 0 where an axis of length 1 is broadcast.
    Stretch,
}

/// How a view moves along one axis of its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Walk {
    /// It stays at `start`.
    Fixed,
    /// It is at `start + step * index[axis]`.
    Along(usize),
    /// It is at `index[axis]`, unless the base's axis has length 1.
    Stretched(usize),
}

/// What is known of a counted loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Schedule {
    Ordered,
    /// No iteration reads or writes what another writes.
    Independent,
    /// A few independent iterations, which are meant to be the lanes of vectors.
    Lanes,
    /// It is not worth unrolling or vectorising, as when it runs only where a faster version cannot.
    Fallback,
    /// Any threads may run its iterations at once: they are the [chunks](super::chunks) of other
    /// loops. It starts at 0 and carries nothing, and only an exception leaves it.
    Parallel,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Unary(Unary),
    Binary(Binary),
    /// `i8` arithmetic that does not overflow wherever its result is used.
    Exact(Binary),
    Compare(Comparison),
    /// `(condition, if true, if false)`.
    Select,
    Cast,
    Bitcast,
    /// `a * b + c`, rounded once.
    Fma,
    /// `a * b + c`, rounded once or twice.
    MulAdd,
    /// Whether `MulAdd` rounds once on this CPU.
    HasFma,
    Libm(Arc<str>),
    /// Either that function of the C library, or its *twin*: about the same, as plain arithmetic.
    Twinned(Arc<str>, FunctionId),
    /// `(rare, usual, operands..)`: the C function's result if `rare`, otherwise `usual`.
    LibmWhere(Arc<str>),
    /// `(start, stop, step)`: the length of a range, modulo 2**64.
    RangeLength,
    /// `(start, stop, step, position)`: an item that the range has.
    RangeItem,
    /// True only if the guard holds. Its variables are the positions of the operands.
    Guard(Arc<Guard>),
    /// `(least, most, setup)`: some number between the first two, for the [split](super::chunks) that
    /// tests it. Each of its chunks makes arrays of `setup` elements before it starts.
    Grain,

    /// `i8` arithmetic that raises on overflow.
    Checked(Binary),
    /// `(index, length)`: wraps a negative index around, and raises if it is out of bounds.
    Index,
    /// `(n, m, message..)`: the length that both broadcast to, or raises.
    Broadcast,
    /// `(condition, message..)`: raises unless the condition holds.
    Check,

    Dim(usize),
    Stride(usize),
    /// `(base, shape.., then start and step for each axis of the base)`.
    View(Arc<[Walk]>),
    /// `(base, shape.., byte strides.., byte offset)`.
    Reinterpret,
    ReadOnly,
    /// `(array)`: the same elements, as state. A store through it is allowed even to a global.
    State,
    /// `(shape..)`: the array of this name that each thread has, which starts as zeros.
    ThreadLocal(Arc<str>),
    /// `(shape..)`: a read-only array of these bytes.
    Table(Contents),
    Global(Global),
    /// `(target, source)`: whether storing to the target may change an element of the source. One
    /// with the same index does not count if `elementwise`.
    Conflicts {
        elementwise: bool,
    },

    /// `(shape..)`: a new array of the elements that the region yields for each index.
    Map,
    /// `(shape.., start, stop)`: the pairwise sum of the elements that the region yields, between
    /// two positions in C order.
    Reduce,
    /// `(target)`: like a `Map` that is then copied to the target.
    Assign,

    /// `(shape..)`.
    Alloc {
        zeroed: bool,
    },
    /// `(shape..)`: an array of constant shape in the function's frame.
    Stack {
        zeroed: bool,
    },
    Scratch,
    /// `(shape.., scratch)`: an array in the scratch memory, which ends the one before it there.
    Reuse {
        zeroed: bool,
    },
    /// `(array, index..)`.
    Load,
    /// `(array, index.., element)`.
    Store,
    /// `(array, count)`: NumPy's sum of its first elements, which are at most one block.
    BlockSum,
    /// `(length)`: an object of zeroed rows.
    New(Row),
    /// `(object, row)`. Neither this nor `Set` counts a reference.
    Get(Field),
    /// `(object, row, value)`.
    Set(Field),
    /// Whether two objects are one.
    Same,
    /// Of an object, as an `i8`.
    Address,
    /// `(object)`: it, and all that it reaches, last as long as the module from here on.
    Freeze,
    SetGlobal(Global),
    /// `(target, sources..)`: a routine of the runtime.
    Runtime(Arc<str>),
    /// `(operands..)`: a routine of the runtime, which only reads them. They are a message if the
    /// site has a text. It gives whether there was memory enough, and a number or a new array.
    Routine(Arc<str>),
    /// 64 random bits from the operating system, or 0 if it has none.
    Entropy,
    /// `(id)`: the nanoseconds on one of the system's clocks.
    Clock,
    /// `(message..)`. If its site has an exception class it is a *report*, whose first line says
    /// where it goes; `report` in the runtime's support.py has the cases.
    Print,
    Call(FunctionId),
    /// Where a generator yields. No pass sees it: [`resumable`](super::resumable) removes it first.
    Suspend,
    /// `(work)`: counts work, and now and then raises if the user has pressed Ctrl-C.
    Poll,
    /// Raises if the stack is low.
    CheckStack,
    /// In the second region of a `Try`: the record of the exception, a `u4` array. The exception's
    /// traceback loses as many outer frames as the site has.
    Catch,
    /// `(record, cause?)`: raises a recorded exception again, which is one of these.
    Resume(Arc<[Thrown]>),
    /// `(number, object)`: the payload of the exception that is about to be raised.
    Attach,
    /// The operands of the last `Attach` in this call of the export, or zeros.
    Payload,
    Retain,
    Release,
    Device(DeviceOp),

    /// `(condition)`, with a region for each case.
    If,
    /// Gives what its first region yields. If that fails with the class of the site, control goes
    /// to the second, which does not yield.
    Try,
    /// A region that `Exit` can leave.
    Block,
    /// `(initial..)`: repeats its region, which takes the carried values, until that leaves it.
    Loop,
    /// `(start, stop, initial..)`: its region takes the counter and the carried values, and its
    /// results are the last of those.
    For(Schedule),
}

impl Op {
    /// Depends only on its operands, and is harmless wherever they are defined.
    pub fn is_pure(&self) -> bool {
        matches!(
            self,
            Self::Unary(_)
                | Self::Binary(_)
                | Self::Exact(_)
                | Self::Compare(_)
                | Self::Select
                | Self::Cast
                | Self::Bitcast
                | Self::Fma
                | Self::MulAdd
                | Self::HasFma
                | Self::Libm(_)
                | Self::Twinned(..)
                | Self::LibmWhere(_)
                | Self::RangeLength
                | Self::RangeItem
                | Self::Guard(_)
                | Self::Dim(_)
                | Self::Stride(_)
                | Self::View(_)
                | Self::Reinterpret
                | Self::ReadOnly
                | Self::State
                | Self::ThreadLocal(_)
                | Self::Table(_)
                | Self::Global(_)
                | Self::Same
                | Self::Address
                | Self::Conflicts { .. }
                | Self::Device(DeviceOp::Grid(..))
        )
    }

    /// Depends only on its operands, but raises for some.
    pub fn is_check(&self) -> bool {
        matches!(
            self,
            Self::Checked(_) | Self::Index | Self::Broadcast | Self::Check
        )
    }

    /// Every routine is in the numerics library but the sorts, which the runtime's core has.
    pub fn needs_numerics(&self) -> bool {
        matches!(self, Self::Runtime(routine) if !routine.starts_with("pycc_sort_"))
    }

    /// Must run on the thread that called the export, and in the order of the source.
    pub fn needs_caller(&self) -> bool {
        match self {
            Self::Routine(name) | Self::Libm(name) => name.starts_with("pycc_hash_"),
            op => matches!(op, Self::Print | Self::ThreadLocal(_) | Self::Suspend),
        }
    }

    pub fn is_parallel(&self) -> bool {
        *self == Self::For(Schedule::Parallel)
    }

    /// Writes to the array that is its first operand.
    pub fn writes_first(&self) -> bool {
        matches!(
            self,
            Self::Store | Self::Assign | Self::Runtime(_) | Self::Device(DeviceOp::AtomicAdd)
        )
    }

    /// Must run even if its results are unused. Running out of memory does not count.
    pub fn has_effect(&self) -> bool {
        self.is_check()
            || self.writes_first()
            || matches!(
                self,
                Self::SetGlobal(_)
                    | Self::Entropy
                    | Self::Clock
                    | Self::Set(_)
                    | Self::Freeze
                    | Self::Suspend
                    | Self::Print
                    | Self::Call(_)
                    | Self::Poll
                    | Self::CheckStack
                    | Self::Resume(_)
                    | Self::Attach
                    | Self::Retain
                    | Self::Release
                    | Self::Loop
                    | Self::Device(DeviceOp::Barrier)
            )
    }

    pub fn may_fail(&self) -> bool {
        self.is_check()
            || matches!(
                self,
                Self::Map
                    | Self::Assign
                    | Self::Alloc { .. }
                    | Self::Reuse { .. }
                    | Self::New(_)
                    | Self::Runtime(_)
                    | Self::Print
                    | Self::Call(_)
                    | Self::Poll
                    | Self::CheckStack
                    | Self::Catch
                    | Self::Resume(_)
                    | Self::Try
            )
    }

    /// Goes over whole arrays, in no loop of the IR.
    pub fn is_bulk(&self) -> bool {
        matches!(
            self,
            Self::Runtime(_) | Self::Alloc { zeroed: true } | Self::Reuse { zeroed: true }
        )
    }

    /// Its region gives one element for each index.
    pub fn is_elementwise(&self) -> bool {
        matches!(self, Self::Map | Self::Reduce | Self::Assign)
    }

    pub fn repeats(&self) -> bool {
        self.is_elementwise() || matches!(self, Self::Loop | Self::For(_))
    }

    /// Gives other indices for the memory of its first operand.
    pub fn is_view(&self) -> bool {
        matches!(
            self,
            Self::View(_) | Self::Reinterpret | Self::ReadOnly | Self::State
        )
    }

    /// Where the shape of the array that it makes starts among its operands.
    pub fn shape_position(&self) -> Option<usize> {
        match self {
            Self::View(_) | Self::Reinterpret => Some(1),
            Self::Map
            | Self::Table(_)
            | Self::ThreadLocal(_)
            | Self::Alloc { .. }
            | Self::Stack { .. }
            | Self::Device(DeviceOp::Shared)
            | Self::Reuse { .. } => Some(0),
            _ => None,
        }
    }

    /// Roughly the time that it takes, in additions.
    pub fn cost(&self) -> usize {
        match self {
            Self::Dim(_) | Self::View(_) | Self::Bitcast | Self::Binary(Binary::Stretch) => 0,
            Self::Binary(Binary::Div) | Self::Unary(Unary::Sqrt) => 8,
            Self::Binary(Binary::FloorDiv | Binary::Mod) | Self::RangeLength => 16,
            Self::Conflicts { .. } => 16,
            Self::Libm(_) | Self::Twinned(..) | Self::Call(_) | Self::Routine(_) | Self::New(_) => {
                40
            }
            _ if self.repeats() => 100,
            _ => 1,
        }
    }
}
