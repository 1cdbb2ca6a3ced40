//! pycc, an ahead-of-time compiler and build tool for numeric Python.

mod backend;
mod build;
mod cli;
mod diagnostics;
mod interface;
mod manifest;
mod pipeline;
mod platform;
mod types;

pub use cli::main;
