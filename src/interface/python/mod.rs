//! An extension module and its stub.

mod declaration;
mod described;
mod extension;
mod stub;

pub use declaration::declaration;
pub use described::{Described, description};
pub use extension::Extension;
pub use stub::stub;
