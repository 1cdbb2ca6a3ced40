//! `pycc.toml`, or the same tables under `[tool.pycc]` in `pyproject.toml`.

mod document;
mod kernels;
mod model;
mod modules;
mod request;
mod settings;
mod signature;
mod table;
mod ufuncs;

pub use document::{MANIFEST, find, load, parse, require_vacant};
pub use model::{CAbi, Device, Emit, Export, Module, Names, Options, Signature, Ufunc};
pub use request::Request;
pub use signature::{annotation, is_signature, parse as parse_signature, unknown_type};

/// For editors. A test holds it to the keys and values that are read here.
pub const SCHEMA: &str = include_str!("../../pycc.schema.json");
