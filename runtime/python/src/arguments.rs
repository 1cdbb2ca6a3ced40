//! Checking arguments against a signature, and putting them in slots.

use core::fmt;

use pycc_core::array::Flaw;
use pycc_core::message::Message;

use crate::holder::Holder;
use crate::lenient::Substitute;
use crate::object::{Object, Raised, Ref, builtin};
use crate::tables::{Form, Type};
use crate::{arrays, ffi, scalars};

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
    /// It would be copied in twice, and the function may change one of the copies.
    Repeated,
}

impl From<Raised> for Reason {
    fn from(_: Raised) -> Self {
        Self::Raised
    }
}

pub struct Fault {
    pub reason: Reason,
    pub parameter: usize,
    /// Where in the argument it is: "item 2 of field 'points' of ".
    pub place: Message,
    /// `None` if the signature leaves the parameter out, so that only its default will do.
    pub expected: Option<&'static Type>,
    pub value: Object,
}

/// What a fault in a value adds to the cost of an overload: more than any changes of width, and
/// less than a change of kind.
const FAULT_COST: u32 = 1 << 8;

pub struct Arguments<'a, H> {
    pub holder: &'a mut H,
    substitute: Option<Substitute>,
    /// The one that is being converted.
    pub parameter: usize,
    /// Whether the contiguous entry point can be used.
    pub contiguous: bool,
    /// Zero for an exact match.
    pub cost: u32,
    pub fault: Option<Fault>,
    /// How many times `fault` has been set.
    pub faults: u32,
}

impl<'a, H: Holder> Arguments<'a, H> {
    pub fn new(holder: &'a mut H, substitute: Option<Substitute>) -> Self {
        Self {
            holder,
            substitute,
            parameter: 0,
            contiguous: true,
            cost: 0,
            fault: None,
            faults: 0,
        }
    }

    /// Converts a value. Returns whether it is worth going on.
    ///
    /// # Safety
    /// `slots` has room for the type, and the holder has been started on them or on what holds them.
    pub unsafe fn take(&mut self, expected: &'static Type, value: Ref, slots: *mut u64) -> bool {
        let is_none = value == builtin!(_Py_NoneStruct);
        // SAFETY: the caller vouches for the room.
        let taken = unsafe {
            match &expected.form {
                Form::Scalar(dtype) => scalars::pass(value, *dtype, slots, &mut self.cost),
                Form::Array(array) => {
                    (arrays::pass(self.holder, value, array, slots, self.substitute.is_some()))
                        .map(|contiguous| self.contiguous &= contiguous)
                }
                Form::Tuple(items) => match value.is_instance(builtin!(PyTuple_Type)) {
                    true => return self.take_items(expected, items, value, slots),
                    false => Err(Reason::Type),
                },
                Form::Optional(inner) => {
                    slots.write_bytes(0, expected.slots);
                    slots.write((!is_none).into());
                    return is_none || self.take(inner, value, slots.add(1));
                }
                Form::None if is_none => Ok(()),
                Form::None => Err(Reason::Type),
                Form::Object(form) => match H::take(self, form, expected, value, slots) {
                    Ok(go_on) => return go_on,
                    Err(reason) => Err(reason),
                },
            }
        };
        if let (Err(Reason::Type), Some(substitute)) = (taken, self.substitute)
            && let Some(other) = substitute(expected, value)
        {
            // SAFETY: likewise. The slots keep nothing of a number, or of a tuple but its items.
            return unsafe { self.take(expected, other.borrow(), slots) };
        }
        taken.map_or_else(
            |reason| self.refuse(reason, Some(expected), value),
            |()| true,
        )
    }

    /// # Safety
    /// As for `take`, and the value is a tuple.
    pub unsafe fn take_items(
        &mut self,
        expected: &'static Type,
        items: &'static [Type],
        tuple: Ref,
        slots: *mut u64,
    ) -> bool {
        if ffi::PyTuple_Size(tuple) != items.len() as isize {
            return self.refuse(Reason::Type, Some(expected), tuple);
        }
        Type::placed(items, slots)
            .zip(0..)
            .all(|((item, slots), index)| {
                let Some(value) = ffi::PyTuple_GetItem(tuple, index) else {
                    return self.refuse(Reason::Raised, Some(expected), tuple);
                };
                // SAFETY: the caller vouches for the room.
                let (faults, go_on) = (self.faults, unsafe { self.take(item, value, slots) });
                if self.faults != faults {
                    self.locate(format_args!("item {index}"));
                }
                go_on
            })
    }

    /// Says which part of a value the latest fault is in.
    #[cold]
    pub fn locate(&mut self, part: fmt::Arguments) {
        if let Some(Fault { place, .. }) = &mut self.fault {
            *place = Message::of(format_args!("{place}{part} of "));
        }
    }

    /// Records a fault. Returns whether it is worth going on, to look for a worse one.
    #[cold]
    pub fn refuse(&mut self, reason: Reason, expected: Option<&'static Type>, value: Ref) -> bool {
        let go_on = !matches!(reason, Reason::Raised | Reason::Type);
        self.cost += FAULT_COST;
        if self.fault.is_none() || !go_on {
            self.faults += 1;
            self.fault = Some(Fault {
                reason,
                parameter: self.parameter,
                place: Message::new(),
                expected,
                value: value.own(),
            });
        }
        go_on
    }
}
