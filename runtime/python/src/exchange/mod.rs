//! Calls of the exports that take or return strings, containers or instances of classes.
//!
//! Their arguments own what they refer to, since the function may keep it in an object.

mod addresses;
mod classes;
mod copies;
mod handles;
mod loans;
mod records;
pub mod text;
mod typed;

use core::slice;

use pycc_core::memory::Owner;
use pycc_core::object as heap;

use crate::arguments::{Arguments, Reason};
use crate::arrays::Known;
use crate::call::{self, Call};
use crate::holder::Holder;
use crate::object::{Object, Outcome, Raised, Ref, builtin, despite_error};
use crate::tables::{ArrayForm, Class, Export, Form, ObjectForm, Overload, Type};
use crate::{exact, ffi, results};
use copies::Copies;
use handles::Turn;
use loans::Settlement;

/// # Safety
/// As for `pycc_python_call`, but `scratch` ends with room for a second result instead of arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_exchange(
    _: Ref,
    values: *const Ref,
    positional: usize,
    keywords: Option<Ref>,
    export: &'static Export,
    scratch: *mut u64,
) -> Option<Object> {
    // SAFETY: CPython and the caller vouch for the arguments.
    unsafe { exchange(&Call::new(values, positional, keywords), export, scratch).ok() }
}

/// # Safety
/// Likewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_method(
    receiver: Ref,
    values: *const Ref,
    positional: usize,
    keywords: Option<Ref>,
    export: &'static Export,
    scratch: *mut u64,
) -> Option<Object> {
    // SAFETY: CPython and the caller vouch for the arguments.
    unsafe {
        let mut call = Call::new(values, positional, keywords);
        call.receiver = Some(receiver);
        match exact_method(&call, export, scratch) {
            Some((overload, class)) => run_method(receiver, class, export, overload, scratch).ok(),
            None => exchange(&call, export, scratch).ok(),
        }
    }
}

/// Fills the slots after the receiver's, if the arguments are numbers that need no conversion.
///
/// # Safety
/// `scratch` is the export's scratch space.
#[inline(always)]
unsafe fn exact_method(
    call: &Call,
    export: &'static Export,
    scratch: *mut u64,
) -> Option<(&'static Overload, &'static Class)> {
    let overload = export.overloads.first()?;
    let [
        Type {
            form: Form::Object(ObjectForm::Handle(class)),
            ..
        },
        rest @ ..,
    ] = &*overload.parameters
    else {
        return None;
    };
    let count = call.values.len();
    (call.keywords.is_none() && count == rest.len() && count < export.positional).then_some(())?;
    for (slot, (expected, &value)) in (1..).zip(rest.iter().zip(call.values)) {
        // SAFETY: the caller vouches for the room.
        unsafe {
            scratch
                .add(slot)
                .write(exact::number(&expected.form, value)?)
        };
    }
    Some((overload, class))
}

/// # Safety
/// `exact_method` has filled the scratch space.
#[inline(always)]
unsafe fn run_method(
    receiver: Ref,
    class: &Class,
    export: &Export,
    overload: &'static Overload,
    scratch: *mut u64,
) -> Outcome<Object> {
    let _settlement = Settlement;
    // SAFETY: the caller vouches for the slots, and `pass` leaves a reference in the first.
    unsafe {
        let turn = handles::pass(receiver, class, scratch).map_err(handles::refused)?;
        let results = scratch.add(export.argument_slots);
        let running = turn.take(export);
        let outcome = (running.as_ref().map_err(|_| Raised))
            .and_then(|_| call::run(export, overload, true, scratch, results));
        handles::wait();
        heap::pycc_release_object(scratch.cast::<heap::Object>().read());
        match exact::result(&overload.result.form, outcome?) {
            Some(number) => number.ok_or(Raised),
            None => call::finish(&mut Exchange::default(), overload, results),
        }
    }
}

/// # Safety
/// `scratch` is the export's scratch space.
unsafe fn exchange(call: &Call, export: &'static Export, scratch: *mut u64) -> Outcome<Object> {
    let mut exchange = Exchange::default();
    // SAFETY: the caller vouches for the room, and the slots are filled for the overload that runs.
    unsafe {
        let Ok((overload, contiguous)) = call::prepare(&mut exchange, export, call, scratch) else {
            return declined(export);
        };
        let _running = exchange.turn.map(|it| it.take(export)).transpose()?;
        let run = |results| call::run(export, overload, contiguous, scratch, results);
        let renew = |node| {
            scratch
                .add(overload.argument_slots())
                .cast::<heap::Object>()
                .write(node);
            run(call::rest_of(export, scratch)).map(drop)
        };
        let Ok(slots) = run(scratch.add(export.argument_slots)) else {
            despite_error(|| exchange.write_back(renew));
            return Err(Raised);
        };
        match exchange.write_back(renew) {
            Ok(()) => call::finish(&mut exchange, overload, slots),
            Err(Raised) => {
                results::release(slice::from_ref(&overload.result), slots);
                Err(Raised)
            }
        }
    }
}

/// An operator leaves an operand of another type to that operand's class.
#[cold]
fn declined(export: &Export) -> Outcome<Object> {
    if export.is_operator == 0 || ffi::PyErr_ExceptionMatches(ffi::PyExc_TypeError) == 0 {
        return Err(Raised);
    }
    ffi::PyErr_Clear();
    Ok(builtin!(_Py_NotImplementedStruct).own())
}

#[derive(Default)]
pub struct Exchange {
    /// The types of the arguments, and their slots.
    arguments: Option<(&'static [Type], *mut u64)>,
    copies: Copies,
    /// The arrays among the results, by their slots.
    arrays: Option<Object>,
    /// Set if an argument is a handle.
    turn: Option<Turn>,
    /// It is dropped last.
    _settlement: Settlement,
}

impl Drop for Exchange {
    fn drop(&mut self) {
        if self.turn.is_some() {
            handles::wait();
        }
        if let Some((types, slots)) = self.arguments {
            // SAFETY: `start` cleared the slots, and whatever was put there has a reference.
            unsafe { results::release(types, slots) };
        }
    }
}

impl Holder for Exchange {
    unsafe fn start(&mut self, overload: &'static Overload, slots: *mut u64) {
        if self.arguments.is_some() {
            *self = Self::default();
        }
        // SAFETY: the caller vouches for the room.
        unsafe { slots.write_bytes(0, overload.argument_slots() + 1) };
        self.arguments = Some((&overload.parameters, slots));
    }

    fn hold(&mut self, array: Known) -> Outcome<Owner> {
        loans::lend(array)
    }

    unsafe fn take(
        arguments: &mut Arguments<Self>,
        form: &'static ObjectForm,
        expected: &'static Type,
        value: Ref,
        slots: *mut u64,
    ) -> Result<bool, Reason> {
        // SAFETY: the caller vouches for the room. A class that is like a NamedTuple is a tuple.
        unsafe {
            match form {
                ObjectForm::Str => text::pass_str(value, slots)?,
                ObjectForm::Bytes => text::pass_bytes(value, slots)?,
                ObjectForm::Records(dtype, bytes) => {
                    return records::pass(arguments, dtype, bytes, value, slots);
                }
                ObjectForm::Enum(class) => slots.write(class.position_of(value)?),
                ObjectForm::Handle(class) => {
                    arguments.holder.turn = Some(handles::pass(value, class, slots)?);
                }
                ObjectForm::NamedTuple(class, items) => {
                    class.parts_of(value.class())?.ok_or(Reason::Type)?;
                    return Ok(arguments.take_items(expected, items, value, slots));
                }
                ObjectForm::Copied(copied) => return copies::pass(arguments, copied, value, slots),
            }
        }
        Ok(true)
    }

    unsafe fn array(&mut self, form: &'static ArrayForm, slots: *const u64) -> Outcome<Object> {
        // SAFETY: the caller vouches for the slots.
        unsafe { loans::object(&mut self.arrays, form, slots) }
    }

    unsafe fn object(&mut self, form: &'static ObjectForm, slots: *const u64) -> Outcome<Object> {
        // SAFETY: the caller vouches for the slots, and the items are a tuple.
        unsafe {
            match form {
                ObjectForm::Str => text::str(slots),
                ObjectForm::Bytes => text::bytes(slots),
                ObjectForm::Records(dtype, bytes) => {
                    records::object(dtype, results::make(self, bytes, slots)?)
                }
                ObjectForm::Enum(class) => class.member(slots.read()),
                ObjectForm::Handle(class) => handles::object(class, slots),
                ObjectForm::NamedTuple(class, items) => {
                    let items = results::tuple(self, items, slots)?;
                    ffi::PyObject_CallObject(class.own()?, items.borrow()).ok_or(Raised)
                }
                ObjectForm::Copied(copied) => self.copy_out(copied, slots),
            }
        }
    }
}
