//! The ways in: the command line, the REPL and the Rust API. Only this folder has files, threads,
//! clocks and signals, and only under the feature `cli`.

mod allowance;
pub(crate) mod api;
#[cfg(feature = "cli")]
pub(crate) mod cli;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod host;
mod platform;
#[cfg(feature = "cli")]
mod repl;
