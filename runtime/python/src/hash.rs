//! The hashes that differ from one run of the interpreter to the next.

use core::ptr;

use pycc_core::context::Context;
use pycc_core::text::{Codes, Results};

use crate::exchange::text;
use crate::ffi;
use crate::gil::Gil;
use crate::object::builtin;

/// # Safety
/// The string is alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_hash_string(
    _: &Context,
    _: i32,
    string: &Codes,
    results: *mut Results<i64>,
) {
    let (slots, _gil) = (ptr::from_ref(string).cast(), Gil::take());
    // SAFETY: the caller vouches for the string and the slots.
    unsafe {
        let object = if string.is_bytes() {
            text::bytes(slots)
        } else {
            text::str(slots)
        }
        .ok();
        if object.is_none() {
            // Compiled code raises its own MemoryError.
            ffi::PyErr_Clear();
        }
        results.write(Results {
            succeeded: object.is_some().into(),
            value: object.map_or(0, |it| ffi::PyObject_Hash(it.borrow()) as i64),
        });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_hash_none(_: i64) -> i64 {
    let _gil = Gil::take();
    ffi::PyObject_Hash(builtin!(_Py_NoneStruct)) as i64
}
