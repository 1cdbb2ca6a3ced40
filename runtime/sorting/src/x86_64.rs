//! The vectors of AVX2 and AVX-512.

use core::arch::x86_64::*;
use core::mem::transmute;

use crate::kernels::{self, Kernels, Vector};

macro_rules! vectors {
    ($($name:ident($register:ty): $item:ty, $features:literal, $min:ident, $max:ident,
       |$x:ident, $pivot:ident| $lesser:expr, $words:ident::$gather:ident;)*) => {$(
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name($register);

        impl $name {
            pub const KERNELS: Kernels<$item> = {
                #[target_feature(enable = $features)]
                unsafe fn sort_short(items: &mut [$item]) {
                    // SAFETY: the caller vouches for the machine.
                    unsafe { kernels::sort_short::<$name>(items) }
                }

                #[target_feature(enable = $features)]
                unsafe fn partition(items: &mut [$item], pivot: $item) -> usize {
                    // SAFETY: the caller vouches for the machine and the length.
                    unsafe { kernels::partition::<$name>(items, pivot) }
                }

                Kernels { sort_short, partition, ..Kernels::portable::<Self>() }
            };
        }

        #[allow(clippy::missing_transmute_annotations)]
        impl Vector for $name {
            type Item = $item;

            #[inline(always)]
            unsafe fn min(self, other: Self) -> Self {
                // SAFETY: the caller vouches for the machine.
                Self(unsafe { $min(self.0, other.0) })
            }

            #[inline(always)]
            unsafe fn max(self, other: Self) -> Self {
                // SAFETY: the caller vouches for the machine.
                Self(unsafe { $max(self.0, other.0) })
            }

            #[inline(always)]
            unsafe fn swapped(self, xor: usize) -> Self {
                // SAFETY: the caller vouches for the machine, and any bits are a vector.
                unsafe { transmute($words::swapped(transmute(self), words::<$item>(xor))) }
            }

            #[inline(always)]
            unsafe fn blended(self, other: Self, bit: usize) -> Self {
                // SAFETY: the caller vouches for the machine, and any bits are a vector.
                unsafe { transmute($words::blended(transmute(self), transmute(other), words::<$item>(bit))) }
            }

            #[inline(always)]
            unsafe fn split(self, Self($pivot): Self) -> (Self, usize) {
                let Self($x) = self;
                // SAFETY: the caller vouches for the machine, and any bits are a vector.
                unsafe {
                    let lesser = $lesser as usize;
                    (transmute($words::$gather(transmute(self), lesser)), lesser.count_ones() as usize)
                }
            }
        }
    )*};
}

vectors! {
    F64x4(__m256d): f64, "avx2,popcnt", _mm256_min_pd, _mm256_max_pd,
        |x, pivot| _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(x, pivot)), avx2::gather_4;
    F32x8(__m256): f32, "avx2,popcnt", _mm256_min_ps, _mm256_max_ps,
        |x, pivot| _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(x, pivot)), avx2::gather_8;
    I64x4(__m256i): i64, "avx2,popcnt", min_i64x4, max_i64x4,
        |x, pivot| _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(pivot, x))), avx2::gather_4;
    I32x8(__m256i): i32, "avx2,popcnt", _mm256_min_epi32, _mm256_max_epi32,
        |x, pivot| _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(pivot, x))), avx2::gather_8;
    F64x8(__m512d): f64, "avx512f,popcnt", _mm512_min_pd, _mm512_max_pd,
        |x, pivot| _mm512_cmplt_pd_mask(x, pivot), avx512::gather_8;
    F32x16(__m512): f32, "avx512f,popcnt", _mm512_min_ps, _mm512_max_ps,
        |x, pivot| _mm512_cmplt_ps_mask(x, pivot), avx512::gather_16;
    I64x8(__m512i): i64, "avx512f,popcnt", _mm512_min_epi64, _mm512_max_epi64,
        |x, pivot| _mm512_cmplt_epi64_mask(x, pivot), avx512::gather_8;
    I32x16(__m512i): i32, "avx512f,popcnt", _mm512_min_epi32, _mm512_max_epi32,
        |x, pivot| _mm512_cmplt_epi32_mask(x, pivot), avx512::gather_16;
}

#[inline]
#[target_feature(enable = "avx2")]
fn min_i64x4(x: __m256i, y: __m256i) -> __m256i {
    _mm256_blendv_epi8(x, y, _mm256_cmpgt_epi64(x, y))
}

#[inline]
#[target_feature(enable = "avx2")]
fn max_i64x4(x: __m256i, y: __m256i) -> __m256i {
    _mm256_blendv_epi8(x, y, _mm256_cmpgt_epi64(y, x))
}

/// For each set of lanes, the eighths of a vector in an order that has those lanes first.
const fn orders<const SETS: usize>() -> [[u8; 8]; SETS] {
    let eighths_per_lane = 8 / SETS.ilog2() as usize;
    let mut table = [[0; 8]; SETS];
    let mut k = 0;
    let mut filled = 0;
    while k < 16 * SETS {
        let (set, is_first_round, eighth) = (k / 16, k % 16 < 8, k % 8);
        if (set >> (eighth / eighths_per_lane) & 1 == 1) == is_first_round {
            table[set][filled % 8] = eighth as u8;
            filled += 1;
        }
        k += 1;
    }
    table
}

static ORDERS_OF_4: [[u8; 8]; 16] = orders();
static ORDERS_OF_8: [[u8; 8]; 256] = orders();

#[inline]
#[target_feature(enable = "sse2")]
fn order(eighths: [u8; 8]) -> __m128i {
    _mm_cvtsi64_si128(i64::from_le_bytes(eighths))
}

/// Some lanes, counted in words of 32 bits.
const fn words<T>(lanes: usize) -> i32 {
    (lanes * size_of::<T>() / 4) as i32
}

/// Moves of lanes, whatever they hold. Each `gather` brings a set of them to the front.
mod avx2 {
    use super::*;

    // SAFETY: any bits are a vector.
    const WORDS: __m256i = unsafe { transmute([0, 1, 2, 3, 4, 5, 6, 7]) };

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn swapped(x: __m256i, xor: i32) -> __m256i {
        _mm256_permutevar8x32_epi32(x, _mm256_xor_si256(WORDS, _mm256_set1_epi32(xor)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn blended(x: __m256i, y: __m256i, bit: i32) -> __m256i {
        let bits = _mm256_set1_epi32(bit);
        _mm256_blendv_epi8(
            x,
            y,
            _mm256_cmpeq_epi32(_mm256_and_si256(WORDS, bits), bits),
        )
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn gather_4(x: __m256i, set: usize) -> __m256i {
        _mm256_permutevar8x32_epi32(x, _mm256_cvtepu8_epi32(order(ORDERS_OF_4[set % 16])))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn gather_8(x: __m256i, set: usize) -> __m256i {
        _mm256_permutevar8x32_epi32(x, _mm256_cvtepu8_epi32(order(ORDERS_OF_8[set % 256])))
    }
}

/// The same as `avx2`.
mod avx512 {
    use super::*;

    // SAFETY: any bits are a vector.
    const WORDS: __m512i =
        unsafe { transmute([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) };

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub fn swapped(x: __m512i, xor: i32) -> __m512i {
        _mm512_permutexvar_epi32(_mm512_xor_si512(WORDS, _mm512_set1_epi32(xor)), x)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub fn blended(x: __m512i, y: __m512i, bit: i32) -> __m512i {
        _mm512_mask_blend_epi32(_mm512_test_epi32_mask(WORDS, _mm512_set1_epi32(bit)), x, y)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub fn gather_8(x: __m512i, set: usize) -> __m512i {
        _mm512_permutexvar_epi64(_mm512_cvtepu8_epi64(order(ORDERS_OF_8[set % 256])), x)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub fn gather_16(x: __m512i, set: usize) -> __m512i {
        let first = _mm512_maskz_compress_epi32(set as u16, x);
        let others = _mm512_maskz_compress_epi32(!set as u16, x);
        _mm512_mask_expand_epi32(first, (u32::MAX << set.count_ones()) as u16, others)
    }
}
