//! Patter, a language for card-trick routines.

mod cards;
mod cli;
mod diagnostic;
mod encoding;
mod halt;
mod host;
mod limits;
mod manual;
mod order;
mod outcome;
mod page;
mod report;
mod stack_file;
mod syntax;

#[doc(hidden)]
pub use cli::main;
pub use outcome::Verdict;
