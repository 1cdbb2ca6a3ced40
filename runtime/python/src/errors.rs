//! Raising Python's exceptions.

use core::ffi::CStr;

use pycc_core::message::Message;
use pycc_core::tables::Kind;

use crate::arguments::{Fault, Reason};
use crate::call::Call;
use crate::object::{self, Object, Outcome, Raised, Ref, builtin};
use crate::tables::{Export, Form, Overload};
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

/// The arguments do not fit the parameters, whatever their types.
#[cold]
pub fn unbound(export: &Export, call: &Call) -> Raised {
    let texts = [&*export.name, &*export.declaration];
    let keywords = call.keywords.unwrap_or(builtin!(_Py_NoneStruct));
    let first = call.receiver.as_slice();
    let value = |index: usize| {
        first
            .get(index)
            .unwrap_or_else(|| &call.values[index - first.len()])
    };
    Object::tuple((0..first.len() + call.values.len()).map(|index| Ok(value(index).own())))
        .and_then(|values| ask(c"binding_error", &texts, &[keywords, values.borrow()]))
        .map_or(Raised, |said| raise(ffi::PyExc_TypeError, said.as_str()))
}

/// None of several signatures takes the arguments.
#[cold]
pub fn unmatched(
    export: &'static Export,
    fault_of: &mut dyn FnMut(&'static Overload) -> Option<Fault>,
) -> Raised {
    let name = &*export.name;
    let mut message = Message::of(format_args!(
        "no signature of {name}() takes these arguments:"
    ));
    for overload in export.overloads.iter() {
        if let Some(fault) = fault_of(overload) {
            let Ok(why) = explain(export, &fault) else {
                return Raised;
            };
            message = Message::of(format_args!("{message}\n    {}: {why}", &*overload.text));
        }
    }
    raise(ffi::PyExc_TypeError, message.as_str())
}

/// One argument is wrong.
#[cold]
pub fn refused(export: &Export, fault: &Fault) -> Raised {
    let class = match fault.reason {
        Reason::ReadOnly => ffi::PyExc_ValueError,
        Reason::Range => ffi::PyExc_OverflowError,
        Reason::Raised | Reason::Type | Reason::Flaw(_) | Reason::Repeated => ffi::PyExc_TypeError,
    };
    explain(export, fault).map_or(Raised, |why| {
        let message = Message::of(format_args!("{}() {why}", &*export.name));
        raise(class, message.as_str())
    })
}

/// "argument 'x' must be ..., not ...".
fn explain(export: &Export, fault: &Fault) -> Outcome<Message> {
    let (describe, flaw) = match fault.reason {
        Reason::Raised => return Err(Raised),
        Reason::Type => (c"describe", ""),
        Reason::Flaw(flaw) => (c"describe", flaw.text()),
        Reason::ReadOnly => (c"describe", "is read-only"),
        Reason::Range => (c"describe_number", ""),
        Reason::Repeated => (
            c"describe",
            "is also passed in another role, and may be changed",
        ),
    };
    let name = &*export.parameters[fault.parameter].name;
    let Some(expected) = fault.expected else {
        return Ok(Message::of(format_args!(
            "argument '{name}' must keep its default, since the signature leaves it out"
        )));
    };
    let given = ask(describe, &[], &[fault.value.borrow()])?;
    let rest = match (fault.reason, &expected.form) {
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
    let (part, expected) = (&fault.place, &*expected.text);
    Ok(Message::of(format_args!(
        "{part}argument '{name}' must be {expected}{rest}"
    )))
}

/// Calls a function of support.py that returns a string.
fn ask(function: &CStr, texts: &[&str], objects: &[Ref]) -> Outcome<Message> {
    object::message(support::call(function, texts, objects)?)
}
