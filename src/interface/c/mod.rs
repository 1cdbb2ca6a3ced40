//! A C library and its header.

mod api;
mod header;
mod library;
mod names;

pub use api::{CApi, CFunction, Leaf, LeafType, check_c};
pub use library::Library;
