//! Code generation.

pub mod llvm;
pub mod python;
