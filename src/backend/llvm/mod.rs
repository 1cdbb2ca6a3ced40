//! Machine code, through LLVM.

pub mod boundary;
pub mod target;
