//! The memory of lists, dicts and instances: a header, then rows of one layout.
//!
//! Compiled code counts references without atomics, except in a parallel loop. Globals are *frozen*
//! once the module has loaded: nothing counts references to them, or changes them.

use core::ptr::{self, NonNull};
use core::slice;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr};

use crate::memory::{Owner, pycc_keep, pycc_release};
use crate::shelves;

#[repr(C)]
pub struct Header {
    /// Negative in a frozen object. There and in a dead one, it links to the next such object.
    references: isize,
    layout: *const Layout,
    pub length: usize,
}

/// Followed by the offset of each counted slot, plus one if it is the owner of an array.
#[repr(C)]
pub struct Layout {
    /// Of a row, in bytes.
    pub size: usize,
    pub counted: usize,
}

pub type Object = *mut Header;

/// Objects in a chain through their counts, so that no walk needs memory or recursion.
struct Chain(Object);

impl Chain {
    /// # Safety
    /// The object is alive, and its count is not needed any more.
    unsafe fn push(&mut self, object: Object) {
        // SAFETY: the caller vouches for the object.
        unsafe { (*object).references = !(self.0.expose_provenance() >> 1) as isize };
        self.0 = object;
    }

    fn pop(&mut self) -> Option<Object> {
        let object = NonNull::new(self.0)?.as_ptr();
        // SAFETY: `push` left the link there.
        self.0 = ptr::with_exposed_provenance_mut((!unsafe { (*object).references } as usize) << 1);
        Some(object)
    }
}

/// Returns zeroed rows with one reference, or null.
///
/// # Safety
/// The layout outlives the object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_new_object(layout: *const Layout, length: usize) -> Object {
    // SAFETY: the caller vouches for the layout, and the block has room for the header and rows.
    unsafe {
        let bytes = (*layout).size.saturating_mul(length);
        let object: Object = shelves::obtain(bytes.saturating_add(size_of::<Header>())).cast();
        if !object.is_null() {
            object.write(Header {
                references: 1,
                layout,
                length,
            });
            rows(object).write_bytes(0, bytes);
            tally(object, 1);
        }
        object
    }
}

pub fn rows(object: Object) -> *mut u8 {
    object.wrapping_add(1).cast()
}

/// # Safety
/// The object is null, or the caller holds a reference to it.
unsafe fn count<'a>(object: Object) -> Option<&'a AtomicIsize> {
    // SAFETY: the count comes first in the header.
    unsafe { object.cast::<AtomicIsize>().as_ref() }
}

/// # Safety
/// The object is null, or the caller holds a reference to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_retain_object(object: Object) {
    // SAFETY: the caller makes the same promise.
    if let Some(count) = unsafe { count(object) }.filter(|it| it.load(Relaxed) > 0) {
        count.fetch_add(1, Relaxed);
    }
}

/// # Safety
/// The object is null, or the caller holds a reference to it that no other thread is using.
pub unsafe fn retain(object: Object) {
    // SAFETY: the caller's reference keeps it alive.
    if let Some(header) = unsafe { object.as_mut() } {
        header.references += isize::from(header.references > 0);
    }
}

/// # Safety
/// The object is null, or the caller gives up a reference to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_release_object(object: Object) {
    // SAFETY: each reference that is given up is the caller's, or was held by a dead object.
    unsafe {
        let is_last = |count: &AtomicIsize| match count.load(Acquire) {
            2.. => count.fetch_sub(1, AcqRel) == 1,
            known => known == 1,
        };
        let release = |dead: &mut Chain, object: Object| {
            if count(object).is_some_and(is_last) {
                dead.push(object);
            }
        };
        let mut dead = Chain(ptr::null_mut());
        release(&mut dead, object);
        while let Some(object) = dead.pop() {
            visit(object, |held| release(&mut dead, held), pycc_release);
            tally(object, -1);
            let bytes = (*(*object).layout).size * (*object).length;
            shelves::release(object.cast(), bytes + size_of::<Header>());
        }
    }
}

static FROZEN: AtomicPtr<Header> = AtomicPtr::new(ptr::null_mut());

/// Makes an object, and all that it reaches, last until the module is unloaded.
///
/// # Safety
/// The object is null or alive. Only the module's initializer calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_freeze(object: Object) {
    // SAFETY: what a live object holds is alive, and no other thread has seen any of it.
    unsafe {
        let reach = |pending: &mut Chain, object: Object| {
            if object.as_ref().is_some_and(|header| header.references > 0) {
                pending.push(object);
            }
        };
        let (mut pending, mut frozen) = (Chain(ptr::null_mut()), Chain(FROZEN.load(Relaxed)));
        reach(&mut pending, object);
        while let Some(object) = pending.pop() {
            frozen.push(object);
            tally(object, -1);
            visit(object, |held| reach(&mut pending, held), pycc_keep);
        }
        FROZEN.store(frozen.0, Relaxed);
    }
}

/// # Safety
/// No compiled code runs afterwards.
pub unsafe fn unload() {
    shelves::clear();
    let mut frozen = Chain(FROZEN.swap(ptr::null_mut(), Relaxed));
    while let Some(object) = frozen.pop() {
        // SAFETY: each is listed once, and the caller says that none is needed any more.
        unsafe { libc::free(object.cast()) };
    }
}

/// Shows the objects that one holds, and the owners of its arrays.
///
/// # Safety
/// The object has not been freed, and `array` may be given each owner.
unsafe fn visit(object: Object, mut held: impl FnMut(Object), array: unsafe extern "C" fn(Owner)) {
    // SAFETY: the layout says where the rows have these.
    unsafe {
        let (layout, length) = ((*object).layout, (*object).length);
        for &offset in slice::from_raw_parts(layout.add(1).cast::<usize>(), (*layout).counted) {
            for row in 0..length {
                let slot = rows(object).add(row * (*layout).size + (offset & !1));
                match offset & 1 {
                    0 => held(slot.cast::<Object>().read()),
                    _ => array(slot.cast::<Owner>().read()),
                }
            }
        }
    }
}

#[repr(align(64))]
struct Tally(AtomicIsize);

static TALLIES: [Tally; 16] = [const { Tally(AtomicIsize::new(0)) }; 16];

static HAS_THREADS: AtomicBool = AtomicBool::new(false);

/// Keeps `live` exact from here on, although several threads make objects.
pub fn expect_threads() {
    if !HAS_THREADS.load(Relaxed) {
        HAS_THREADS.store(true, Relaxed);
    }
}

/// A locked instruction costs as much as `malloc`, so it is used only where threads are expected.
fn tally(object: Object, change: isize) {
    let count = &TALLIES[(object.addr() >> 26) % TALLIES.len()].0;
    match HAS_THREADS.load(Relaxed) {
        true => _ = count.fetch_add(change, Relaxed),
        false => count.store(count.load(Relaxed) + change, Relaxed),
    }
}

/// How many objects have been made and are neither freed nor frozen.
pub fn live() -> isize {
    TALLIES.iter().map(|tally| tally.0.load(Relaxed)).sum()
}
