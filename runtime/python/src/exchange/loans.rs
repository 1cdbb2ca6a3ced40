//! Array arguments that compiled code may keep.
//!
//! The owner of each is a *loan*: a block that holds a reference to the argument, and a copy of
//! its slots by which to recognise it.

use pycc_core::memory::{Owner, pycc_allocate};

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

/// # Safety
/// This is the data of a loan that nothing refers to. Compiled code holds the GIL.
unsafe fn end(loan: *mut u8) {
    // SAFETY: `lend` wrote it, and took this reference.
    unsafe { ffi::Py_DecRef(loan.cast::<Known>().read().object) }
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
