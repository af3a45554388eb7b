//! The alphabet of an encoded state.

use crate::cards::Face;
use crate::cards::table::PileId;

/// The first byte of a value.
pub(super) mod tag {
    pub(in crate::abstraction) const NOTHING: u8 = 0;
    pub(in crate::abstraction) const FALSE: u8 = 1;
    pub(in crate::abstraction) const TRUE: u8 = 2;
    pub(in crate::abstraction) const NUMBER: u8 = 3;
    pub(in crate::abstraction) const FACE: u8 = 4;
    pub(in crate::abstraction) const CARD: u8 = 5;
    pub(in crate::abstraction) const NEW_CARD: u8 = 6;
    pub(in crate::abstraction) const SUIT: u8 = 7;
    pub(in crate::abstraction) const COLOUR: u8 = 8;
    pub(in crate::abstraction) const PILE: u8 = 9;
    pub(in crate::abstraction) const TEXT: u8 = 10;
    pub(in crate::abstraction) const LIST: u8 = 11;
    pub(in crate::abstraction) const RANGE: u8 = 12;
    pub(in crate::abstraction) const COMBINATIONS: u8 = 13;
    pub(in crate::abstraction) const PERMUTATIONS: u8 = 14;
    pub(in crate::abstraction) const WALK: u8 = 15;
    pub(in crate::abstraction) const NEW_CARDS: u8 = 16;
    pub(in crate::abstraction) const OF: u8 = 17;
    pub(in crate::abstraction) const SUM: u8 = 18;
    pub(in crate::abstraction) const SORTED: u8 = 19;
    pub(in crate::abstraction) const DISTINCT: u8 = 20;
    pub(in crate::abstraction) const BACKED: u8 = 21;
    pub(in crate::abstraction) const DESCENDING: u8 = 22;
    pub(in crate::abstraction) const SELECTED: u8 = 23;
    pub(in crate::abstraction) const TALLY: u8 = 24;
}

/// A card's first byte, less its side. The lower tokens are classes of faces, each by its first
/// code.
pub(super) mod token {
    use super::Face;

    pub(in crate::abstraction) const LAST_CLASS: u8 = Face::PLAYING as u8;
    pub(in crate::abstraction) const NUMBERED: u8 = LAST_CLASS + 1;
    pub(in crate::abstraction) const HELD: u8 = LAST_CLASS + 2;
    pub(in crate::abstraction) const RIFFLED: u8 = LAST_CLASS + 3;
    pub(in crate::abstraction) const OPEN: u8 = LAST_CLASS + 4;
    pub(in crate::abstraction) const FORGOTTEN: u8 = LAST_CLASS + 5;
    pub(in crate::abstraction) const DRAWN: u8 = LAST_CLASS + 6;
    pub(in crate::abstraction) const DRAWN_FROM_FIRST: u8 = LAST_CLASS + 7;
}

pub(super) fn pile_code(pile: PileId) -> u32 {
    let (kind, index) = match pile {
        PileId::Named(index) => (0, index),
        PileId::Numbered(number) => (1, number),
        PileId::Own(index) => (2, index),
    };
    index << 2 | kind
}

pub(super) fn pile_from(code: u32) -> PileId {
    [PileId::Named, PileId::Numbered, PileId::Own][code as usize & 3](code >> 2)
}
