//! Array arguments: ndarrays, which are read directly, and any other buffer.

use core::ffi::CStr;
use core::mem::MaybeUninit;
use core::{ptr, slice};

use pycc_core::array::Array;
use pycc_core::memory::Owner;
use pycc_core::tables::{ArrayType, Dtype, Kind};

use crate::arguments::{Arguments, Reason};
use crate::holder::Holder;
use crate::numpy::{self, PyArrayObject_fields};
use crate::object::{Object, Outcome, Raised, Ref, check};
use crate::results::Returned;
use crate::tables::{ArrayForm, ObjectForm, Overload, Type};
use crate::{ffi, support};

/// An array of this call that has an object: an argument, or an earlier result.
#[repr(C)]
pub struct Known {
    pub object: Ref,
    /// For a buffer, the memoryview that keeps it from being resized.
    pub view: Option<Object>,
    pub slots: *const u64,
    pub declared: &'static ArrayType,
    pub writable: bool,
}

// The compiler reserves this much for each.
const _: () = assert!(size_of::<Known>() == 5 * 8);

/// The arguments, and then the results that have been converted.
pub struct KnownArrays {
    start: *mut Known,
    count: usize,
}

/// What an object says of its memory. The lengths and strides last as long as it or its view.
struct Exposed {
    dtype: Option<Dtype>,
    rank: usize,
    data: *mut u8,
    shape: *const i64,
    strides: *const i64,
    writable: bool,
    view: Option<Object>,
}

impl KnownArrays {
    /// # Safety
    /// `start` has room for every array that is passed or pushed.
    pub unsafe fn new(start: *mut Known) -> Self {
        Self { start, count: 0 }
    }

    fn all(&self) -> &[Known] {
        // SAFETY: `push` has written this many.
        unsafe { slice::from_raw_parts(self.start, self.count) }
    }

    pub fn push(&mut self, known: Known) {
        // SAFETY: whoever made `self` vouches for the room.
        unsafe { self.start.add(self.count).write(known) };
        self.count += 1;
    }

    fn clear(&mut self) {
        let all = ptr::slice_from_raw_parts_mut(self.start, core::mem::take(&mut self.count));
        // SAFETY: `push` wrote them, and the count no longer covers them.
        unsafe { all.drop_in_place() };
    }
}

impl Holder for KnownArrays {
    unsafe fn start(&mut self, _: &'static Overload, _: *mut u64) {
        self.clear();
    }

    fn hold(&mut self, array: Known) -> Outcome<Owner> {
        let owner = Owner::mark(array.slots);
        self.push(array);
        Ok(owner)
    }

    unsafe fn take(
        _: &mut Arguments<Self>,
        _: &'static ObjectForm,
        _: &'static Type,
        _: Ref,
        _: *mut u64,
    ) -> Result<bool, Reason> {
        unreachable!("the export has no objects")
    }

    unsafe fn array(&mut self, form: &'static ArrayForm, slots: *const u64) -> Outcome<Object> {
        let all = self.all();
        let argument = |owner| all.iter().find(|it| Owner::mark(it.slots) == owner);
        // SAFETY: the caller vouches for the slots.
        let returned = unsafe { Returned::new(form, slots, argument) };
        if let Some(same) = all.iter().find(|known| returned.is(known)) {
            return Ok(same.object.own());
        }
        let (object, writable) = (returned.object()?, returned.writable);
        // The tuple that this goes into keeps it alive for as long as results are made.
        self.push(Known {
            object: object.borrow(),
            view: None,
            slots,
            declared: &form.declared,
            writable,
        });
        Ok(object)
    }

    unsafe fn object(&mut self, _: &'static ObjectForm, _: *const u64) -> Outcome<Object> {
        unreachable!("the export has no objects")
    }
}

/// Checks an argument and writes it to `slots`. Says whether it suits the contiguous entry.
///
/// # Safety
/// `slots` has room for the form, and outlives the holder.
pub unsafe fn pass(
    holder: &mut impl Holder,
    object: Ref,
    form: &'static ArrayForm,
    slots: *mut u64,
    is_lenient: bool,
) -> Result<bool, Reason> {
    let (declared, writes) = (&form.declared, form.writes != 0);
    let exposed = match numpy::is_exact_array(object) {
        // SAFETY: it is an ndarray.
        true => unsafe { Exposed::ndarray(object) },
        false => Exposed::other(object, is_lenient)?.ok_or(Reason::Type)?,
    };
    if exposed.dtype != Some(declared.dtype) || exposed.rank != declared.rank {
        return Err(Reason::Type);
    }
    // SAFETY: both pointers have `rank` items, and the caller vouches for the slots.
    unsafe {
        let axes = |start| match declared.rank {
            0 => &[],
            rank => slice::from_raw_parts(start, rank),
        };
        let array = Array {
            owner: Owner::NONE,
            data: exposed.data,
            shape: axes(exposed.shape),
            strides: axes(exposed.strides),
        };
        let contiguous = array.pass(declared, writes, slots).map_err(Reason::Flaw)?;
        if writes && !exposed.writable {
            return Err(Reason::ReadOnly);
        }
        slots.cast::<Owner>().write(holder.hold(Known {
            object,
            view: exposed.view,
            slots,
            declared,
            writable: exposed.writable,
        })?);
        Ok(contiguous)
    }
}

impl Drop for KnownArrays {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Exposed {
    /// # Safety
    /// The object is an ndarray.
    unsafe fn ndarray(object: Ref) -> Self {
        // SAFETY: the caller vouches for the class, and an array keeps its descriptor alive.
        let (array, descriptor) = unsafe {
            let array = &*object.cast::<PyArrayObject_fields>();
            (array, &*array.descr)
        };
        Self {
            dtype: descriptor.dtype(),
            rank: array.nd as usize,
            data: array.data,
            shape: array.dimensions,
            strides: array.strides,
            writable: array.flags & numpy::NPY_ARRAY_WRITEABLE != 0,
            view: None,
        }
    }

    fn other(object: Ref, is_lenient: bool) -> Outcome<Option<Self>> {
        match numpy::loaded()? {
            Some(numpy) if object.is_instance(numpy.ndarray()) => {
                let test = if is_lenient {
                    c"is_masked"
                } else {
                    c"is_special_array"
                };
                let special = object.class() != numpy.ndarray() && support::test(test, &[object])?;
                // SAFETY: it is an ndarray.
                Ok((!special).then(|| unsafe { Self::ndarray(object) }))
            }
            // NumPy's scalars are buffers too.
            Some(numpy) if object.is_instance(numpy.generic()) => Ok(None),
            _ if ffi::PyObject_CheckBuffer(object) == 0 => Ok(None),
            _ => Self::buffer(object).map(Some),
        }
    }

    fn buffer(object: Ref) -> Outcome<Self> {
        let view = ffi::PyMemoryView_FromObject(object).ok_or(Raised)?;
        let mut buffer = MaybeUninit::uninit();
        // SAFETY: on success the buffer is filled in, with a format as that was asked for. Its
        // pointers lead into the memoryview, which holds its own export of the object.
        unsafe {
            let flags = ffi::PYBUF_RECORDS_RO;
            check(ffi::PyObject_GetBuffer(
                view.borrow(),
                buffer.as_mut_ptr(),
                flags,
            ))?;
            let buffer = buffer.assume_init_mut();
            let kind = kind_of(CStr::from_ptr(buffer.format).to_bytes());
            let size = buffer.itemsize as usize;
            let exposed = Self {
                dtype: kind.map(|kind| Dtype { kind, size }),
                rank: buffer.ndim as usize,
                data: buffer.buf,
                shape: buffer.shape,
                strides: buffer.strides,
                writable: buffer.readonly == 0,
                view: Some(view),
            };
            ffi::PyBuffer_Release(buffer);
            Ok(exposed)
        }
    }
}

/// Reads a format of the `struct` module, if it is that of one number in native byte order.
fn kind_of(format: &[u8]) -> Option<Kind> {
    let ([b'@' | b'=' | b'<', code @ ..] | code) = format;
    match code {
        b"?" => Some(Kind::Bool),
        [b'b' | b'h' | b'i' | b'l' | b'q' | b'n'] => Some(Kind::Signed),
        [b'B' | b'H' | b'I' | b'L' | b'Q' | b'N'] => Some(Kind::Unsigned),
        b"f" | b"d" => Some(Kind::Float),
        b"Zf" | b"Zd" | b"F" | b"D" => Some(Kind::Complex),
        _ => None,
    }
}
