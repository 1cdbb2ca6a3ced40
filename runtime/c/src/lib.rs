//! The runtime of a C library.
//!
//! Each exported function is a small wrapper that the compiler writes. It puts scalars in their
//! slots, and the address of each array's struct in that array's first slot, and calls
//! `pycc_c_call`. On success it copies the results out.

#![no_std]

mod error;
mod hash;
mod start;

use core::{ptr, slice};

use pycc_core::array::Array;
use pycc_core::context::Context;
use pycc_core::memory::Owner;
use pycc_core::message::Message;
use pycc_core::tables::{ArrayType, Code, List, Module, Text};

use error::Status;

/// The table of one C function. See `pycc_core::tables`.
#[repr(C)]
pub struct Function {
    module: &'static Module,
    name: Text,
    code: Code,
    arrays: List<Parameter>,
    /// The names of the out-parameters.
    outputs: List<Text>,
}

#[repr(C)]
struct Parameter {
    name: Text,
    slot: usize,
    declared: ArrayType,
    /// Nonzero if the function may write to it.
    writes: usize,
}

/// Returns a `pycc_status`.
///
/// # Safety
/// The slots are those of the function, and `outputs` holds the caller's out-parameters. Each
/// array's address is null or that of a struct that describes its memory truly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_c_call(
    function: &'static Function,
    arguments: *mut u64,
    results: *mut u64,
    outputs: *const *mut u8,
) -> Status {
    // SAFETY: the caller vouches for all four.
    unsafe { function.call(arguments, results, outputs) }
        .err()
        .unwrap_or(0)
}

impl Function {
    /// # Safety
    /// As for `pycc_c_call`.
    unsafe fn call(
        &self,
        arguments: *mut u64,
        results: *mut u64,
        outputs: *const *mut u8,
    ) -> Result<(), Status> {
        let level = start::level(self.module)?;
        // SAFETY: the caller vouches for the slots and outputs, and `level` for the CPU.
        unsafe {
            for (index, name) in self.outputs.iter().enumerate() {
                if outputs.add(index).read().is_null() {
                    return Err(error::argument(self, name, "is NULL"));
                }
            }
            let mut contiguous = true;
            for parameter in self.arrays.iter() {
                contiguous &= (parameter.unpack(arguments.add(parameter.slot)))
                    .map_err(|flaw| error::argument(self, &parameter.name, flaw))?;
            }
            let entry = self.code.entry(level, contiguous);
            Context::run(self.module, entry, arguments, results, error::raised)
        }
    }
}

impl Parameter {
    /// Replaces the address of a struct by its fields. Says whether the array is contiguous.
    ///
    /// # Safety
    /// `slots` are this parameter's, and the first is null or the address of its struct.
    unsafe fn unpack(&self, slots: *mut u64) -> Result<bool, &'static str> {
        let rank = self.declared.rank;
        // SAFETY: the struct is `data`, `shape[rank]`, `strides[rank]` and `owner`, 8 bytes each.
        unsafe {
            let fields = slots.cast::<*const i64>().read();
            if fields.is_null() {
                return Err("is NULL");
            }
            let array = Array {
                data: fields.cast::<*mut u8>().read(),
                shape: slice::from_raw_parts(fields.add(1), rank),
                strides: slice::from_raw_parts(fields.add(1 + rank), rank),
                owner: fields.add(1 + 2 * rank).cast::<Owner>().read(),
            };
            array
                .pass(&self.declared, self.writes != 0, slots)
                .map_err(|flaw| flaw.text())
        }
    }
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Like `printf`, this leaves a failure to write in the stream's error flag.
///
/// # Safety
/// `values` has the slots of each number in the site's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_print(context: &mut Context, site: i32, values: *const u64) -> i32 {
    let mut text = Message::new();
    // SAFETY: the caller vouches for the values, and the C library for its stream.
    unsafe {
        let _ = text.fill(&context.site(site).text, values);
        let stream = ptr::read(&raw const stdout);
        match text.as_str().len() {
            0 => _ = libc::fflush(stream),
            length => _ = libc::fwrite(text.as_c().cast(), 1, length, stream),
        }
    }
    0
}

/// A C program handles its own signals.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_poll(context: &mut Context) -> i32 {
    context.refuel();
    0
}
