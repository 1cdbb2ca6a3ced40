//! The description of a module that the compiler links in.
//!
//! Every field is one or more 8-byte words, which `src/interface/tables` writes in this order.

use core::fmt::{self, Write};
use core::ops::Deref;
use core::{slice, str};

use crate::context::Context;
use crate::format::Field;

/// A static slice. The pointer is never null.
#[repr(C)]
pub struct List<T>(*const T, usize);

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: only the compiler makes lists, and it gives each its true length.
        unsafe { slice::from_raw_parts(self.0, self.1) }
    }
}

/// A static string, followed by a zero byte that its length does not count.
#[repr(transparent)]
pub struct Text(List<u8>);

impl Text {
    pub fn as_c(&self) -> *const libc::c_char {
        self.0.0.cast()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: the compiler wrote these bytes from a `str`.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

/// Returns zero, or records an error in the context.
pub type Entry = unsafe extern "C" fn(*mut Context, *const u64, *mut u64) -> i32;

#[repr(C)]
pub struct Module {
    /// Tells pycc that it wrote this file.
    marker: Text,
    pub name: Text,
    /// Lowest first.
    pub levels: List<Level>,
    pub sites: List<Site>,
    pub initializer: Option<Entry>,
}

/// A CPU that there is code for.
#[repr(C)]
pub struct Level {
    pub name: Text,
    pub features: List<Text>,
}

/// A place that raises, prints, or passes on an error.
#[repr(C)]
pub struct Site {
    pub exception: Option<&'static Exception>,
    pub text: List<Piece>,
    /// Innermost first.
    pub frames: List<Frame>,
}

#[repr(C)]
pub struct Exception {
    pub module: Text,
    pub name: Text,
    /// Its `pycc_status`.
    pub status: usize,
    /// What tells it from other classes.
    pub number: usize,
    pub bases: List<Self>,
}

impl Exception {
    /// Python's `issubclass`.
    pub fn is_a(&self, other: &Self) -> bool {
        self.number == other.number || self.bases.iter().any(|base| base.is_a(other))
    }
}

#[repr(C, usize)]
pub enum Piece {
    Text(Text),
    Number(Dtype),
    /// A number of 64 bits with its specification, and `pycc_format`.
    Formatted(Kind, fn(&mut dyn Write, Kind, &Field) -> fmt::Result),
    /// An array of code points.
    Str,
    /// The same, as a literal.
    Quoted,
    /// Ends an exception's message. The `repr` of its arguments and attributes follows.
    Arguments,
}

#[repr(C)]
pub struct Frame {
    pub file: Text,
    pub function: Text,
    pub line: usize,
}

/// The entry points of one signature.
#[repr(C)]
pub struct Code {
    /// One for each of the module's levels.
    contiguous: List<Entry>,
    strided: Option<Entry>,
}

impl Code {
    /// `contiguous` says that every array that is declared with any strides is in C order.
    #[inline]
    pub fn entry(&self, level: usize, contiguous: bool) -> Entry {
        match self.strided {
            Some(entry) if !contiguous => entry,
            _ => self.contiguous[level],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Dtype {
    pub kind: Kind,
    /// Bytes per element.
    pub size: usize,
}

impl Dtype {
    /// The size of the real part, which is also the alignment.
    pub fn part_size(self) -> usize {
        self.size >> usize::from(self.kind == Kind::Complex)
    }

    pub fn slots(self) -> usize {
        1 + usize::from(self.kind == Kind::Complex)
    }

    /// The integer in the low bytes of a slot.
    pub fn integer(self, slot: u64) -> i128 {
        let unused = 64 - 8 * self.size;
        match self.kind {
            Kind::Signed => ((slot << unused) as i64 >> unused).into(),
            _ => (slot << unused >> unused).into(),
        }
    }

    /// The float, or the part of a complex number, in the low bytes of a slot.
    pub fn real(self, slot: u64) -> f64 {
        match self.part_size() {
            4 => f32::from_bits(slot as u32).into(),
            _ => f64::from_bits(slot),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub enum Layout {
    C,
    Fortran,
    Strided,
}

#[repr(C)]
pub struct ArrayType {
    pub dtype: Dtype,
    pub rank: usize,
    pub layout: Layout,
}

impl ArrayType {
    pub fn slots(&self) -> usize {
        2 + 2 * self.rank
    }
}
