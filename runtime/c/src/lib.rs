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
use pycc_core::loops::{Failure, Loop, Operands};
use pycc_core::message::Message;
use pycc_core::tables;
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

/// Runs the inner loop of a ufunc, and returns a `pycc_status`.
///
/// # Safety
/// Each address is null or that of what the header says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_c_loop(
    args: *const *mut u8,
    dimensions: *const i64,
    steps: *const i64,
    inner: &'static Loop,
) -> Status {
    let nulls = [
        ("args", args.is_null()),
        ("dimensions", dimensions.is_null()),
        ("steps", steps.is_null()),
    ];
    if let Some((name, _)) = nulls.into_iter().find(|&(_, is_null)| is_null) {
        return error::argument(&inner.name, name, Refusal::NULL);
    }
    let failed = |failure: Failure| match failure {
        Failure::Raised(context) => error::raised(context),
        Failure::Refused(operand, flaw) => {
            error::argument(&inner.name, &operand.name, Refusal::Flaw(flaw.text()))
        }
    };
    let operands = Operands {
        args,
        dimensions,
        steps,
    };
    // SAFETY: the caller vouches for the operands, and `level` for the CPU.
    let run = |level| unsafe { inner.run(level, operands, false, failed) };
    start::level(inner.module).and_then(run).err().unwrap_or(0)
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
                    return Err(error::argument(&self.name, &output.name, Refusal::NULL));
                }
            }
            let (mut contiguous, mut unpacked) = (true, 0);
            let outcome = (self.inputs.iter())
                .try_for_each(|input| {
                    contiguous &= (input.unpack(arguments))
                        .map_err(|refusal| error::argument(&self.name, &input.name, refusal))?;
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
                    error::argument(&self.name, &output.name, refusal)
                })
            })
        }
    }
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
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
        let (site, mut stream) = (context.site(site), ptr::read(&raw const stdout));
        let _ = text.fill(&site.text, values);
        if let Some(class) = site.exception {
            text = reported(text.as_str(), class, site.frames.first());
            stream = ptr::read(&raw const stderr);
        }
        match text.as_str().len() {
            0 => _ = libc::fflush(stream),
            length => _ = libc::fwrite(text.as_c().cast(), 1, length, stream),
        }
    }
    0
}

/// What Python, as it is set up by default, writes to standard error for a report.
fn reported(text: &str, class: &tables::Exception, frame: Option<&tables::Frame>) -> Message {
    const WARNING_LEVEL: i64 = 30;
    let (channel, text) = text.split_once('\n').unwrap_or_default();
    let (file, line) = frame.map_or(("", 0), |it| (&it.file, it.line));
    let level = channel.split(' ').next().and_then(|it| it.parse().ok());
    match (channel, level) {
        ("stderr", _) => Message::of(format_args!("{text}")),
        ("warning", _) => Message::of(format_args!("{file}:{line}: {}: {text}\n", &*class.name)),
        (_, Some(WARNING_LEVEL..)) => Message::of(format_args!("{text}\n")),
        _ => Message::new(),
    }
}

/// A C program handles its own signals.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_poll(context: &mut Context) -> i32 {
    (context.poll() == Poll::GiveUp).into()
}
