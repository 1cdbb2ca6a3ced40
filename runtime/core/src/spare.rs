//! Large blocks that were released lately. `free` would give their pages back to the kernel, and
//! the next array would fault them all in again.

use core::cell::UnsafeCell;
use core::ptr::NonNull;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use crate::memory::{self, Block};

/// Smaller blocks are left to `malloc`.
pub const SMALLEST: usize = 64 << 10;
const MOST_BYTES: usize = 128 << 20;

/// Newest first. Nothing else refers to these blocks.
type Blocks = [Option<NonNull<Block>>; 16];

struct Spares {
    busy: AtomicBool,
    blocks: UnsafeCell<Blocks>,
}

// SAFETY: `blocks` is used only by the thread that set `busy`.
unsafe impl Sync for Spares {}

static SPARES: Spares = Spares {
    busy: AtomicBool::new(false),
    blocks: UnsafeCell::new([None; 16]),
};

/// Does nothing if another thread is here. Nobody waits, so a fork cannot leave anyone stuck.
fn with_blocks<T>(action: impl FnOnce(&mut Blocks) -> T) -> Option<T> {
    if SPARES.busy.swap(true, Acquire) {
        return None;
    }
    // SAFETY: this thread set `busy`.
    let result = action(unsafe { &mut *SPARES.blocks.get() });
    SPARES.busy.store(false, Release);
    Some(result)
}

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
    with_blocks(|blocks| {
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
        with_blocks(|blocks| {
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
    with_blocks(|blocks| blocks.iter_mut().for_each(discard));
}
