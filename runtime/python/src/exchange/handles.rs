//! Instances of exported classes, and generators: Python objects that each hold one of ours.

use core::ffi::{c_int, c_void};
use core::ptr;

use pycc_core::object::{self as heap, pycc_release_object};

use super::addresses;
use super::classes::CLASSES;
use super::loans::Settlement;
use crate::arguments::Reason;
use crate::ffi::{self, PyMethodDef, PyObject, PyType_Slot, PyType_Spec};
use crate::object::{Global, Object, Outcome, Raised, Ref, builtin, check, despite_error};
use crate::tables::{Class, Export, ExportedClass};
use crate::{errors, module};

#[repr(C)]
struct Handle {
    head: PyObject,
    /// Null in a generator that has been closed.
    object: heap::Object,
    /// Python's class does not tell, since `__class__` can be assigned.
    class: *const Class,
    /// Its key in `HANDLES`, kept so that leaving needs no memory.
    key: Option<Object>,
}

/// A dict from the address of each object that has a handle to the address of that.
static HANDLES: Global<Ref> = Global::new();

/// The thread that is in a call with a handle among its arguments.
static RUNNING: Global<libc::pthread_t> = Global::new();

/// Set while that call may run without the GIL.
static UNLOCKED: Global<()> = Global::new();

/// The interpreter may have been finalized and started again since the last import.
pub fn forget() {
    HANDLES.0.set(None);
}

/// Python code can run during a call: a signal handler, a stream that is printed to, or another
/// thread. Objects may share parts, so none of it may use any handle until the call ends.
#[derive(Clone, Copy)]
pub enum Turn {
    Instance,
    Generator,
}

pub struct Running;

impl Turn {
    #[inline(always)]
    pub fn take(self, export: &Export) -> Outcome<Running> {
        // SAFETY: this has no preconditions.
        let thread = unsafe { libc::pthread_self() };
        while let Some(running) = RUNNING.0.get() {
            if running == thread {
                return Err(self.refuse());
            }
            pause();
            check(ffi::PyErr_CheckSignals())?;
        }
        RUNNING.0.set(Some(thread));
        UNLOCKED.0.set(export.unlock.map(drop));
        Ok(Running)
    }

    fn refuse(self) -> Raised {
        match self {
            Self::Generator => errors::raise(ffi::PyExc_ValueError, "generator already executing"),
            Self::Instance => errors::raise(
                ffi::PyExc_RuntimeError,
                "the objects of this module are in use by a call that has not returned",
            ),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.0.set(None);
        UNLOCKED.0.set(None);
    }
}

fn pause() {
    // SAFETY: nothing of Python's is used until the GIL is held again.
    unsafe {
        let state = ffi::PyEval_SaveThread();
        libc::usleep(100);
        ffi::PyEval_RestoreThread(state);
    }
}

/// Whether another thread may be counting references to the objects of handles at this moment.
#[inline(always)]
fn are_in_use() -> bool {
    // SAFETY: this has no preconditions.
    UNLOCKED.0.get().is_some() && RUNNING.0.get() != Some(unsafe { libc::pthread_self() })
}

/// Comes before changing such a count.
#[inline(always)]
pub fn wait() {
    while are_in_use() {
        pause();
    }
}

/// # Safety
/// `slots` has room for an object.
#[inline(always)]
pub unsafe fn pass(value: Ref, class: &Class, slots: *mut u64) -> Result<Turn, Reason> {
    // SAFETY: only handles have this destructor, and the caller vouches for the slot.
    unsafe {
        let slot = |slot| ffi::PyType_GetSlot(value.class(), slot);
        let handle = value.cast::<Handle>();
        let is_handle =
            class.own.0.get() == Some(value.class()) || slot(ffi::PY_TP_DEALLOC) == free as _;
        if !is_handle || !ptr::eq((*handle).class, class) {
            return Err(Reason::Type);
        }
        while are_in_use() {
            pause();
            check(ffi::PyErr_CheckSignals())?;
        }
        if (*handle).object.is_null() {
            return Err(errors::raise(ffi::PyExc_StopIteration, "").into());
        }
        heap::retain((*handle).object);
        slots.cast::<heap::Object>().write((*handle).object);
    }
    Ok(if class.is_generator != 0 {
        Turn::Generator
    } else {
        Turn::Instance
    })
}

/// CPython has checked a receiver's class, so only assigning to `__class__` can have fooled it.
#[cold]
pub fn refused(reason: Reason) -> Raised {
    match reason {
        Reason::Raised => Raised,
        _ => errors::raise(
            ffi::PyExc_TypeError,
            "this object was made by another class",
        ),
    }
}

/// # Safety
/// `slots` holds an object of this class.
pub unsafe fn object(class: &'static Class, slots: *const u64) -> Outcome<Object> {
    let handles = HANDLES.get_or(|| Ok(ffi::PyDict_New().ok_or(Raised)?.leak()))?;
    // SAFETY: the caller vouches for the object. The dict has the addresses of live handles, and
    // the class is one that `add` made, whose instances start as zeros.
    unsafe {
        let object = slots.cast::<heap::Object>().read();
        let key = addresses::number(object)?;
        if let Some(known) = ffi::PyDict_GetItem(handles, key.borrow()) {
            return Ok(Ref::fixed(ffi::PyLong_AsVoidPtr(known).cast()).own());
        }
        let made = ffi::PyType_GenericAlloc(class.own()?, 0).ok_or(Raised)?;
        let handle = made.borrow().cast::<Handle>();
        check(ffi::PyDict_SetItem(
            handles,
            key.borrow(),
            addresses::number(handle)?.borrow(),
        ))?;
        heap::retain(object);
        ((*handle).object, (*handle).class, (*handle).key) = (object, class, Some(key));
        Ok(made)
    }
}

/// # Safety
/// It is a handle.
unsafe fn let_go(handle: Ref) {
    let (handle, _settlement) = (handle.cast::<Handle>(), Settlement);
    // SAFETY: the caller vouches for the handle, which has a reference to any object in it.
    unsafe {
        if let (Some(key), Some(handles)) = ((*handle).key.take(), HANDLES.0.get()) {
            despite_error(|| ffi::PyDict_DelItem(handles, key.borrow()));
        }
        let object = core::mem::take(&mut (*handle).object);
        wait();
        pycc_release_object(object);
    }
}

/// # Safety
/// It is a handle that nothing refers to.
unsafe extern "C" fn free(handle: Ref) {
    let class = handle.class();
    // SAFETY: `PyType_GenericAlloc` made it, with a reference to its class.
    unsafe {
        let_go(handle);
        ffi::PyObject_Free(handle.cast());
        ffi::Py_DecRef(class);
    }
}

/// # Safety
/// It is a handle.
unsafe extern "C" fn close(generator: Ref, _: Option<Ref>) -> Option<Object> {
    // SAFETY: CPython has checked the class.
    unsafe { let_go(generator) };
    Some(builtin!(_Py_NoneStruct).own())
}

/// # Safety
/// The arguments are those of a `tp_new`.
unsafe extern "C" fn new(class: Ref, arguments: Ref, keywords: Option<Ref>) -> Option<Object> {
    let mut classes = module::extension()?.exported_classes.iter();
    let exported = classes.find(|it| it.class.own.0.get() == Some(class));
    let Some(constructor) = exported.and_then(|it| it.constructor) else {
        errors::raise(ffi::PyExc_TypeError, "this class cannot be instantiated");
        return None;
    };
    // SAFETY: the definition is static, and CPython vouches for the arguments.
    unsafe {
        let function = ffi::PyCFunction_NewEx(constructor, class, None)?;
        ffi::PyObject_Call(function.borrow(), arguments, keywords)
    }
}

const OF_GENERATORS: &[PyMethodDef] = &[
    PyMethodDef {
        ml_name: c"close".as_ptr(),
        ml_meth: close as _,
        ml_flags: ffi::METH_NOARGS,
        ml_doc: c"End the generator, and free what it holds.".as_ptr(),
    },
    PyMethodDef::END,
];

/// Makes the Python class.
pub fn add(module: Ref, exported: &'static ExportedClass) -> Outcome<()> {
    let mut slots: [(c_int, *const c_void); 6] = [
        (ffi::PY_TP_DEALLOC, free as _),
        (ffi::PY_TP_NEW, new as _),
        (ffi::PY_TP_DOC, exported.doc.as_c().cast()),
        (ffi::PY_TP_ITER, ffi::PyObject_SelfIter as _),
        (ffi::PY_TP_METHODS, OF_GENERATORS.as_ptr().cast()),
        (0, ptr::null()),
    ];
    if exported.constructor.is_some() {
        slots[3] = slots[5];
    }
    let slots = slots.map(|(slot, pfunc)| PyType_Slot { slot, pfunc });
    let spec = PyType_Spec {
        name: exported.name.as_c(),
        basicsize: size_of::<Handle>() as c_int,
        itemsize: 0,
        flags: 0,
        slots: slots.as_ptr(),
    };
    // SAFETY: the slots end with zeros, and the name and all definitions are static.
    unsafe {
        let class = ffi::PyType_FromSpec(&spec).ok_or(Raised)?.leak();
        exported.class.own.0.set(Some(class));
        let members = Object::tuple(exported.members.iter().map(|member| {
            let function = match &*member.role {
                "static" => ffi::PyCFunction_NewEx(&member.definition, module, None),
                _ => ffi::PyDescr_NewMethod(class, &member.definition),
            };
            Object::tuple([Object::string(&member.role), function.ok_or(Raised)].into_iter())
        }))?;
        (CLASSES.call(c"furnish", &[], &[module, class, members.borrow()])).map(drop)
    }
}
