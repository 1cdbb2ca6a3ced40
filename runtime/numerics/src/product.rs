//! Matrix products.

use faer::linalg::matmul::matmul;
use faer::traits::ComplexField;
use faer::{Accum, Par};

use crate::matrix::{Matrix, TINY, find_workspace};

/// # Safety
/// As for `pycc_matmul_f8`.
pub unsafe fn product<T: ComplexField + Copy>(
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
    // SAFETY: the caller vouches for the memory, and nothing else reaches that of `c`.
    let (c, a, b) = unsafe {
        // Unless the rows of `b` are packed, a tiny product takes 128 KiB of a thread's stack.
        (
            c.view_mut()?,
            a.view(&mut a_copy, false)?,
            b.view(&mut b_copy, work <= TINY)?,
        )
    };
    // faer works down columns, so it gets the transposes.
    let (c, left, right) = (c.transpose_mut(), b.transpose(), a.transpose());
    matmul(c, Accum::Replace, left, right, T::one_impl(), Par::Seq);
    Some(())
}
