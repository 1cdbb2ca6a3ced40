//! The usual arguments, taken in few instructions: floats, ints and ndarrays that need no
//! conversion. Anything else is left to `arguments`, which also explains what is wrong.

use pycc_core::array::MAX_LENGTH;
use pycc_core::memory::Owner;
use pycc_core::tables::{ArrayType, Layout};

use crate::arrays::{Known, KnownArrays};
use crate::ffi;
use crate::numpy::{self, PyArrayObject_fields};
use crate::object::{Global, Object, Ref, builtin};
use crate::scalars::{BOOL, FLOAT, INT};
use crate::tables::{ArrayForm, Form, Overload};

/// The class `float`, if `learn_floats` has seen that its value can be read directly.
static READABLE_FLOAT: Global<Ref> = Global::new();

/// A float's value follows its head. The stable ABI does not promise that, so this looks, and it
/// saves a seventh of a call with two floats.
pub fn learn_floats() {
    let sample = core::f64::consts::PI;
    let float = ffi::PyFloat_FromDouble(sample);
    // SAFETY: it is a float.
    if float.is_some_and(|float| unsafe { after_head(float.borrow()) } == sample.to_bits()) {
        READABLE_FLOAT.0.set(Some(builtin!(PyFloat_Type)));
    }
}

/// # Safety
/// The object is a float, and so has at least 8 bytes more than a head.
#[inline(always)]
unsafe fn after_head(float: Ref) -> u64 {
    // SAFETY: the caller vouches for the size.
    unsafe { float.cast::<ffi::PyObject>().add(1).cast::<u64>().read() }
}

/// Fills the argument slots, and says whether the contiguous entry point can be used.
///
/// # Safety
/// `slots` has room for the overload's arguments, and there is a value for each.
#[inline(always)]
pub unsafe fn pass(
    overload: &'static Overload,
    mut values: *const Ref,
    mut slots: *mut u64,
) -> Option<bool> {
    let mut contiguous = true;
    for expected in overload.parameters.iter() {
        // SAFETY: the caller vouches for the values and the room.
        unsafe {
            let value = values.read();
            values = values.add(1);
            if let Form::Array(ArrayForm {
                declared, writes, ..
            }) = &expected.form
            {
                numpy::is_exact_array(value).then_some(())?;
                contiguous &= array(value, declared, *writes != 0, slots)?;
            } else {
                slots.write(number(&expected.form, value)?);
            }
            slots = slots.add(expected.slots);
        }
    }
    Some(contiguous)
}

/// The slot of a number that needs no conversion. No Python code runs.
#[inline(always)]
pub fn number(form: &Form, value: Ref) -> Option<u64> {
    let class = value.class();
    match form {
        Form::Scalar(FLOAT) if Some(class) == READABLE_FLOAT.0.get() => {
            // SAFETY: it is a float.
            Some(unsafe { after_head(value) })
        }
        Form::Scalar(INT) if class == builtin!(PyLong_Type) => {
            let mut overflow = 0;
            let number = ffi::PyLong_AsLongLongAndOverflow(value, &mut overflow);
            (overflow == 0).then_some(number as u64)
        }
        Form::Scalar(BOOL) if class == builtin!(PyBool_Type) => {
            Some(ffi::PyObject_IsTrue(value) as u64)
        }
        _ => None,
    }
}

/// NumPy has already worked out what `Array::pass` would, and keeps it in the flags.
///
/// # Safety
/// The object is an ndarray, and `slots` has room for it.
#[inline(always)]
unsafe fn array(
    object: Ref,
    declared: &'static ArrayType,
    writes: bool,
    slots: *mut u64,
) -> Option<bool> {
    let (layout, fastest) = match declared.layout {
        Layout::C => (numpy::NPY_ARRAY_C_CONTIGUOUS, numpy::NPY_ARRAY_C_CONTIGUOUS),
        Layout::Fortran => (numpy::NPY_ARRAY_F_CONTIGUOUS, numpy::NPY_ARRAY_F_CONTIGUOUS),
        Layout::Strided => (0, numpy::NPY_ARRAY_C_CONTIGUOUS),
    };
    // The flags do not say whether the elements of any other array overlap.
    let access = if writes {
        numpy::NPY_ARRAY_WRITEABLE | fastest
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
        slots.cast::<Owner>().write(Owner::mark(slots));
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
        Some(array.flags & fastest != 0)
    }
}

/// A result, if it is one of the usual kinds.
///
/// # Safety
/// `slots` holds the result.
#[inline(always)]
pub unsafe fn result(form: &Form, slots: *const u64) -> Option<Option<Object>> {
    // SAFETY: the caller vouches for the slot.
    let slot = || unsafe { slots.read() };
    match form {
        Form::Scalar(FLOAT) => Some(ffi::PyFloat_FromDouble(f64::from_bits(slot()))),
        Form::Scalar(INT) => Some(ffi::PyLong_FromLongLong(slot() as i64)),
        Form::None => Some(Some(builtin!(_Py_NoneStruct).own())),
        _ => None,
    }
}

/// Notes the arrays that `pass` took, which other results may be views of.
///
/// # Safety
/// `pass` took these values into `slots`, and `arrays` has room for them.
pub unsafe fn note_arrays(
    overload: &'static Overload,
    values: *const Ref,
    mut slots: *const u64,
    arrays: &mut KnownArrays,
) {
    for (index, parameter) in overload.parameters.iter().enumerate() {
        let Form::Array(ArrayForm { declared, .. }) = &parameter.form else {
            slots = slots.wrapping_add(1);
            continue;
        };
        // SAFETY: `pass` found an ndarray here.
        let (object, flags) = unsafe {
            let object = values.add(index).read();
            (object, (*object.cast::<PyArrayObject_fields>()).flags)
        };
        arrays.push(Known {
            object,
            view: None,
            slots,
            declared,
            writable: flags & numpy::NPY_ARRAY_WRITEABLE != 0,
        });
        slots = slots.wrapping_add(declared.slots());
    }
}
