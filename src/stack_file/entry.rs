//! A card and its number, each with where it stands in the file.

use super::piece::Piece;
use crate::cards::Face;

#[derive(Clone, Copy, Debug)]
pub(super) struct ListedCard<'a> {
    pub(super) face: Face,
    pub(super) at: Piece<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Position<'a> {
    pub(super) number: i64,
    pub(super) at: Piece<'a>,
}
