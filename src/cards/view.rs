//! A snapshot of the table as plain data, for drawing and for diagnostics.

use super::{Face, Printing};

/// The table at one moment of one performance, as plain data for drawing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableView {
    /// `deck`, every numbered pile, then the other piles that hold cards.
    pub(crate) piles: Vec<PileView>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PileView {
    /// `deck`, `pile[3]`, `hand`. No two piles of a table have the same one.
    pub(crate) name: String,
    /// The 3 of `pile[3]`.
    pub(crate) number: Option<usize>,
    /// From the top down.
    pub(crate) cards: Vec<CardView>,
    /// The number of columns, if the pile was laid out as a grid.
    pub(crate) width: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CardView {
    pub(crate) face: Face,
    /// `None` for the plain back.
    pub(crate) back: Option<Face>,
    pub(crate) face_up: bool,
    /// The place, from 1, that the card had at the last `deck` statement. Equal faces differ in it.
    pub(crate) home: usize,
}

impl CardView {
    pub(crate) fn printing(self) -> Printing {
        Printing { face: self.face, back: self.back }
    }
}

impl TableView {
    /// The cards of `deck`, from the top down.
    pub(crate) fn deck(&self) -> &[CardView] {
        self.piles.first().map_or(&[], |deck| &deck.cards)
    }
}
