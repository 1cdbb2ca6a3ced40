//! Thread-local values, which stable Rust has only in `std`.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire};
use core::{ffi::c_void, ptr};

use libc::pthread_key_t;

const UNMADE: usize = usize::MAX;

/// For each thread, null or a block from `malloc`, which is freed when the thread ends.
pub struct Local(AtomicUsize);

impl Local {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(UNMADE))
    }

    pub fn get(&self) -> *mut c_void {
        match self.0.load(Acquire) {
            UNMADE => ptr::null_mut(),
            // SAFETY: the key is live.
            key => unsafe { libc::pthread_getspecific(key as pthread_key_t) },
        }
    }

    /// Replaces this thread's block. If the process has no keys left, the block is dropped.
    ///
    /// # Safety
    /// `block` is null or from `malloc`, and the caller gives it up.
    pub unsafe fn set(&self, block: *mut c_void) {
        let old = self.get();
        // SAFETY: the key is live, and whichever block it does not hold is ours to free.
        unsafe {
            let stored = (self.key()).is_some_and(|key| libc::pthread_setspecific(key, block) == 0);
            libc::free(if stored { old } else { block });
        }
    }

    /// # Safety
    /// No thread is using this value.
    pub unsafe fn unload(&self) {
        let block = self.get();
        let key = self.0.swap(UNMADE, AcqRel);
        if key != UNMADE {
            // SAFETY: the key was live, and nothing reaches it or the block any more.
            unsafe {
                libc::pthread_key_delete(key as pthread_key_t);
                libc::free(block);
            }
        }
    }

    fn key(&self) -> Option<pthread_key_t> {
        if self.0.load(Acquire) == UNMADE {
            let mut key = 0;
            // SAFETY: the destructor is the C library's, so it outlives this module. A key that
            // loses the race has never been used.
            unsafe {
                if libc::pthread_key_create(&mut key, Some(libc::free)) != 0 {
                    return None;
                }
                if (self
                    .0
                    .compare_exchange(UNMADE, key as usize, AcqRel, Acquire))
                .is_err()
                {
                    libc::pthread_key_delete(key);
                }
            }
        }
        Some(self.0.load(Acquire) as pthread_key_t)
    }
}

impl Default for Local {
    fn default() -> Self {
        Self::new()
    }
}
