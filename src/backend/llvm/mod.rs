//! Machine code, through LLVM.

pub mod target;
