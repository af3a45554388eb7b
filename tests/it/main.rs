//! Tests that run the real `patter` binary.

mod architecture;
mod cases;
mod cli;
mod diagnostics;
mod docs;
mod limits;
mod lsp;
mod order;
mod page;
mod repertoire;
mod repl;
mod seeds;
mod stack_files;
mod stored;
mod support;
mod syntax;
