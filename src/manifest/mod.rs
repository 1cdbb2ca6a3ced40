//! `pycc.toml`.

mod model;

pub use model::{Export, Module, Options, Signature};
