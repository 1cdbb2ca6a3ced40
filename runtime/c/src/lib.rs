//! The runtime of a C library.
//!
//! Each exported function is a small wrapper that the compiler writes. It puts scalars in their
//! slots, and the address of anything else in its first slot, and calls
//! `pycc_c_call`. On success it copies the results out.

#![no_std]

mod error;
mod hash;
mod parameters;
mod start;

use core::ptr;

use pycc_core::context::{Context, Poll};
use pycc_core::message::Message;
use pycc_core::tables::{Code, List, Module, Text};

use error::Status;
use parameters::{Parameter, Refusal};

/// The table of one C function. See `pycc_core::tables`.
#[repr(C)]
pub struct Function {
    module: &'static Module,
    name: Text,
    code: Code,
    /// Those that are not numbers.
    inputs: List<Parameter>,
    outputs: List<Parameter>,
}

/// Returns a `pycc_status`.
///
/// # Safety
/// The slots are those of the function, and `outputs` holds the caller's out-parameters. Each
/// address is null or that of what the header says.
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
            for (index, output) in self.outputs.iter().enumerate() {
                if outputs.add(index).read().is_null() {
                    return Err(error::argument(self, &output.name, Refusal::NULL));
                }
            }
            let (mut contiguous, mut unpacked) = (true, 0);
            let outcome = (self.inputs.iter())
                .try_for_each(|input| {
                    contiguous &= (input.unpack(arguments))
                        .map_err(|refusal| error::argument(self, &input.name, refusal))?;
                    unpacked += 1;
                    Ok(())
                })
                .and_then(|()| {
                    let entry = self.code.entry(level, contiguous);
                    Context::run(self.module, entry, arguments, results, error::raised)
                });
            let copies = self.inputs[..unpacked].iter().filter(|it| it.is_text());
            copies.for_each(|input| input.release(arguments));
            outcome?;
            self.outputs.iter().try_for_each(|output| {
                output.pack(results).map_err(|refusal| {
                    self.outputs.iter().for_each(|it| it.release(results));
                    error::argument(self, &output.name, refusal)
                })
            })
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
    (context.poll() == Poll::GiveUp).into()
}
