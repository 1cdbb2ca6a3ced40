//! Machine code, through LLVM.

mod arrays;
pub mod boundary;
mod code;
mod debug;
mod failure;
mod function;
mod gpu;
mod integers;
mod joined;
mod memory;
mod numbers;
mod objects;
mod optimize;
mod parallel;
mod probe;
mod rescue;
mod support;
pub mod target;
mod unit;

pub use gpu::{Gpu, launch_sites};
pub use joined::Joined;
pub use probe::{Annotated, Probe, ask_for_remarks};
pub use unit::{Translation, sites_symbol, variable_symbol};
