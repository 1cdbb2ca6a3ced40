//! A C library and its header.

mod api;
mod header;
mod library;
mod names;
mod package;

pub use api::{CApi, CFunction, Leaf, LeafType, check_c};
pub use library::Library;
pub use package::Package;
