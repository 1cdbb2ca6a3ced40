//! Building the modules of a manifest.

mod link;
mod outputs;

mod placement;
mod project;

pub use project::{Built, Job, Overrides, Project};
