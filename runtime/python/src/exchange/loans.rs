//! Array arguments that compiled code may keep.
//!
//! The owner of each is a *loan*: a block that holds a reference to the argument, and a copy of
//! its slots by which to recognise it. A loan may end on a thread that does not have the GIL, so
//! that only lists it, and a `Settlement` lets go of the argument.

use core::ptr::{self, NonNull};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use pycc_core::memory::{Owner, pycc_allocate, pycc_release};

use super::addresses::dict;
use crate::arrays::Known;
use crate::object::{Object, Outcome, Raised, check};
use crate::results::Returned;
use crate::tables::ArrayForm;
use crate::{errors, ffi};

/// Gives an owner with one reference.
pub fn lend(array: Known) -> Outcome<Owner> {
    let count = array.declared.slots();
    let loan = pycc_allocate((size_of::<Known>() + 8 * count) as i64, 0).cast::<Known>();
    if loan.is_null() {
        return Err(errors::no_memory());
    }
    let owner = Owner::of(loan.cast());
    // SAFETY: the block is new, and has room for both. A known array's slots are valid.
    unsafe {
        let slots = loan.add(1).cast::<u64>();
        slots.copy_from_nonoverlapping(array.slots, count);
        slots.cast::<Owner>().write(owner);
        ffi::Py_IncRef(array.object);
        loan.write(Known { slots, ..array });
        owner.set_finalizer(end);
    }
    Ok(owner)
}

/// The loans that have ended, in a chain through their `slots`.
static ENDED: AtomicPtr<Known> = AtomicPtr::new(ptr::null_mut());

/// # Safety
/// This is the data of a loan, and the caller gives up the only reference to it.
unsafe fn end(loan: *mut u8) {
    let loan = loan.cast::<Known>();
    let _ = ENDED.fetch_update(Release, Relaxed, |next| {
        // SAFETY: nothing else reaches the loan until it is listed.
        unsafe { (*loan).slots = next.cast() };
        Some(loan)
    });
}

/// To be dropped after releasing what may have held loans.
#[derive(Default)]
pub struct Settlement;

impl Drop for Settlement {
    #[inline]
    fn drop(&mut self) {
        if !ENDED.load(Relaxed).is_null() {
            settle();
        }
    }
}

fn settle() {
    let mut next = ENDED.swap(ptr::null_mut(), Acquire);
    while let Some(loan) = NonNull::new(next) {
        // SAFETY: `lend` wrote it and took this reference, and the chain had the block's.
        unsafe {
            let known = loan.read();
            next = known.slots.cast_mut().cast();
            pycc_release(Owner::of(loan.as_ptr().cast()));
            ffi::Py_DecRef(known.object);
        }
    }
}

/// `earlier` is a dict of the call's other results, so that one array gives one object.
///
/// # Safety
/// `slots` holds an array of this form.
pub unsafe fn object(
    earlier: &mut Option<Object>,
    form: &'static ArrayForm,
    slots: *const u64,
) -> Outcome<Object> {
    // SAFETY: the caller vouches for the slots, and only loans have finalizers.
    let (returned, bytes) = unsafe {
        let loan = |owner: Owner| {
            owner
                .has_finalizer()
                .then(|| &*owner.data().cast::<Known>())
        };
        let size = 8 * form.declared.slots() as isize;
        let bytes = ffi::PyBytes_FromStringAndSize(slots.cast(), size).ok_or(Raised);
        (Returned::new(form, slots, loan), bytes)
    };
    let dtype = form.declared.dtype;
    let traits = (2 * dtype.size + usize::from(returned.writable)) << 8 | dtype.kind as usize;
    let key = Object::tuple([bytes, Object::integer(traits as i64)].into_iter())?;
    let earlier = dict(earlier)?;
    if let Some(same) = ffi::PyDict_GetItem(earlier, key.borrow()) {
        return Ok(same.own());
    }
    let object = returned.object()?;
    check(ffi::PyDict_SetItem(earlier, key.borrow(), object.borrow())).map(|()| object)
}
