//! What each card reference stands for: a known card, or one that is yet to be drawn from a pool.
//!
//! A shuffle puts its cards in an [`Urn`] and leaves draws from it on the table. A question sorts the urn's
//! entries by their answer, and each answer is one way of a fork. Entries that answer alike become an urn of
//! their own, so a later question can tell them apart. Draws that nobody looks at need no record, because
//! they don't change the chances of the others.

mod asking;
mod face_set;
mod mixing;
mod refinement;
mod revealing;
mod seeking;
mod sides;
mod splitting;
mod unmixing;

use itertools::Either;
use rustc_hash::FxHashSet;

pub(crate) use asking::Question;
pub(crate) use face_set::FaceSet;
pub(crate) use revealing::{Probability, Reveal};
pub(crate) use seeking::Sought;

use super::Interrupt;
use crate::cards::Face;
use crate::cards::table::{CardId, Side, Slot};
pub(crate) use refinement::{Loss, Refinement};

/// The `home` of a card that has forgotten where it was laid.
pub(crate) const NO_HOME: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Knowledge {
    /// `home` is the place, from 1, that it had at the last `deck` statement.
    Seen {
        face: Face,
        home: u32,
    },
    /// It has one of these faces, which the rest of the script has not been seen to tell apart.
    Class {
        faces: FaceSet,
        home: u32,
    },
    Drawn {
        urn: u32,
    },
    Riffled {
        riffle: u32,
        place: u32,
    },
    /// A place of the stack that a `find` seeks.
    Open {
        find: u32,
        place: u32,
    },
    /// Stands for all the cards of a pile, or of its top, that the script has not been seen to read again.
    Forgotten(Loss),
    /// It has turned out to be this other card, which lay so.
    Same {
        card: CardId,
        side: Side,
    },
}

/// By its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Pool {
    Riffle(u32),
    Urn(u32),
}

#[derive(Debug, Default)]
pub(crate) struct Urn {
    pub(crate) entries: Vec<UrnEntry>,
    /// How many mixes lie within one another here.
    pub(crate) depth: u32,
    /// Its cards were never shuffled: their order has been forgotten. No fork may tell which draw is which.
    pub(crate) loss: Option<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UrnEntry {
    pub(crate) member: Member,
    /// Hidden and unturned where the draws' own sides say it all.
    pub(crate) side: Side,
    pub(crate) count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    /// One card that something else may refer to.
    Card(CardId),
    /// Cards that nothing else refers to.
    Like(Knowledge),
}

/// Two runs that are interleaved in an unknown way.
#[derive(Debug, Default)]
pub(crate) struct Riffle {
    pub(crate) upper: Vec<Slot>,
    pub(crate) lower: Vec<Slot>,
    pub(crate) depth: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Pack {
    pub(crate) cards: Vec<Knowledge>,
    pub(crate) urns: Vec<Urn>,
    pub(crate) riffles: Vec<Riffle>,
    pub(crate) laid: usize,
    pub(crate) has_twins: bool,
    trace: mixing::Trace,
}

impl Knowledge {
    fn pool(self) -> Option<Pool> {
        match self {
            Self::Drawn { urn } => Some(Pool::Urn(urn)),
            Self::Riffled { riffle, .. } => Some(Pool::Riffle(riffle)),
            _ => None,
        }
    }
}

impl Member {
    pub(crate) fn like(self) -> Option<Knowledge> {
        if let Self::Like(knowledge) = self { Some(knowledge) } else { None }
    }
}

impl Urn {
    pub(crate) fn total(&self) -> u32 {
        self.entries.iter().map(|entry| entry.count).sum()
    }
}

impl Riffle {
    pub(crate) fn members(&self) -> impl Iterator<Item = Slot> {
        self.upper.iter().chain(&self.lower).copied()
    }
}

impl Pack {
    /// Makes cards `0..` those of a new deck.
    pub(crate) fn lay(&mut self, faces: &[Face]) {
        self.settle_trace();
        self.urns.clear();
        self.riffles.clear();
        self.cards.clear();
        self.cards
            .extend(faces.iter().zip(1..).map(|(&face, home)| Knowledge::Seen { face, home }));
        self.laid = faces.len();
        let mut seen = FxHashSet::default();
        self.has_twins =
            !faces.is_sorted_by(|a, b| a < b) && !faces.iter().all(|face| seen.insert(face));
    }

    pub(crate) fn laid(&self) -> usize {
        self.laid
    }

    /// Whether two cards may have the same face.
    pub(crate) fn has_twins(&self) -> bool {
        self.has_twins
    }

    pub(crate) fn has_unknowns(&self) -> bool {
        !self.cards.iter().all(|knowledge| matches!(knowledge, Knowledge::Seen { .. }))
    }

    /// Every reference's index lies below this.
    pub(crate) fn references(&self) -> usize {
        self.cards.len()
    }

    #[inline]
    pub(crate) fn add(&mut self, knowledge: Knowledge) -> CardId {
        self.cards.push(knowledge);
        CardId::new(self.cards.len() - 1)
    }

    /// The reference that now stands for a card.
    #[inline]
    pub(crate) fn resolve(&self, mut card: CardId) -> CardId {
        while let Knowledge::Same { card: other, .. } = self.cards[card.index()] {
            card = other;
        }
        card
    }

    #[inline]
    pub(crate) fn knowledge(&self, card: CardId) -> Knowledge {
        self.cards[self.resolve(card).index()]
    }

    /// The same, for telling cards apart, which forgotten ones can't be.
    #[inline]
    pub(crate) fn identity(&self, card: CardId) -> Result<CardId, Interrupt> {
        let card = self.resolve(card);
        if let Knowledge::Forgotten(loss) = self.cards[card.index()] {
            Err(Refinement::Pile(loss).into())
        } else {
            Ok(card)
        }
    }

    #[inline]
    pub(crate) fn seen(&self, card: CardId) -> Option<Face> {
        if let Knowledge::Seen { face, .. } = self.knowledge(card) { Some(face) } else { None }
    }

    #[inline]
    pub(crate) fn known_home(&self, card: CardId) -> Option<usize> {
        match self.knowledge(card) {
            Knowledge::Seen { home, .. } | Knowledge::Class { home, .. } if home != NO_HOME => {
                Some(home as usize)
            }
            _ => None,
        }
    }

    /// Makes a card a place of a sought stack.
    pub(crate) fn leave_open(&mut self, card: CardId, find: usize, place: usize) -> CardId {
        self.cards[card.index()] = Knowledge::Open { find: find as u32, place: place as u32 };
        card
    }

    pub(crate) fn sought_place(&self, card: CardId) -> Option<(usize, usize)> {
        if let Knowledge::Open { find, place } = self.knowledge(card) {
            Some((find as usize, place as usize))
        } else {
            None
        }
    }

    pub(crate) fn knowledge_of(&self, member: Member) -> Knowledge {
        match member {
            Member::Card(card) => self.knowledge(card),
            Member::Like(knowledge) => knowledge,
        }
    }

    /// Each with its side, and how many like it there are.
    fn members_of(&self, pool: Pool) -> impl Iterator<Item = (Member, Side, usize)> {
        match pool {
            Pool::Urn(urn) => Either::Left(
                self.urns[urn as usize]
                    .entries
                    .iter()
                    .map(|entry| (entry.member, entry.side, entry.count as usize)),
            ),
            Pool::Riffle(riffle) => Either::Right(
                self.riffles[riffle as usize]
                    .members()
                    .map(|slot| (Member::Card(slot.card()), slot.side(), 1)),
            ),
        }
    }

    fn size_of(&self, pool: Pool) -> usize {
        match pool {
            Pool::Urn(urn) => self.urns[urn as usize].total() as usize,
            Pool::Riffle(riffle) => self.riffles[riffle as usize].members().count(),
        }
    }

    /// The forgetting of the order that a card is part of.
    pub(crate) fn loss_behind(&self, knowledge: Knowledge) -> Option<Loss> {
        if let Knowledge::Drawn { urn } = knowledge { self.urns[urn as usize].loss } else { None }
    }

    /// How many mixes lie within one another behind a card.
    pub(crate) fn depth(&self, knowledge: Knowledge) -> u32 {
        match knowledge {
            Knowledge::Drawn { urn } => self.urns[urn as usize].depth,
            Knowledge::Riffled { riffle, .. } => self.riffles[riffle as usize].depth,
            _ => 0,
        }
    }
}

clone_reusing_buffers!(Urn { entries, depth, loss });
clone_reusing_buffers!(Riffle { upper, lower, depth });
clone_reusing_buffers!(Pack { cards, urns, riffles, laid, has_twins, trace });
