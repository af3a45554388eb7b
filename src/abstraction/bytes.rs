//! The parts of an encoded state.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::cards::Face;
use crate::cards::table::Deal;
use crate::machine::{Phase, Value};
use crate::symbolic::AttributeId;

/// What comes after the call stack.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) phase: Phase,
    pub(super) has_twins: bool,
    pub(super) laid: usize,
    pub(super) faces: Option<AttributeId>,
    pub(super) numbered_piles: usize,
    pub(super) own_piles: SmallVec<[u32; 4]>,
    pub(super) deal: Option<Deal>,
    pub(super) stretches: usize,
    pub(super) facts: usize,
}

/// A value, with its cards numbered in the order in which they were met.
#[derive(Serialize, Deserialize)]
pub(super) enum Variable {
    /// A list of cards whose numbers follow one another, as those of a pass through the pack do.
    Cards {
        first: usize,
        size: usize,
        is_a_walk: bool,
    },
    /// Any other list that has been built. Its entries come next.
    List {
        size: usize,
        is_a_walk: bool,
    },
    Other(Value),
}

// A card's first byte is its side and a token. The lower tokens are classes of faces, each by its
// first code.
pub(super) const LAST_CLASS: u8 = Face::PLAYING as u8;
pub(super) const NUMBERED: u8 = LAST_CLASS + 1;
pub(super) const HELD: u8 = LAST_CLASS + 2;
pub(super) const DRAWN_FROM_FIRST: u8 = LAST_CLASS + 3;
pub(super) const RIFFLED: u8 = LAST_CLASS + 4;
/// Its [`Knowledge`](crate::symbolic::Knowledge) follows in full.
pub(super) const OTHER: u8 = LAST_CLASS + 5;
