//! Patter, a language for card-trick routines.

#[macro_use]
mod reuse;

mod cards;
mod check;
mod cli;
mod compile;
mod diagnostic;
mod encoding;
mod halt;
mod host;
mod limits;
mod machine;
mod manual;
mod order;
mod outcome;
mod page;
mod perform;
mod repl;
mod report;
mod script;
mod solve;
#[cfg(test)]
mod soundness;
mod stack_file;
mod syntax;
mod table;

#[doc(hidden)]
pub use cli::main;
pub use outcome::Verdict;
