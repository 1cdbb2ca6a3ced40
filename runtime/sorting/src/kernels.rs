//! The two steps of quicksort, for vectors of any width: a partition, and a sort of a few items.
//!
//! All of it is inlined into functions that have the CPU's features, so it uses no closures.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr;

use crate::Number;

/// How many vectors a sorting network takes at most.
const ROWS: usize = 16;
/// How many vectors a partition reads from one end, before it chooses an end again.
const RUN: usize = 8;

/// `LANES` numbers in a row, and nothing else. The methods are unsafe if the machine lacks them.
pub trait Vector: Copy {
    type Item: Number;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Item>();

    /// Of two that are equal, such as 0.0 and -0.0, both of these give `other`.
    unsafe fn min(self, other: Self) -> Self;
    unsafe fn max(self, other: Self) -> Self;

    /// Lane `k` comes from lane `k ^ xor`.
    unsafe fn swapped(self, xor: usize) -> Self;

    /// Lane `k` comes from `other` if `k` has this bit.
    unsafe fn blended(self, other: Self, bit: usize) -> Self;

    /// The same lanes with those below the pivot first, and how many those are.
    unsafe fn split(self, pivot: Self) -> (Self, usize);
}

impl<T: Number> Vector for T {
    type Item = T;

    unsafe fn min(self, other: T) -> T {
        if self < other { self } else { other }
    }

    unsafe fn max(self, other: T) -> T {
        if self > other { self } else { other }
    }

    unsafe fn swapped(self, _: usize) -> T {
        self
    }

    unsafe fn blended(self, _: T, _: usize) -> T {
        self
    }

    unsafe fn split(self, pivot: T) -> (T, usize) {
        (self, usize::from(self < pivot))
    }
}

pub struct Kernels<T> {
    /// `sort_short` takes up to this many items, and `partition` takes more.
    pub short: usize,
    pub sort_short: unsafe fn(&mut [T]),
    pub partition: unsafe fn(&mut [T], T) -> usize,
}

impl<T> Kernels<T> {
    pub const fn portable<V: Vector<Item = T>>() -> Self {
        Self {
            short: ROWS * V::LANES,
            sort_short: sort_short::<V>,
            partition: partition::<V>,
        }
    }
}

#[inline(always)]
fn lanes<V: Vector>(vectors: &mut [V]) -> &mut [V::Item] {
    // SAFETY: a vector is its lanes.
    unsafe {
        core::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), vectors.len() * V::LANES)
    }
}

#[inline(always)]
fn splat<V: Vector>(item: V::Item) -> V {
    let mut vector = MaybeUninit::<V>::uninit();
    // SAFETY: a vector is its lanes, and each is written.
    unsafe {
        for lane in 0..V::LANES {
            vector.as_mut_ptr().cast::<V::Item>().add(lane).write(item);
        }
        vector.assume_init()
    }
}

/// Moves the items that are below the pivot before the others, and counts them.
///
/// The first and last items are set aside, which leaves a gap at each end. Each vector that is read
/// is written to both gaps, and each gap then closes over the lanes that belong there.
///
/// # Safety
/// The machine has these vectors, and the items would fill `2 * RUN` of them.
#[inline(always)]
pub unsafe fn partition<V: Vector>(items: &mut [V::Item], pivot: V::Item) -> usize {
    let (run, pivots) = (RUN * V::LANES, splat::<V>(pivot));
    let Range { start, end } = items.as_mut_ptr_range();
    let mut gaps = Gaps::<V> {
        low: start,
        high: end,
    };
    let mut aside = MaybeUninit::<[[V; RUN]; 3]>::uninit();
    let aside = aside.as_mut_ptr().cast::<V::Item>();
    // SAFETY: the gaps add up to two runs. The smaller one is widened by a run before a run is
    // written, so each has room for all of it. In the end one gap remains, for what was set aside.
    unsafe {
        let (mut low, mut high) = (start.add(run), end.sub(run));
        ptr::copy_nonoverlapping(start, aside, run);
        ptr::copy_nonoverlapping(high, aside.add(run), run);
        while high.offset_from_unsigned(low) >= run {
            let source = if low.offset_from(gaps.low) <= gaps.high.offset_from(high) {
                low = low.add(run);
                low.sub(run)
            } else {
                high = high.sub(run);
                high
            };
            for vector in source.cast::<[V; RUN]>().read_unaligned() {
                gaps.fill(vector, pivots);
            }
        }
        let rest = high.offset_from_unsigned(low);
        // A whole run takes less time to copy, and there is one, since the last was set aside.
        ptr::copy_nonoverlapping(low, aside.add(2 * run), run);
        let vectors = 2 * RUN + rest / V::LANES;
        for k in vectors * V::LANES..2 * run + rest {
            let mut narrow = Gaps::<V::Item> {
                low: gaps.low,
                high: gaps.high,
            };
            narrow.fill(aside.add(k).read(), pivot);
            (gaps.low, gaps.high) = (narrow.low, narrow.high);
        }
        // The gap is now of whole vectors, so the two copies of one coincide or do not overlap.
        for k in 0..vectors {
            gaps.fill(aside.cast::<V>().add(k).read(), pivots);
        }
        gaps.low.offset_from_unsigned(start)
    }
}

/// Where the lesser items end, and where the others start.
struct Gaps<V: Vector> {
    low: *mut V::Item,
    high: *mut V::Item,
}

impl<V: Vector> Gaps<V> {
    /// # Safety
    /// The machine has these vectors, and each gap has room for one.
    #[inline(always)]
    unsafe fn fill(&mut self, vector: V, pivots: V) {
        // SAFETY: the caller vouches for both.
        unsafe {
            let (vector, lesser) = vector.split(pivots);
            self.low.cast::<V>().write_unaligned(vector);
            self.high.sub(V::LANES).cast::<V>().write_unaligned(vector);
            (self.low, self.high) = (self.low.add(lesser), self.high.sub(V::LANES).add(lesser));
        }
    }
}

/// # Safety
/// The machine has these vectors.
#[inline(always)]
pub unsafe fn sort_short<V: Vector>(items: &mut [V::Item]) {
    // SAFETY: the caller makes the same promise.
    unsafe {
        match items.len().div_ceil(V::LANES) {
            0..=2 => network::<V, 2>(items),
            3..=4 => network::<V, 4>(items),
            5..=8 => network::<V, 8>(items),
            _ => network::<V, ROWS>(items),
        }
    }
}

/// Batcher's bitonic sort. Positions run down the `R` rows first, so that most stages compare whole
/// vectors and move no lanes.
///
/// # Safety
/// The machine has these vectors.
#[inline(always)]
unsafe fn network<V: Vector, const R: usize>(items: &mut [V::Item]) {
    let mut padded = [splat::<V>(V::Item::GREATEST); R];
    lanes(&mut padded)[..items.len()].copy_from_slice(items);
    let mut rows = padded;
    macro_rules! merges {
        ($($length:literal: $($distance:literal)*;)*) => {$(
            if const { $length <= R * V::LANES } {
                // SAFETY: the caller vouches for the machine.
                unsafe {
                    stage::<V, R, { $length - 1 }>(&mut rows);
                    $(stage::<V, R, $distance>(&mut rows);)*
                }
            }
        )*};
    }
    merges! {
        2: ;
        4: 1;
        8: 2 1;
        16: 4 2 1;
        32: 8 4 2 1;
        64: 16 8 4 2 1;
        128: 32 16 8 4 2 1;
        256: 64 32 16 8 4 2 1;
    }
    padded = rows;
    let sorted = lanes(&mut padded);
    for (position, item) in items.iter_mut().enumerate() {
        *item = sorted[position % R * V::LANES + position / R % V::LANES];
    }
}

/// Puts each position in order with the one that differs from it by the bits of `XOR`.
///
/// # Safety
/// The machine has these vectors.
#[inline(always)]
unsafe fn stage<V: Vector, const R: usize, const XOR: usize>(rows: &mut [V; R]) {
    let (old, down, across) = (*rows, XOR % R, XOR / R);
    // Written out, since the rows stay in registers only if every index is a constant.
    macro_rules! rows {
        ($($row:literal)*) => {$(
            if const { $row < R } {
                let (row, other) = ($row % R, $row % R ^ down);
                // SAFETY: the caller vouches for the machine.
                rows[row] = unsafe {
                    if const { XOR >= R } {
                        let partner = old[other].swapped(across);
                        let (lesser, greater) = (old[row].min(partner), old[row].max(partner));
                        lesser.blended(greater, 1 << across.ilog2())
                    } else if row < other {
                        old[row].min(old[other])
                    } else {
                        old[row].max(old[other])
                    }
                };
            }
        )*};
    }
    rows!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}
