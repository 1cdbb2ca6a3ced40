//! Arrays, strings and handles, from what C passes to slots, and back.

use core::ffi::CStr;
use core::slice;

use pycc_core::array::{self, Array};
use pycc_core::memory::{Owner, pycc_release};
use pycc_core::object::pycc_release_object;
use pycc_core::tables::{ArrayType, Text};

#[repr(C)]
pub struct Parameter {
    pub name: Text,
    slot: usize,
    /// The slot that says whether an optional value is there. For any other, its own.
    flag: usize,
    passed: Passed,
}

#[repr(C, usize)]
#[expect(dead_code, reason = "the compiler makes these")]
enum Passed {
    Number,
    Array {
        declared: ArrayType,
        /// Nonzero if the function may write to it.
        writes: usize,
    },
    Str,
    Handle,
}

pub enum Refusal {
    /// Completes "the argument ...".
    Flaw(&'static str),
    NoMemory,
}

impl Refusal {
    pub const NULL: Self = Self::Flaw("is NULL");
}

impl Parameter {
    /// Whether the runtime makes a copy of it.
    pub fn is_text(&self) -> bool {
        matches!(self.passed, Passed::Str)
    }

    /// # Safety
    /// The slots are those that this is among.
    unsafe fn is_absent(&self, slots: *const u64) -> bool {
        // SAFETY: the caller vouches for the slots.
        self.flag != self.slot && unsafe { slots.add(self.flag).cast::<u8>().read() } == 0
    }

    /// Replaces an address by the slots of its value. Says whether that is contiguous.
    ///
    /// # Safety
    /// The slots are the arguments', and this one's first is null or the address that C gave.
    pub unsafe fn unpack(&self, arguments: *mut u64) -> Result<bool, Refusal> {
        // SAFETY: the caller vouches for the slots. An array's struct is `data`, `shape[rank]`,
        // `strides[rank]` and `owner`, 8 bytes each.
        unsafe {
            let slots = arguments.add(self.slot);
            let address = slots.cast::<*const i64>().read();
            match &self.passed {
                Passed::Array { declared, .. } if self.is_absent(arguments) => {
                    slots.write_bytes(0, declared.slots());
                }
                Passed::Str if self.is_absent(arguments) => slots.write_bytes(0, 4),
                _ if self.is_absent(arguments) => slots.write(0),
                _ if address.is_null() => return Err(Refusal::NULL),
                Passed::Array { declared, writes } => {
                    let rank = declared.rank;
                    let array = Array {
                        data: address.cast::<*mut u8>().read(),
                        shape: slice::from_raw_parts(address.add(1), rank),
                        strides: slice::from_raw_parts(address.add(1 + rank), rank),
                        owner: address.add(1 + 2 * rank).cast::<Owner>().read(),
                    };
                    return (array.pass(declared, *writes != 0, slots))
                        .map_err(|it| Refusal::Flaw(it.text()));
                }
                Passed::Str => {
                    let text = CStr::from_ptr(address.cast())
                        .to_str()
                        .or(Err(Refusal::Flaw("is not UTF-8")))?;
                    let codes = array::allocate::<char>(text.chars().count(), slots)
                        .ok_or(Refusal::NoMemory)?;
                    text.chars()
                        .enumerate()
                        .for_each(|(at, code)| codes.add(at).write(code));
                }
                Passed::Number | Passed::Handle => {}
            }
        }
        Ok(true)
    }

    /// Replaces the code points of a string by its bytes.
    ///
    /// # Safety
    /// The slots hold the results.
    pub unsafe fn pack(&self, results: *mut u64) -> Result<(), Refusal> {
        // SAFETY: the caller vouches for the slots, and the new array has room for every byte.
        unsafe {
            if !self.is_text() || self.is_absent(results) {
                return Ok(());
            }
            let slots = results.add(self.slot);
            let Array {
                owner,
                data,
                shape: &[count],
                ..
            } = Array::read(slots, 1)
            else {
                return Ok(());
            };
            let characters =
                || (0..count as usize).map(|at| char::from_u32(data.cast::<u32>().add(at).read()));
            let length: Option<usize> = characters().map(|it| Some(it?.len_utf8())).sum();
            let length = length.ok_or(Refusal::Flaw("has a surrogate, which UTF-8 cannot hold"))?;
            let bytes = array::allocate::<u8>(length + 1, slots).ok_or(Refusal::NoMemory)?;
            bytes.write_bytes(0, length + 1);
            let bytes = slice::from_raw_parts_mut(bytes, length);
            characters()
                .flatten()
                .fold(0, |at, it| at + it.encode_utf8(&mut bytes[at..]).len());
            slots.add(2).write(length as u64);
            pycc_release(owner);
        }
        Ok(())
    }

    /// # Safety
    /// The slots are those that this is among, and it has a reference or is null.
    pub unsafe fn release(&self, slots: *const u64) {
        // SAFETY: the caller vouches for the reference.
        unsafe {
            match self.passed {
                Passed::Number => {}
                Passed::Array { .. } | Passed::Str => {
                    pycc_release(slots.add(self.slot).cast::<Owner>().read())
                }
                Passed::Handle => pycc_release_object(
                    slots
                        .add(self.slot)
                        .cast::<pycc_core::object::Object>()
                        .read(),
                ),
            }
        }
    }
}
