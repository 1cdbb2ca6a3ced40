//! Results, from slots to objects.

use pycc_core::array::Array;
use pycc_core::memory::{Owner, pycc_release, pycc_retain};
use pycc_core::tables::ArrayType;

use crate::arrays::{Known, KnownArrays};
use crate::object::{Object, Outcome, Ref, builtin};
use crate::tables::{Form, Type};
use crate::{numpy, scalars};

pub struct Results<'a> {
    module: Ref,
    next: *const u64,
    arrays: &'a mut KnownArrays,
}

impl<'a> Results<'a> {
    /// # Safety
    /// `slots` holds a value of the type that `take` is given, and outlives `arrays`.
    pub unsafe fn new(module: Ref, slots: *const u64, arrays: &'a mut KnownArrays) -> Self {
        Self {
            module,
            next: slots,
            arrays,
        }
    }

    /// Converts the next value. Its arrays' references are used up, also on an error.
    pub fn take(&mut self, result: &'static Type) -> Outcome<Object> {
        match &result.form {
            // SAFETY: whoever made `self` vouches for the slots.
            Form::Scalar(dtype) => unsafe { scalars::object(*dtype, self.advance(dtype.slots())) },
            Form::None => Ok(builtin!(_Py_NoneStruct).own()),
            Form::Array { declared, .. } => self.take_array(declared),
            Form::Tuple(items) => self.take_tuple(items),
        }
    }

    fn advance(&mut self, count: usize) -> *const u64 {
        let slots = self.next;
        self.next = slots.wrapping_add(count);
        slots
    }

    fn take_tuple(&mut self, items: &'static [Type]) -> Outcome<Object> {
        let mut rest = items.iter();
        let tuple = Object::tuple(rest.by_ref().map(|item| self.take(item)));
        rest.for_each(|item| self.discard(item));
        tuple
    }

    fn discard(&mut self, result: &Type) {
        match &result.form {
            Form::None => {}
            Form::Scalar(dtype) => _ = self.advance(dtype.slots()),
            // SAFETY: the slots hold an array, with a reference to its owner.
            Form::Array { declared, .. } => unsafe {
                pycc_release(Array::read(self.advance(declared.slots()), declared.rank).owner);
            },
            Form::Tuple(items) => items.iter().for_each(|item| self.discard(item)),
        }
    }

    fn take_array(&mut self, declared: &'static ArrayType) -> Outcome<Object> {
        let slots = self.advance(declared.slots());
        // SAFETY: these slots hold an array, with a reference to its owner, and so do the known.
        unsafe {
            let array = Array::read(slots, declared.rank);
            let same = self.arrays.all().iter().find(|known| {
                known.declared.dtype == declared.dtype
                    && array.is_same(&Array::read(known.slots, known.declared.rank))
            });
            let object = match same {
                Some(known) => Ok(known.object.own()),
                None => self.create(&array, declared),
            };
            pycc_release(array.owner);
            // The tuple that this goes into keeps it alive for as long as results are taken.
            self.arrays.push(Known {
                object: object.as_ref().map_or(self.module, Object::borrow),
                view: None,
                slots,
                declared,
                writable: true,
            });
            object
        }
    }

    /// # Safety
    /// The array is a result of this call, and its owner is alive.
    unsafe fn create(&self, array: &Array, declared: &ArrayType) -> Outcome<Object> {
        let numpy = numpy::import()?;
        let writable = !array.repeats_elements();
        // SAFETY: each base keeps the memory alive: an argument or its view does, a table is never
        // freed, and a block is retained for the ndarray that takes it.
        unsafe {
            let mut known = self.arrays.all().iter();
            if let Some(argument) = known.find(|it| Owner::mark(it.slots) == array.owner) {
                let base = argument
                    .view
                    .as_ref()
                    .map_or(argument.object, Object::borrow);
                numpy.view(
                    array,
                    declared.dtype,
                    writable && argument.writable,
                    base.own(),
                )
            } else if array.owner == Owner::NONE {
                numpy.view(array, declared.dtype, false, self.module.own())
            } else {
                let object = numpy.in_block(array, declared.dtype, writable)?;
                pycc_retain(array.owner);
                Ok(object)
            }
        }
    }
}
