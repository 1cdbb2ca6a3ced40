//! Machine code, through LLVM.
