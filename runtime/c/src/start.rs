//! Starting the library on its first call, where a failure can be returned, and unloading it.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Release};

use pycc_core::context::{self, Context};
use pycc_core::cpu;
use pycc_core::tables::Module;

use crate::error::{self, Status};

const UNSTARTED: usize = usize::MAX;

static LEVEL: AtomicUsize = AtomicUsize::new(UNSTARTED);
static mut STARTING: libc::pthread_mutex_t = libc::PTHREAD_MUTEX_INITIALIZER;

/// The CPU level to run, once the module is ready.
#[inline]
pub fn level(module: &'static Module) -> Result<usize, Status> {
    match LEVEL.load(Acquire) {
        UNSTARTED => start_once(module),
        level => Ok(level),
    }
}

#[cold]
fn start_once(module: &'static Module) -> Result<usize, Status> {
    // SAFETY: the mutex is used only here, and while it is held no other thread is let in.
    unsafe {
        libc::pthread_mutex_lock(&raw mut STARTING);
        let level = match LEVEL.load(Acquire) {
            UNSTARTED => start(module),
            level => Ok(level),
        };
        libc::pthread_mutex_unlock(&raw mut STARTING);
        level
    }
}

/// # Safety
/// None of the module's code is running.
unsafe fn start(module: &'static Module) -> Result<usize, Status> {
    let level = cpu::choose(module).map_err(error::unusable)?;
    // SAFETY: the CPU has just been checked.
    unsafe { Context::initialize(module, error::raised)? };
    LEVEL.store(level, Release);
    Ok(level)
}

#[used]
#[unsafe(link_section = ".fini_array")]
static UNLOAD: unsafe extern "C" fn() = unload;

/// # Safety
/// The library is being unloaded, so nothing may be running in it.
unsafe extern "C" fn unload() {
    LEVEL.store(UNSTARTED, Release);
    // SAFETY: the caller vouches for it, and a later call would start the library afresh.
    unsafe {
        context::unload();
        error::LAST.unload();
    }
}
