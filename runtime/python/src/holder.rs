//! What keeps track of a call's arguments, so that results can refer to them.

use pycc_core::memory::Owner;

use crate::arguments::{Arguments, Reason};
use crate::arrays::Known;
use crate::object::{Object, Outcome, Ref};
use crate::tables::{ArrayForm, ObjectForm, Overload, Type};

/// There are two. `KnownArrays` only borrows, and serves the exports that have no `Form::Object`.
/// The linker leaves `Exchange` out of a module that has no others.
pub trait Holder: Sized {
    /// Lets go of any earlier arguments.
    ///
    /// # Safety
    /// `slots` has room for the overload's arguments, and outlives `self`.
    unsafe fn start(&mut self, overload: &'static Overload, slots: *mut u64);

    /// Gives the owner of an array argument.
    fn hold(&mut self, array: Known) -> Outcome<Owner>;

    /// Like `Arguments::take`, but leaves a fault in the value as a whole to its caller.
    ///
    /// # Safety
    /// As there.
    unsafe fn take(
        arguments: &mut Arguments<Self>,
        form: &'static ObjectForm,
        expected: &'static Type,
        value: Ref,
        slots: *mut u64,
    ) -> Result<bool, Reason>;

    /// # Safety
    /// `slots` holds an array of this form for as long as results are made.
    unsafe fn array(&mut self, form: &'static ArrayForm, slots: *const u64) -> Outcome<Object>;

    /// # Safety
    /// Likewise.
    unsafe fn object(&mut self, form: &'static ObjectForm, slots: *const u64) -> Outcome<Object>;
}
