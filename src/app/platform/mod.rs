//! Where the Rust API gets files and how it keeps limits, with an operating system or without one.

#[cfg(not(feature = "cli"))]
mod bare;
#[cfg(feature = "cli")]
mod hosted;

#[cfg(not(feature = "cli"))]
pub(super) use bare::{files, limited};
#[cfg(feature = "cli")]
pub(super) use hosted::{files, limited};
