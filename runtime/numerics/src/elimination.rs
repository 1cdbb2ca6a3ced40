//! Gaussian elimination and Cholesky's factorisation, in place.

use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::lu::partial_pivoting::factor::{lu_in_place, lu_in_place_scratch};
use faer::linalg::triangular_solve::{
    solve_unit_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::prelude::*;
use faer::traits::ext::ComplexFieldExt;

use crate::matrix::{Number, filled, with_scratch};

/// Turns `[A | B]` into a square whose diagonal has the determinant as its product, and the solution
/// of `A X = B`. If that diagonal has a zero, `A` is singular and nothing else has a meaning.
pub fn eliminate<T: Number>(system: MatMut<T>) -> Option<()> {
    let n = system.nrows();
    let (mut a, mut b) = system.split_at_col_mut(n);
    let (mut order, mut inverse) = (filled(n, 0usize)?, filled(n, 0usize)?);
    let needs = lu_in_place_scratch::<usize, T>(n, n, Par::Seq, default());
    let swaps = with_scratch(needs, |stack| {
        let (info, _) = lu_in_place(
            a.rb_mut(),
            &mut order,
            &mut inverse,
            Par::Seq,
            stack,
            default(),
        );
        info.transposition_count
    })?;
    let mut ordered = filled(n, T::zero())?;
    for mut column in b.rb_mut().col_iter_mut() {
        for (item, &row) in ordered.iter_mut().zip(&order) {
            *item = column[row];
        }
        column.copy_from(ColRef::from_slice(&ordered));
    }
    solve_unit_lower_triangular_in_place(a.rb(), b.rb_mut(), Par::Seq);
    solve_upper_triangular_in_place(a.rb(), b, Par::Seq);
    a[(0, 0)] = a[(0, 0)].mul_real(if swaps % 2 == 0 { 1.0 } else { -1.0 });
    Some(())
}

/// Turns the lower triangle into its factor. If there is none, the first element becomes NaN.
pub fn cholesky<T: Number>(mut a: MatMut<T>) -> Option<()> {
    let needs = cholesky_in_place_scratch::<T>(a.nrows(), Par::Seq, default());
    let outcome = with_scratch(needs, |stack| {
        cholesky_in_place(a.rb_mut(), default(), Par::Seq, stack, default())
    })?;
    if outcome.is_err() {
        a[(0, 0)] = T::nan();
    }
    Some(())
}
