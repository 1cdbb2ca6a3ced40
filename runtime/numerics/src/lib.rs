//! Heavy routines, on faer and rustfft. This library uses `std`, and is linked only into modules that
//! call it.
//!
//! A routine writes its first operand and reads the others, so several results share one matrix. It
//! runs on the calling thread, and returns nonzero if memory runs out. All but the products work in
//! double precision only, as NumPy's linear algebra does, which halves what there is to compile.

mod eigen;
mod elimination;
mod fourier;
mod matrix;
mod product;
mod reflectors;
mod singular;

use faer::{c32, c64};

use crate::fourier::Lanes;
use crate::matrix::{Matrix, find_workspace};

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
            unsafe { product::product(c, a, b) }.is_none().into()
        }
    )*};
}

products!(pycc_matmul_f4: f32, pycc_matmul_f8: f64, pycc_matmul_c8: c32, pycc_matmul_c16: c64);

macro_rules! factorisations {
    ($($name:ident($target:ty $(, $source:ident: $element:ty)?) = $routine:path;)*) => {$(
        #[doc = concat!("Calls `", stringify!($routine), "`.")]
        ///
        /// # Safety
        /// Each matrix describes its memory truly, and nothing else reaches that of the target.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            target: &Matrix<$target>,
            $($source: &Matrix<$element>)?
        ) -> i32 {
            let [rows, columns] = target.shape;
            let run = || {
                let size = rows * columns $(+ $source.shape[0] * $source.shape[1])?;
                find_workspace(size.saturating_mul(size.isqrt()))?;
                // SAFETY: the caller makes the same promises.
                unsafe { $routine(target.view_mut()? $(, $source.view(&mut Vec::new(), false)?)?) }
            };
            (rows > 0 && columns > 0 && run().is_none()).into()
        }
    )*};
}

factorisations! {
    pycc_eliminate_f8(f64) = elimination::eliminate;
    pycc_eliminate_c16(c64) = elimination::eliminate;
    pycc_cholesky_f8(f64) = elimination::cholesky;
    pycc_cholesky_c16(c64) = elimination::cholesky;
    pycc_qr_f8(f64) = reflectors::factorise;
    pycc_qr_c16(c64) = reflectors::factorise;
    pycc_reflect_f8(f64, factors: f64) = reflectors::reflect;
    pycc_reflect_c16(c64, factors: c64) = reflectors::reflect;
    pycc_svd_f8(f64, a: f64) = singular::decompose;
    pycc_svd_c16(c64, a: c64) = singular::decompose;
    pycc_eigh_f8(f64, a: f64) = eigen::of_hermitian;
    pycc_eigh_c16(c64, a: c64) = eigen::of_hermitian;
    pycc_eig_f8(c64, a: f64) = eigen::of_real;
    pycc_eig_c16(c64, a: c64) = eigen::of_complex;
}

macro_rules! transforms {
    ($($name:ident($target:ty, $source:ty) = $routine:path;)*) => {$(
        #[doc = concat!("Calls `", stringify!($routine), "`. The last two operands have rank 0.")]
        ///
        /// # Safety
        /// Both arrays are in C order, and nothing else reaches the memory of the target.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            target: &Lanes<$target>,
            source: &Lanes<$source>,
            points: &&usize,
            scale: &&f64,
        ) -> i32 {
            // SAFETY: the caller makes the same promises.
            let job = unsafe { fourier::Job::new(target, source, **points, **scale) };
            job.is_some_and(|job| $routine(job).is_none()).into()
        }
    )*};
}

transforms! {
    pycc_fft(c64, c64) = fourier::forward;
    pycc_ifft(c64, c64) = fourier::backward;
    pycc_rfft(c64, f64) = fourier::from_real;
    pycc_irfft(f64, c64) = fourier::to_real;
}
