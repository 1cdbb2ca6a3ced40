//! How deep recursion may go, and room for the numerics library. Stacks grow downwards.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr;

use crate::thread::Local;

/// Runaway recursion stops here even if the stack has no limit.
const MOST: usize = 256 << 20;

/// What is used of a stack that is not the thread's own, such as a coroutine's.
const UNKNOWN: usize = 16 << 10;

/// What a routine of the numerics library may take.
const ROUTINE: usize = 256 << 10;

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

/// One that takes fewer operands ignores the registers of the rest.
type Routine = unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_void, *mut c_void) -> i32;

/// Calls a routine of the numerics library, on a new thread if this one's stack may be too short.
/// It gives nonzero if memory runs out.
///
/// # Safety
/// `operands` are those of the routine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_call_with_room(routine: Routine, operands: &[*mut c_void; 4]) -> i32 {
    struct Call(Routine, [*mut c_void; 4], i32);

    extern "C" fn run(call: *mut c_void) -> *mut c_void {
        // SAFETY: the caller passes its own `Call`, waits for this, and vouches for the operands.
        unsafe {
            let Call(routine, [a, b, c, d], status) = &mut *call.cast();
            *status = routine(*a, *b, *c, *d);
        }
        ptr::null_mut()
    }

    let mut call = Call(routine, *operands, 1);
    let address = (&raw mut call).cast::<c_void>();
    let here = address.addr();
    if extent().is_some_and(|stack| (stack.start + ROUTINE..stack.end).contains(&here)) {
        run(address);
        return call.2;
    }
    let (mut attributes, mut thread) = (MaybeUninit::uninit(), 0);
    // SAFETY: the attributes are filled in before they are read, and `call` outlasts the thread.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), 8 * ROUTINE);
        if libc::pthread_create(&mut thread, attributes.as_ptr(), run, address) == 0 {
            libc::pthread_join(thread, ptr::null_mut());
        }
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    call.2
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
