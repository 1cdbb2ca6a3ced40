//! The QR factorisation, as LAPACK defines it. faer's own passes over columns that depend on earlier
//! ones, and gives complex matrices other signs.
//!
//! `Q` is a product of *reflectors* `I - τ v vᴴ`, one for each column. *Factors* hold `R` on and above
//! the diagonal, each `v` below it without its leading 1, and each `τ` in an extra last row.

use faer::linalg::matmul::dot::inner_prod;
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::{
    solve_unit_lower_triangular_in_place, solve_unit_upper_triangular_in_place,
};
use faer::prelude::*;
use faer::traits::ext::ComplexFieldExt;
use faer::{Accum, Conj, unzip, zip};

use crate::matrix::{Number, tabulate, zeros};

/// How many reflectors are applied at once, as products of matrices.
const BLOCK: usize = 48;

/// With fewer than this, that costs more than it saves.
const FEW: usize = 8;

/// Turns a matrix, with a spare row below it, into its factors.
pub fn factorise<T: Number>(factors: MatMut<T>) -> Option<()> {
    let rows = factors.nrows() - 1;
    let count = rows.min(factors.ncols());
    let (a, taus) = factors.split_at_row_mut(rows);
    triangularise(a, taus.row_mut(0).subcols_mut(0, count))
}

/// Multiplies the target by `Q`, from the left.
pub fn reflect<T: Number>(mut target: MatMut<T>, factors: MatRef<T>) -> Option<()> {
    let rows = factors.nrows() - 1;
    let count = rows.min(factors.ncols());
    for start in (0..count).step_by(BLOCK).rev() {
        let block = start..count.min(start + BLOCK);
        let (vectors, taus) = (
            factors.get(start..rows, block.clone()),
            factors.get(rows, block),
        );
        // Most of an identity matrix is still zero here, and stays so.
        let part = target.rb_mut().get_mut(start.., ..);
        let is_zero = |column: &ColRef<T>| column.iter().all(|x| *x == T::zero());
        let untouched = part.rb().col_iter().take_while(is_zero).count();
        apply(vectors, taus, part.get_mut(.., untouched..), false)?;
    }
    Some(())
}

fn triangularise<T: Number>(mut a: MatMut<T>, mut taus: RowMut<T>) -> Option<()> {
    let count = taus.ncols();
    let width = if count < 2 * FEW {
        1
    } else {
        BLOCK.min(count / 2)
    };
    for start in (0..count).step_by(width) {
        let width = width.min(count - start);
        let (mut panel, rest) = a.rb_mut().get_mut(start.., start..).split_at_col_mut(width);
        let mut taus = taus.rb_mut().subcols_mut(start, width);
        match width {
            1 => taus[0] = annihilate(panel.rb_mut().col_mut(0)),
            _ => triangularise(panel.rb_mut(), taus.rb_mut())?,
        }
        apply(panel.rb(), taus.rb(), rest, true)?;
    }
    Some(())
}

/// Finds the reflector that leaves one real number of a column, and gives its `τ`.
fn annihilate<T: Number>(mut column: ColMut<T>) -> T {
    let (head, tail) = (column[0], column.rb().get(1..).norm_l2());
    if tail == 0.0 && head.imag() == 0.0 {
        return T::zero();
    }
    let length = head.abs().hypot(tail);
    if length < f64::MIN_POSITIVE {
        // Its reciprocal would overflow.
        column
            .rb_mut()
            .iter_mut()
            .for_each(|x| *x = x.mul_real(1.0 / f64::MIN_POSITIVE));
        let tau = annihilate(column.rb_mut());
        column[0] = column[0].mul_real(f64::MIN_POSITIVE);
        return tau;
    }
    let left = -length.copysign(head.real());
    let tau = T::one() - head.mul_real(1.0 / left);
    let scale = tau.recip().mul_real(-1.0 / left);
    column.rb_mut().iter_mut().for_each(|x| *x *= scale);
    column[0] = left.into();
    tau
}

/// Multiplies the target by the product of some reflectors, or by its adjoint.
fn apply<T: Number>(
    vectors: MatRef<T>,
    taus: RowRef<T>,
    mut target: MatMut<T>,
    adjoint: bool,
) -> Option<()> {
    let (rows, count) = vectors.shape();
    let tau = |k: usize| if adjoint { taus[k].conj() } else { taus[k] };
    if count < FEW || target.ncols() == 0 {
        for k in (0..count).map(|k| if adjoint { k } else { count - 1 - k }) {
            apply_one(
                vectors.get(k + 1.., k),
                tau(k),
                target.rb_mut().get_mut(k.., ..),
            );
        }
        return Some(());
    }
    let v = tabulate(rows, count, |i, k| match i > k {
        true => vectors[(i, k)],
        false => f64::from(i == k).into(),
    })?;
    let weighted_projections = |of: MatRef<T>| {
        let mut found = zeros::<T>(count, of.ncols())?;
        matmul(
            found.as_mut(),
            Accum::Replace,
            v.adjoint(),
            of,
            T::one(),
            Par::Seq,
        );
        for (k, row) in found.row_iter_mut().enumerate() {
            row.iter_mut().for_each(|x| *x *= tau(k));
        }
        Some(found)
    };
    // Each reflector takes away a multiple of its vector, which changes what the next one sees.
    let overlaps = weighted_projections(v.as_ref())?;
    let mut multiples = weighted_projections(target.rb())?;
    match adjoint {
        true => {
            solve_unit_lower_triangular_in_place(overlaps.as_ref(), multiples.as_mut(), Par::Seq)
        }
        false => {
            solve_unit_upper_triangular_in_place(overlaps.as_ref(), multiples.as_mut(), Par::Seq)
        }
    }
    matmul(
        target,
        Accum::Add,
        v.as_ref(),
        multiples.as_ref(),
        T::from(-1.0),
        Par::Seq,
    );
    Some(())
}

fn apply_one<T: Number>(tail: ColRef<T>, tau: T, target: MatMut<T>) {
    if tau == T::zero() {
        return;
    }
    for column in target.col_iter_mut() {
        let (mut head, rest) = column.split_at_row_mut(1);
        let multiple =
            tau * (head[0] + inner_prod(tail.transpose(), Conj::Yes, rest.rb(), Conj::No));
        head[0] -= multiple;
        zip!(rest, tail).for_each(|unzip!(x, v)| *x -= multiple * *v);
    }
}
