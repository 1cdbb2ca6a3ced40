//! Checking arguments against a signature, and putting them in slots.

use pycc_core::array::Flaw;

use crate::arrays::KnownArrays;
use crate::object::{Raised, Ref, builtin};
use crate::tables::{Form, Type};
use crate::{ffi, scalars};

/// Why an argument is refused.
#[derive(Clone, Copy)]
pub enum Reason {
    /// Looking at it raised an exception.
    Raised,
    Type,
    // With these the type is right. Such an overload is still chosen over one that would turn an
    // int into a float, and its error says more than a list of signatures would.
    Flaw(Flaw),
    ReadOnly,
    Range,
}

impl From<Raised> for Reason {
    fn from(_: Raised) -> Self {
        Self::Raised
    }
}

pub struct Fault {
    pub reason: Reason,
    pub parameter: usize,
    pub in_tuple: bool,
    /// `None` if the signature leaves the parameter out, so that only its default will do.
    pub expected: Option<&'static Type>,
    pub value: Ref,
}

/// What a fault in a value adds to the cost of an overload: more than any changes of width, and
/// less than a change of kind.
const FAULT_COST: u32 = 1 << 8;

pub struct Arguments<'a> {
    next: *mut u64,
    arrays: &'a mut KnownArrays,
    depth: u32,
    /// The one that is being converted.
    pub parameter: usize,
    /// Whether the contiguous entry point can be used.
    pub contiguous: bool,
    /// Zero for an exact match.
    pub cost: u32,
    pub fault: Option<Fault>,
}

impl<'a> Arguments<'a> {
    /// # Safety
    /// `slots` and `arrays` have room for every type that `take` is given.
    pub unsafe fn new(slots: *mut u64, arrays: &'a mut KnownArrays) -> Self {
        Self {
            next: slots,
            arrays,
            depth: 0,
            parameter: 0,
            contiguous: true,
            cost: 0,
            fault: None,
        }
    }

    /// Converts the next value. Returns whether it is worth going on.
    pub fn take(&mut self, expected: &'static Type, value: Ref) -> bool {
        let slots = self.next;
        // SAFETY: whoever made `self` vouches for the room.
        let taken = unsafe {
            match &expected.form {
                Form::Scalar(dtype) => {
                    self.next = slots.add(dtype.slots());
                    scalars::pass(value, *dtype, slots, &mut self.cost)
                }
                Form::Array { declared, writes } => {
                    self.next = slots.add(declared.slots());
                    (self.arrays.pass(value, declared, *writes != 0, slots))
                        .map(|contiguous| self.contiguous &= contiguous)
                }
                Form::Tuple(items) => return self.take_tuple(expected, items, value),
                Form::None if value == builtin!(_Py_NoneStruct) => Ok(()),
                Form::None => Err(Reason::Type),
            }
        };
        taken.map_or_else(
            |reason| self.refuse(reason, Some(expected), value),
            |()| true,
        )
    }

    fn take_tuple(&mut self, expected: &'static Type, items: &'static [Type], tuple: Ref) -> bool {
        let is_tuple = tuple.is_instance(builtin!(PyTuple_Type));
        if !is_tuple || ffi::PyTuple_Size(tuple) != items.len() as isize {
            return self.refuse(Reason::Type, Some(expected), tuple);
        }
        self.depth += 1;
        let go_on =
            (0..)
                .zip(items)
                .all(|(index, item)| match ffi::PyTuple_GetItem(tuple, index) {
                    Some(value) => self.take(item, value),
                    None => self.refuse(Reason::Raised, Some(expected), tuple),
                });
        self.depth -= 1;
        go_on
    }

    /// Records a fault. Returns whether it is worth going on, to look for a worse one.
    #[cold]
    pub fn refuse(&mut self, reason: Reason, expected: Option<&'static Type>, value: Ref) -> bool {
        let go_on = !matches!(reason, Reason::Raised | Reason::Type);
        self.cost += FAULT_COST;
        if self.fault.is_none() || !go_on {
            self.fault = Some(Fault {
                reason,
                parameter: self.parameter,
                in_tuple: self.depth > 0,
                expected,
                value,
            });
        }
        go_on
    }
}
