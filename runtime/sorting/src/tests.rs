//! Every width of vector beside the standard library's sort, whether or not this machine has it.

use std::array;
use std::fmt::Debug;

use crate::kernels::{Kernels, Vector};
use crate::{Number, Vectors};

impl<const N: usize> Vector for [f32; N] {
    type Item = f32;

    unsafe fn min(self, other: Self) -> Self {
        array::from_fn(|k| {
            if self[k] < other[k] {
                self[k]
            } else {
                other[k]
            }
        })
    }

    unsafe fn max(self, other: Self) -> Self {
        array::from_fn(|k| {
            if self[k] > other[k] {
                self[k]
            } else {
                other[k]
            }
        })
    }

    unsafe fn swapped(self, xor: usize) -> Self {
        array::from_fn(|k| self[k ^ xor])
    }

    unsafe fn blended(self, other: Self, bit: usize) -> Self {
        array::from_fn(|k| if k & bit == 0 { self[k] } else { other[k] })
    }

    unsafe fn split(mut self, pivot: Self) -> (Self, usize) {
        self.sort_by_key(|x| *x >= pivot[0]);
        (self, self.partition_point(|x| *x < pivot[0]))
    }
}

/// Inputs of many lengths, from all equal to all different, with the greatest number among them.
fn inputs<T: Number>(convert: fn(i32) -> T) -> impl Iterator<Item = Vec<T>> {
    let lengths = (0..300).step_by(7).chain([255, 256, 257, 512, 2500]);
    lengths.flat_map(move |length: u32| {
        [1, 3, 40, 1 << 20].map(|kinds| {
            let item = |k: u32| match k.wrapping_mul(k).wrapping_mul(0x9E37_79B9) / 64 % kinds {
                0 => T::GREATEST,
                number => convert(number as i32 - 20),
            };
            Vec::from_iter((0..length).map(item))
        })
    })
}

fn check<T: Number + Debug>(
    convert: fn(i32) -> T,
    sort: impl Fn(&mut [T], std::ops::Range<usize>),
) {
    let sorted = |items: &[T]| {
        let mut items = items.to_vec();
        items.sort_by(|x, y| x.partial_cmp(y).unwrap());
        items
    };
    for items in inputs(convert) {
        let (length, expected) = (items.len(), sorted(&items));
        for wanted in [0..length, length / 3..length / 2] {
            let mut found = items.clone();
            sort(&mut found, wanted.clone());
            assert_eq!(found[wanted.clone()], expected[wanted.clone()]);
            assert_eq!(sorted(&found), expected);
            if !wanted.is_empty() {
                assert_eq!(sorted(&found[..wanted.start]), expected[..wanted.start]);
            }
        }
    }
}

#[test]
fn the_vectors_of_this_machine_sort() {
    let mut available = vec![Vectors::None];
    #[cfg(target_arch = "x86_64")]
    {
        available.extend(is_x86_feature_detected!("avx2").then_some(Vectors::Avx2));
        available.extend(is_x86_feature_detected!("avx512f").then_some(Vectors::Avx512));
    }
    for vectors in available {
        // SAFETY: the machine has them.
        unsafe {
            check(f64::from, |items, wanted| {
                crate::sort_f64(items, wanted, vectors)
            });
            check(
                |x| x as f32,
                |items, wanted| crate::sort_f32(items, wanted, vectors),
            );
            check(i64::from, |items, wanted| {
                crate::sort_i64(items, wanted, vectors)
            });
            check(
                |x| x,
                |items, wanted| crate::sort_i32(items, wanted, vectors),
            );
        }
    }
}

#[test]
fn the_widest_vectors_sort() {
    let kernels = Kernels::portable::<[f32; 16]>();
    // SAFETY: any machine runs these.
    check(
        |x| x as f32,
        |items, wanted| unsafe { crate::sort(items, wanted, &kernels) },
    );
}

#[test]
fn running_out_of_depth_still_sorts() {
    let kernels = Kernels::portable::<i32>();
    // SAFETY: any machine runs these.
    check(
        |x| x,
        |items, wanted| unsafe { crate::quicksort(items, wanted, None, 1, &kernels) },
    );
}
