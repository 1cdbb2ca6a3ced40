//! An extension module and its stub.

mod declaration;
mod described;
mod extension;
mod stub;
mod ufuncs;

pub use declaration::{declaration, default_source};
pub use described::{Described, description, dtype_source, errors};
pub use extension::Extension;
pub use stub::stub;
