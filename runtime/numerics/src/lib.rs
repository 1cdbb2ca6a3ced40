//! Heavy routines, on faer. This library uses `std`, and is linked only into modules that call it.
//!
//! Each routine runs on the calling thread, and returns nonzero if memory runs out.

use std::cell::Cell;
use std::hint::black_box;

use faer::linalg::matmul::matmul;
use faer::traits::ComplexField;
use faer::{Accum, MatMut, MatRef, Par, c32, c64};

/// Up to this many multiplications, faer uses kernels that allocate nothing.
const TINY: usize = 16 * 16 * 16;

#[repr(C)]
pub struct Matrix<T> {
    data: *mut T,
    shape: [usize; 2],
    /// In bytes.
    strides: [isize; 2],
}

macro_rules! products {
    ($($name:ident: $element:ty),*) => {$(
        /// `c = a @ b`.
        ///
        /// # Safety
        /// The shapes agree, each matrix describes its memory truly, and `c` is new and in C order.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            c: &Matrix<$element>,
            a: &Matrix<$element>,
            b: &Matrix<$element>,
        ) -> i32 {
            // SAFETY: the caller makes the same promises.
            unsafe { product(c, a, b) }.is_none().into()
        }
    )*};
}

products!(pycc_matmul_f4: f32, pycc_matmul_f8: f64, pycc_matmul_c8: c32, pycc_matmul_c16: c64);

/// # Safety
/// As for `pycc_matmul_f8`.
unsafe fn product<T: ComplexField + Copy>(
    c: &Matrix<T>,
    a: &Matrix<T>,
    b: &Matrix<T>,
) -> Option<()> {
    let [rows, columns] = c.shape;
    if rows == 0 || columns == 0 {
        return Some(());
    }
    let work = rows.saturating_mul(columns).saturating_mul(a.shape[1]);
    find_workspace(work)?;
    let (mut a_copy, mut b_copy) = (Vec::new(), Vec::new());
    let [row_step, column_step] = c.steps()?;
    // SAFETY: the caller vouches for the memory, and nothing else reaches that of `c`.
    let (c, a, b) = unsafe {
        let c = MatMut::from_raw_parts_mut(c.data, rows, columns, row_step, column_step);
        // Unless the rows of `b` are packed, a tiny product takes 128 KiB of a thread's stack.
        (
            c,
            a.view(&mut a_copy, false)?,
            b.view(&mut b_copy, work <= TINY)?,
        )
    };
    // faer works down columns, so it gets the transposes.
    let (c, left, right) = (c.transpose_mut(), b.transpose(), a.transpose());
    matmul(c, Accum::Replace, left, right, T::one_impl(), Par::Seq);
    Some(())
}

impl<T: Copy> Matrix<T> {
    /// The strides in elements, if they are whole. A complex field of a record's may not be.
    fn steps(&self) -> Option<[isize; 2]> {
        let size = size_of::<T>() as isize;
        let step = |axis: usize| match self.shape[axis] {
            0 | 1 => Some(1),
            _ => (self.strides[axis] % size == 0).then_some(self.strides[axis] / size),
        };
        Some([step(0)?, step(1)?])
    }

    /// The matrix as faer takes it, by way of `copy` if need be.
    ///
    /// # Safety
    /// The matrix describes its memory truly.
    unsafe fn view<'a>(&'a self, copy: &'a mut Vec<T>, packed_rows: bool) -> Option<MatRef<'a, T>> {
        let [rows, columns] = self.shape;
        let count = rows.checked_mul(columns)?;
        // SAFETY: every index is in bounds, and the boundary has checked the alignment.
        unsafe {
            if let Some([down, across]) = self.steps()
                && count > 0
                && (across == 1 || !packed_rows)
            {
                return Some(MatRef::from_raw_parts(
                    self.data, rows, columns, down, across,
                ));
            }
            copy.try_reserve_exact(count).ok()?;
            copy.extend((0..count).map(|index| {
                let (row, column) = ((index / columns) as isize, (index % columns) as isize);
                (self
                    .data
                    .byte_offset(row * self.strides[0] + column * self.strides[1]))
                .read()
            }));
        }
        Some(MatRef::from_row_major_slice(copy, rows, columns))
    }
}

/// faer packs blocks into buffers of twice the size of the last cache, and ends the process if it
/// cannot have them. This asks for more than that first, whenever the asking costs next to nothing.
fn find_workspace(multiplications: usize) -> Option<()> {
    const LARGE: usize = 1 << 24;
    thread_local!(static FOUND: Cell<bool> = const { Cell::new(false) });

    if multiplications > if FOUND.get() { LARGE } else { TINY } {
        // SAFETY: `sysconf` has no preconditions.
        let cache = unsafe { libc::sysconf(libc::_SC_LEVEL3_CACHE_SIZE) };
        let mut trial = Vec::<u8>::new();
        trial
            .try_reserve_exact(4 * cache.max(16 << 20) as usize)
            .ok()?;
        black_box(trial);
        FOUND.set(true);
    }
    Some(())
}
