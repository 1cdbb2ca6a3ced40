//! What a driver must do, and the choice of one.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::{env, process};

use crate::cuda::Cuda;
use crate::kernel::Kernel;
use crate::opencl::OpenCl;

/// Of a byte of the device's. It is below 2**62, and those of two allocations never meet.
pub type Address = u64;

/// Of Python's exceptions.
#[derive(Clone, Copy)]
pub enum Class {
    Value,
    Runtime,
    Memory,
}

pub struct Error(pub Class, pub String);

pub type Outcome<T> = Result<T, Error>;

#[derive(Clone, Copy)]
pub struct Grid {
    pub groups: [usize; 3],
    pub group_size: [usize; 3],
}

/// The low bytes of a word.
#[derive(Clone, Copy)]
pub struct Argument {
    pub word: u64,
    pub size: usize,
}

/// A kernel that a driver has compiled.
#[derive(Clone, Copy)]
pub struct Loaded {
    pub handle: *mut c_void,
    /// In one group.
    pub most_items: usize,
    pub largest: Grid,
}

pub trait Driver {
    fn is_cuda(&self) -> bool;
    /// Comes before any other operation, and is followed by `leave` if it succeeds.
    fn enter(&self) -> Outcome<()> {
        Ok(())
    }
    fn leave(&self) {}
    /// The size is not zero.
    fn allocate(&mut self, bytes: usize) -> Outcome<Address>;
    /// # Safety
    /// The address is from `allocate`, and is not used again.
    unsafe fn free(&mut self, address: Address);
    /// # Safety
    /// The device has these bytes.
    unsafe fn write(&self, to: Address, from: &[u8]) -> Outcome<()>;
    /// # Safety
    /// As for `write`.
    unsafe fn read(&self, from: Address, to: &mut [u8]) -> Outcome<()>;
    /// The buffer and the offset that a kernel takes for an address.
    fn locate(&self, address: Address) -> Outcome<[u64; 2]>;
    fn load(&self, kernel: &Kernel) -> Outcome<Loaded>;
    /// # Safety
    /// The kernel is this driver's, and the arguments are its own.
    unsafe fn run(&self, kernel: &Loaded, grid: &Grid, arguments: &[Argument]) -> Outcome<()>;
}

pub struct Device {
    pub driver: Box<dyn Driver>,
    /// Each with its error record, which is zeros between launches.
    pub kernels: BTreeMap<*const Kernel, (Loaded, Address)>,
}

// SAFETY: both drivers let any thread use their handles, one at a time.
unsafe impl Send for Device {}

fn open() -> Outcome<Box<dyn Driver>> {
    let cuda = || Ok(Box::new(Cuda::open()?) as Box<dyn Driver>);
    let opencl = || Ok(Box::new(OpenCl::open()?) as Box<dyn Driver>);
    match env::var_os("PYCC_GPU").unwrap_or_default().to_str() {
        Some("cuda") => cuda(),
        Some("opencl") => opencl(),
        Some("") => cuda().or_else(|Error(_, first)| {
            opencl().map_err(|Error(_, second)| {
                let text = format!("there is no GPU runtime: {first}, and {second}");
                Error(Class::Runtime, text)
            })
        }),
        _ => Err(Error(
            Class::Value,
            "PYCC_GPU must be `cuda` or `opencl`".into(),
        )),
    }
}

pub fn with<T>(work: impl FnOnce(&mut Device) -> Outcome<T>) -> Outcome<T> {
    static DEVICE: Mutex<Option<Device>> = Mutex::new(None);
    /// The process that opened it. Neither a driver's threads nor the lock's holder survive `fork`.
    static OWNER: AtomicU32 = AtomicU32::new(0);
    if ![0, process::id()].contains(&OWNER.load(Relaxed)) {
        let text = "the GPU was opened before this process was forked; start it with `spawn`";
        return Err(Error(Class::Runtime, text.into()));
    }
    let mut place = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    let device = match &mut *place {
        Some(device) => device,
        None => {
            OWNER.store(process::id(), Relaxed);
            let driver = open().inspect_err(|_| OWNER.store(0, Relaxed))?;
            let kernels = BTreeMap::new();
            place.insert(Device { driver, kernels })
        }
    };
    device.driver.enter()?;
    let outcome = work(device);
    device.driver.leave();
    outcome
}
