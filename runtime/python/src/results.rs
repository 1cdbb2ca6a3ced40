//! Results, from slots to objects.

use pycc_core::array::Array;
use pycc_core::memory::{Owner, pycc_release, pycc_retain};
use pycc_core::object::pycc_release_object;

use crate::arrays::Known;
use crate::holder::Holder;
use crate::object::{Object, Outcome, builtin};
use crate::tables::{ArrayForm, Form, ObjectForm, Type};
use crate::{numpy, scalars};

/// # Safety
/// `slots` holds a value of this type for as long as results are made.
pub unsafe fn make(
    holder: &mut impl Holder,
    ty: &'static Type,
    slots: *const u64,
) -> Outcome<Object> {
    // SAFETY: the caller vouches for the slots.
    unsafe {
        match &ty.form {
            Form::Scalar(dtype) => scalars::object(*dtype, slots),
            Form::Optional(inner) if slots.cast::<u8>().read() != 0 => {
                make(holder, inner, slots.add(1))
            }
            Form::None | Form::Optional(_) => Ok(builtin!(_Py_NoneStruct).own()),
            Form::Array(form) => holder.array(form, slots),
            Form::Tuple(items) => tuple(holder, items, slots),
            Form::Object(form) => holder.object(form, slots),
        }
    }
}

/// # Safety
/// As for `make`, with a value of each type.
pub unsafe fn tuple(
    holder: &mut impl Holder,
    items: &'static [Type],
    slots: *const u64,
) -> Outcome<Object> {
    let items = Type::placed(items, slots.cast_mut());
    // SAFETY: the caller vouches for the slots.
    Object::tuple(items.map(|(item, slots)| unsafe { make(holder, item, slots) }))
}

/// Gives up the references of some values.
///
/// # Safety
/// `slots` holds a value of each type, or zeros in the place of any part of one.
pub unsafe fn release(types: &'static [Type], slots: *const u64) {
    for (ty, slots) in Type::placed(types, slots.cast_mut()) {
        // SAFETY: the caller vouches for the slots.
        unsafe {
            match &ty.form {
                Form::None | Form::Scalar(_) | Form::Object(ObjectForm::Enum(_)) => {}
                Form::Optional(inner) => release(core::slice::from_ref(*inner), slots.add(1)),
                Form::Tuple(items) | Form::Object(ObjectForm::NamedTuple(_, items)) => {
                    release(items, slots);
                }
                Form::Array(_)
                | Form::Object(ObjectForm::Str | ObjectForm::Bytes | ObjectForm::Records(..)) => {
                    pycc_release(slots.cast::<Owner>().read());
                }
                Form::Object(ObjectForm::Handle(_) | ObjectForm::Copied(_)) => {
                    pycc_release_object(slots.cast::<pycc_core::object::Object>().read());
                }
            }
        }
    }
}

/// An array that a function has returned.
pub struct Returned<'a> {
    array: Array<'a>,
    form: &'static ArrayForm,
    /// The argument whose memory it shows.
    argument: Option<&'a Known>,
    pub writable: bool,
}

impl<'a> Returned<'a> {
    /// # Safety
    /// `slots` holds an array of this form, and `argument` knows the owners of arguments.
    pub unsafe fn new(
        form: &'static ArrayForm,
        slots: *const u64,
        argument: impl FnOnce(Owner) -> Option<&'a Known>,
    ) -> Self {
        // SAFETY: the caller vouches for the slots.
        let array = unsafe { Array::read(slots, form.declared.rank) };
        let argument = argument(array.owner);
        let is_free = argument.map_or(array.owner != Owner::NONE, |it| it.writable);
        Self {
            array,
            form,
            argument,
            writable: form.read_only == 0 && is_free,
        }
    }

    pub fn is(&self, known: &Known) -> bool {
        // SAFETY: a known array's slots last as long as it is known.
        let other = unsafe { Array::read(known.slots, known.declared.rank) };
        (known.declared.dtype, known.writable) == (self.form.declared.dtype, self.writable)
            && self.array.is_same(&other)
    }

    /// The argument if it is one, and otherwise a new ndarray.
    pub fn object(&self) -> Outcome<Object> {
        let (array, dtype) = (&self.array, self.form.declared.dtype);
        let base = match self.argument {
            Some(argument) if self.is(argument) => return Ok(argument.object.own()),
            Some(Known { view, object, .. }) => Some(view.as_ref().map_or(*object, Object::borrow)),
            None => (array.owner == Owner::NONE).then(crate::module::current),
        };
        let (numpy, writable) = (numpy::import()?, self.writable && !array.repeats_elements());
        // SAFETY: an argument or its view keeps its memory alive, a table is never freed, and a
        // block is retained for the ndarray that takes it.
        unsafe {
            match base {
                Some(base) => numpy.view(array, dtype, writable, base.own()),
                None => {
                    (numpy.in_block(array, dtype, writable)).inspect(|_| pycc_retain(array.owner))
                }
            }
        }
    }
}
