//! Large blocks that were released lately. `free` would give their pages back to the kernel, and
//! the next array would fault them all in again.

use core::ptr::NonNull;

use crate::memory::{self, Block};
use crate::unshared::Unshared;

/// Smaller blocks are left to `malloc`.
pub const SMALLEST: usize = 64 << 10;
const MOST_BYTES: usize = 128 << 20;

/// Newest first. Nothing else refers to these blocks.
static SPARES: Unshared<[Option<NonNull<Block>>; 16]> = Unshared::new([None; 16]);

fn capacity(block: NonNull<Block>) -> usize {
    // SAFETY: a spare block stays allocated until it is taken off the list.
    unsafe { block.as_ref().capacity }
}

fn discard(place: &mut Option<NonNull<Block>>) {
    if let Some(block) = place.take() {
        // SAFETY: the list held the only pointer to it.
        unsafe { memory::free(block) }
    }
}

/// The smallest block that holds `bytes`, unless more than half of it would be wasted.
pub fn take(bytes: usize) -> Option<NonNull<Block>> {
    SPARES.with(|blocks| {
        let fits = |block| (bytes..=2 * bytes).contains(&capacity(block));
        let places = blocks.iter_mut().filter(|place| place.is_some_and(fits));
        places.min_by_key(|place| place.map(capacity))?.take()
    })?
}

/// Keeps a block, and frees the oldest ones if that makes too many.
///
/// # Safety
/// Nothing else refers to the block.
#[inline(never)]
pub unsafe fn put(block: NonNull<Block>) {
    let mut carried = Some(block);
    if capacity(block) <= MOST_BYTES {
        SPARES.with(|blocks| {
            let mut total = 0;
            for place in blocks {
                if carried.is_some() {
                    core::mem::swap(place, &mut carried);
                }
                total += place.map_or(0, capacity);
                if total > MOST_BYTES {
                    discard(place);
                }
            }
        });
    }
    discard(&mut carried);
}

pub fn clear() {
    SPARES.with(|blocks| blocks.iter_mut().for_each(discard));
}
