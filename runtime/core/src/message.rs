//! Text that is put together at run time.

use core::fmt::{self, Write};
use core::{mem, ptr, slice, str};

use libc::c_char;

use crate::format::Field;
use crate::number;
use crate::tables::Piece;
use crate::text::Codes;

/// Where a text is written.
pub trait Sink: Write {
    /// # Safety
    /// The string is alive.
    unsafe fn write_codes(&mut self, codes: &Codes) -> fmt::Result;
}

/// # Safety
/// `values` has the slots of each value in `pieces`.
pub unsafe fn write(out: &mut impl Sink, pieces: &[Piece], mut values: *const u64) -> fmt::Result {
    let mut take = |slots: usize| {
        let after = values.wrapping_add(slots);
        mem::replace(&mut values, after)
    };
    // SAFETY: the caller vouches for the slots.
    pieces.iter().try_for_each(|piece| unsafe {
        match piece {
            Piece::Text(text) => out.write_str(text),
            Piece::Number(dtype) => {
                let slots = slice::from_raw_parts(take(dtype.slots()), dtype.slots());
                number::write(out, *dtype, slots)
            }
            Piece::Formatted(kind, format) => {
                format(out, *kind, &*take(size_of::<Field>() / 8).cast())
            }
            Piece::Str => out.write_codes(&*take(size_of::<Codes>() / 8).cast()),
            Piece::Quoted => quote(out, (*take(size_of::<Codes>() / 8).cast::<Codes>()).items()),
            Piece::Arguments => out.write_char('\0'),
        }
    })
}

/// As `repr` does, but every character beyond Latin-1 counts as printable.
fn quote(out: &mut dyn Write, codes: &[u32]) -> fmt::Result {
    let has = |mark: char| codes.contains(&mark.into());
    let mark = if has('\'') && !has('"') { '"' } else { '\'' };
    out.write_char(mark)?;
    codes
        .iter()
        .try_for_each(|&code| match char::from_u32(code) {
            Some(letter) if letter == mark || letter == '\\' => write!(out, "\\{letter}"),
            Some('\n') => out.write_str("\\n"),
            Some('\r') => out.write_str("\\r"),
            Some('\t') => out.write_str("\\t"),
            Some('\0'..' ' | '\x7f'..='\u{a0}' | '\u{ad}') => write!(out, "\\x{code:02x}"),
            Some(letter) => out.write_char(letter),
            None => write!(out, "\\u{code:04x}"),
        })?;
    out.write_char(mark)
}

/// A string from `malloc`, with a zero byte after it. Writing fails only if memory runs out.
pub struct Message {
    start: *mut u8,
    length: usize,
}

impl Message {
    pub const fn new() -> Self {
        Self {
            start: ptr::null_mut(),
            length: 0,
        }
    }

    /// As much of the text as there is memory for.
    pub fn of(text: fmt::Arguments) -> Self {
        let mut message = Self::new();
        let _ = message.write_fmt(text);
        message
    }

    /// # Safety
    /// `values` has the slots of each value in `pieces`.
    pub unsafe fn fill(&mut self, pieces: &[Piece], values: *const u64) -> fmt::Result {
        // SAFETY: the caller makes the same promise.
        unsafe { write(self, pieces, values) }
    }

    pub fn as_str(&self) -> &str {
        // SAFETY: only whole strings are ever written.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.as_c().cast(), self.length)) }
    }

    pub fn as_c(&self) -> *const c_char {
        match self.start.is_null() {
            true => c"".as_ptr(),
            false => self.start.cast(),
        }
    }

    /// Null, or a string that the caller must `free`.
    pub fn into_raw(self) -> *mut c_char {
        mem::ManuallyDrop::new(self).start.cast()
    }
}

impl Default for Message {
    fn default() -> Self {
        Self::new()
    }
}

impl Write for Message {
    #[inline(never)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let length = self.length + text.len();
        // SAFETY: `start` is null or from `realloc`, which makes room for the text and the zero.
        unsafe {
            let start = libc::realloc(self.start.cast(), length + 1).cast::<u8>();
            if start.is_null() {
                return Err(fmt::Error);
            }
            ptr::copy_nonoverlapping(text.as_ptr(), start.add(self.length), text.len());
            start.add(length).write(0);
            (self.start, self.length) = (start, length);
        }
        Ok(())
    }
}

impl Sink for Message {
    /// UTF-8 has no place for a lone surrogate.
    unsafe fn write_codes(&mut self, codes: &Codes) -> fmt::Result {
        // SAFETY: the caller vouches for the string.
        unsafe { codes.items() }.iter().try_for_each(|&code| {
            self.write_char(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Drop for Message {
    #[inline]
    fn drop(&mut self) {
        if !self.start.is_null() {
            // SAFETY: `start` is from `realloc`, and is ours alone.
            unsafe { libc::free(self.start.cast()) }
        }
    }
}
