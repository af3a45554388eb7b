//! What an abstract state turns out to lack. The prover answers each by remembering more.

use serde::{Deserialize, Serialize};

use super::face_set::FaceSet;

/// Something that a script asks, and that a state no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Refinement {
    /// Whether a playing card is in each of these sets.
    Apart(Box<[FaceSet]>),
    /// Which number or word a card has.
    Numbers,
    /// Where cards were at the last `deck` statement.
    Homes,
    /// The cards of a pile.
    Pile(Loss),
    /// The order of a pile, from where it was lost onwards.
    Order(Loss),
    EveryOrder,
    EveryPile,
    Everything,
    /// More of a number that a loop adds to.
    Counter(Counter),
}

/// What states keep of a register that a loop adds to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counter {
    /// Its routine, and its index there.
    pub(crate) register: (u32, u32),
    /// A number that is no further from 0 than this is kept as it is.
    pub(crate) cap: i64,
    pub(crate) modulus: i64,
}

impl Counter {
    pub(crate) fn raised(self) -> Refinement {
        Refinement::Counter(Self { cap: self.cap.saturating_mul(2) | 1, ..self })
    }
}

/// The site at which the cards of a pile, or their order, were left out of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Loss {
    /// A key for the pile, or for a part of it.
    pub(crate) pile: u32,
    /// Where the routine's body stood.
    pub(crate) at: u32,
}

impl Loss {
    /// Of cards that no refinement can bring back.
    pub(crate) const FOR_GOOD: Self = Self { pile: u32::MAX, at: 0 };
    /// Of the order in which piles were picked up.
    pub(crate) const OF_A_PICKUP: Self = Self { pile: u32::MAX - 1, at: 0 };

    /// A pile has so many keys. The first stands for all of it, and the next three for the cards
    /// that a pass has left behind. Those from `TOP` and `BOTTOM` on stand for the cards at that
    /// end, down to each of `DEPTHS`.
    pub(crate) const KEYS: u32 = 12;
    pub(crate) const TOP: u32 = 4;
    pub(crate) const BOTTOM: u32 = 8;
    pub(crate) const DEPTHS: [usize; 4] = [1, 2, 4, 8];

    /// The loss of the whole pile if this is of one end, and else the same.
    pub(crate) fn whole(self) -> Self {
        let part = self.pile % Self::KEYS;
        let is_an_end = part >= Self::TOP && self.pile < Self::OF_A_PICKUP.pile;
        Self { pile: self.pile - if is_an_end { part } else { 0 }, ..self }
    }

    /// Takes the other's key, if that is of the whole pile or deeper into the same end.
    pub(crate) fn widened_by(self, other: Self) -> Self {
        let is_wider = other.pile == self.whole().pile
            || self != self.whole() && other.pile / 4 == self.pile / 4 && other.pile > self.pile;
        if is_wider { Self { pile: other.pile, ..self } } else { self }
    }
}
