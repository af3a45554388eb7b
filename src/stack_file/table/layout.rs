//! Which columns hold the cards and which their positions.

/// A long stack may be set in several groups of columns, side by side.
pub(in crate::stack_file) struct Layout {
    pub(super) cards: Vec<CardColumns>,
    /// One for each group, or none at all.
    pub(super) positions: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum CardColumns {
    Whole(usize),
    Split { rank: usize, suit: usize },
}

impl CardColumns {
    pub(super) fn columns(self) -> [usize; 2] {
        match self {
            Self::Whole(column) => [column; 2],
            Self::Split { rank, suit } => [rank, suit],
        }
    }
}

impl Layout {
    pub(in crate::stack_file) fn is_numbered(&self) -> bool {
        !self.positions.is_empty()
    }

    pub(in crate::stack_file) fn is_one_column(&self) -> bool {
        matches!(self.cards[..], [CardColumns::Whole(_)])
    }

    pub(in crate::stack_file) fn has_cards_in(&self, column: usize) -> bool {
        self.cards.iter().any(|cards| cards.columns().contains(&column))
    }
}
