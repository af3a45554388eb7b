//! Patter, a language for card-trick routines. It performs them, and proves them for every
//! shuffle and every choice of the spectator.
//!
//! ```
//! use patter::{Limits, Verdict};
//!
//! let key_card = "
//!     shuffle
//!     let key = deck[-1]
//!     choose chosen in deck[1..-2]
//!     put chosen on deck
//!     cut anywhere
//!     cut position(key)
//!     assert deck[1] == chosen";
//! let script = patter::compile(key_card, Limits::default())?;
//! assert_eq!(script.run(7, Limits::default()).verdict(), Verdict::Passed);
//! assert_eq!(script.check(Limits::default()).verdict(), Verdict::Proved);
//!
//! let ace = patter::compile("shuffle; odds value(deck[1]) == 1", Limits::default())?;
//! assert!(ace.check(Limits::default()).json().contains("1/13"));
//! # Ok::<(), patter::Report>(())
//! ```
//!
//! # Features
//!
//! `cli`, on by default, is the `patter` command and all that needs an operating system. Without it
//! the crate uses no threads, files, clock or terminal. The API is the same, but:
//!
//! - a script can't `use` a file or read a stack from one;
//! - [`Limits::time`] is estimated from the work done, and [`Limits::memory`] is not enforced;
//! - work runs on the caller's stack, and the most deeply nested scripts need up to 32 MiB of it.

// Parts of the core serve only the command. The default build finds code that nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[macro_use]
mod base;

mod abstraction;
mod app;
mod assist;
mod cards;
mod compile;
mod diagnostic;
mod machine;
mod manual;
mod outcome;
mod perform;
mod prove;
mod render;
mod resolve;
mod script;
#[cfg(test)]
#[cfg(feature = "cli")]
mod soundness;
mod stack_file;
mod staging;
mod symbolic;
mod syntax;

pub use app::api::{Limits, Report, Script, compile};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::cli::main;
#[cfg(fuzzing)]
pub use app::fuzzing;
#[cfg(feature = "playground")]
#[doc(hidden)]
pub use app::playground::reply as playground_reply;
pub use outcome::Verdict;
