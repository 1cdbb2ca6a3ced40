//! Arguments that only a module of `pycc.CC` takes. Those of numba.pycc do, and nothing is lost.

use pycc_core::tables::{Dtype, Kind};

use crate::numpy::NumPy;
use crate::object::{Object, Outcome, Raised, Ref, builtin};
use crate::tables::{Form, ObjectForm, Type};
use crate::{ffi, numpy, scalars};

/// Gives what stands for a value that is not of the expected type. It never raises.
pub type Substitute = extern "C" fn(&'static Type, Ref) -> Option<Object>;

#[unsafe(no_mangle)]
pub extern "C" fn pycc_python_substitute(expected: &'static Type, value: Ref) -> Option<Object> {
    let found = match &expected.form {
        Form::Scalar(dtype) => number(*dtype, value),
        Form::Object(ObjectForm::NamedTuple(class, _))
            if value.is_instance(builtin!(PyTuple_Type)) =>
        {
            class.of_items(value).map(Some)
        }
        _ => Ok(None),
    };
    found.map_err(|Raised| ffi::PyErr_Clear()).ok().flatten()
}

/// The element of an array without axes, the truth of an integer, the integer that a float is, or the
/// float for a `Decimal` and its kin.
fn number(to: Dtype, value: Ref) -> Outcome<Option<Object>> {
    if numpy::is_exact_array(value) {
        let has_axes = ffi::PyTuple_Size(value.attribute(c"shape")?.borrow()) > 0;
        // An array of objects could hold itself.
        let element = (!has_axes).then(|| value.attribute(c"item")?.borrow().call(&[]));
        return Ok(element
            .transpose()?
            .filter(|it| !numpy::is_exact_array(it.borrow())));
    }
    Ok(
        match (scalars::dtype_of(value)?.map(|it| it.kind), to.kind) {
            (Some(Kind::Signed | Kind::Unsigned), Kind::Bool) => {
                ffi::PyBool_FromLong(ffi::PyObject_IsTrue(value).into())
            }
            (Some(Kind::Float), Kind::Signed | Kind::Unsigned) => {
                let whole = ffi::PyNumber_Long(value).ok_or(Raised)?;
                (ffi::PyFloat_AsDouble(whole.borrow()) == ffi::PyFloat_AsDouble(value))
                    .then_some(whole)
            }
            (None, Kind::Float) if !is_numpys(value)? => {
                Some(value.attribute(c"__float__")?.borrow().call(&[])?)
                    .filter(|it| it.borrow().class() == builtin!(PyFloat_Type))
            }
            _ => None,
        },
    )
}

fn is_numpys(value: Ref) -> Outcome<bool> {
    let has =
        |numpy: NumPy| value.is_instance(numpy.ndarray()) || value.is_instance(numpy.generic());
    Ok(numpy::loaded()?.is_some_and(has))
}
