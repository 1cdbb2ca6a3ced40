//! A lock that nobody waits for, so that a fork cannot leave anyone stuck.

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

/// Holds pointers to memory that is its own, and that any thread may use.
pub struct Unshared<T> {
    busy: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: `value` is used only by the thread that set `busy`.
unsafe impl<T> Sync for Unshared<T> {}

impl<T> Unshared<T> {
    pub const fn new(value: T) -> Self {
        Self {
            busy: AtomicBool::new(false),
            value: UnsafeCell::new(value),
        }
    }

    /// Does nothing if another thread is here.
    pub fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> Option<R> {
        if self.busy.swap(true, Acquire) {
            return None;
        }
        // SAFETY: this thread set `busy`.
        let result = action(unsafe { &mut *self.value.get() });
        self.busy.store(false, Release);
        Some(result)
    }
}
