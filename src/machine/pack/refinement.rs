use super::FaceSet;
use crate::compile::Pc;

/// Something about cards that a script turns out to ask.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Refinement {
    /// Whether a playing card is in each of these sets.
    Apart(Box<[FaceSet]>),
    Numbers,
    /// Where cards were at the last `deck` statement.
    Homes,
    /// The cards of a pile.
    Pile(Loss),
    /// The order of a pile, from where it was forgotten on. A routine may need it only after it has sorted the cards.
    Order(Loss),
    EveryOrder,
    Everything,
}

impl Refinement {
    /// The first instruction of the routine's body at which it must be heeded.
    pub(crate) fn start(&self) -> Pc {
        if let Self::Order(loss) = self { loss.at } else { 0 }
    }
}

/// The forgetting of a pile, or of its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Loss {
    /// Its key.
    pub(crate) pile: u32,
    /// Where the routine's body stood. The cards needn't be remembered beyond there, however much later they
    /// are asked about, since by then they may be held by something else.
    pub(crate) at: Pc,
}
