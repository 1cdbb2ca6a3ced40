//! Building the modules of a manifest.

mod link;
mod outputs;

mod placement;
mod project;

pub use project::{Built, Overrides, Project};
