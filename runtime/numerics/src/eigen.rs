//! Eigenvalues and eigenvectors of finite square matrices.
//!
//! The target gets the vectors as columns if it has room for them, and then a row of the values,
//! which are NaN if they were not found.

use std::ops::Range;

use faer::c64;
use faer::linalg::evd::{
    ComputeEigenvectors, evd_cplx, evd_real, evd_scratch, self_adjoint_evd,
    self_adjoint_evd_scratch,
};
use faer::perm::{swap_cols_idx, swap_rows_idx};
use faer::prelude::*;
use faer::traits::ext::ComplexFieldExt;

use crate::matrix::{Number, filled, normalised, tabulate, with_scratch, zeros};

fn parts<T>(target: MatMut<T>) -> (ColMut<T>, Option<MatMut<T>>, ComputeEigenvectors) {
    let last = target.nrows() - 1;
    let (vectors, values) = target.split_at_row_mut(last);
    let wanted = if last > 0 {
        ComputeEigenvectors::Yes
    } else {
        ComputeEigenvectors::No
    };
    (
        values.row_mut(0).transpose_mut(),
        (last > 0).then_some(vectors),
        wanted,
    )
}

/// The values ascend.
pub fn of_hermitian<T: Number>(target: MatMut<T>, a: MatRef<T>) -> Option<()> {
    let (mut values, vectors, wanted) = parts(target);
    let (a, unit) = normalised(a)?;
    let needs = self_adjoint_evd_scratch::<T>(a.nrows(), wanted, Par::Seq, default());
    let outcome = with_scratch(needs, |stack| {
        let values = values.rb_mut().as_diagonal_mut();
        self_adjoint_evd(a.as_ref(), values, vectors, Par::Seq, stack, default())
    })?;
    let unit = outcome.map_or(f64::NAN, |()| unit);
    values.iter_mut().for_each(|x| *x = x.mul_real(unit));
    Some(())
}

pub fn of_complex(target: MatMut<c64>, a: MatRef<c64>) -> Option<()> {
    let (mut values, mut vectors, wanted) = parts(target);
    let (a, balance) = Balance::of(a)?;
    let needs = evd_scratch::<c64>(
        a.nrows(),
        ComputeEigenvectors::No,
        wanted,
        Par::Seq,
        default(),
    );
    // faer leaves alone those that it does not find.
    values.fill(c64::nan());
    let _ = with_scratch(needs, |stack| {
        let values = values.rb_mut().as_diagonal_mut();
        evd_cplx(
            a.as_ref(),
            values,
            None,
            vectors.rb_mut(),
            Par::Seq,
            stack,
            default(),
        )
    })?;
    balance.undo(values, vectors, |largest| largest.conj() / largest.norm())
}

/// Complex values come in conjugate pairs, the one above the real axis first.
pub fn of_real(target: MatMut<c64>, a: MatRef<f64>) -> Option<()> {
    let n = a.nrows();
    let (mut values, mut vectors, wanted) = parts(target);
    let (a, balance) = Balance::of(a)?;
    let needs = evd_scratch::<f64>(n, ComputeEigenvectors::No, wanted, Par::Seq, default());
    let mut found = tabulate(n, 2, |_, _| f64::NAN)?;
    let mut packed = zeros(n, vectors.as_ref().map_or(0, |_| n))?;
    let _ = with_scratch(needs, |stack| {
        let (real, imaginary) = found.as_mut().two_cols_mut(0, 1);
        let (real, imaginary) = (real.as_diagonal_mut(), imaginary.as_diagonal_mut());
        let right = vectors.is_some().then_some(packed.as_mut());
        evd_real(
            a.as_ref(),
            real,
            imaginary,
            None,
            right,
            Par::Seq,
            stack,
            default(),
        )
    })?;
    for j in 0..n {
        let height = found[(j, 1)];
        values[j] = c64::new(found[(j, 0)], height + 0.0);
        let Some(vectors) = &mut vectors else {
            continue;
        };
        // The columns of a pair hold the real and the imaginary part of its first vector.
        for i in 0..n {
            vectors[(i, j)] = match height {
                _ if height > 0.0 && j + 1 < n => c64::new(packed[(i, j)], packed[(i, j + 1)]),
                _ if height < 0.0 && j > 0 => c64::new(packed[(i, j - 1)], -packed[(i, j)]),
                _ => packed[(i, j)].into(),
            };
        }
    }
    balance.undo(values, vectors, |largest| {
        largest.conj() / largest.norm().copysign(largest.re)
    })
}

/// A similarity that sets apart the eigenvalues that can be read off, and evens out the lengths of
/// rows and columns. faer does neither. It makes small eigenvalues accurate, such as the roots of a
/// polynomial, and it leads to LAPACK's order.
struct Balance {
    /// Where each row came from.
    origins: Vec<usize>,
    /// What each row was divided by, and its column multiplied by.
    scales: Vec<f64>,
    /// What the whole was then divided by.
    unit: f64,
}

impl Balance {
    fn of<T: Number>(a: MatRef<T>) -> Option<(Mat<T>, Self)> {
        let n = a.nrows();
        let mut a = tabulate(n, n, |i, j| a[(i, j)])?;
        let (mut origins, mut scales) = (filled(n, 0)?, filled(n, 1.0)?);
        origins
            .iter_mut()
            .zip(0..)
            .for_each(|(origin, i)| *origin = i);
        let coupled = isolate(a.as_mut(), &mut origins);
        even_out(a.as_mut(), coupled, &mut scales);
        let (a, unit) = normalised(a.as_ref())?;
        Some((
            a,
            Self {
                origins,
                scales,
                unit,
            },
        ))
    }

    /// Each vector gets length 1, and is multiplied by `turn` of its largest element to make that real.
    fn undo(
        &self,
        values: ColMut<c64>,
        vectors: Option<MatMut<c64>>,
        turn: fn(c64) -> c64,
    ) -> Option<()> {
        values.iter_mut().for_each(|x| *x *= self.unit);
        let mut restored = filled(self.origins.len(), c64::ZERO)?;
        for mut vector in vectors.into_iter().flat_map(MatMut::col_iter_mut) {
            for (i, x) in vector.rb().iter().enumerate() {
                restored[self.origins[i]] = x * self.scales[i];
            }
            let length = ColRef::from_slice(&restored).norm_l2();
            restored.iter_mut().for_each(|x| *x /= length);
            let is_larger = |i: usize, j: usize| restored[i].norm_sqr() > restored[j].norm_sqr();
            let largest = (0..restored.len()).reduce(|i, j| if is_larger(j, i) { j } else { i })?;
            let factor = turn(restored[largest]);
            for (i, x) in restored.iter().enumerate() {
                vector[i] = x * factor;
            }
            vector[largest].im = 0.0;
        }
        Some(())
    }
}

/// Reorders rows and columns alike, until the matrix is triangular outside the range that it gives.
fn isolate<T: Number>(mut a: MatMut<T>, origins: &mut [usize]) -> Range<usize> {
    let is_alone = |line: RowRef<T>, own: usize, among: Range<usize>| {
        among.into_iter().all(|k| k == own || line[k] == T::zero())
    };
    let mut swap = |mut a: MatMut<T>, i, j| {
        swap_rows_idx(a.rb_mut(), i, j);
        swap_cols_idx(a, i, j);
        origins.swap(i, j);
    };
    let (mut start, mut end) = (0, a.nrows());
    while let Some(i) = (0..end).rfind(|&i| is_alone(a.rb().row(i), i, 0..end)) {
        end -= 1;
        swap(a.rb_mut(), i, end);
    }
    while let Some(j) = (start..end).find(|&j| is_alone(a.rb().col(j).transpose(), j, start..end)) {
        swap(a.rb_mut(), j, start);
        start += 1;
    }
    start..end
}

/// Scales by powers of two, which round nothing, while that shortens a row and its column by 5%.
fn even_out<T: Number>(mut a: MatMut<T>, coupled: Range<usize>, scales: &mut [f64]) {
    const SAFE: Range<f64> = 1e-150..1e150;
    let mut is_even = false;
    while !is_even {
        is_even = true;
        for k in coupled.clone() {
            let column = a.rb().get(coupled.clone(), k).norm_l2();
            let row = a.rb().get(k, coupled.clone()).norm_l2();
            let mut scale = 1.0;
            while 2.0 * column * scale < row / scale && SAFE.contains(&(2.0 * scale * scales[k])) {
                scale *= 2.0;
            }
            while column * scale >= 2.0 * row / scale && SAFE.contains(&(0.5 * scale * scales[k])) {
                scale *= 0.5;
            }
            if column * scale + row / scale < 0.95 * (column + row) && column.min(row) > 0.0 {
                for other in (0..a.nrows()).filter(|&other| other != k) {
                    a[(other, k)] = a[(other, k)].mul_real(scale);
                    a[(k, other)] = a[(k, other)].mul_real(1.0 / scale);
                }
                scales[k] *= scale;
                is_even = false;
            }
        }
    }
}
