//! The singular value decomposition.

use faer::linalg::svd::{ComputeSvdVectors, svd, svd_scratch};
use faer::prelude::*;
use faer::traits::ext::ComplexFieldExt;

use crate::matrix::{Number, normalised, tabulate, with_scratch};
use crate::reflectors::{factorise, reflect};

/// For `A = U S Vᴴ`, the target gets the rows of `U` and of `V` if it has room for them, and then one
/// of singular values, which are NaN if they were not found. Each has as many columns as fit.
///
/// `A` is finite, and has at least as many rows as columns.
pub fn decompose<T: Number>(target: MatMut<T>, a: MatRef<T>) -> Option<()> {
    let (m, n) = a.shape();
    let last = target.nrows() - 1;
    let (vectors, values) = target.split_at_row_mut(last);
    let mut values = values.row_mut(0).subcols_mut(0, n).transpose_mut();
    let vectors = (last > 0).then(|| {
        let (u, v) = vectors.split_at_row_mut(m);
        (u, v.subcols_mut(0, n))
    });
    let (a, unit) = normalised(a)?;
    match 2 * m > 3 * n {
        true => of_tall(a.as_ref(), values.rb_mut(), vectors)?,
        false => of_any(a.as_ref(), values.rb_mut(), vectors)?,
    }
    // Adding zero takes the sign from a zero.
    values
        .iter_mut()
        .for_each(|x| *x = (x.real() * unit + 0.0).into());
    Some(())
}

type Vectors<'a, T> = Option<(MatMut<'a, T>, MatMut<'a, T>)>;

/// It takes less time to decompose the triangle of a QR factorisation.
fn of_tall<T: Number>(a: MatRef<T>, values: ColMut<T>, vectors: Vectors<T>) -> Option<()> {
    let (m, n) = a.shape();
    let mut factors = tabulate(m + 1, n, |i, j| if i < m { a[(i, j)] } else { T::zero() })?;
    factorise(factors.as_mut())?;
    let r = tabulate(
        n,
        n,
        |i, j| if i <= j { factors[(i, j)] } else { T::zero() },
    )?;
    let Some((mut u, v)) = vectors else {
        return of_any(r.as_ref(), values, None);
    };
    u.fill(T::zero());
    u.rb_mut().diagonal_mut().fill(T::one());
    of_any(r.as_ref(), values, Some((u.rb_mut().get_mut(..n, ..n), v)))?;
    reflect(u, factors.as_ref())
}

fn of_any<T: Number>(a: MatRef<T>, mut values: ColMut<T>, vectors: Vectors<T>) -> Option<()> {
    let (m, n) = a.shape();
    let wanted = match vectors {
        Some(_) => ComputeSvdVectors::Full,
        None => ComputeSvdVectors::No,
    };
    let (u, v) = vectors.unzip();
    let needs = svd_scratch::<T>(m, n, wanted, wanted, Par::Seq, default());
    let outcome = with_scratch(needs, |stack| {
        svd(
            a,
            values.rb_mut().as_diagonal_mut(),
            u,
            v,
            Par::Seq,
            stack,
            default(),
        )
    })?;
    if outcome.is_err() {
        values.fill(T::nan());
    }
    Some(())
}
