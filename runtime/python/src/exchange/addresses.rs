//! Dicts whose keys are addresses.

use crate::ffi;
use crate::object::{Object, Outcome, Raised, Ref, check};

/// The dict is made when it is first needed.
#[derive(Default)]
pub struct ByAddress(pub Option<Object>);

pub fn number<T>(address: *const T) -> Outcome<Object> {
    Object::integer(address.expose_provenance() as i64)
}

impl ByAddress {
    pub fn get<T>(&self, key: *const T) -> Outcome<Option<Ref>> {
        match &self.0 {
            Some(dict) => Ok(ffi::PyDict_GetItem(dict.borrow(), number(key)?.borrow())),
            None => Ok(None),
        }
    }

    pub fn set<T>(&mut self, key: *const T, value: Ref) -> Outcome<()> {
        check(ffi::PyDict_SetItem(
            dict(&mut self.0)?,
            number(key)?.borrow(),
            value,
        ))
    }
}

pub fn dict(place: &mut Option<Object>) -> Outcome<Ref> {
    match place {
        Some(dict) => Ok(dict.borrow()),
        None => Ok(place.insert(ffi::PyDict_New().ok_or(Raised)?).borrow()),
    }
}
