//! Building the modules of a manifest.

mod outputs;
mod pending;
mod placement;
mod project;

pub use project::{Built, Overrides, Project};
