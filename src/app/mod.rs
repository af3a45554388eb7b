//! The ways in: the command line, the REPL and the Rust API. Only this folder has files, threads,
//! clocks and signals.

pub(crate) mod api;
pub(crate) mod cli;
#[cfg(fuzzing)]
pub mod fuzzing;
mod host;
mod repl;
