//! Calls into support.py, which is compiled when it is first needed.

use core::ffi::CStr;

use crate::ffi;
use crate::object::{Global, Object, Outcome, Raised, Ref};

const SOURCE: &str = concat!(include_str!("support.py"), "\0");

static GLOBALS: Global<Ref> = Global::new();

/// The interpreter may have been finalized and started again since the last import.
pub fn forget() {
    GLOBALS.0.set(None);
}

/// Calls a function that returns a bool.
pub fn test(name: &CStr, objects: &[Ref]) -> Outcome<bool> {
    Ok(ffi::PyObject_IsTrue(call(name, &[], objects)?.borrow()) != 0)
}

/// Calls a function with some strings, and then some objects.
#[inline(never)]
pub fn call(name: &CStr, texts: &[&str], objects: &[Ref]) -> Outcome<Object> {
    let argument = |index: usize| match texts.get(index) {
        Some(text) => Object::string(text),
        None => Ok(objects[index - texts.len()].own()),
    };
    let arguments = Object::tuple((0..texts.len() + objects.len()).map(argument))?;
    // SAFETY: both strings end with a zero, the globals are a dict that is kept for good, and the
    // arguments are a tuple.
    unsafe {
        let compile = || {
            Ok(Object::run(SOURCE.as_ptr().cast(), ffi::PY_FILE_INPUT)?
                .1
                .leak())
        };
        let function = ffi::PyDict_GetItemString(GLOBALS.get_or(compile)?, name.as_ptr());
        ffi::PyObject_CallObject(function.ok_or(Raised)?, arguments.borrow()).ok_or(Raised)
    }
}
