//! A C library and its header.

mod api;
mod header;
mod leaves;
mod library;
mod loops;
mod names;
mod package;

pub use api::{CApi, CFunction, check_c};
pub use leaves::{Leaf, LeafType};
pub use library::Library;
pub use package::Package;
