//! The inner loops of ufuncs and gufuncs, called as NumPy calls one.
//!
//! An entry point takes an array for each operand. Its first axis is the loop's, and the others are
//! the operand's *core*.

use core::mem::MaybeUninit;
use core::ptr;

use crate::array::{Array, Flaw};
use crate::context::Context;
use crate::tables::{ArrayType, Code, Dtype, Layout, List, Module, Text};

/// The compiler allows 32 operands, and as many core axes in all.
const MOST_SLOTS: usize = 4 * 32 + 2 * 32;

#[repr(C)]
pub struct Loop {
    pub module: &'static Module,
    pub name: Text,
    /// The contiguous entries are for cores that are all in C order.
    code: Code,
    /// How many of the first operands are inputs.
    pub inputs: usize,
    pub operands: List<Operand>,
}

#[repr(C)]
pub struct Operand {
    pub name: Text,
    dtype: Dtype,
    /// For each axis, the position of its length among the core dimensions.
    core: List<usize>,
}

/// The parameters of NumPy's `PyUFuncGenericFunction`.
#[derive(Clone, Copy)]
pub struct Operands {
    pub args: *const *mut u8,
    /// The length of the loop, and then each core dimension.
    pub dimensions: *const i64,
    /// The loop's step for each operand, and then the strides of each core.
    pub steps: *const i64,
}

pub enum Failure<'a> {
    Refused(&'static Operand, Flaw),
    Raised(&'a Context),
}

impl Loop {
    /// `is_trusted` says that the addresses and the lengths need no checks.
    ///
    /// # Safety
    /// The operands are as the layout says, and this CPU can run the level.
    #[inline(always)]
    pub unsafe fn run<E>(
        &'static self,
        level: usize,
        given: Operands,
        is_trusted: bool,
        failed: impl FnOnce(Failure) -> E,
    ) -> Result<(), E> {
        let mut slots = MaybeUninit::<[i64; MOST_SLOTS]>::uninit();
        let mut own = slots.as_mut_ptr().cast::<i64>();
        let mut is_dense = true;
        // SAFETY: the caller vouches for the three arrays, and the compiler for the room.
        unsafe {
            let mut strides = given.steps.add(self.operands.len());
            for (position, operand) in self.operands.iter().enumerate() {
                let rank = 1 + operand.core.len();
                own.write(0);
                own.add(1)
                    .cast::<*mut u8>()
                    .write(given.args.add(position).read());
                own.add(2).write(given.dimensions.read());
                own.add(2 + rank).write(given.steps.add(position).read());
                for (axis, &dimension) in (1..).zip(operand.core.iter()) {
                    own.add(2 + axis)
                        .write(given.dimensions.add(1 + dimension).read());
                    own.add(2 + rank + axis).write(strides.read());
                    strides = strides.add(1);
                }
                if rank > 1 || !is_trusted {
                    match operand.check(Array::read(own.cast(), rank), position >= self.inputs) {
                        Ok(is_in_order) => is_dense &= is_in_order,
                        Err(flaw) => return Err(failed(Failure::Refused(operand, flaw))),
                    }
                }
                own = own.add(2 + 2 * rank);
            }
            let (entry, arguments) = (self.code.entry(level, is_dense), slots.as_ptr().cast());
            Context::run(self.module, entry, arguments, ptr::null_mut(), |context| {
                failed(Failure::Raised(context))
            })
        }
    }
}

impl Operand {
    /// Says whether the core is in C order. The cores of an output may overlap, as in a reduction.
    fn check(&self, whole: Array, is_written: bool) -> Result<bool, Flaw> {
        let mut unused = MaybeUninit::<[u64; MOST_SLOTS]>::uninit();
        let mut check = |array: &Array, is_written| {
            let declared = ArrayType {
                dtype: self.dtype,
                rank: array.shape.len(),
                layout: Layout::Strided,
            };
            // SAFETY: the rank is the array's, and there is room for any operand.
            unsafe { array.pass(&declared, is_written, unused.as_mut_ptr().cast()) }
        };
        check(&whole, false)?;
        match (whole.shape, whole.strides) {
            ([(1..), shape @ ..], [_, strides @ ..]) => check(
                &Array {
                    shape,
                    strides,
                    ..whole
                },
                is_written,
            ),
            _ => Ok(true),
        }
    }
}
