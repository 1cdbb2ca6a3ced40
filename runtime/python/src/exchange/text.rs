//! Strings and bytes, which compiled code has as arrays. Both are copied each way.

use pycc_core::array::{self, Array};

use crate::arguments::Reason;
use crate::object::{Object, Outcome, Raised, Ref, builtin};
use crate::{errors, ffi};

/// # Safety
/// `slots` has room for an array of one axis.
pub unsafe fn pass_str(value: Ref, slots: *mut u64) -> Result<(), Reason> {
    if !value.is_instance(builtin!(PyUnicode_Type)) {
        return Err(Reason::Type);
    }
    let length = ffi::PyUnicode_GetLength(value);
    // SAFETY: the caller vouches for the slots, and the array has room for the text.
    unsafe {
        let written = ffi::PyUnicode_AsUCS4(value, allocate(length, slots)?, length, 0);
        if written.is_null() {
            Err(Reason::Raised)
        } else {
            Ok(())
        }
    }
}

/// # Safety
/// Likewise.
pub unsafe fn pass_bytes(value: Ref, slots: *mut u64) -> Result<(), Reason> {
    if !value.is_instance(builtin!(PyBytes_Type)) {
        return Err(Reason::Type);
    }
    let (bytes, length) = (ffi::PyBytes_AsString(value), ffi::PyBytes_Size(value));
    // SAFETY: the caller vouches for the slots, and the array has room for the bytes.
    unsafe { allocate::<u8>(length, slots)?.copy_from_nonoverlapping(bytes, length as usize) };
    Ok(())
}

/// # Safety
/// Likewise.
unsafe fn allocate<T>(length: isize, slots: *mut u64) -> Outcome<*mut T> {
    // SAFETY: the caller vouches for the room.
    unsafe { array::allocate(length as usize, slots) }.ok_or_else(errors::no_memory)
}

/// # Safety
/// `slots` holds a contiguous array of code points.
pub unsafe fn str(slots: *const u64) -> Outcome<Object> {
    const { assert!(size_of::<libc::wchar_t>() == 4) };
    // SAFETY: the caller vouches for the array.
    unsafe {
        let array = Array::read(slots, 1);
        ffi::PyUnicode_FromWideChar(array.data.cast(), array.shape[0] as isize).ok_or(Raised)
    }
}

/// # Safety
/// `slots` holds a contiguous array of bytes.
pub unsafe fn bytes(slots: *const u64) -> Outcome<Object> {
    // SAFETY: the caller vouches for the array.
    unsafe {
        let array = Array::read(slots, 1);
        ffi::PyBytes_FromStringAndSize(array.data, array.shape[0] as isize).ok_or(Raised)
    }
}
