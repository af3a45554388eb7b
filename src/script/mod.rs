//! From a text to a script that is ready to perform: it is parsed with the files that it uses,
//! resolved and compiled, and then its constants are worked out.

#[cfg(feature = "cli")]
mod answered;
#[cfg(feature = "cli")]
mod batches;
#[cfg(feature = "cli")]
mod entry;
mod files;
mod library;
mod load;
mod loaded;
#[cfg(feature = "cli")]
mod prelude;
#[cfg(test)]
mod tests;
mod units;

#[cfg(feature = "cli")]
pub(crate) use answered::load_asking_from;
#[cfg(feature = "cli")]
pub(crate) use batches::Batches;
#[cfg(feature = "cli")]
pub(crate) use entry::Entry;
pub(crate) use files::{File, Files};
pub(crate) use load::{Environment, examine, load};
pub(crate) use loaded::{Rejected, Script};
#[cfg(feature = "cli")]
pub(crate) use prelude::Prelude;

pub(crate) use crate::compile::{EntryPoint, TestBlock};
