//! NumPy's ufunc objects, and the function through which NumPy calls their loops.
//!
//! NumPy may have released the GIL around a loop, which has no way to report an error. It leaves
//! the exception set, and NumPy finds it once it has made all of its calls.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicI64, AtomicUsize};

use pycc_core::loops::{Failure, Loop, Operands};
use pycc_core::message::Message;
use pycc_core::tables::{List, Text};

use crate::ffi::{self, PyObject};
use crate::gil::{self, Gil};
use crate::object::{Object, Outcome, Raised, Ref, builtin};
use crate::support::Script;
use crate::{errors, exceptions, module};

static SCRIPT: Script = Script::new(concat!(include_str!("ufunc_support.py"), "\0\0"));

// tests/boundary/test_abi.py checks these against NumPy's headers, and C's.
const FROM_FUNC_AND_DATA_AND_SIGNATURE_AND_IDENTITY: usize = 42;
const PYUFUNC_NONE: c_int = -1;
const PYUFUNC_REORDERABLE_NONE: c_int = -2;
const PYUFUNC_IDENTITY_VALUE: c_int = -3;
const NPY_ITER_WRITEONLY: c_int = 0x4_0000;
const NPY_ITER_ALIGNED: c_int = 0x10_0000;
const NPY_ITER_UPDATEIFCOPY: c_int = 0x80_0000;
const NPY_ITER_ALLOCATE: c_int = 0x100_0000;
const NPY_ITER_NO_SUBTYPE: c_int = 0x200_0000;
const NPY_ITER_NO_BROADCAST: c_int = 0x800_0000;

/// Every floating-point flag that NumPy warns of.
const FE_WARNINGS: c_int = if cfg!(target_arch = "x86_64") {
    0x1d
} else {
    0xf
};

unsafe extern "C" {
    safe fn fetestexcept(flags: c_int) -> c_int;
    safe fn feclearexcept(flags: c_int) -> c_int;
}

/// Only its first fields.
#[repr(C)]
struct PyUFuncObject {
    ob_base: PyObject,
    unused: [usize; 20],
    op_flags: *mut c_int,
}

#[repr(C)]
pub struct Ufuncs {
    pub add: extern "C" fn(Ref, &'static Ufuncs) -> c_int,
    all: List<Ufunc>,
}

#[repr(C)]
struct Ufunc {
    name: Text,
    doc: Option<&'static Text>,
    layout: Option<&'static Text>,
    /// A Python expression: a number, `None` or `'reorderable'`.
    identity: Text,
    /// The `type_num` of each operand of each loop.
    types: Text,
    /// `pycc_python_loop`, for each loop.
    functions: List<*const c_void>,
    loops: List<&'static Loop>,
    core_dimensions: usize,
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_python_add_ufuncs(module: Ref, ufuncs: &'static Ufuncs) -> c_int {
    SCRIPT.forget();
    pycc_core::object::expect_threads();
    let add = |ufunc: &'static Ufunc| {
        let made = ufunc.make(SCRIPT.call(c"api", &[], &[])?.borrow())?;
        SCRIPT
            .call(c"adopt", &[], &[made.borrow(), module])
            .map(drop)
    };
    ufuncs.all.iter().try_for_each(add).map_or(-1, |()| 0)
}

impl Ufunc {
    /// `api` is the capsule of NumPy's table of functions for ufuncs.
    fn make(&'static self, api: Ref) -> Outcome<Object> {
        type Constructor = unsafe extern "C" fn(
            *const *const c_void,
            *const &Loop,
            *const c_char,
            c_int,
            c_int,
            c_int,
            c_int,
            *const c_char,
            *const c_char,
            c_int,
            *const c_char,
            Option<Ref>,
        ) -> Option<Object>;
        let (inputs, operands) = (self.loops[0].inputs, self.loops[0].operands.len());
        let text = |it: Option<&Text>| it.map_or(ptr::null(), Text::as_c);
        // SAFETY: the capsule holds the table, whose item has this type. All that NumPy keeps a
        // pointer to is static, and a ufunc has flags for each operand.
        unsafe {
            let (identity, _) = Object::run(self.identity.as_c(), ffi::PY_EVAL_INPUT)?;
            let (kind, identity) = match identity.borrow() {
                none if none == builtin!(_Py_NoneStruct) => (PYUFUNC_NONE, None),
                word if word.class() == builtin!(PyUnicode_Type) => {
                    (PYUFUNC_REORDERABLE_NONE, None)
                }
                value => (PYUFUNC_IDENTITY_VALUE, Some(value)),
            };
            let table = ffi::PyCapsule_GetPointer(api, ptr::null()).cast::<Constructor>();
            table.as_ref().ok_or(Raised)?;
            let ufunc = table
                .add(FROM_FUNC_AND_DATA_AND_SIGNATURE_AND_IDENTITY)
                .read()(
                self.functions.as_ptr(),
                self.loops.as_ptr(),
                self.types.as_c(),
                self.loops.len() as c_int,
                inputs as c_int,
                (operands - inputs) as c_int,
                kind,
                self.name.as_c(),
                text(self.doc),
                0,
                text(self.layout),
                identity,
            )
            .ok_or(Raised)?;
            // By default NumPy lets an output be the very same array as an input, which suits only
            // a function that reads each element before it writes that one.
            let flags = (*ufunc.borrow().cast::<PyUFuncObject>()).op_flags;
            for output in (inputs..operands).filter(|_| self.core_dimensions > 0) {
                flags.add(output).write(
                    NPY_ITER_WRITEONLY
                        | NPY_ITER_ALIGNED
                        | NPY_ITER_UPDATEIFCOPY
                        | NPY_ITER_ALLOCATE
                        | NPY_ITER_NO_SUBTYPE
                        | NPY_ITER_NO_BROADCAST,
                );
            }
            Ok(ufunc)
        }
    }
}

/// # Safety
/// NumPy calls it, with the data that goes with the operands' types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_loop(
    args: *const *mut u8,
    dimensions: *const i64,
    steps: *const i64,
    inner: &'static Loop,
) {
    if is_exception_set() {
        return;
    }
    let operands = Operands {
        args,
        dimensions,
        steps,
    };
    // SAFETY: NumPy vouches for the operands, and the level was chosen for this CPU.
    let outcome = unsafe {
        inner.run(module::LEVEL.load(Relaxed), operands, true, |failure| {
            raising(|| raise(inner, &failure));
        })
    };
    if fetestexcept(FE_WARNINGS) != 0 {
        feclearexcept(FE_WARNINGS);
    }
    if outcome.is_ok() && gil::is_due(note_look) {
        raising(|| _ = ffi::PyErr_CheckSignals());
    }
}

/// When a loop last ended with a look for signals. NumPy may split a long call into loops that
/// are each too short to look for themselves.
static LOOKED: AtomicI64 = AtomicI64::new(0);

/// Threads share it, so it is written only when it changes.
fn note_look(now: i64) -> i64 {
    match LOOKED.load(Relaxed) {
        same if same == now => same,
        _ => LOOKED.swap(now, Relaxed),
    }
}

/// Which word of a thread's state holds its exception, once a loop has raised one. Otherwise 0.
///
/// The stable ABI can tell only with the GIL. NumPy may make millions of calls after an error, and
/// each would wait for any thread that has it.
static EXCEPTION_WORD: AtomicUsize = AtomicUsize::new(0);

/// A thread's state is longer than this in every version of CPython.
const SEARCHED_WORDS: usize = 24;

#[inline(always)]
fn is_exception_set() -> bool {
    let word = EXCEPTION_WORD.load(Relaxed);
    if word == 0 {
        return false;
    }
    // SAFETY: only this thread writes that word. A daemon thread has no state once Python has ended.
    unsafe {
        let state = ffi::PyGILState_GetThisThreadState();
        !state.is_null() && state.add(word).read().is_some()
    }
}

fn raise(inner: &Loop, failure: &Failure) {
    match failure {
        Failure::Raised(context) => exceptions::failed(context),
        Failure::Refused(operand, flaw) => {
            let (name, operand, flaw) = (&*inner.name, &*operand.name, flaw.text());
            let message = Message::of(format_args!("{name}() argument '{operand}' {flaw}"));
            errors::raise(ffi::PyExc_ValueError, message.as_str())
        }
    };
}

/// Takes the GIL for something that may raise, unless an earlier loop has.
#[cold]
fn raising(step: impl FnOnce()) {
    let _gil = Gil::take();
    if ffi::PyErr_Occurred().is_none() {
        step();
        find_exception_word();
    }
}

fn find_exception_word() {
    let (mut class, mut value, mut traceback) = (None, None, None);
    // SAFETY: `PyErr_Restore` gets what `PyErr_Fetch` gave, and the words are within the state.
    unsafe {
        let state = ffi::PyGILState_GetThisThreadState();
        let words = || -> [_; SEARCHED_WORDS] { core::array::from_fn(|it| state.add(it).read()) };
        ffi::PyErr_Fetch(&mut class, &mut value, &mut traceback);
        let (without, error) = (words(), value.as_ref().map(Object::borrow));
        ffi::PyErr_Restore(class, value, traceback);
        let mut pairs = without.into_iter().zip(words());
        if let Some(word) = pairs.position(|pair| error.is_some() && pair == (None, error)) {
            EXCEPTION_WORD.store(word, Relaxed);
        }
    }
}
