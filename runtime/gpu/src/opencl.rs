//! OpenCL, on the first GPU that takes SPIR-V, or else the first device of any kind that does.
//!
//! Its buffers have no addresses, so each is given a range of made-up ones.

use std::collections::BTreeMap;
use std::ptr::{null, null_mut};

use cl3::command_queue::{self as queue, CL_BLOCKING};
use cl3::device::{self, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU};
use cl3::error_codes::{self as codes, error_text};
use cl3::info_type::InfoType;
use cl3::types::{cl_command_queue, cl_context, cl_device_id, cl_event, cl_kernel, cl_mem};
use cl3::{context, event, kernel, memory, platform, program};

use crate::device::{Address, Argument, Class, Driver, Error, Grid, Loaded, Outcome};
use crate::kernel::Kernel;

const PAGE: Address = 4096;

pub struct OpenCl {
    device: cl_device_id,
    context: cl_context,
    queue: cl_command_queue,
    /// By their first addresses.
    buffers: BTreeMap<Address, cl_mem>,
    /// No buffer has had this address, or a higher one.
    unused: Address,
}

fn cannot(doing: &str) -> impl Fn(i32) -> Error {
    move |status| {
        let class = match status {
            codes::CL_MEM_OBJECT_ALLOCATION_FAILURE
            | codes::CL_OUT_OF_HOST_MEMORY
            | codes::CL_INVALID_BUFFER_SIZE => Class::Memory,
            _ => Class::Runtime,
        };
        Error(
            class,
            format!("OpenCL cannot {doing}: {}", error_text(status)),
        )
    }
}

/// Zero or empty if the device does not know the question.
fn info<T: From<InfoType> + Default>(device: cl_device_id, question: u32) -> T {
    device::get_device_info(device, question).map_or_else(|_| T::default(), T::from)
}

fn release(event: cl_event) -> Result<(), i32> {
    // SAFETY: nothing else has it.
    unsafe { event::release_event(event) }
}

impl OpenCl {
    pub fn open() -> Outcome<Self> {
        let missing = |text: &str| Error(Class::Runtime, text.into());
        if !cl3::is_opencl_runtime_available() {
            return Err(missing("OpenCL (libOpenCL.so.1) is not installed"));
        }
        let platforms = platform::get_platform_ids().unwrap_or_default();
        let devices = |kind| {
            let of = move |&platform| device::get_device_ids(platform, kind).unwrap_or_default();
            platforms.iter().flat_map(of)
        };
        let device = (devices(CL_DEVICE_TYPE_GPU).chain(devices(CL_DEVICE_TYPE_ALL)))
            .find(|&it| info::<String>(it, device::CL_DEVICE_IL_VERSION).contains("SPIR-V"))
            .ok_or_else(|| missing("OpenCL has no device that takes SPIR-V"))?;
        let platform = info(device, device::CL_DEVICE_PLATFORM);
        let properties = [context::CL_CONTEXT_PLATFORM, platform, 0];
        let context = context::create_context(&[device], properties.as_ptr(), None, null_mut())
            .map_err(cannot("start"))?;
        // SAFETY: the device is the context's.
        let queue = unsafe { queue::create_command_queue(context, device, 0) };
        Ok(Self {
            device,
            context,
            queue: queue.map_err(cannot("start"))?,
            buffers: BTreeMap::new(),
            unused: PAGE,
        })
    }

    fn compile(&self, kernel: &Kernel) -> Outcome<cl_kernel> {
        let floats: u64 = info(self.device, device::CL_DEVICE_SINGLE_FP_CONFIG);
        let options = match floats & device::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT {
            0 => c"",
            _ => c"-cl-fp32-correctly-rounded-divide-sqrt",
        };
        let program = program::create_program_with_il(self.context, &kernel.spirv)
            .map_err(cannot("load a kernel"))?;
        let built = program::build_program(program, &[self.device], options, None, null_mut())
            .and_then(|()| kernel::create_kernel(program, kernel.entry.text()))
            .map_err(|status| {
                let Error(class, text) = cannot(&format!("build {}", kernel.name()))(status);
                let log = program::get_program_build_info(
                    program,
                    self.device,
                    program::CL_PROGRAM_BUILD_LOG,
                );
                Error(
                    class,
                    format!("{text}\n{}", log.map_or(String::new(), String::from)),
                )
            });
        // SAFETY: a kernel keeps its program alive.
        let _ = unsafe { program::release_program(program) };
        built
    }
}

impl Driver for OpenCl {
    fn is_cuda(&self) -> bool {
        false
    }

    fn allocate(&mut self, bytes: usize) -> Outcome<Address> {
        let flags = memory::CL_MEM_READ_WRITE;
        // SAFETY: the context is alive.
        let buffer = unsafe { memory::create_buffer(self.context, flags, bytes, null_mut()) };
        let address = self.unused;
        (self.buffers).insert(address, buffer.map_err(cannot("allocate an array"))?);
        self.unused += (bytes as Address).next_multiple_of(PAGE);
        Ok(address)
    }

    unsafe fn free(&mut self, address: Address) {
        // SAFETY: the caller does not use it again.
        let _ = (self.buffers.remove(&address)).map(|it| unsafe { memory::release_mem_object(it) });
    }

    unsafe fn write(&self, to: Address, from: &[u8]) -> Outcome<()> {
        let [buffer, offset] = self.locate(to)?;
        let (size, data) = (from.len(), from.as_ptr().cast());
        // SAFETY: the caller vouches for the address, and the call blocks.
        unsafe {
            queue::enqueue_write_buffer(
                self.queue,
                buffer as _,
                CL_BLOCKING,
                offset as _,
                size,
                data,
                0,
                null(),
            )
        }
        .and_then(release)
        .map_err(cannot("copy an array"))
    }

    unsafe fn read(&self, from: Address, to: &mut [u8]) -> Outcome<()> {
        let [buffer, offset] = self.locate(from)?;
        let (size, data) = (to.len(), to.as_mut_ptr().cast());
        // SAFETY: the caller vouches for the address, and the call blocks.
        unsafe {
            queue::enqueue_read_buffer(
                self.queue,
                buffer as _,
                CL_BLOCKING,
                offset as _,
                size,
                data,
                0,
                null(),
            )
        }
        .and_then(release)
        .map_err(cannot("copy an array"))
    }

    fn locate(&self, address: Address) -> Outcome<[u64; 2]> {
        let (start, &buffer) = (self.buffers.range(..=address).next_back())
            .ok_or_else(|| cannot("find an array")(codes::CL_INVALID_MEM_OBJECT))?;
        Ok([buffer as u64, address - start])
    }

    fn load(&self, kernel: &Kernel) -> Outcome<Loaded> {
        let doubles: u64 = info(self.device, device::CL_DEVICE_DOUBLE_FP_CONFIG);
        if kernel.needs_float64 != 0 && doubles == 0 {
            let text = format!(
                "{} uses float64, which the device `{}` does not have; a Python float is one too",
                kernel.name(),
                info::<String>(self.device, device::CL_DEVICE_NAME)
            );
            return Err(Error(Class::Runtime, text));
        }
        let handle = self.compile(kernel)?;
        let most = kernel::get_kernel_work_group_info(
            handle,
            self.device,
            kernel::CL_KERNEL_WORK_GROUP_SIZE,
        );
        let along: Vec<usize> = info(self.device, device::CL_DEVICE_MAX_WORK_ITEM_SIZES);
        Ok(Loaded {
            handle,
            most_items: most.map_err(cannot("load a kernel"))?.into(),
            largest: Grid {
                groups: [usize::MAX; 3],
                group_size: *along.first_chunk().unwrap_or(&[1; 3]),
            },
        })
    }

    unsafe fn run(&self, kernel: &Loaded, grid: &Grid, arguments: &[Argument]) -> Outcome<()> {
        let items = [0, 1, 2].map(|axis| grid.groups[axis] * grid.group_size[axis]);
        let (items, group) = (items.as_ptr(), grid.group_size.as_ptr());
        // SAFETY: the caller vouches for the kernel and its arguments, and there are three axes.
        unsafe {
            for (position, Argument { word, size }) in (0..).zip(arguments) {
                kernel::set_kernel_arg(kernel.handle, position, *size, (&raw const *word).cast())
                    .map_err(cannot("pass an argument"))?;
            }
            queue::enqueue_nd_range_kernel(
                self.queue,
                kernel.handle,
                3,
                null(),
                items,
                group,
                0,
                null(),
            )
            .and_then(release)
            .map_err(cannot("launch a kernel"))?;
        }
        queue::finish(self.queue).map_err(cannot("finish a kernel"))
    }
}
