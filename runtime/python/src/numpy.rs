//! The part of NumPy's C API that is used. It is the same in NumPy 1.26 and 2.x, and
//! tests/boundary/test_abi.py checks it against the headers.

use core::ffi::{c_int, c_void};
use core::{mem, ptr};

use pycc_core::array::Array;
use pycc_core::memory::{Owner, pycc_allocate, pycc_release};
use pycc_core::tables::{Dtype, Kind};

use crate::errors;
use crate::ffi::{self, PyObject};
use crate::object::{Global, Object, Outcome, Raised, Ref, check};

pub const NPY_ARRAY_C_CONTIGUOUS: c_int = 0x1;
pub const NPY_ARRAY_F_CONTIGUOUS: c_int = 0x2;
const NPY_ARRAY_OWNDATA: c_int = 0x4;
pub const NPY_ARRAY_ALIGNED: c_int = 0x100;
pub const NPY_ARRAY_WRITEABLE: c_int = 0x400;

// Positions in the table of the API.
const GET_NDARRAY_C_VERSION: usize = 0;
const ARRAY_TYPE: usize = 2;
const GENERIC_TYPE: usize = 10;
const DESCR_FROM_TYPE: usize = 45;
const DESCR_FROM_SCALAR: usize = 57;
const NEW_FROM_DESCR: usize = 94;
const SET_BASE_OBJECT: usize = 282;

/// The numeric dtypes, by `type_num`.
const DTYPES: [Option<(Kind, usize)>; 24] = {
    use Kind::{Bool, Complex, Float, Signed, Unsigned};
    [
        Some((Bool, 1)),
        Some((Signed, 1)),
        Some((Unsigned, 1)),
        Some((Signed, 2)),
        Some((Unsigned, 2)),
        Some((Signed, 4)),
        Some((Unsigned, 4)),
        Some((Signed, 8)),
        Some((Unsigned, 8)),
        Some((Signed, 8)),
        Some((Unsigned, 8)),
        Some((Float, 4)),
        Some((Float, 8)),
        Some((Float, 16)),
        Some((Complex, 8)),
        Some((Complex, 16)),
        Some((Complex, 32)),
        None,
        None,
        None,
        None,
        None,
        None,
        Some((Float, 2)),
    ]
};

#[repr(C)]
pub struct PyArrayObject_fields {
    pub ob_base: PyObject,
    pub data: *mut u8,
    pub nd: c_int,
    pub dimensions: *const i64,
    pub strides: *const i64,
    pub base: *mut PyObject,
    pub descr: *const PyArray_Descr,
    pub flags: c_int,
    pub weakreflist: *mut PyObject,
    pub _buffer_info: *mut c_void,
    pub mem_handler: Option<Object>,
}

/// Only its first fields, which NumPy 2 did not move.
#[repr(C)]
pub struct PyArray_Descr {
    pub ob_base: PyObject,
    pub typeobj: *mut PyObject,
    pub kind: u8,
    pub r#type: u8,
    pub byteorder: u8,
    pub unused_flags: u8,
    pub type_num: c_int,
}

impl PyArray_Descr {
    /// `None` unless this is a number in native byte order.
    #[inline(always)]
    pub fn dtype(&self) -> Option<Dtype> {
        let (kind, size) = (*DTYPES.get(self.type_num as usize)?)?;
        (self.byteorder != b'>').then_some(Dtype { kind, size })
    }
}

/// NumPy's table of functions and classes.
#[derive(Clone, Copy)]
pub struct NumPy(*const *const c_void);

static API: Global<NumPy> = Global::new();
static NDARRAY: Global<Ref> = Global::new();

/// False until `loaded` has found NumPy.
#[inline(always)]
pub fn is_exact_array(object: Ref) -> bool {
    NDARRAY.0.get() == Some(object.class())
}

/// NumPy, if something has imported it. If not, no argument can be one of its objects.
pub fn loaded() -> Outcome<Option<NumPy>> {
    if let Some(numpy) = API.0.get() {
        return Ok(Some(numpy));
    }
    let names = [
        c"numpy._core._multiarray_umath",
        c"numpy.core._multiarray_umath",
    ];
    let modules = ffi::PyImport_GetModuleDict();
    // SAFETY: the modules are a dict, and the names end with zeros.
    let find =
        |name: &core::ffi::CStr| unsafe { ffi::PyDict_GetItemString(modules, name.as_ptr()) };
    let Some(core) = names.into_iter().find_map(find) else {
        return Ok(None);
    };
    let capsule = core.attribute(c"_ARRAY_API")?;
    // SAFETY: the capsule holds the table, which is static and starts with this function.
    let (numpy, version) = unsafe {
        let table = ffi::PyCapsule_GetPointer(capsule.borrow(), ptr::null()).as_ref();
        let numpy = NumPy(ptr::from_ref(table.ok_or(Raised)?).cast());
        (
            numpy,
            numpy.item::<extern "C" fn() -> u32>(GET_NDARRAY_C_VERSION)(),
        )
    };
    if version >> 24 > 2 {
        let reason = "this module needs NumPy 1.26 or 2.x; build it again with a newer pycc";
        return Err(errors::raise(ffi::PyExc_ImportError, reason));
    }
    API.0.set(Some(numpy));
    NDARRAY.0.set(Some(numpy.ndarray()));
    Ok(Some(numpy))
}

pub fn import() -> Outcome<NumPy> {
    API.get_or(|| {
        Object::import(c"numpy")?;
        loaded()?.ok_or_else(|| errors::raise(ffi::PyExc_ImportError, "NumPy has no C API"))
    })
}

impl NumPy {
    /// # Safety
    /// `T` is the type of that item of the table.
    unsafe fn item<T>(self, position: usize) -> T {
        // SAFETY: the caller vouches for the type, and the table is static.
        unsafe { mem::transmute_copy(&*self.0.add(position)) }
    }

    pub fn ndarray(self) -> Ref {
        // SAFETY: that item is a class.
        unsafe { self.item(ARRAY_TYPE) }
    }

    pub fn generic(self) -> Ref {
        // SAFETY: that item is a class.
        unsafe { self.item(GENERIC_TYPE) }
    }

    /// `scalar` is an instance of `generic`.
    pub fn dtype_of_scalar(self, scalar: Ref) -> Outcome<Option<Dtype>> {
        // SAFETY: that item has this type, and returns a descriptor.
        unsafe {
            let describe = self.item::<extern "C" fn(Ref) -> Option<Object>>(DESCR_FROM_SCALAR);
            let descriptor = describe(scalar).ok_or(Raised)?;
            Ok((*descriptor.borrow().cast::<PyArray_Descr>()).dtype())
        }
    }

    /// # Safety
    /// `base` keeps the array's memory alive.
    pub unsafe fn view(
        self,
        array: &Array,
        dtype: Dtype,
        writable: bool,
        base: Object,
    ) -> Outcome<Object> {
        // SAFETY: the caller vouches for the memory.
        unsafe { self.with_base(self.wrap(array, dtype, writable)?, base) }
    }

    /// An ndarray over one of the runtime's blocks. On success it takes one reference to it.
    ///
    /// An array that fills its block and has it to itself owns its data, as a new array does in
    /// NumPy. Any other is a view of an array of bytes that does, since NumPy computes `a + 1` in
    /// place if `a` owns its data and has no other reference.
    ///
    /// # Safety
    /// The array's owner is a block, to which the caller holds a reference.
    pub unsafe fn in_block(self, array: &Array, dtype: Dtype, writable: bool) -> Outcome<Object> {
        // SAFETY: the caller vouches for the block. `wrap` gives ndarrays, with no handler, and
        // the handler releases the block only when the array that it is given to goes away.
        unsafe {
            let handler = handler()?;
            let object = self.wrap(array, dtype, writable)?;
            let fields = |object: &Object| object.borrow().cast::<PyArrayObject_fields>();
            let packed = NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS;
            let bytes = array.owner.bytes() as i64;
            let fills = array.data == array.owner.data()
                && (*fields(&object)).flags & packed != 0
                && array
                    .shape
                    .iter()
                    .fold(dtype.size as i64, |a, &b| a.wrapping_mul(b))
                    == bytes;
            let (object, holder) = if fills && !array.owner.is_shared() {
                let holder = fields(&object);
                (object, holder)
            } else {
                let whole = Array {
                    data: array.owner.data(),
                    shape: &[bytes],
                    strides: &[1],
                    ..*array
                };
                let kind = Kind::Unsigned;
                let base = self.wrap(&whole, Dtype { kind, size: 1 }, true)?;
                let holder = fields(&base);
                (self.with_base(object, base)?, holder)
            };
            (*holder).flags |= NPY_ARRAY_OWNDATA;
            (*holder).mem_handler = Some(handler.own());
            Ok(object)
        }
    }

    /// # Safety
    /// The array's memory outlives the result.
    unsafe fn wrap(self, array: &Array, dtype: Dtype, writable: bool) -> Outcome<Object> {
        type NewFromDescr = unsafe extern "C" fn(
            Ref,
            Object,
            c_int,
            *const i64,
            *const i64,
            *mut u8,
            c_int,
            Option<Ref>,
        ) -> Option<Object>;
        let number = DTYPES
            .iter()
            .position(|&it| it == Some((dtype.kind, dtype.size)));
        let flags = if writable { NPY_ARRAY_WRITEABLE } else { 0 };
        // With a null pointer NumPy would allocate. Only an empty array can have one.
        let data = match array.data.is_null() {
            true => ptr::dangling_mut::<u128>().cast(),
            false => array.data,
        };
        let (shape, strides) = (array.shape.as_ptr(), array.strides.as_ptr());
        // SAFETY: those items have these types, and the caller vouches for the memory.
        unsafe {
            let describe = self.item::<extern "C" fn(c_int) -> Option<Object>>(DESCR_FROM_TYPE);
            let descriptor = describe(number.map_or(-1, |it| it as c_int)).ok_or(Raised)?;
            let new = self.item::<NewFromDescr>(NEW_FROM_DESCR);
            let rank = array.shape.len() as c_int;
            new(
                self.ndarray(),
                descriptor,
                rank,
                shape,
                strides,
                data,
                flags,
                None,
            )
            .ok_or(Raised)
        }
    }

    /// # Safety
    /// `array` is an ndarray.
    unsafe fn with_base(self, array: Object, base: Object) -> Outcome<Object> {
        // SAFETY: that item has this type, and steals the base.
        let set = unsafe { self.item::<extern "C" fn(Ref, Object) -> c_int>(SET_BASE_OBJECT) };
        check(set(array.borrow(), base)).map(|()| array)
    }
}

/// How NumPy frees and resizes the data that an array owns (NEP 49).
#[repr(C)]
struct PyDataMem_Handler {
    name: [u8; 127],
    version: u8,
    ctx: usize,
    malloc: extern "C" fn(usize, usize) -> *mut u8,
    calloc: extern "C" fn(usize, usize, usize) -> *mut u8,
    realloc: unsafe extern "C" fn(usize, *mut u8, usize) -> *mut u8,
    free: unsafe extern "C" fn(usize, *mut u8, usize),
}

fn handler() -> Outcome<Ref> {
    static CAPSULE: Global<Ref> = Global::new();
    static HANDLER: PyDataMem_Handler = PyDataMem_Handler {
        name: {
            let mut name = [0; 127];
            (name[0], name[1], name[2], name[3]) = (b'p', b'y', b'c', b'c');
            name
        },
        version: 1,
        ctx: 0,
        malloc,
        calloc,
        realloc,
        free,
    };
    CAPSULE.get_or(|| {
        let (handler, name) = ((&raw const HANDLER).cast(), c"mem_handler".as_ptr());
        // SAFETY: the handler and the name are static.
        let capsule = unsafe { ffi::PyCapsule_New(handler, name, ptr::null()) };
        Ok(capsule.ok_or(Raised)?.leak())
    })
}

extern "C" fn malloc(_: usize, bytes: usize) -> *mut u8 {
    pycc_allocate(bytes as i64, 0)
}

extern "C" fn calloc(_: usize, count: usize, size: usize) -> *mut u8 {
    pycc_allocate(count.saturating_mul(size) as i64, 1)
}

/// # Safety
/// `data` is null, or the caller holds a reference to its block.
unsafe extern "C" fn realloc(_: usize, data: *mut u8, bytes: usize) -> *mut u8 {
    let moved = pycc_allocate(bytes as i64, 0);
    if !moved.is_null() && !data.is_null() {
        // SAFETY: no more is copied than either block holds.
        unsafe {
            moved.copy_from_nonoverlapping(data, bytes.min(Owner::of(data).bytes()));
            pycc_release(Owner::of(data));
        }
    }
    moved
}

/// # Safety
/// `data` is null, or the caller gives up a reference to its block.
unsafe extern "C" fn free(_: usize, data: *mut u8, _: usize) {
    if !data.is_null() {
        // SAFETY: the caller vouches for the reference.
        unsafe { pycc_release(Owner::of(data)) }
    }
}
