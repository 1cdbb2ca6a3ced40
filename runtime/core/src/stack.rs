//! How deep recursion may go. Stacks grow downwards.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr;

use crate::thread::Local;

/// Runaway recursion stops here even if the stack has no limit.
const MOST: usize = 256 << 20;

/// What is used of a stack that is not the thread's own, such as a coroutine's.
const UNKNOWN: usize = 16 << 10;

/// Each thread's `Range<usize>`, since glibc reads /proc to find the main thread's.
static EXTENTS: Local = Local::new();

/// The lowest address that recursion may reach on the stack that holds `here`.
pub fn limit(here: usize) -> usize {
    let Some(stack) = extent().filter(|stack| stack.contains(&here)) else {
        return here.saturating_sub(UNKNOWN);
    };
    // The deepest call still needs room for its callees, for `print` and for signal handlers.
    let reserve = (stack.len() / 4).clamp(12 << 10, 256 << 10);
    (stack.start + reserve).max(here.saturating_sub(MOST))
}

/// # Safety
/// No compiled code is running.
pub unsafe fn unload() {
    // SAFETY: only compiled code uses the extents.
    unsafe { EXTENTS.unload() }
}

fn extent() -> Option<Range<usize>> {
    // SAFETY: a thread's block is null or holds a range, written below.
    unsafe {
        if let Some(known) = EXTENTS.get().cast::<Range<usize>>().as_ref() {
            return Some(known.clone());
        }
        let extent = ask_thread()?;
        let block = libc::malloc(size_of::<Range<usize>>());
        if !block.is_null() {
            block.cast::<Range<usize>>().write(extent.clone());
            EXTENTS.set(block);
        }
        Some(extent)
    }
}

fn ask_thread() -> Option<Range<usize>> {
    let mut attributes = MaybeUninit::uninit();
    let (mut start, mut size) = (ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after they have been filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Some(start.addr()..start.addr() + size)
}
