//! An extension module and its stub.

mod declaration;
mod extension;
mod stub;

pub use declaration::declaration;
pub use extension::{Extension, expectation};
pub use stub::stub;
