//! The table of a kernel, which `src/backend/llvm/gpu/host.rs` writes.

use std::borrow::Cow;
use std::ffi::CStr;
use std::ops::Deref;
use std::slice;

use crate::device::Class;

/// A static slice.
#[repr(C)]
pub struct List<T>(*const T, usize);

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: only the compiler makes lists, and it gives each its true length.
        unsafe { slice::from_raw_parts(self.0, self.1) }
    }
}

impl List<u8> {
    pub fn text(&self) -> &CStr {
        // SAFETY: the compiler puts a zero after the bytes.
        unsafe { CStr::from_ptr(self.0.cast()) }
    }
}

#[repr(C)]
pub struct Kernel {
    export: List<u8>,
    pub entry: List<u8>,
    pub spirv: List<u8>,
    pub ptx: List<u8>,
    pub parameters: List<Parameter>,
    /// Positions among the module's. The last are one for each [`Class`], and take a string.
    sites: List<usize>,
    pub error_words: usize,
    pub needs_float64: usize,
    /// Nonzero for a ufunc's loop, whose arguments do not start with a grid.
    pub is_elementwise: usize,
}

#[repr(C)]
pub struct Parameter {
    pub role: Role,
    /// Of the number, or of an element.
    pub size: u8,
    pub rank: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Role {
    Number,
    Read,
    Written,
}

impl Kernel {
    pub fn name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.export)
    }

    fn own_sites(&self) -> usize {
        self.sites.len() - 1 - Class::Memory as usize
    }

    pub fn can_fail(&self) -> bool {
        self.own_sites() > 0
    }

    /// Takes the first word of an error record that has been filled in.
    pub fn site_of(&self, word: u64) -> i32 {
        self.sites[(word as usize).clamp(1, self.own_sites()) - 1] as i32
    }

    pub fn launch_site(&self, class: Class) -> i32 {
        self.sites[self.own_sites() + class as usize] as i32
    }
}
