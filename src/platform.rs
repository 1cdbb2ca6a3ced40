//! What differs between machines.
