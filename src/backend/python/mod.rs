//! CPython's bytecode, from the IR in any phase.
//!
//! Each function of the IR is written as Python, one statement for each instruction, and every line
//! is marked with its place in the user's source:
//!
//! ```text
//! def unit0_fn1(call, v0):
//!     v1 = v0.shape[0]
//!     v5 = 0.0
//!     for v4 in range(0, v1):
//!         v6, = v0.load(v4)
//!         v8 = v5 + v6
//! ```
//!
//! Opcodes differ between versions of CPython, so the interpreter that will import the module
//! assembles the code objects. The package `pycc_bytecode` does that, and also holds what the code
//! calls. Nothing is taken on trust there: an access out of bounds, a use after release and a leak
//! all raise `SystemError`.

mod definition;
mod expression;
mod function;
mod instruction;
mod interpreter;
mod program;
mod wire;
mod worker;

pub use interpreter::Interpreter;
pub use program::{Program, describe, entry_name};
pub use wire::Wire;
pub use worker::Worker;
