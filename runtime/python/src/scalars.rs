//! Numbers, from objects to slots and back.

use pycc_core::tables::{Dtype, Kind};

use crate::arguments::Reason;
use crate::object::{Object, Outcome, Raised, Ref, builtin};
use crate::{ffi, numpy};

const fn dtype(kind: Kind, size: usize) -> Dtype {
    Dtype { kind, size }
}

pub const BOOL: Dtype = dtype(Kind::Bool, 1);
pub const INT: Dtype = dtype(Kind::Signed, 8);
pub const FLOAT: Dtype = dtype(Kind::Float, 8);
const COMPLEX: Dtype = dtype(Kind::Complex, 16);

/// Writes a number to its slots, and adds what the conversion costs.
///
/// # Safety
/// `slots` has room for the dtype.
pub unsafe fn pass(value: Ref, to: Dtype, slots: *mut u64, cost: &mut u32) -> Result<(), Reason> {
    let parts = convert(value, to, cost)?;
    // SAFETY: the caller vouches for the room. A real number's one slot is written last.
    unsafe {
        slots.add(to.slots() - 1).write(parts[1]);
        slots.write(parts[0]);
    }
    Ok(())
}

fn convert(value: Ref, to: Dtype, cost: &mut u32) -> Result<[u64; 2], Reason> {
    let from = dtype_of(value)?.ok_or(Reason::Type)?;
    *cost += cost_of(from, to).ok_or(Reason::Type)?;
    let bits = |part: f64| match to.part_size() {
        4 => (part as f32).to_bits().into(),
        _ => part.to_bits(),
    };
    Ok(match (from.kind, to.kind) {
        (Kind::Bool, Kind::Bool | Kind::Unsigned | Kind::Signed) => {
            [(ffi::PyObject_IsTrue(value) == 1).into(), 0]
        }
        (_, Kind::Unsigned | Kind::Signed) => [integer(value, to)?, 0],
        (Kind::Complex, _) => {
            let plain = match value.class() == builtin!(PyComplex_Type) {
                true => value.own(),
                false => builtin!(PyComplex_Type).call(&[value])?,
            };
            let real = ffi::PyComplex_RealAsDouble(plain.borrow());
            [real, ffi::PyComplex_ImagAsDouble(plain.borrow())].map(bits)
        }
        _ => [bits(unless_raised(ffi::PyFloat_AsDouble(value), -1.0)?), 0],
    })
}

fn integer(value: Ref, to: Dtype) -> Result<u64, Reason> {
    let mut overflow = 0;
    let small = unless_raised(ffi::PyLong_AsLongLongAndOverflow(value, &mut overflow), -1)?;
    let exact = match overflow {
        0 => i128::from(small),
        _ => {
            let index = ffi::PyNumber_Index(value).ok_or(Raised)?;
            unless_raised(ffi::PyLong_AsUnsignedLongLong(index.borrow()), u64::MAX)?.into()
        }
    };
    match to.integer(exact as u64) == exact {
        true => Ok(exact as u64),
        false => Err(Reason::Range),
    }
}

/// For the functions of CPython that return `sentinel` when they raise, and sometimes when not.
fn unless_raised<T: PartialEq>(result: T, sentinel: T) -> Result<T, Reason> {
    if result != sentinel || ffi::PyErr_Occurred().is_none() {
        Ok(result)
    } else if ffi::PyErr_ExceptionMatches(ffi::PyExc_OverflowError) != 0 {
        ffi::PyErr_Clear();
        Err(Reason::Range)
    } else {
        Err(Reason::Raised)
    }
}

/// The dtype of a number. An array is not one, even if it has a single element.
pub fn dtype_of(value: Ref) -> Outcome<Option<Dtype>> {
    let classes = [
        (builtin!(PyFloat_Type), FLOAT),
        (builtin!(PyBool_Type), BOOL),
        (builtin!(PyLong_Type), INT),
        (builtin!(PyComplex_Type), COMPLEX),
    ];
    let exact = classes.iter().find(|(class, _)| value.class() == *class);
    if let Some((_, dtype)) = exact.or_else(|| classes.iter().find(|it| value.is_instance(it.0))) {
        return Ok(Some(*dtype));
    }
    match numpy::loaded()? {
        Some(numpy) if value.is_instance(numpy.generic()) => numpy.dtype_of_scalar(value),
        Some(numpy) if value.is_instance(numpy.ndarray()) => Ok(None),
        _ => Ok((ffi::PyIndex_Check(value) != 0).then_some(INT)),
    }
}

/// A number may move up Python's tower, from bool to complex, but never down. Staying low counts
/// most, and then keeping every digit.
fn cost_of(from: Dtype, to: Dtype) -> Option<u32> {
    let floor = |dtype: Dtype| match dtype.kind {
        Kind::Bool => 0u32,
        Kind::Unsigned | Kind::Signed => 1,
        Kind::Float => 2,
        Kind::Complex => 3,
    };
    let width = u32::from(from != to) + u32::from(to.part_size() < from.part_size());
    Some((floor(to).checked_sub(floor(from))? << 16) + width)
}

/// # Safety
/// `slots` holds a number of this dtype.
pub unsafe fn object(dtype: Dtype, slots: *const u64) -> Outcome<Object> {
    // SAFETY: the caller vouches for the slots. Only the bytes that the dtype fills are read.
    let slot = |index| unsafe {
        let slot = slots.add(index);
        match dtype.part_size() {
            8 => slot.read(),
            4 => slot.cast::<u32>().read().into(),
            2 => slot.cast::<u16>().read().into(),
            _ => slot.cast::<u8>().read().into(),
        }
    };
    let object = match dtype.kind {
        Kind::Float => ffi::PyFloat_FromDouble(dtype.real(slot(0))),
        Kind::Signed => ffi::PyLong_FromLongLong(dtype.integer(slot(0)) as i64),
        Kind::Unsigned => ffi::PyLong_FromUnsignedLongLong(slot(0)),
        Kind::Bool => ffi::PyBool_FromLong(slot(0) as i64),
        Kind::Complex => ffi::PyComplex_FromDoubles(dtype.real(slot(0)), dtype.real(slot(1))),
    };
    object.ok_or(Raised)
}
