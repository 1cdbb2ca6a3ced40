//! The memory of long lists and tables that were released lately, by size. Were it freed, `malloc`
//! would give a table of many rows back to the kernel, and the next call would fault it all in again.

use core::ffi::c_void;
use core::mem::replace;
use core::ptr::null_mut;

use crate::unshared::Unshared;

/// Smaller pieces are left to `malloc`.
const SMALLEST: usize = 4 << 10;
const MOST_BYTES: usize = 32 << 20;

/// Sizes are rounded up to this many leading bits after the first.
const PRECISION: u32 = 3;
const SIZES: usize = ((MOST_BYTES / SMALLEST).ilog2() as usize + 1) << PRECISION;

struct Shelves {
    /// Each piece starts with the address of the next. Nothing else refers to them.
    first: [*mut c_void; SIZES],
    /// Of all that has been put here and not taken, even if it has been freed since.
    bytes: usize,
}

static SHELVES: Unshared<Shelves> = Unshared::new(Shelves {
    first: [null_mut(); SIZES],
    bytes: 0,
});

/// The shelf for a size, and the size of what is on it.
fn shelf(bytes: usize) -> Option<(usize, usize)> {
    (SMALLEST..=MOST_BYTES).contains(&bytes).then(|| {
        let shift = bytes.ilog2() - PRECISION;
        let steps = bytes.div_ceil(1 << shift);
        let octave = (bytes.ilog2() - SMALLEST.ilog2()) as usize;
        (
            (octave << PRECISION) + steps - (1 << PRECISION),
            steps << shift,
        )
    })
}

impl Shelves {
    fn take(&mut self, shelf: usize) -> Option<*mut c_void> {
        let first = self.first.get_mut(shelf).filter(|it| !it.is_null())?;
        // SAFETY: `release` left the link there.
        Some(replace(first, unsafe {
            first.cast::<*mut c_void>().read()
        }))
    }

    fn clear(&mut self) {
        for shelf in 0..SIZES {
            while let Some(piece) = self.take(shelf) {
                // SAFETY: the shelf held the only pointer to it.
                unsafe { libc::free(piece) }
            }
        }
    }
}

/// As `malloc`.
#[inline]
pub fn obtain(bytes: usize) -> *mut c_void {
    let Some((shelf, size)) = shelf(bytes) else {
        // SAFETY: `malloc` takes any size.
        return unsafe { libc::malloc(bytes) };
    };
    let kept = SHELVES.with(|shelves| {
        if shelves.bytes > MOST_BYTES {
            shelves.bytes = 0;
        }
        shelves.take(shelf).inspect(|_| shelves.bytes -= size)
    });
    // SAFETY: `malloc` takes any size.
    (kept.flatten()).unwrap_or_else(|| unsafe { libc::malloc(size) })
}

/// Once too much has come, nothing is kept until memory is wanted again: a few pieces could stop
/// `malloc` from giving back all the rest.
///
/// # Safety
/// The piece is from `obtain(bytes)`, and nothing else refers to it.
#[inline]
pub unsafe fn release(piece: *mut c_void, bytes: usize) {
    let keep = |shelves: &mut Shelves, shelf: usize, size: usize| {
        shelves.bytes += size;
        if shelves.bytes > MOST_BYTES {
            shelves.clear();
            return None;
        }
        let next = replace(shelves.first.get_mut(shelf)?, piece);
        // SAFETY: the piece is ours, and larger than an address.
        unsafe { piece.cast::<*mut c_void>().write(next) };
        Some(())
    };
    let kept = shelf(bytes).and_then(|(shelf, size)| SHELVES.with(|it| keep(it, shelf, size))?);
    if kept.is_none() {
        // SAFETY: the caller vouches for the piece.
        unsafe { libc::free(piece) }
    }
}

pub fn clear() {
    SHELVES.with(Shelves::clear);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shelf_has_one_size_that_holds_all_that_is_put_on_it() {
        let mut sizes = [None; SIZES];
        let edges = (SMALLEST..=MOST_BYTES).step_by(512);
        for bytes in edges.flat_map(|it| [it, (it + 1).min(MOST_BYTES)]) {
            let (shelf, size) = shelf(bytes).unwrap();
            assert!((bytes..=bytes + bytes / 8).contains(&size));
            assert_eq!(*sizes[shelf].get_or_insert(size), size);
        }
    }
}
