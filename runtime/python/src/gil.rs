//! Compiled code may run without the GIL: under `nogil`, and in the loop of a ufunc.

use core::ffi::c_int;

use pycc_core::clock::pycc_clock;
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

/// Whether it is time to look for signals. Taking the GIL may mean waiting some milliseconds for it,
/// so that is done at most once in 67 ms, and only on the thread where Python handles signals.
/// `note` records the time, and gives the one that it recorded before, or 0.
pub fn is_due(note: impl FnOnce(i64) -> i64) -> bool {
    let tick = pycc_clock(libc::CLOCK_MONOTONIC_COARSE.into()) >> 26;
    let last = note(tick);
    // SAFETY: these have no preconditions.
    last != tick && last != 0 && unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() }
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
