//! Tests that run the real `patter` binary.

mod cases;
mod cli;
mod diagnostics;
mod docs;
mod page;
mod repertoire;
#[cfg(unix)]
mod repl;
mod stack_files;
mod support;
mod syntax;
