//! Building the modules of a manifest.
