//! Kernels and their memory, on the one device that a module uses. This library uses `std`, and is
//! linked only into modules that have GPU code.
//!
//! The CUDA driver and OpenCL are loaded when they are first needed. Every operation has the device
//! to itself, and has ended when it returns.

mod cuda;
mod device;
mod kernel;
mod launch;
mod opencl;
mod operands;

use std::ffi::c_void;
use std::slice;

use device::{Address, Error};
use kernel::Kernel;
use launch::Launch;

unsafe extern "C" {
    /// The core's.
    fn pycc_raise(context: *mut c_void, site: i32, values: *const u64);
}

/// What the entry point of a kernel calls.
///
/// # Safety
/// The slots are those of the kernel's parameters, after six for the grid unless it is elementwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_launch(
    context: *mut c_void,
    slots: *const u64,
    kernel: &'static Kernel,
) -> i32 {
    // SAFETY: the caller vouches for the slots. Each site gets the values of its message.
    unsafe {
        match Launch::new(kernel, slots).and_then(|it| device::with(|device| it.run(device))) {
            Ok(None) => return 0,
            Ok(Some(record)) => {
                pycc_raise(context, kernel.site_of(record[0]), record[1..].as_ptr())
            }
            Err(Error(class, text)) => {
                let codes = Vec::from_iter(text.chars());
                let string = [0, codes.as_ptr() as u64, codes.len() as u64, 4];
                pycc_raise(context, kernel.launch_site(class), string.as_ptr());
            }
        }
    }
    1
}

/// As runtime/python/src/kernel_support.py numbers them.
#[repr(C)]
pub enum Step {
    Allocate,
    Free,
    Write,
    Read,
    IsCuda,
}

/// What that script calls, through ctypes and without the GIL. It gives an address, a truth or zero;
/// or, for an error, the complement of its class.
///
/// # Safety
/// The address is from `Allocate`, both it and the host's memory have the bytes, and `message` is
/// zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_manage_memory(
    step: Step,
    address: Address,
    host: *mut u8,
    bytes: usize,
    message: &mut [u8; 1024],
) -> i64 {
    // SAFETY: the caller vouches for both sides.
    let outcome = device::with(|device| unsafe {
        let driver = &mut *device.driver;
        match step {
            Step::Allocate => return driver.allocate(bytes.max(1)),
            Step::IsCuda => return Ok(driver.is_cuda().into()),
            Step::Free => driver.free(address),
            Step::Write => driver.write(address, slice::from_raw_parts(host, bytes))?,
            Step::Read => driver.read(address, slice::from_raw_parts_mut(host, bytes))?,
        }
        Ok(0)
    });
    match outcome {
        Ok(answer) => answer as i64,
        Err(Error(class, text)) => {
            (message.iter_mut().zip(text.bytes())).for_each(|(place, byte)| *place = byte);
            !(class as i64)
        }
    }
}
