//! NVIDIA's driver, on its first device. The primary context is the one that other libraries use,
//! so their memory can be passed to a kernel.

use std::ptr::null_mut;

use cudarc::driver::result::{self, DriverError, ctx, device, function, module, primary_ctx};
use cudarc::driver::sys::{self, CUdevice_attribute, CUfunction_attribute, CUresult};

use crate::device::{Address, Argument, Class, Driver, Error, Grid, Loaded, Outcome};
use crate::kernel::Kernel;

pub struct Cuda {
    device: sys::CUdevice,
    context: sys::CUcontext,
}

fn cannot(doing: &str) -> impl Fn(DriverError) -> Error {
    move |error| {
        let class = match error.0 {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => Class::Memory,
            _ => Class::Runtime,
        };
        let cause = error.error_string().unwrap_or(c"unknown error");
        Error(
            class,
            format!("CUDA cannot {doing}: {}", cause.to_string_lossy()),
        )
    }
}

impl Cuda {
    pub fn open() -> Outcome<Self> {
        // SAFETY: the library is NVIDIA's driver, and the device is one that it gave.
        unsafe {
            if !sys::is_culib_present() {
                let text = "the CUDA driver (libcuda.so.1) is not installed";
                return Err(Error(Class::Runtime, text.into()));
            }
            result::init().map_err(cannot("start"))?;
            let device = device::get(0).map_err(cannot("find a device"))?;
            let context = primary_ctx::retain(device).map_err(cannot("start"))?;
            Ok(Self { device, context })
        }
    }

    fn compile(&self, kernel: &Kernel) -> Result<Loaded, DriverError> {
        use CUdevice_attribute::*;
        // SAFETY: the context is current, and the text ends with a zero.
        unsafe {
            let module = module::load_data(kernel.ptx.text().as_ptr().cast())?;
            let function = module::get_function(module, kernel.entry.text().into())?;
            let most = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
            let limit = |it| device::get_attribute(self.device, it).map(|n| n as usize);
            Ok(Loaded {
                handle: function.cast(),
                most_items: function::get_function_attribute(function, most)? as usize,
                largest: Grid {
                    groups: [
                        limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)?,
                        limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y)?,
                        limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)?,
                    ],
                    group_size: [
                        limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?,
                        limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?,
                        limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?,
                    ],
                },
            })
        }
    }
}

impl Driver for Cuda {
    fn is_cuda(&self) -> bool {
        true
    }

    /// Other libraries may have work for the same arrays under way, on any of their streams.
    fn enter(&self) -> Outcome<()> {
        // SAFETY: the context is retained.
        (unsafe { sys::cuCtxPushCurrent_v2(self.context) }.result()).map_err(cannot("start"))?;
        (ctx::synchronize().map_err(cannot("finish earlier work"))).inspect_err(|_| self.leave())
    }

    fn leave(&self) {
        // SAFETY: `enter` has pushed a context.
        unsafe { sys::cuCtxPopCurrent_v2(&mut null_mut()) };
    }

    fn allocate(&mut self, bytes: usize) -> Outcome<Address> {
        // SAFETY: the context is current.
        unsafe { result::malloc_sync(bytes) }.map_err(cannot("allocate an array"))
    }

    unsafe fn free(&mut self, address: Address) {
        // SAFETY: the caller vouches for the address.
        let _ = unsafe { result::free_sync(address) };
    }

    unsafe fn write(&self, to: Address, from: &[u8]) -> Outcome<()> {
        // SAFETY: the caller vouches for the address.
        let started = unsafe { result::memcpy_htod_sync(to, from) };
        // The copy may still be on its way, and other libraries' streams would not wait for it.
        (started.and_then(|()| ctx::synchronize())).map_err(cannot("copy an array"))
    }

    unsafe fn read(&self, from: Address, to: &mut [u8]) -> Outcome<()> {
        // SAFETY: the caller vouches for the address.
        unsafe { result::memcpy_dtoh_sync(to, from) }.map_err(cannot("copy an array"))
    }

    fn locate(&self, address: Address) -> Outcome<[u64; 2]> {
        Ok([address, 0])
    }

    fn load(&self, kernel: &Kernel) -> Outcome<Loaded> {
        self.compile(kernel).map_err(cannot("load a kernel"))
    }

    unsafe fn run(&self, kernel: &Loaded, grid: &Grid, arguments: &[Argument]) -> Outcome<()> {
        let place = |it: &Argument| (&raw const it.word).cast_mut().cast();
        let mut places = Vec::from_iter(arguments.iter().map(place));
        let [groups, size] = [grid.groups, grid.group_size].map(|it| it.map(|n| n as u32).into());
        // SAFETY: the caller vouches for the kernel, and the driver knows each argument's size.
        unsafe {
            result::launch_kernel(
                kernel.handle.cast(),
                groups,
                size,
                0,
                null_mut(),
                &mut places,
            )
        }
        .map_err(cannot("launch a kernel"))?;
        ctx::synchronize().map_err(cannot("finish a kernel"))
    }
}
