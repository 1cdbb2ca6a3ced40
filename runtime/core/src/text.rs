//! Strings and bytes: the routines that write out a text, join two strings and read a float.
//!
//! A *routine* is called as an entry point is, with its site besides. Its first result says whether
//! there was memory enough, and the second is its value.

use core::fmt::{self, Write};
use core::{ptr, slice, str};

use crate::context::Context;
use crate::memory::{Owner, pycc_allocate, pycc_release, pycc_retain};
use crate::message::{self, Sink};
use crate::tables::Piece;

/// Room for this many more characters is left after a new string, for a number or the next `+`.
const SLACK: usize = 16;

/// The slots of a contiguous array with one axis.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Codes {
    owner: Owner,
    data: *mut u8,
    length: usize,
    /// In bytes: 4 for a `str`, and 1 for `bytes`.
    width: usize,
}

impl Codes {
    const fn empty(width: usize) -> Self {
        Self {
            owner: Owner::NONE,
            data: ptr::null_mut(),
            length: 0,
            width,
        }
    }

    /// # Safety
    /// The array is alive, and `T` is no wider than its elements.
    pub unsafe fn items<T>(&self) -> &[T] {
        match self.length {
            0 => &[],
            // SAFETY: the caller vouches for the memory.
            _ => unsafe { slice::from_raw_parts(self.data.cast(), self.size() / size_of::<T>()) },
        }
    }

    pub fn is_bytes(&self) -> bool {
        self.width == 1
    }

    fn size(&self) -> usize {
        self.length * self.width
    }
}

#[repr(C)]
pub struct Results<T> {
    pub succeeded: u64,
    pub value: T,
}

impl<T> Results<T> {
    pub fn of(value: T) -> Self {
        Self {
            succeeded: 1,
            value,
        }
    }
}

/// A new string. It is empty for good once memory has run out.
struct Builder {
    codes: Codes,
    capacity: usize,
    has_failed: bool,
}

impl Builder {
    fn new(width: usize, capacity: usize) -> Self {
        let mut builder = Self {
            codes: Codes::empty(width),
            capacity: 0,
            has_failed: false,
        };
        builder.grow(capacity);
        builder
    }

    fn grow(&mut self, capacity: usize) {
        let old = self.codes;
        let data = match self.has_failed {
            true => ptr::null_mut(),
            false => pycc_allocate(capacity.saturating_mul(old.width) as i64, 0),
        };
        self.has_failed = data.is_null();
        (self.codes, self.capacity) = (Codes::empty(old.width), 0);
        // SAFETY: the new block has room for the old one's contents, and that was ours alone.
        unsafe {
            if !self.has_failed {
                data.copy_from_nonoverlapping(old.items().as_ptr(), old.size());
                let owner = Owner::of(data);
                (self.codes, self.capacity) = (Codes { owner, data, ..old }, capacity);
            }
            pycc_release(old.owner);
        }
    }

    /// Adds `count` characters, and gives the memory that they must be written to.
    #[inline]
    fn extend(&mut self, count: usize) -> Result<*mut u8, fmt::Error> {
        if self.codes.length + count > self.capacity {
            self.grow(2 * self.codes.length + count);
        }
        if self.has_failed {
            return Err(fmt::Error);
        }
        let end = self.codes.data.wrapping_add(self.codes.size());
        self.codes.length += count;
        Ok(end)
    }

    fn finish(self) -> Results<Codes> {
        let Codes { owner, data, .. } = self.codes;
        // SAFETY: the block is ours alone.
        unsafe { owner.fill_to(data.wrapping_add(self.codes.size())) };
        Results {
            succeeded: u64::from(!self.has_failed),
            value: self.codes,
        }
    }
}

impl Write for Builder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // It has no more characters than bytes.
        let (end, mut count) = (self.extend(text.len())?.cast::<char>(), 0);
        for character in text.chars() {
            // SAFETY: a text's builder is 4 bytes wide, and has made room.
            unsafe { end.add(count).write(character) };
            count += 1;
        }
        self.codes.length -= text.len() - count;
        Ok(())
    }

    #[inline]
    fn write_char(&mut self, character: char) -> fmt::Result {
        // SAFETY: a text's builder is 4 bytes wide, and has made room.
        unsafe { self.extend(1)?.cast::<char>().write(character) };
        Ok(())
    }
}

impl Sink for Builder {
    unsafe fn write_codes(&mut self, codes: &Codes) -> fmt::Result {
        let end = self.extend(codes.length)?;
        // SAFETY: the caller vouches for the codes, which are as wide as the builder's.
        unsafe { end.copy_from_nonoverlapping(codes.items().as_ptr(), codes.size()) };
        Ok(())
    }
}

/// The site's text as a `str`.
///
/// # Safety
/// `values` has the slots of each value in the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_text(
    context: &Context,
    site: i32,
    values: *const u64,
    results: *mut Results<Codes>,
) {
    let pieces = &context.site(site).text;
    let room = |piece: &Piece| match piece {
        Piece::Text(text) => text.len(),
        _ => SLACK,
    };
    let mut text = Builder::new(size_of::<char>(), pieces.iter().map(room).sum());
    // SAFETY: the caller vouches for the slots.
    unsafe {
        let written = message::write(&mut text, pieces, values);
        text.has_failed |= written.is_err();
        results.write(text.finish());
    }
}

/// `left + right`. Where nothing follows `left` in its memory yet, `right` is written there. Other
/// references still see only their own part, so `s += c` in a loop takes linear time.
///
/// # Safety
/// Both are alive, and of one width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_concatenate(
    _: &Context,
    _: i32,
    [left, right]: &[Codes; 2],
    results: *mut Results<Codes>,
) {
    let (end, length) = (
        left.data.wrapping_add(left.size()),
        left.length + right.length,
    );
    // SAFETY: the caller keeps both alive, and what is claimed is ours alone.
    unsafe {
        if left.owner.claim(end, right.size()) {
            end.copy_from_nonoverlapping(right.items().as_ptr(), right.size());
            pycc_retain(left.owner);
            return results.write(Results::of(Codes { length, ..*left }));
        }
        let is_growing = left.owner.is_filled_to(end);
        let spare = if is_growing { length } else { SLACK };
        let mut joined = Builder::new(left.width, length + spare);
        let _ = joined.write_codes(left).and(joined.write_codes(right));
        results.write(joined.finish());
    }
}

/// Reads ASCII that has no spaces or underscores. Rust's grammar is then Python's. What is no
/// float gives `NOT_A_FLOAT`.
///
/// # Safety
/// The bytes are alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_read_float(
    _: &Context,
    _: i32,
    text: &Codes,
    results: *mut Results<u64>,
) {
    /// The bits of a NaN that no text gives.
    const NOT_A_FLOAT: u64 = u64::MAX;
    // SAFETY: the caller vouches for the bytes, and ASCII is UTF-8.
    unsafe {
        let number = str::from_utf8_unchecked(text.items()).parse();
        results.write(Results::of(number.map_or(NOT_A_FLOAT, f64::to_bits)));
    }
}
