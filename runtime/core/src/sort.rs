//! Sorting for compiled code. The linker drops each routine that a module does not call.

use core::slice;
use core::sync::atomic::{AtomicU8, Ordering};

use pycc_sorting::{Vectors, sort_f32, sort_f64, sort_i32, sort_i64};

use crate::cpu;

/// A contiguous array of rank 1, whose stride is therefore not read.
#[repr(C)]
pub struct Row<T> {
    data: *mut T,
    length: usize,
}

fn vectors() -> Vectors {
    const CHOICES: [Vectors; 3] = [Vectors::None, Vectors::Avx2, Vectors::Avx512];
    static CHOSEN: AtomicU8 = AtomicU8::new(u8::MAX);

    let known = CHOICES.get(usize::from(CHOSEN.load(Ordering::Relaxed)));
    known.copied().unwrap_or_else(|| {
        let choice = if cpu::has("avx512f") {
            2
        } else {
            u8::from(cpu::has("avx2"))
        };
        CHOSEN.store(choice, Ordering::Relaxed);
        CHOICES[usize::from(choice)]
    })
}

macro_rules! sorts {
    ($($name:ident: $number:ty = $sort:ident),*) => {$(
        /// Puts in `part` what sorting `row` would, with no greater number before it and no lesser
        /// one after. Returns zero.
        ///
        /// # Safety
        /// `row` describes its memory truly and has no NaN, and `part` is a section of it.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(row: &Row<$number>, part: &Row<$number>) -> i32 {
            if part.length > 0 {
                // SAFETY: the caller vouches for the rows, and the vectors have been detected.
                unsafe {
                    let start = part.data.offset_from_unsigned(row.data);
                    let items = slice::from_raw_parts_mut(row.data, row.length);
                    $sort(items, start..start + part.length, vectors());
                }
            }
            0
        }
    )*};
}

sorts!(
    pycc_sort_f4: f32 = sort_f32,
    pycc_sort_f8: f64 = sort_f64,
    pycc_sort_i4: i32 = sort_i32,
    pycc_sort_i8: i64 = sort_i64
);
