//! What compiled code needs whoever calls it: memory, error records, text and the choice of CPU.
//!
//! Compiled code is entered as `entry(context, arguments, results)`. Arguments and results lie in
//! *slots* of 8 bytes: a real number in the low bytes of one, a complex number in two, and an
//! array as its owner, data pointer, lengths and byte strides. Tuples are flattened. Arguments are
//! borrowed, and each array in the results holds one reference to its owner.
//!
//! The crates for Python and for C each add `pycc_print` and `pycc_poll`.

#![cfg_attr(not(test), no_std)]

pub mod array;
pub mod caught;
pub mod clock;
pub mod context;
pub mod cpu;
pub mod format;
pub mod loops;
pub mod memory;
pub mod message;
mod number;
pub mod object;
mod parallel;
mod pool;
mod ratio;
mod shelves;
mod sort;
mod spare;
mod stack;
pub mod tables;
pub mod text;
pub mod thread;
mod unicode;
mod unshared;

/// No input leads here. Tests and clippy unwind, and use the handler of `std`.
#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: `abort` has no preconditions.
    unsafe { libc::abort() }
}
