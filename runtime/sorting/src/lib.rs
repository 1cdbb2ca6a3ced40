//! Quicksort on vectors, for numbers that are not NaN.
//!
//! It is a crate of its own so that it can be optimised for speed, where `core` is for size.

#![cfg_attr(not(test), no_std)]

mod kernels;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86_64;

use core::cmp::Ordering;
use core::ops::Range;

use kernels::Kernels;

/// The widest vectors that may be used.
#[derive(Clone, Copy)]
pub enum Vectors {
    None,
    Avx2,
    Avx512,
}

trait Number: Copy + PartialOrd {
    const GREATEST: Self;

    fn next(self) -> Self;
}

macro_rules! sorts {
    ($($name:ident: $number:ty, $greatest:expr, $next:expr, $avx2:ident, $avx512:ident;)*) => {$(
        impl Number for $number {
            const GREATEST: Self = $greatest;

            fn next(self) -> Self {
                $next(self)
            }
        }

        /// Puts in the wanted positions what a sort would, with no greater item before them and no
        /// lesser one after.
        ///
        /// # Safety
        /// The machine has these vectors.
        #[inline(never)]
        pub unsafe fn $name(items: &mut [$number], wanted: Range<usize>, vectors: Vectors) {
            let kernels = match vectors {
                #[cfg(target_arch = "x86_64")]
                Vectors::Avx2 => x86_64::$avx2::KERNELS,
                #[cfg(target_arch = "x86_64")]
                Vectors::Avx512 => x86_64::$avx512::KERNELS,
                _ => Kernels::portable::<$number>(),
            };
            // SAFETY: the caller vouches for the machine.
            unsafe { sort(items, wanted, &kernels) }
        }
    )*};
}

sorts! {
    sort_f64: f64, f64::INFINITY, f64::next_up, F64x4, F64x8;
    sort_f32: f32, f32::INFINITY, f32::next_up, F32x8, F32x16;
    sort_i64: i64, i64::MAX, |x| x + 1, I64x4, I64x8;
    sort_i32: i32, i32::MAX, |x| x + 1, I32x8, I32x16;
}

/// # Safety
/// The machine runs the kernels.
unsafe fn sort<T: Number>(items: &mut [T], wanted: Range<usize>, kernels: &Kernels<T>) {
    let depth = 2 * (usize::BITS - items.len().leading_zeros());
    // SAFETY: the caller makes the same promise.
    unsafe { quicksort(items, wanted, None, depth, kernels) }
}

/// No item is below `floor`. The depth runs out only if the pivots are bad.
///
/// # Safety
/// The machine runs the kernels.
unsafe fn quicksort<T: Number>(
    mut items: &mut [T],
    mut wanted: Range<usize>,
    mut floor: Option<T>,
    depth: u32,
    kernels: &Kernels<T>,
) {
    for depth in (0..depth).rev() {
        if wanted.is_empty() {
            return;
        }
        // SAFETY: the caller vouches for the machine, and each kernel gets a length that it takes.
        unsafe {
            if items.len() <= kernels.short {
                return (kernels.sort_short)(items);
            }
            let pivot = pivot(items, kernels);
            let settles = floor == Some(pivot);
            if settles && pivot == T::GREATEST {
                return;
            }
            // A pivot that is the least item is a common one, and all its copies are set aside.
            let count = (kernels.partition)(items, if settles { pivot.next() } else { pivot });
            let (lesser, rest) = items.split_at_mut(count);
            if !settles {
                quicksort(
                    lesser,
                    wanted.start..wanted.end.min(count),
                    floor,
                    depth,
                    kernels,
                );
            }
            wanted = wanted.start.saturating_sub(count)..wanted.end.saturating_sub(count);
            (items, floor) = (rest, Some(pivot));
        }
    }
    items.sort_unstable_by(|x, y| {
        if x < y {
            Ordering::Less
        } else {
            (x > y).cmp(&false)
        }
    });
}

/// The median of a sample.
///
/// # Safety
/// The machine runs the kernels, and the items are not short.
unsafe fn pivot<T: Number>(items: &[T], kernels: &Kernels<T>) -> T {
    let mut sample = [items[0]; 32];
    let count = if items.len() < 2048 { 8 } else { sample.len() }.min(kernels.short);
    let step = items.len() / count;
    for (k, item) in sample[..count].iter_mut().enumerate() {
        // Uneven steps do not fall in with a period of the data.
        let share = (k * 0x9E37) % 0x1_0000;
        *item = items[k * step + share * step / 0x1_0000];
    }
    // SAFETY: the caller vouches for the machine, and the sample is short.
    unsafe { (kernels.sort_short)(&mut sample[..count]) };
    sample[count / 2]
}
