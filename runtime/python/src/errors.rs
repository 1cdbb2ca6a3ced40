//! Raising Python's exceptions.

use core::ffi::CStr;

use pycc_core::context::Context;
use pycc_core::message::Message;
use pycc_core::tables::{Exception, Frame, Kind};

use crate::arguments::{Fault, Reason};
use crate::call::Call;
use crate::object::{self, Object, Outcome, Raised, Ref, builtin};
use crate::tables::{Export, Form};
use crate::{ffi, support};

pub fn no_memory() -> Raised {
    ffi::PyErr_NoMemory();
    Raised
}

#[cold]
pub fn raise(class: Ref, message: &str) -> Raised {
    if message.is_empty() {
        ffi::PyErr_SetNone(class);
    } else if let Ok(message) = Object::string(message) {
        ffi::PyErr_SetObject(class, message.borrow());
    }
    Raised
}

/// Raises the error that compiled code ended with, and gives it the source's frames.
#[cold]
pub fn failed(module: Ref, context: &Context) -> Raised {
    if let Some(Ok(class)) = context.exception.map(class_of) {
        raise(class.borrow(), context.message.as_str());
    }
    let (mut class, mut value, mut traceback) = (None, None, None);
    // SAFETY: `PyErr_Restore` gets what `PyErr_Fetch` gave, or a longer traceback.
    unsafe {
        ffi::PyErr_Fetch(&mut class, &mut value, &mut traceback);
        for frame in context.frames() {
            // Near the recursion limit this fails, and the error itself matters more.
            match add_frame(module, frame, traceback.as_ref()) {
                Ok(longer) => traceback = Some(longer),
                Err(Raised) => break,
            }
        }
        ffi::PyErr_Restore(class, value, traceback);
    }
    Raised
}

fn class_of(exception: &Exception) -> Outcome<Object> {
    // SAFETY: a text is followed by a zero.
    let name = unsafe { CStr::from_ptr(exception.name.as_c()) };
    Object::import(c"builtins")?.borrow().attribute(name)
}

fn add_frame(module: Ref, frame: &Frame, inner: Option<&Object>) -> Outcome<Object> {
    let line = Object::integer(frame.line as i64)?;
    let inner = inner.map_or(builtin!(_Py_NoneStruct), Object::borrow);
    let texts = [&*frame.file, &*frame.function];
    support::call(c"add_frame", &texts, &[line.borrow(), module, inner])
}

/// The arguments do not fit the parameters, whatever their types.
#[cold]
pub fn unbound(export: &Export, call: &Call) -> Raised {
    match ask_about(call, c"binding_error", &[&export.name, &export.declaration]) {
        Ok(message) => raise(ffi::PyExc_TypeError, message.as_str()),
        Err(raised) => raised,
    }
}

/// None of several signatures takes the arguments.
#[cold]
pub fn unmatched(export: &Export, call: &Call) -> Raised {
    let Ok(given) = ask_about(call, c"describe_call", &[]) else {
        return Raised;
    };
    let name = &*export.name;
    let mut message = Message::of(format_args!(
        "no signature of {name}() takes ({given}); its signatures are:"
    ));
    for overload in export.overloads.iter() {
        message = Message::of(format_args!("{message}\n    {name}{}", &*overload.text));
    }
    raise(ffi::PyExc_TypeError, message.as_str())
}

/// One argument is wrong.
#[cold]
pub fn refused(export: &Export, fault: &Fault) -> Raised {
    let (class, describe, flaw) = match fault.reason {
        Reason::Raised => return Raised,
        Reason::Type => (ffi::PyExc_TypeError, c"describe", ""),
        Reason::Flaw(flaw) => (ffi::PyExc_TypeError, c"describe", flaw.text()),
        Reason::ReadOnly => (ffi::PyExc_ValueError, c"describe", "is read-only"),
        Reason::Range => (ffi::PyExc_OverflowError, c"describe_number", ""),
    };
    let Ok(given) = ask(describe, &[], &[fault.value]) else {
        return Raised;
    };
    let rest = match (fault.reason, &fault.expected.form) {
        (Reason::Range, Form::Scalar(dtype)) if dtype.kind == Kind::Signed => {
            let most = i64::MAX >> (64 - 8 * dtype.size);
            Message::of(format_args!(" from {} to {most}, not {given}", -most - 1))
        }
        (Reason::Range, Form::Scalar(dtype)) if dtype.kind == Kind::Unsigned => {
            let most = u64::MAX >> (64 - 8 * dtype.size);
            Message::of(format_args!(" from 0 to {most}, not {given}"))
        }
        _ if flaw.is_empty() => Message::of(format_args!(", not {given}")),
        _ => Message::of(format_args!(", not {given} that {flaw}")),
    };
    let message = Message::of(format_args!(
        "{}() {}argument '{}' must be {}{rest}",
        &*export.name,
        if fault.in_tuple { "an item of " } else { "" },
        &*export.parameters[fault.parameter].name,
        &*fault.expected.text,
    ));
    raise(class, message.as_str())
}

fn ask_about(call: &Call, function: &CStr, texts: &[&str]) -> Outcome<Message> {
    let values = Object::tuple(call.values.iter().map(|value| Ok(value.own())))?;
    let keywords = call.keywords.unwrap_or(builtin!(_Py_NoneStruct));
    ask(function, texts, &[keywords, values.borrow()])
}

/// Calls a function of support.py that returns a string.
fn ask(function: &CStr, texts: &[&str], objects: &[Ref]) -> Outcome<Message> {
    let answer = support::call(function, texts, objects)?;
    // SAFETY: the bytes are UTF-8, and the answer outlives them.
    let text = unsafe { str::from_utf8_unchecked(&*object::utf8(answer.borrow())?) };
    Ok(Message::of(format_args!("{text}")))
}
