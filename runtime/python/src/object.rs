//! References to Python objects.

use core::cell::Cell;
use core::ffi::{CStr, c_char, c_int};
use core::mem::ManuallyDrop;
use core::ptr::{self, NonNull};

use pycc_core::message::Message;

use crate::ffi::{self, PyObject};

/// A Python exception has been set.
pub struct Raised;

pub type Outcome<T> = Result<T, Raised>;

/// A borrowed reference. Whoever stores one must know what keeps its object alive.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Ref(NonNull<PyObject>);

/// A `Ref` to one of CPython's static objects.
macro_rules! builtin {
    ($name:ident) => {
        $crate::object::Ref::fixed(&raw mut $crate::ffi::$name)
    };
}
pub(crate) use builtin;

impl Ref {
    pub fn fixed(object: *mut PyObject) -> Self {
        Self(NonNull::new(object).expect("statics have addresses"))
    }

    pub fn cast<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }

    pub fn class(self) -> Self {
        // SAFETY: every object starts with a head, whose type is never null.
        Self(unsafe { NonNull::new_unchecked((*self.0.as_ptr()).ob_type.cast_mut()) })
    }

    pub fn is_instance(self, class: Self) -> bool {
        // SAFETY: `PyType_IsSubtype` only compares its second argument with the first one's bases.
        self.class() == class || unsafe { ffi::PyType_IsSubtype(self.class(), class) } != 0
    }

    pub fn own(self) -> Object {
        ffi::Py_IncRef(self);
        Object(self)
    }

    pub fn attribute(self, name: &CStr) -> Outcome<Object> {
        // SAFETY: the name ends with a zero.
        unsafe { ffi::PyObject_GetAttrString(self, name.as_ptr()) }.ok_or(Raised)
    }

    pub fn call(self, arguments: &[Self]) -> Outcome<Object> {
        let arguments = Object::tuple(arguments.iter().map(|it| Ok(it.own())))?;
        // SAFETY: the arguments are a tuple.
        unsafe { ffi::PyObject_CallObject(self, arguments.borrow()) }.ok_or(Raised)
    }
}

/// An owned reference.
#[repr(transparent)]
pub struct Object(Ref);

impl Object {
    pub fn borrow(&self) -> Ref {
        self.0
    }

    /// Keeps the object for good, or hands it to a function that steals it.
    pub fn leak(self) -> Ref {
        ManuallyDrop::new(self).0
    }

    #[inline(never)]
    pub fn string(text: &str) -> Outcome<Self> {
        // SAFETY: the pointer and length are those of a `str`.
        unsafe { ffi::PyUnicode_FromStringAndSize(text.as_ptr(), text.len() as isize) }
            .ok_or(Raised)
    }

    pub fn integer(value: i64) -> Outcome<Self> {
        ffi::PyLong_FromLongLong(value).ok_or(Raised)
    }

    pub fn tuple(items: impl ExactSizeIterator<Item = Outcome<Self>>) -> Outcome<Self> {
        let tuple = ffi::PyTuple_New(items.len() as isize).ok_or(Raised)?;
        for (index, item) in items.enumerate() {
            check(ffi::PyTuple_SetItem(tuple.0, index as isize, item?))?;
        }
        Ok(tuple)
    }

    pub fn import(name: &CStr) -> Outcome<Self> {
        // SAFETY: the name ends with a zero.
        unsafe { ffi::PyImport_ImportModule(name.as_ptr()) }.ok_or(Raised)
    }

    /// Runs Python source in new globals, which have `module`. Returns its value, then the globals.
    ///
    /// # Safety
    /// The source ends with a zero.
    pub unsafe fn run(source: *const c_char, start: c_int) -> Outcome<(Self, Self)> {
        let globals = ffi::PyDict_New().ok_or(Raised)?;
        let builtins = Self::import(c"builtins")?;
        // SAFETY: the caller vouches for the source, and the rest are code and a dict.
        let value = unsafe {
            check(ffi::PyDict_SetItemString(
                globals.0,
                c"__builtins__".as_ptr(),
                builtins.0,
            ))?;
            check(ffi::PyDict_SetItemString(
                globals.0,
                c"module".as_ptr(),
                crate::module::current(),
            ))?;
            let code = ffi::Py_CompileString(source, c"<pycc>".as_ptr(), start).ok_or(Raised)?;
            ffi::PyEval_EvalCode(code.0, globals.0, globals.0)
        };
        Ok((value.ok_or(Raised)?, globals))
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: this reference is ours to give up.
        unsafe { ffi::Py_DecRef(self.0) }
    }
}

/// For the functions of CPython that return a negative number when they raise.
pub fn check(status: c_int) -> Outcome<()> {
    if status < 0 { Err(Raised) } else { Ok(()) }
}

/// Does some work while an exception is set, which it leaves as it was.
pub fn despite_error<T>(work: impl FnOnce() -> T) {
    let (mut class, mut value, mut traceback) = (None, None, None);
    // SAFETY: `PyErr_Restore` gets what `PyErr_Fetch` gave, and drops any other exception.
    unsafe {
        ffi::PyErr_Fetch(&mut class, &mut value, &mut traceback);
        work();
        ffi::PyErr_Restore(class, value, traceback);
    }
}

/// A static that only the holder of the GIL uses.
#[repr(transparent)]
pub struct Global<T>(pub Cell<Option<T>>);

// SAFETY: all of this crate runs with the GIL held.
unsafe impl<T> Sync for Global<T> {}

impl<T: Copy> Global<T> {
    pub const fn new() -> Self {
        Self(Cell::new(None))
    }

    pub fn get_or(&self, make: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        if let Some(known) = self.0.get() {
            return Ok(known);
        }
        let made = make()?;
        self.0.set(Some(made));
        Ok(made)
    }
}

/// The bytes of a `str`, which last as long as it does.
pub fn utf8(text: Ref) -> Outcome<*const [u8]> {
    let mut size = 0;
    match ffi::PyUnicode_AsUTF8AndSize(text, &mut size) {
        bytes if bytes.is_null() => Err(Raised),
        bytes => Ok(ptr::slice_from_raw_parts(bytes, size as usize)),
    }
}

/// A copy of a `str`.
pub fn message(text: Object) -> Outcome<Message> {
    // SAFETY: the bytes are UTF-8, and the object outlives them.
    let text = unsafe { str::from_utf8_unchecked(&*utf8(text.borrow())?) };
    Ok(Message::of(format_args!("{text}")))
}
