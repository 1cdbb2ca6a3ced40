//! Creating the module.

use core::ffi::c_int;
use core::ptr;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use pycc_core::context::Context;
use pycc_core::{cpu, memory};

use crate::ffi::{self, PyMethodDef, PyModuleDef, PyModuleDef_Slot, PyObject};
use crate::object::{self, Global, Object, Outcome, Raised, Ref, builtin, check};
use crate::tables::Extension;
use crate::{errors, exact, exceptions, support};

/// The position of the CPU level that runs.
pub static LEVEL: AtomicUsize = AtomicUsize::new(0);

static EXTENSION: Global<&'static Extension> = Global::new();

/// The latest module object that was made of it.
static MODULE: Global<Ref> = Global::new();

pub fn current() -> Ref {
    MODULE.0.get().unwrap_or(builtin!(_Py_NoneStruct))
}

pub fn extension() -> Option<&'static Extension> {
    EXTENSION.0.get()
}

/// Set once the initializer has run. The module may be imported again, but its tables stay.
static STARTED: Global<()> = Global::new();

static mut DEFINITION: PyModuleDef = PyModuleDef {
    m_base: [1, 0, 0, 0, 0],
    m_name: ptr::null(),
    m_doc: ptr::null(),
    m_size: 0,
    m_methods: ptr::null(),
    m_slots: SLOTS.as_ptr(),
    m_traverse: ptr::null(),
    m_clear: ptr::null(),
    m_free: ptr::null(),
};

const SLOTS: &[PyModuleDef_Slot] = &[
    PyModuleDef_Slot {
        slot: ffi::PY_MOD_EXEC,
        value: execute as _,
    },
    PyModuleDef_Slot {
        slot: 0,
        value: ptr::null(),
    },
];

const FOR_TESTS: &[PyMethodDef] = &[
    PyMethodDef {
        ml_name: c"_pycc_live_allocations".as_ptr(),
        ml_meth: live_allocations as _,
        ml_flags: ffi::METH_NOARGS,
        ml_doc: c"How many of the arrays that this module allocated are alive.".as_ptr(),
    },
    PyMethodDef::END,
];

#[unsafe(no_mangle)]
pub extern "C" fn pycc_python_init(extension: &'static Extension) -> *mut PyObject {
    if is_free_threaded() {
        let reason = "this module uses the stable ABI, which a free-threaded CPython does not have";
        errors::raise(ffi::PyExc_ImportError, reason);
        return ptr::null_mut();
    }
    EXTENSION.0.set(Some(extension));
    // SAFETY: the GIL guards the definition, and all that it points to is static.
    unsafe {
        DEFINITION.m_name = extension.module.name.as_c();
        DEFINITION.m_doc = extension.doc.map_or(ptr::null(), |doc| doc.as_c());
        ffi::PyModuleDef_Init(&raw mut DEFINITION)
    }
}

/// Up to 3.14 such a build imports `.abi3.so` files, although the head of its objects differs.
fn is_free_threaded() -> bool {
    // SAFETY: the name ends with a zero.
    let flags = unsafe { ffi::PySys_GetObject(c"abiflags".as_ptr()) };
    let flags = flags.and_then(|flags| object::message(flags.own()).ok());
    flags.is_some_and(|flags| flags.as_str().as_bytes().contains(&b't'))
}

extern "C" fn execute(module: Ref) -> c_int {
    MODULE.0.set(Some(module.own().leak()));
    support::SUPPORT.forget();
    exact::learn_floats();
    match EXTENSION.0.get().map(|extension| fill(module, extension)) {
        Some(Ok(())) => 0,
        Some(Err(Raised)) | None => -1,
    }
}

/// The functions come last, so that none can be called if the module does not start.
fn fill(module: Ref, extension: &'static Extension) -> Outcome<()> {
    let level = cpu::choose(extension.module)
        .map_err(|reason| errors::raise(ffi::PyExc_ImportError, reason.as_str()))?;
    LEVEL.store(level, Relaxed);
    // SAFETY: the CPU has just been checked, and there are no functions to call yet.
    STARTED.get_or(|| unsafe { Context::initialize(extension.module, exceptions::failed) })?;

    let names = Object::tuple(extension.exports.iter().map(|it| Object::string(&it.name)))?;
    let names = ffi::PySequence_List(names.borrow()).ok_or(Raised)?;
    // SAFETY: both lists of methods are static and end with zeros.
    unsafe {
        check(ffi::PyModule_AddObjectRef(
            module,
            c"__all__".as_ptr(),
            names.borrow(),
        ))?;
        check(ffi::PyModule_AddFunctions(
            module,
            extension.methods.as_ptr(),
        ))?;
        check(ffi::PyModule_AddFunctions(module, FOR_TESTS.as_ptr()))?;
    }
    for export in extension.exports.iter().filter(|it| it.needs_wrapper != 0) {
        support::call(c"wrap", &[&export.name, &export.declaration], &[module])?;
    }
    check(
        extension
            .add_classes
            .map_or(0, |add| add(module, extension)),
    )?;
    check(extension.ufuncs.map_or(0, |it| (it.add)(module, it)))?;
    check(extension.kernels.map_or(0, |it| (it.add)(module, it)))?;
    (extension.errors.iter())
        .try_for_each(|it| support::call(c"expose_errors", &[it], &[module]).map(drop))
}

extern "C" fn live_allocations(_: Ref, _: Option<Ref>) -> Option<Object> {
    ffi::PyLong_FromLongLong(memory::live_allocations() as i64)
}
