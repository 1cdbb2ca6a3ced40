//! How compiled code is called from Python and from C.

mod model;

pub use model::{Export, Frame, Module, Overload, Param, Site};
