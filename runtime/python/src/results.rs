//! Results, from slots to objects.

use pycc_core::array::Array;
use pycc_core::memory::{Owner, pycc_release, pycc_retain};
use pycc_core::tables::{ArrayType, Dtype};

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
            Form::Array { declared, writes } => self.take_array(declared, *writes != 0),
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

    fn take_array(&mut self, declared: &'static ArrayType, writes: bool) -> Outcome<Object> {
        let slots = self.advance(declared.slots());
        // SAFETY: these slots hold an array, with a reference to its owner, and so do the known.
        let array = unsafe { Array::read(slots, declared.rank) };
        let all = self.arrays.all();
        let argument = all.iter().find(|it| Owner::mark(it.slots) == array.owner);
        let writable = writes && argument.map_or(array.owner != Owner::NONE, |it| it.writable);
        let same = all.iter().find(|known| {
            // SAFETY: as above.
            let other = unsafe { Array::read(known.slots, known.declared.rank) };
            (known.declared.dtype, known.writable) == (declared.dtype, writable)
                && array.is_same(&other)
        });
        // SAFETY: the reference keeps the owner alive until it is given up here.
        let object = unsafe {
            let object = match same {
                Some(known) => Ok(known.object.own()),
                None => self.create(&array, declared.dtype, writable, argument),
            };
            pycc_release(array.owner);
            object?
        };
        // The tuple that this goes into keeps it alive for as long as results are taken.
        self.arrays.push(Known {
            object: object.borrow(),
            view: None,
            slots,
            declared,
            writable,
        });
        Ok(object)
    }

    /// # Safety
    /// The array is a view of the argument if there is one, and otherwise its owner is alive.
    unsafe fn create(
        &self,
        array: &Array,
        dtype: Dtype,
        writable: bool,
        argument: Option<&Known>,
    ) -> Outcome<Object> {
        let numpy = numpy::import()?;
        let writable = writable && !array.repeats_elements();
        let base = match argument {
            Some(argument) => Some(
                argument
                    .view
                    .as_ref()
                    .map_or(argument.object, Object::borrow),
            ),
            None => (array.owner == Owner::NONE).then_some(self.module),
        };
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
