//! Calls into Python source, which is compiled when it is first needed.

use core::ffi::CStr;

use crate::ffi;
use crate::object::{Global, Object, Outcome, Raised, Ref};

pub static SUPPORT: Script = Script::new(concat!(include_str!("support.py"), "\0"));

pub struct Script {
    /// It ends with a zero. With two it is not merged with other strings, so the linker can drop it.
    source: &'static str,
    globals: Global<Ref>,
}

/// Calls a function of support.py that returns a bool.
pub fn test(name: &CStr, objects: &[Ref]) -> Outcome<bool> {
    Ok(ffi::PyObject_IsTrue(call(name, &[], objects)?.borrow()) != 0)
}

pub fn call(name: &CStr, texts: &[&str], objects: &[Ref]) -> Outcome<Object> {
    SUPPORT.call(name, texts, objects)
}

impl Script {
    pub const fn new(source: &'static str) -> Self {
        assert!(matches!(source.as_bytes(), [.., 0]));
        Self {
            source,
            globals: Global::new(),
        }
    }

    /// The interpreter may have been finalized and started again since the last import.
    pub fn forget(&self) {
        self.globals.0.set(None);
    }

    /// Calls a function with some strings, and then some objects.
    #[inline(never)]
    pub fn call(&self, name: &CStr, texts: &[&str], objects: &[Ref]) -> Outcome<Object> {
        let argument = |index: usize| match texts.get(index) {
            Some(text) => Object::string(text),
            None => Ok(objects[index - texts.len()].own()),
        };
        let arguments = Object::tuple((0..texts.len() + objects.len()).map(argument))?;
        // SAFETY: both strings end with a zero, the globals are a dict that is kept for good, and
        // the arguments are a tuple.
        unsafe {
            let compile = || {
                let (_, globals) = Object::run(self.source.as_ptr().cast(), ffi::PY_FILE_INPUT)?;
                Ok(globals.leak())
            };
            let function = ffi::PyDict_GetItemString(self.globals.get_or(compile)?, name.as_ptr());
            ffi::PyObject_CallObject(function.ok_or(Raised)?, arguments.borrow()).ok_or(Raised)
        }
    }
}
