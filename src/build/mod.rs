//! Building the modules of a manifest.

mod changes;
mod clean;
mod device;
mod importer;
mod incremental;
mod ledger;
mod library;
mod link;
mod outputs;
mod peer;
mod placement;
mod project;
mod script;
mod tools;

pub use changes::{Changes, Stop};
pub use importer::{Importer, unbuilt};
pub use incremental::{Built, Observer};
pub use outputs::write_page;
pub use placement::is_package;
pub use project::{Job, Overrides, Project};
pub use script::build_for_script;
