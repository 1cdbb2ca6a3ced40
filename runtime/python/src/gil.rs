//! Compiled code may run without the GIL: under `nogil`, and in the loop of a ufunc.

use core::ffi::c_int;

use pycc_core::context::Context;
use pycc_core::tables::Entry;

use crate::ffi;

/// Holds the GIL, whether or not this thread had it before.
pub struct Gil(c_int);

impl Gil {
    pub fn take() -> Self {
        Self(ffi::PyGILState_Ensure())
    }
}

impl Drop for Gil {
    fn drop(&mut self) {
        // SAFETY: the state is that of the matching call, on this thread.
        unsafe { ffi::PyGILState_Release(self.0) }
    }
}

/// An entry point, and its arguments.
#[repr(C)]
pub struct Unlocked(pub Entry, pub *const u64);

/// An entry point that lets go of the GIL while it runs another.
///
/// # Safety
/// This thread holds the GIL. `call` is an `Unlocked`, whose entry suits the context and results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_unlocked(
    context: *mut Context,
    call: *const u64,
    results: *mut u64,
) -> i32 {
    pycc_core::object::expect_threads();
    // SAFETY: the caller vouches for the call. Compiled code takes the GIL where it needs it.
    unsafe {
        let (Unlocked(entry, arguments), state) =
            (call.cast::<Unlocked>().read(), ffi::PyEval_SaveThread());
        let status = entry(context, arguments, results);
        ffi::PyEval_RestoreThread(state);
        status
    }
}
