//! What stands between a state and an answer.

use std::ops::ControlFlow;

use super::pack::{Knowledge, Pack};
use super::plan::CaseSplit;
use super::refinement::Refinement;
use super::reveal::Reveal;
use crate::cards::table::CardId;

/// An answer, or the question to settle before looking again. A lookup changes nothing, so it can
/// always be repeated.
pub(crate) type Lookup<T> = ControlFlow<Question, T>;

#[derive(Debug)]
pub(crate) enum Question {
    /// The answer is a matter of chance.
    Reveal(Box<Reveal>),
    /// The same, where the ways were not worth working out. See [`super::Inquirer::defers`].
    Deferred,
    /// The state has forgotten the answer.
    Refine(Box<Refinement>),
    /// The answer depends on how a sought stack is arranged.
    CaseSplit(Box<CaseSplit>),
    /// The fuel has run out.
    Exhausted,
}

impl From<Refinement> for Question {
    #[cold]
    fn from(refinement: Refinement) -> Self {
        Self::Refine(refinement.into())
    }
}

impl From<Reveal> for Question {
    fn from(reveal: Reveal) -> Self {
        Self::Reveal(reveal.into())
    }
}

impl From<CaseSplit> for Question {
    fn from(split: CaseSplit) -> Self {
        Self::CaseSplit(split.into())
    }
}

impl Pack {
    /// The reference by which a card is told from others.
    #[inline]
    pub(crate) fn identity(&self, card: CardId) -> Lookup<CardId> {
        let card = self.resolve(card);
        match self.cards[card.index()] {
            Knowledge::Forgotten(loss) => ControlFlow::Break(Refinement::Pile(loss).into()),
            _ => ControlFlow::Continue(card),
        }
    }
}
