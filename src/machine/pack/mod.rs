//! What each card reference stands for: a known card, or one that is yet to be drawn from a pool.
//!
//! A shuffle puts its cards in an [`Urn`] and leaves draws from it on the table. A question sorts the urn's
//! entries by their answer, and each answer is one way of a fork. Entries that answer alike become an urn of
//! their own, so a later question can tell them apart. Draws that nobody looks at need no record, because
//! they don't change the chances of the others.

mod asking;
mod face_set;
mod mixing;
mod revealing;
mod seeking;
mod sides;
mod splitting;
mod unmixing;

use itertools::Either;
use rustc_hash::FxHashSet;

pub(super) use asking::Question;
pub(super) use face_set::FaceSet;
pub(crate) use revealing::{Chance, Reveal};
pub(super) use seeking::Sought;

use super::memory::Lapse;
use super::{Need, Stop};
use crate::cards::Face;
use crate::table::{CardId, Side, Slot};

/// The `home` of a card that has forgotten where it was laid.
pub(super) const NO_HOME: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nature {
    /// `home` is the place, from 1, that it had at the last `deck` statement.
    Seen {
        face: Face,
        home: u32,
    },
    /// It has one of these faces, which the rest of the script has not been seen to tell apart.
    Blurred {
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
    Forgotten(Lapse),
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
pub(super) struct Urn {
    pub(super) entries: Vec<Entry>,
    /// How many mixes lie within one another here.
    pub(super) depth: u32,
    /// Its cards were never shuffled: their order has been forgotten. No fork may tell which draw is which.
    pub(super) lapse: Option<Lapse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) member: Member,
    /// Hidden and unturned where the draws' own sides say it all.
    pub(super) side: Side,
    pub(super) count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Member {
    /// One card that something else may refer to.
    Card(CardId),
    /// Cards that nothing else refers to.
    Like(Nature),
}

/// Two runs that are interleaved in an unknown way.
#[derive(Debug, Default)]
pub(super) struct Riffle {
    pub(super) upper: Vec<Slot>,
    pub(super) lower: Vec<Slot>,
    pub(super) depth: u32,
}

#[derive(Debug, Default)]
pub(super) struct Pack {
    pub(super) cards: Vec<Nature>,
    pub(super) urns: Vec<Urn>,
    pub(super) riffles: Vec<Riffle>,
    pub(super) laid: usize,
    pub(super) has_twins: bool,
    trace: mixing::Trace,
}

impl Nature {
    fn pool(self) -> Option<Pool> {
        match self {
            Self::Drawn { urn } => Some(Pool::Urn(urn)),
            Self::Riffled { riffle, .. } => Some(Pool::Riffle(riffle)),
            _ => None,
        }
    }
}

impl Member {
    pub(super) fn like(self) -> Option<Nature> {
        if let Self::Like(nature) = self { Some(nature) } else { None }
    }
}

impl Urn {
    pub(super) fn total(&self) -> u32 {
        self.entries.iter().map(|entry| entry.count).sum()
    }
}

impl Riffle {
    pub(super) fn members(&self) -> impl Iterator<Item = Slot> {
        self.upper.iter().chain(&self.lower).copied()
    }
}

impl Pack {
    /// Makes cards `0..` those of a new deck.
    pub(super) fn lay(&mut self, faces: &[Face]) {
        self.settle_trace();
        self.urns.clear();
        self.riffles.clear();
        self.cards.clear();
        self.cards.extend(faces.iter().zip(1..).map(|(&face, home)| Nature::Seen { face, home }));
        self.laid = faces.len();
        let mut seen = FxHashSet::default();
        self.has_twins = !faces.is_sorted_by(|a, b| a < b) && !faces.iter().all(|face| seen.insert(face));
    }

    pub(super) fn laid(&self) -> usize {
        self.laid
    }

    /// Whether two cards may have the same face.
    pub(super) fn has_twins(&self) -> bool {
        self.has_twins
    }

    pub(super) fn has_unknowns(&self) -> bool {
        !self.cards.iter().all(|nature| matches!(nature, Nature::Seen { .. }))
    }

    /// Every reference's index lies below this.
    pub(super) fn references(&self) -> usize {
        self.cards.len()
    }

    #[inline]
    pub(super) fn add(&mut self, nature: Nature) -> CardId {
        self.cards.push(nature);
        CardId::new(self.cards.len() - 1)
    }

    /// The reference that now stands for a card.
    #[inline]
    pub(super) fn resolve(&self, mut card: CardId) -> CardId {
        while let Nature::Same { card: other, .. } = self.cards[card.index()] {
            card = other;
        }
        card
    }

    #[inline]
    pub(super) fn nature(&self, card: CardId) -> Nature {
        self.cards[self.resolve(card).index()]
    }

    /// The same, for telling cards apart, which forgotten ones can't be.
    #[inline]
    pub(super) fn identity(&self, card: CardId) -> Result<CardId, Stop> {
        let card = self.resolve(card);
        if let Nature::Forgotten(lapse) = self.cards[card.index()] { Err(Need::Pile(lapse).into()) } else { Ok(card) }
    }

    #[inline]
    pub(super) fn seen(&self, card: CardId) -> Option<Face> {
        if let Nature::Seen { face, .. } = self.nature(card) { Some(face) } else { None }
    }

    #[inline]
    pub(super) fn known_home(&self, card: CardId) -> Option<usize> {
        match self.nature(card) {
            Nature::Seen { home, .. } | Nature::Blurred { home, .. } if home != NO_HOME => Some(home as usize),
            _ => None,
        }
    }

    /// Makes a card a place of a sought stack.
    pub(super) fn leave_open(&mut self, card: CardId, find: usize, place: usize) -> CardId {
        self.cards[card.index()] = Nature::Open { find: find as u32, place: place as u32 };
        card
    }

    pub(super) fn sought_place(&self, card: CardId) -> Option<(usize, usize)> {
        if let Nature::Open { find, place } = self.nature(card) { Some((find as usize, place as usize)) } else { None }
    }

    pub(super) fn nature_of(&self, member: Member) -> Nature {
        match member {
            Member::Card(card) => self.nature(card),
            Member::Like(nature) => nature,
        }
    }

    /// Each with its side, and how many like it there are.
    fn members_of(&self, pool: Pool) -> impl Iterator<Item = (Member, Side, usize)> {
        match pool {
            Pool::Urn(urn) => Either::Left(
                self.urns[urn as usize].entries.iter().map(|entry| (entry.member, entry.side, entry.count as usize)),
            ),
            Pool::Riffle(riffle) => Either::Right(
                self.riffles[riffle as usize].members().map(|slot| (Member::Card(slot.card()), slot.side(), 1)),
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
    pub(super) fn lapse_behind(&self, nature: Nature) -> Option<Lapse> {
        if let Nature::Drawn { urn } = nature { self.urns[urn as usize].lapse } else { None }
    }

    /// How many mixes lie within one another behind a card.
    pub(super) fn depth(&self, nature: Nature) -> u32 {
        match nature {
            Nature::Drawn { urn } => self.urns[urn as usize].depth,
            Nature::Riffled { riffle, .. } => self.riffles[riffle as usize].depth,
            _ => 0,
        }
    }
}

clone_reusing_buffers!(Urn { entries, depth, lapse });
clone_reusing_buffers!(Riffle { upper, lower, depth });
clone_reusing_buffers!(Pack { cards, urns, riffles, laid, has_twins, trace });
