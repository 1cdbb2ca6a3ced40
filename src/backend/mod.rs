//! Code generation.

pub mod llvm;
