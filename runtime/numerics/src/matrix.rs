//! The matrices of compiled code as faer's, and memory whose lack does not end the process.

use std::cell::Cell;
use std::hint::black_box;

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::traits::ComplexField;
use faer::traits::ext::ComplexFieldExt;
use faer::{Mat, MatMut, MatRef, c64};

/// Up to this many multiplications, faer uses kernels that allocate nothing.
pub const TINY: usize = 16 * 16 * 16;

/// A real or complex number of double precision.
pub trait Number: ComplexField<Real = f64> + Copy + From<f64> {}

impl Number for f64 {}
impl Number for c64 {}

#[repr(C)]
pub struct Matrix<T> {
    data: *mut T,
    pub shape: [usize; 2],
    /// In bytes.
    strides: [isize; 2],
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

    /// # Safety
    /// The matrix describes its memory truly, and nothing else reaches that while the view lives.
    pub unsafe fn view_mut<'a>(&self) -> Option<MatMut<'a, T>> {
        let ([rows, columns], [down, across]) = (self.shape, self.steps()?);
        // SAFETY: the caller vouches for the memory.
        Some(unsafe { MatMut::from_raw_parts_mut(self.data, rows, columns, down, across) })
    }

    /// The matrix as faer takes it, by way of `copy` if need be.
    ///
    /// # Safety
    /// The matrix describes its memory truly.
    pub unsafe fn view<'a>(
        &'a self,
        copy: &'a mut Vec<T>,
        packed_rows: bool,
    ) -> Option<MatRef<'a, T>> {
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

pub fn tabulate<T>(
    rows: usize,
    columns: usize,
    element: impl FnMut(usize, usize) -> T,
) -> Option<Mat<T>> {
    let mut matrix = Mat::new();
    matrix.try_reserve(rows, columns).ok()?;
    matrix.resize_with(rows, columns, element);
    Some(matrix)
}

pub fn zeros<T: Number>(rows: usize, columns: usize) -> Option<Mat<T>> {
    tabulate(rows, columns, |_, _| T::zero())
}

pub fn filled<T: Clone>(length: usize, item: T) -> Option<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).ok()?;
    items.resize(length, item);
    Some(items)
}

/// A copy whose largest element is near 1, so that no square overflows, and the power of two that
/// it was divided by.
pub fn normalised<T: Number>(a: MatRef<T>) -> Option<(Mat<T>, f64)> {
    let exponent = a.norm_max().to_bits() & f64::INFINITY.to_bits();
    let unit = f64::from_bits(exponent).max(f64::MIN_POSITIVE);
    let copy = tabulate(a.nrows(), a.ncols(), |i, j| a[(i, j)].mul_real(1.0 / unit))?;
    Some((copy, unit))
}

pub fn with_scratch<R>(needs: StackReq, work: impl FnOnce(&mut MemStack) -> R) -> Option<R> {
    Some(work(MemStack::new(&mut MemBuffer::try_new(needs).ok()?)))
}

/// Tries for memory that a crate is about to take for granted.
pub fn find_room(bytes: usize) -> Option<()> {
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes).ok()?;
    black_box(trial);
    Some(())
}

/// faer packs blocks into buffers of twice the size of the last cache, and ends the process if it
/// cannot have them. This asks for more than that first, whenever the asking costs next to nothing.
pub fn find_workspace(multiplications: usize) -> Option<()> {
    const LARGE: usize = 1 << 24;
    thread_local!(static FOUND: Cell<bool> = const { Cell::new(false) });

    if multiplications > if FOUND.get() { LARGE } else { TINY } {
        // SAFETY: `sysconf` has no preconditions.
        let cache = unsafe { libc::sysconf(libc::_SC_LEVEL3_CACHE_SIZE) };
        find_room(4 * cache.max(16 << 20) as usize)?;
        FOUND.set(true);
    }
    Some(())
}
