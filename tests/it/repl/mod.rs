//! The REPL, through a pipe and through a terminal.

mod carried;
mod files;
mod piped;
#[cfg(unix)]
mod terminal;

use crate::support::{Folder, Output};

fn piped(input: &str) -> Output {
    Folder::new().patter_with_input(&[], input)
}

impl Output {
    /// The lines that `say "= …"` printed.
    fn said(&self) -> Vec<&str> {
        self.stdout.lines().filter_map(|line| line.strip_prefix("= ")).collect()
    }
}
