//! What an abstract state turns out to lack. The prover answers each by remembering more.

use super::face_set::FaceSet;

/// Something about the cards that a script asks, and that a state no longer holds.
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
}

/// The site at which the cards of a pile, or their order, were left out of a state. Only the
/// abstraction reads the two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Loss {
    pub(crate) pile: u32,
    /// Where the routine's body stood.
    pub(crate) at: u32,
}

impl Loss {
    /// Of cards that no refinement can bring back.
    pub(crate) const FOR_GOOD: Self = Self { pile: u32::MAX, at: 0 };
}
