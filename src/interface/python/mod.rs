//! An extension module and its stub.

mod declaration;
mod extension;
mod stub;

pub use extension::Extension;
pub use stub::stub;
