//! The part of CPython's stable ABI that is used, as tests/boundary/test_abi.py checks it.
//!
//! A `Ref` is a borrowed reference and an `Object` an owned one, so most functions are safe.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;

use crate::object::{Object, Ref};

pub const METH_NOARGS: c_int = 0x4;
pub const PY_MOD_EXEC: c_int = 2;
pub const PY_FILE_INPUT: c_int = 257;
pub const PY_EVAL_INPUT: c_int = 258;
pub const PY_TP_DEALLOC: c_int = 52;
pub const PY_TP_DOC: c_int = 56;
pub const PY_TP_ITER: c_int = 62;
pub const PY_TP_METHODS: c_int = 64;
pub const PY_TP_NEW: c_int = 65;
pub const PYBUF_RECORDS_RO: c_int = 0x1c;

#[repr(C)]
pub struct PyObject {
    pub unused_count: isize,
    pub ob_type: *const PyObject,
}

#[repr(C)]
pub struct PyMethodDef {
    pub ml_name: *const c_char,
    pub ml_meth: *const c_void,
    pub ml_flags: c_int,
    pub ml_doc: *const c_char,
}

impl PyMethodDef {
    /// Ends a list of them.
    pub const END: Self = Self {
        ml_name: ptr::null(),
        ml_meth: ptr::null(),
        ml_flags: 0,
        ml_doc: ptr::null(),
    };
}

#[repr(C)]
pub struct PyModuleDef_Slot {
    pub slot: c_int,
    pub value: *const c_void,
}

#[repr(C)]
pub struct PyModuleDef {
    /// `PyModuleDef_Base`: an object's head and three fields that start as zero.
    pub m_base: [usize; 5],
    pub m_name: *const c_char,
    pub m_doc: *const c_char,
    pub m_size: isize,
    pub m_methods: *const PyMethodDef,
    pub m_slots: *const PyModuleDef_Slot,
    pub m_traverse: *const c_void,
    pub m_clear: *const c_void,
    pub m_free: *const c_void,
}

#[repr(C)]
pub struct PyType_Slot {
    pub slot: c_int,
    pub pfunc: *const c_void,
}

#[repr(C)]
pub struct PyType_Spec {
    pub name: *const c_char,
    pub basicsize: c_int,
    pub itemsize: c_int,
    pub flags: c_int,
    pub slots: *const PyType_Slot,
}

#[repr(C)]
pub struct Py_buffer {
    pub buf: *mut u8,
    pub obj: *mut PyObject,
    pub len: isize,
    pub itemsize: isize,
    pub readonly: c_int,
    pub ndim: c_int,
    pub format: *const c_char,
    pub shape: *const i64,
    pub strides: *const i64,
    pub suboffsets: *const isize,
    pub internal: *mut c_void,
}

unsafe extern "C" {
    pub static mut _Py_NoneStruct: PyObject;
    pub static mut _Py_NotImplementedStruct: PyObject;
    pub static mut PyBool_Type: PyObject;
    pub static mut PyBytes_Type: PyObject;
    pub static mut PyDict_Type: PyObject;
    pub static mut PyList_Type: PyObject;
    pub static mut PySet_Type: PyObject;
    pub static mut PyUnicode_Type: PyObject;
    pub static mut PyComplex_Type: PyObject;
    pub static mut PyFloat_Type: PyObject;
    pub static mut PyLong_Type: PyObject;
    pub static mut PyTuple_Type: PyObject;
    pub safe static PyExc_ImportError: Ref;
    pub safe static PyExc_OverflowError: Ref;
    pub safe static PyExc_RuntimeError: Ref;
    pub safe static PyExc_StopIteration: Ref;
    pub safe static PyExc_TypeError: Ref;
    pub safe static PyExc_ValueError: Ref;

    pub safe fn Py_IncRef(object: Ref);
    pub fn Py_DecRef(object: Ref);
    pub safe fn PyObject_IsTrue(object: Ref) -> c_int;
    pub safe fn PyObject_Hash(object: Ref) -> isize;
    pub fn PyObject_GetAttrString(object: Ref, name: *const c_char) -> Option<Object>;
    pub fn PyObject_CallObject(callable: Ref, arguments: Ref) -> Option<Object>;
    pub fn PyObject_Call(callable: Ref, arguments: Ref, keywords: Option<Ref>) -> Option<Object>;
    pub safe fn PyObject_GetAttr(object: Ref, name: Ref) -> Option<Object>;
    pub safe fn PyObject_GenericSetAttr(object: Ref, name: Ref, value: Ref) -> c_int;
    pub safe fn PyObject_Repr(object: Ref) -> Option<Object>;
    pub safe fn PyObject_SelfIter(object: Ref) -> Option<Object>;
    pub fn PyObject_Free(memory: *mut c_void);
    pub fn PyType_IsSubtype(class: Ref, base: Ref) -> c_int;
    pub fn PyType_FromSpec(spec: *const PyType_Spec) -> Option<Object>;
    pub fn PyType_GetSlot(class: Ref, slot: c_int) -> *const c_void;
    pub fn PyType_GenericAlloc(class: Ref, items: isize) -> Option<Object>;
    pub fn PyDescr_NewMethod(class: Ref, method: *const PyMethodDef) -> Option<Object>;
    pub fn PyCFunction_NewEx(
        method: *const PyMethodDef,
        receiver: Ref,
        module: Option<Ref>,
    ) -> Option<Object>;

    pub safe fn PyBool_FromLong(value: i64) -> Option<Object>;
    pub safe fn PyLong_FromLongLong(value: i64) -> Option<Object>;
    pub safe fn PyLong_FromUnsignedLongLong(value: u64) -> Option<Object>;
    pub safe fn PyLong_AsLongLongAndOverflow(object: Ref, overflow: &mut c_int) -> i64;
    pub safe fn PyLong_AsUnsignedLongLong(object: Ref) -> u64;
    pub safe fn PyLong_AsVoidPtr(object: Ref) -> *mut c_void;
    pub safe fn PyIndex_Check(object: Ref) -> c_int;
    pub safe fn PyNumber_Long(object: Ref) -> Option<Object>;
    pub safe fn PyNumber_Index(object: Ref) -> Option<Object>;
    pub safe fn PyFloat_FromDouble(value: f64) -> Option<Object>;
    pub safe fn PyFloat_AsDouble(object: Ref) -> f64;
    pub safe fn PyComplex_FromDoubles(real: f64, imaginary: f64) -> Option<Object>;
    pub safe fn PyComplex_RealAsDouble(object: Ref) -> f64;
    pub safe fn PyComplex_ImagAsDouble(object: Ref) -> f64;

    pub fn PyUnicode_FromStringAndSize(text: *const u8, size: isize) -> Option<Object>;
    pub safe fn PyUnicode_AsUTF8AndSize(text: Ref, size: &mut isize) -> *const u8;
    pub safe fn PyUnicode_GetLength(text: Ref) -> isize;
    pub fn PyUnicode_AsUCS4(text: Ref, to: *mut u32, room: isize, ends: c_int) -> *mut u32;
    pub fn PyUnicode_FromWideChar(text: *const libc::wchar_t, size: isize) -> Option<Object>;
    pub safe fn PyBytes_Size(bytes: Ref) -> isize;
    pub safe fn PyBytes_AsString(bytes: Ref) -> *const u8;
    pub fn PyBytes_FromStringAndSize(bytes: *const u8, size: isize) -> Option<Object>;
    pub safe fn PyList_New(size: isize) -> Option<Object>;
    pub safe fn PyList_AsTuple(list: Ref) -> Option<Object>;
    pub safe fn PyList_Size(list: Ref) -> isize;
    pub safe fn PyList_GetItem(list: Ref, index: isize) -> Option<Ref>;
    pub safe fn PyList_SetItem(list: Ref, index: isize, item: Object) -> c_int;
    pub safe fn PyList_SetSlice(list: Ref, start: isize, stop: isize, items: Ref) -> c_int;
    pub safe fn PySet_New(items: Option<Ref>) -> Option<Object>;
    pub safe fn PySet_Add(set: Ref, item: Ref) -> c_int;
    pub safe fn PySet_Clear(set: Ref) -> c_int;
    pub safe fn PyTuple_New(size: isize) -> Option<Object>;
    pub safe fn PyTuple_Size(tuple: Ref) -> isize;
    pub safe fn PyTuple_GetItem(tuple: Ref, index: isize) -> Option<Ref>;
    pub safe fn PyTuple_SetItem(tuple: Ref, index: isize, item: Object) -> c_int;
    pub safe fn PyDict_New() -> Option<Object>;
    pub safe fn PyDict_Clear(dict: Ref);
    pub safe fn PyDict_Keys(dict: Ref) -> Option<Object>;
    pub safe fn PyDict_Values(dict: Ref) -> Option<Object>;
    pub safe fn PyDict_GetItem(dict: Ref, key: Ref) -> Option<Ref>;
    pub safe fn PyDict_SetItem(dict: Ref, key: Ref, value: Ref) -> c_int;
    pub safe fn PyDict_DelItem(dict: Ref, key: Ref) -> c_int;
    pub fn PyDict_GetItemString(dict: Ref, key: *const c_char) -> Option<Ref>;
    pub fn PyDict_SetItemString(dict: Ref, key: *const c_char, value: Ref) -> c_int;
    pub fn PyCapsule_New(
        pointer: *const c_void,
        name: *const c_char,
        destructor: *const c_void,
    ) -> Option<Object>;
    pub fn PyCapsule_GetPointer(capsule: Ref, name: *const c_char) -> *const c_void;

    pub safe fn PyObject_CheckBuffer(object: Ref) -> c_int;
    pub safe fn PyMemoryView_FromObject(object: Ref) -> Option<Object>;
    pub fn PyObject_GetBuffer(object: Ref, view: *mut Py_buffer, flags: c_int) -> c_int;
    pub fn PyBuffer_Release(view: *mut Py_buffer);

    pub safe fn PyErr_Occurred() -> Option<Ref>;
    pub safe fn PyErr_ExceptionMatches(class: Ref) -> c_int;
    pub safe fn PyErr_Clear();
    pub safe fn PyErr_SetNone(class: Ref);
    pub safe fn PyErr_SetObject(class: Ref, value: Ref);
    pub safe fn PyErr_NoMemory() -> Option<Object>;
    pub safe fn PyErr_CheckSignals() -> c_int;
    pub fn PyErr_Fetch(
        class: *mut Option<Object>,
        value: *mut Option<Object>,
        traceback: *mut Option<Object>,
    );
    pub fn PyErr_Restore(class: Option<Object>, value: Option<Object>, traceback: Option<Object>);
    pub fn PyErr_NormalizeException(
        class: &mut Option<Object>,
        value: &mut Option<Object>,
        traceback: &mut Option<Object>,
    );
    pub safe fn PyException_GetTraceback(error: Ref) -> Option<Object>;
    pub safe fn PyException_SetTraceback(error: Ref, traceback: Ref) -> c_int;
    pub safe fn PyException_SetCause(error: Ref, cause: Object);
    pub safe fn PyObject_Str(object: Ref) -> Option<Object>;

    pub fn PySys_GetObject(name: *const c_char) -> Option<Ref>;
    pub fn PyImport_ImportModule(name: *const c_char) -> Option<Object>;
    pub safe fn PyImport_GetModuleDict() -> Ref;
    pub fn PyModuleDef_Init(definition: *mut PyModuleDef) -> *mut PyObject;
    pub fn PyModule_AddFunctions(module: Ref, functions: *const PyMethodDef) -> c_int;
    pub fn PyModule_AddObjectRef(module: Ref, name: *const c_char, value: Ref) -> c_int;
    pub safe fn PySequence_List(items: Ref) -> Option<Object>;
    pub fn Py_CompileString(
        source: *const c_char,
        file: *const c_char,
        start: c_int,
    ) -> Option<Object>;
    pub safe fn PyGILState_Ensure() -> c_int;
    pub fn PyGILState_Release(state: c_int);
    pub fn PyEval_SaveThread() -> *mut c_void;
    pub fn PyEval_RestoreThread(state: *mut c_void);
    pub fn PyGILState_GetThisThreadState() -> *const Option<Ref>;
    pub fn PyEval_EvalCode(code: Ref, globals: Ref, locals: Ref) -> Option<Object>;
}
