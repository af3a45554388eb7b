//! From a text to a script that is ready to perform: it is parsed with the files that it uses,
//! resolved and compiled, and then its constants are worked out.

mod files;
mod library;
mod load;
mod loaded;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use files::{File, Files};
pub(crate) use load::load;
pub(crate) use loaded::{Rejected, Script};

pub(crate) use crate::compile::{EntryPoint, TestBlock};
