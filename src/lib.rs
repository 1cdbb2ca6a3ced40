//! pycc, an ahead-of-time compiler and build tool for numeric Python.

mod backend;
mod build;
mod cache;
mod cli;
mod diagnostics;
mod explain;
mod hir;
mod init;
mod interface;
mod ir;
mod live;
mod lower;
mod manifest;
mod pipeline;
mod platform;
mod rewrite;
mod specialize;
mod types;
mod verify;

pub use cli::main;
