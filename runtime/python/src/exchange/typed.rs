//! Numba's typed lists and dicts, which stand for plain ones. They are used through their methods.

use crate::ffi;
use crate::object::{self, Object, Outcome, Raised, Ref};

pub fn is_list(value: Ref) -> bool {
    is_from(value, b"numba.typed.typedlist")
}

pub fn is_dict(value: Ref) -> bool {
    is_from(value, b"numba.typed.typeddict")
}

#[cold]
fn is_from(value: Ref, module: &[u8]) -> bool {
    let is_from = || {
        let home = value.class().attribute(c"__module__")?;
        // SAFETY: the string keeps its bytes alive.
        Ok(unsafe { &*object::utf8(home.borrow())? } == module)
    };
    is_from().map_err(|Raised| ffi::PyErr_Clear()) == Ok(true)
}

#[cold]
pub fn values(dict: Ref) -> Outcome<Object> {
    let values = dict.attribute(c"values")?.borrow().call(&[])?;
    ffi::PySequence_List(values.borrow()).ok_or(Raised)
}

/// `cells` is a list of the items, or of each key and its value.
#[cold]
pub fn refill(target: Ref, cells: Ref, columns: usize) -> Outcome<Object> {
    target.attribute(c"clear")?.borrow().call(&[])?;
    let add = target.attribute([c"append", c"__setitem__"][columns - 1])?;
    for start in (0..ffi::PyList_Size(cells)).step_by(columns) {
        let cell = |column| ffi::PyList_GetItem(cells, start + column as isize).ok_or(Raised);
        add.borrow()
            .call(&[cell(0)?, cell(columns - 1)?][..columns])?;
    }
    Ok(target.own())
}
