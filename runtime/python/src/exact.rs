//! The usual arguments, taken in few instructions: floats, ints and ndarrays that need no
//! conversion. Anything else is left to `arguments`, which also explains what is wrong.

use pycc_core::array::MAX_LENGTH;
use pycc_core::memory::Owner;
use pycc_core::tables::{ArrayType, Layout};

use crate::arrays::{Known, KnownArrays};
use crate::ffi;
use crate::numpy::{self, PyArrayObject_fields};
use crate::object::{Ref, builtin};
use crate::scalars::{BOOL, FLOAT, INT};
use crate::tables::{Form, Overload};

/// Fills the argument slots, and says whether the contiguous entry point can be used.
///
/// # Safety
/// `slots` and `arrays` have room for the overload's arguments.
#[inline(always)]
pub unsafe fn pass(
    overload: &'static Overload,
    values: &[Ref],
    mut slots: *mut u64,
    arrays: &mut KnownArrays,
) -> Option<bool> {
    if overload.parameters.len() != values.len() {
        return None;
    }
    let mut contiguous = true;
    for (expected, &value) in overload.parameters.iter().zip(values) {
        let class = value.class();
        // SAFETY: the caller vouches for the room.
        unsafe {
            let slot = match &expected.form {
                Form::Scalar(FLOAT) if class == builtin!(PyFloat_Type) => {
                    ffi::PyFloat_AsDouble(value).to_bits()
                }
                Form::Scalar(INT) if class == builtin!(PyLong_Type) => {
                    let mut overflow = 0;
                    let number = ffi::PyLong_AsLongLongAndOverflow(value, &mut overflow);
                    (overflow == 0).then_some(number as u64)?
                }
                Form::Scalar(BOOL) if class == builtin!(PyBool_Type) => {
                    ffi::PyObject_IsTrue(value) as u64
                }
                Form::Array { declared, writes } if numpy::is_exact_array(value) => {
                    contiguous &= array(value, declared, *writes != 0, slots, arrays)?;
                    slots = slots.add(declared.slots());
                    continue;
                }
                _ => return None,
            };
            slots.write(slot);
            slots = slots.add(1);
        }
    }
    Some(contiguous)
}

/// NumPy has already worked out what `Array::pass` would, and keeps it in the flags.
///
/// # Safety
/// The object is an ndarray, and `slots` and `arrays` have room for it.
#[inline(always)]
unsafe fn array(
    object: Ref,
    declared: &'static ArrayType,
    writes: bool,
    slots: *mut u64,
    arrays: &mut KnownArrays,
) -> Option<bool> {
    let (layout, fastest) = match declared.layout {
        Layout::C => (numpy::NPY_ARRAY_C_CONTIGUOUS, numpy::NPY_ARRAY_C_CONTIGUOUS),
        Layout::Fortran => (numpy::NPY_ARRAY_F_CONTIGUOUS, numpy::NPY_ARRAY_F_CONTIGUOUS),
        Layout::Strided => (0, numpy::NPY_ARRAY_C_CONTIGUOUS),
    };
    let access = if writes {
        numpy::NPY_ARRAY_WRITEABLE
    } else {
        0
    };
    let needed = numpy::NPY_ARRAY_ALIGNED | layout | access;
    let rank = declared.rank;
    // SAFETY: the caller vouches for the class and the room, and the rank is checked.
    unsafe {
        let array = &*object.cast::<PyArrayObject_fields>();
        if array.flags & needed != needed
            || array.nd as usize != rank
            || (*array.descr).dtype()? != declared.dtype
        {
            return None;
        }
        slots.cast::<Owner>().write(arrays.next_mark());
        slots.add(1).cast::<*mut u8>().write(array.data);
        for axis in 0..rank {
            let length = array.dimensions.add(axis).read() as u64;
            slots
                .add(2 + axis)
                .write((length <= MAX_LENGTH).then_some(length)?);
            slots
                .add(2 + rank + axis)
                .write(array.strides.add(axis).read() as u64);
        }
        arrays.push(Known {
            object,
            view: None,
            slots,
            declared,
            writable: array.flags & numpy::NPY_ARRAY_WRITEABLE != 0,
        });
        Some(array.flags & fastest != 0)
    }
}
