//! What a module with GPU code has besides. `kernel_support.py` makes its objects.

use core::ffi::c_int;

use pycc_core::tables::Text;

use crate::object::{Object, Ref};
use crate::support::Script;

static SCRIPT: Script = Script::new(concat!(include_str!("kernel_support.py"), "\0\0"));

#[repr(C)]
pub struct Kernels {
    pub add: extern "C" fn(Ref, &'static Kernels) -> c_int,
    /// The address of `pycc_manage_memory`, in runtime/gpu.
    manage: i64,
    /// `NAME:PARAMETERS` for each export that runs on a GPU, with spaces between them.
    names: Text,
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_python_add_kernels(module: Ref, kernels: &'static Kernels) -> c_int {
    SCRIPT.forget();
    let install = || {
        let address = Object::integer(kernels.manage)?;
        SCRIPT.call(c"install", &[&kernels.names], &[address.borrow(), module])
    };
    install().map_or(-1, |_| 0)
}
