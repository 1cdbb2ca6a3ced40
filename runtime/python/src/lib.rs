//! The runtime of an extension module, on the stable ABI of CPython 3.11.
//!
//! The compiler writes tables that describe the exports, and two kinds of one-line function:
//! `PyInit_*`, which calls `pycc_python_init`, and for each export one that reserves stack space
//! and calls `pycc_python_call`, or its like in `exchange`.
//!
//! Every function of this crate runs with the GIL held; those that compiled code calls take it
//! first. That is what makes the calls into CPython sound, and the statics safe to share.

#![no_std]

mod arguments;
mod arrays;
mod call;
mod errors;
mod exact;
mod exceptions;
mod exchange;
mod ffi;
mod gil;
mod hash;
mod holder;
mod kernels;
mod lenient;
mod module;
mod numpy;
mod object;
mod results;
mod scalars;
mod support;
mod tables;
mod ufuncs;

use pycc_core::context::{Context, Poll, pycc_unwind};
use pycc_core::message::Message;

use gil::Gil;
use object::{Object, Outcome, builtin};

/// # Safety
/// `values` has the slots of each number in the site's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_print(context: &mut Context, site: i32, values: *const u64) -> i32 {
    let (mut text, _gil) = (Message::new(), Gil::take());
    let place = context.site(site);
    // SAFETY: the caller vouches for the values.
    let printed = match (unsafe { text.fill(&place.text, values) }, place.exception) {
        (Ok(()), None) => write(text.as_str()),
        (Ok(()), Some(class)) => exceptions::report(text.as_str(), class, place.frames.first()),
        (Err(_), _) => Err(errors::no_memory()),
    };
    if printed.is_err() {
        exceptions::adopt(context);
        pycc_unwind(context, site);
    }
    printed.is_err().into()
}

/// An empty text flushes the stream.
fn write(text: &str) -> Outcome<()> {
    // SAFETY: the name ends with a zero.
    let stream = unsafe { ffi::PySys_GetObject(c"stdout".as_ptr()) };
    let Some(stream) = stream.filter(|&it| it != builtin!(_Py_NoneStruct)) else {
        return Ok(());
    };
    let method = if text.is_empty() { c"flush" } else { c"write" };
    let method = stream.own().borrow().attribute(method)?;
    match text {
        "" => method.borrow().call(&[]),
        _ => method.borrow().call(&[Object::string(text)?.borrow()]),
    }
    .map(drop)
}

/// Runs Python's signal handlers, which may raise.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_poll(context: &mut Context) -> i32 {
    let poll = context.poll();
    if poll != Poll::Look || !gil::is_due(|now| core::mem::replace(&mut context.looked, now)) {
        return (poll == Poll::GiveUp).into();
    }
    let _gil = Gil::take();
    let has_raised = ffi::PyErr_CheckSignals() != 0;
    if has_raised {
        exceptions::adopt(context);
    }
    has_raised.into()
}
