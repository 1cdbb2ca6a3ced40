//! Arrays of records, which compiled code has as views of their bytes.

use super::Exchange;
use super::classes::CLASSES;
use crate::arguments::{Arguments, Reason};
use crate::object::{Object, Outcome, Ref};
use crate::tables::Type;

/// # Safety
/// `slots` has room for the bytes.
pub unsafe fn pass(
    arguments: &mut Arguments<Exchange>,
    dtype: &str,
    bytes: &'static Type,
    value: Ref,
    slots: *mut u64,
) -> Result<bool, Reason> {
    let view = CLASSES.call(c"as_bytes", &[dtype], &[value])?;
    // SAFETY: the caller vouches for the room.
    let (faults, go_on) = (arguments.faults, unsafe {
        arguments.take(bytes, view.borrow(), slots)
    });
    if let Some(fault) = arguments
        .fault
        .as_mut()
        .filter(|_| arguments.faults != faults)
    {
        fault.value = value.own();
    }
    Ok(go_on)
}

pub fn object(dtype: &str, bytes: Object) -> Outcome<Object> {
    CLASSES.call(c"as_records", &[dtype], &[bytes.borrow()])
}
