//! Cells and rows.

use crate::stack_file::piece::Piece;
use crate::stack_file::spelling::Meaning;

#[derive(Clone, Copy)]
pub(in crate::stack_file) struct Cell<'a> {
    pub(in crate::stack_file) column: usize,
    pub(in crate::stack_file) at: Piece<'a>,
    pub(in crate::stack_file) meaning: Meaning,
}

/// The filled cells, in the order of their columns. There is at least one.
pub(in crate::stack_file) type Row<'a> = Vec<Cell<'a>>;
