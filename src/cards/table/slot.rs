//! One position in a pile: which card lies there, and which side is up.

use serde::{Deserialize, Serialize};

/// A reference to one card. What the card is, only the machine knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct CardId(u32);

impl CardId {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a card lies.
///
/// After a shuffle of cards that lay both ways the side is *hidden*: it is that of whichever card
/// turns out to be here, and `turned` tells whether it has been turned over since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(u8);

impl Side {
    pub(crate) const DOWN: Self = Self(0);
    pub(crate) const UP: Self = Self(1);
    pub(crate) const HIDDEN: Self = Self(2);
    pub(crate) const BITS: u32 = 2;

    pub(crate) fn known(face_up: bool) -> Self {
        Self(face_up.into())
    }

    pub(crate) fn from_bits(bits: u8) -> Self {
        Self(bits & 3)
    }

    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    pub(crate) fn is_turned(self) -> bool {
        self.0 & Self::UP.0 != 0
    }

    pub(crate) fn is_hidden(self) -> bool {
        self.0 & Self::HIDDEN.0 != 0
    }

    /// Resolves a hidden side, now that the card here is known to have lain as `found`.
    pub(crate) fn given(self, found: Self) -> Self {
        if self.is_hidden() { Self(found.0 ^ (self.0 & Self::UP.0)) } else { self }
    }
}

/// A card as it lies in a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot(u32);

impl Slot {
    pub(crate) fn new(card: CardId, side: Side) -> Self {
        Self(card.0 << Side::BITS | u32::from(side.0))
    }

    pub(crate) fn card(self) -> CardId {
        CardId(self.0 >> Side::BITS)
    }

    pub(crate) fn side(self) -> Side {
        Side::from_bits(self.0 as u8)
    }

    pub(crate) fn turned_over(self) -> Self {
        Self(self.0 ^ u32::from(Side::UP.0))
    }

    /// With the given side up, or as it was.
    pub(crate) fn laid(self, side: Option<Side>) -> Self {
        side.map_or(self, |side| Self::new(self.card(), side))
    }
}
