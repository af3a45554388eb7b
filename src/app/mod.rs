//! The ways in: the command line, the REPL, the language server, the playground and the Rust API.
//! Only this folder has files, threads, clocks and signals, and only under the feature `cli`.

mod allowance;
pub(crate) mod api;
mod classify;
#[cfg(feature = "cli")]
pub(crate) mod cli;
#[cfg(any(feature = "cli", feature = "playground"))]
mod cribs;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod host;
#[cfg(feature = "cli")]
mod lsp;
mod platform;
#[cfg(feature = "playground")]
pub(crate) mod playground;
#[cfg(feature = "cli")]
mod repl;
