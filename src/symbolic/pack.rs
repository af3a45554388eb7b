//! What each card reference stands for: a known card, or one that is yet to be drawn from a pool.

use itertools::Either;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::attribute::AttributeId;
use super::face_set::FaceSet;
use super::refinement::Loss;
use super::sum::Sum;
use crate::cards::Face;
use crate::cards::table::{CardId, Side, Slot, Table};

/// The `home` of a card that has forgotten where it was laid.
pub(crate) const NO_HOME: u32 = 0;

/// What a state knows of one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Stands for all the cards of a pile, or of a part of it, that a stored state has left out.
    Forgotten(Loss),
    /// It has turned out to be this other card, whose side is the one that it was mixed with.
    Same(Slot),
}

/// An urn or a riffle, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pool {
    Riffle(u32),
    Urn(u32),
}

/// Cards in an unknown order. Draws that nobody looks at need no record, because they don't change
/// the probabilities of the others.
#[derive(Debug, Default)]
pub(crate) struct Urn {
    pub(crate) entries: Vec<UrnEntry>,
    /// How many mixes lie within one another here.
    pub(crate) depth: u32,
    /// Set for a *bag*: cards that were never shuffled, but whose order has been forgotten.
    pub(crate) loss: Option<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UrnEntry {
    pub(crate) member: Member,
    /// Read only by draws whose own side is hidden. [`Side::HIDDEN`] if the cards all lay alike.
    pub(crate) side: Side,
    pub(crate) count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    /// One card that something else may refer to.
    Card(CardId),
    /// Cards that nothing else refers to.
    Anonymous(Knowledge),
}

/// Two runs that are interleaved in an unknown way.
#[derive(Debug, Default)]
pub(crate) struct Riffle {
    pub(crate) upper: Vec<Slot>,
    pub(crate) lower: Vec<Slot>,
    pub(crate) depth: u32,
    /// Nobody riffled these cards: a selection has split a shuffle into the two runs.
    pub(crate) is_virtual: bool,
}

/// A run of draws that nobody has looked at, in one slot, whose length is lazy.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    /// The reference in its slot. That card is forgotten, so nothing can take it for a real one.
    pub(crate) marker: CardId,
    pub(crate) length: Sum,
    /// A card that lies nowhere, of which the same is known as of each card in the run.
    pub(crate) specimen: CardId,
}

#[derive(Debug, Default)]
pub(crate) struct Pack {
    pub(crate) cards: Vec<Knowledge>,
    pub(crate) urns: Vec<Urn>,
    pub(crate) riffles: Vec<Riffle>,
    pub(crate) stretches: Vec<Stretch>,
    /// The path condition: sums that are assumed not to be negative.
    pub(crate) facts: Vec<Sum>,
    pub(crate) laid: usize,
    /// Two cards may have the same face.
    pub(crate) has_twins: bool,
    /// The attribute that gives each laid face itself. A plain performance needs none.
    pub(crate) faces: Option<AttributeId>,
    pub(super) trace: Trace,
}

/// What the mixes did. A *traced* state records it, to give a counterexample real orders.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// The cards before and after each mix since the last `deck` statement.
    pub(super) pending: Vec<(Vec<CardId>, Vec<CardId>)>,
    pub(super) orders: Vec<Vec<u32>>,
    /// Since the last mix. Counted in every state, traced or not.
    pub(super) reveals: usize,
}

impl Knowledge {
    pub(crate) fn riffle(self) -> Option<u32> {
        if let Self::Riffled { riffle, .. } = self { Some(riffle) } else { None }
    }

    pub(super) fn pool(self) -> Option<Pool> {
        match self {
            Self::Drawn { urn } => Some(Pool::Urn(urn)),
            Self::Riffled { riffle, .. } => Some(Pool::Riffle(riffle)),
            _ => None,
        }
    }
}

impl Member {
    pub(crate) fn anonymous(self) -> Option<Knowledge> {
        if let Self::Anonymous(knowledge) = self { Some(knowledge) } else { None }
    }
}

impl From<Slot> for UrnEntry {
    fn from(slot: Slot) -> Self {
        Self { member: Member::Card(slot.card()), side: slot.side(), count: 1 }
    }
}

impl Urn {
    pub(crate) fn total(&self) -> u32 {
        self.entries.iter().map(|entry| entry.count).sum()
    }
}

impl Riffle {
    pub(super) fn len(&self) -> usize {
        self.upper.len() + self.lower.len()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = Slot> {
        self.upper.iter().chain(&self.lower).copied()
    }
}

impl Pack {
    /// Makes cards `0..` those of a new deck.
    pub(crate) fn lay(&mut self, faces: &[Face], attribute: Option<AttributeId>) {
        self.settle_trace();
        self.urns.clear();
        self.riffles.clear();
        self.stretches.clear();
        self.facts.clear();
        self.cards.clear();
        self.cards
            .extend(faces.iter().zip(1..).map(|(&face, home)| Knowledge::Seen { face, home }));
        (self.laid, self.faces) = (faces.len(), attribute);
        let mut seen = FxHashSet::default();
        self.has_twins =
            !faces.is_sorted_by(|a, b| a < b) && !faces.iter().all(|face| seen.insert(face));
    }

    /// Visits each card that the pack refers to by more than its place in a pool.
    pub(crate) fn each_reference(&self, visit: &mut impl FnMut(CardId)) {
        // Every field is named, so that a new one can't be left out unnoticed.
        let Self {
            stretches,
            facts,
            cards: _,
            urns: _,
            riffles: _,
            laid: _,
            has_twins: _,
            faces: _,
            trace: _,
        } = self;
        for Stretch { length, marker: _, specimen: _ } in stretches {
            length.terms().for_each(|term| visit(term.card()));
        }
        facts.iter().flat_map(Sum::terms).for_each(|term| visit(term.card()));
    }

    #[inline]
    pub(crate) fn has_pools(&self) -> bool {
        !(self.urns.is_empty() && self.riffles.is_empty())
    }

    /// Whether a card is in a pool, or is an open place of a sought stack.
    pub(crate) fn is_undecided(&self, card: CardId) -> bool {
        self.is_pooled(card) || matches!(self.knowledge(card), Knowledge::Open { .. })
    }

    /// Whether a card is a draw, or a place in a riffle.
    pub(crate) fn is_pooled(&self, card: CardId) -> bool {
        self.knowledge(card).pool().is_some()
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
        while let Knowledge::Same(other) = self.cards[card.index()] {
            card = other.card();
        }
        card
    }

    #[inline]
    pub(crate) fn knowledge(&self, card: CardId) -> Knowledge {
        self.cards[self.resolve(card).index()]
    }

    /// A card as it lies, by the reference that now stands for it.
    #[inline]
    pub(crate) fn follow(&self, slot: Slot) -> Slot {
        follow(&self.cards, slot)
    }

    pub(super) fn add_urn(&mut self, urn: Urn) -> u32 {
        self.urns.push(urn);
        self.urns.len() as u32 - 1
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
            Member::Anonymous(knowledge) => knowledge,
        }
    }

    /// Each member with its side, and how many like it there are.
    pub(super) fn members_of(&self, pool: Pool) -> impl Iterator<Item = (Member, Side, usize)> {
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

    pub(super) fn size_of(&self, pool: Pool) -> usize {
        match pool {
            Pool::Urn(urn) => self.urns[urn as usize].total() as usize,
            Pool::Riffle(riffle) => self.riffles[riffle as usize].len(),
        }
    }

    /// Takes one card out of an entry.
    pub(super) fn take(&mut self, urn: u32, index: usize) -> UrnEntry {
        let entries = &mut self.urns[urn as usize].entries;
        let taken = UrnEntry { count: 1, ..entries[index] };
        entries[index].count -= 1;
        if entries[index].count == 0 {
            entries.remove(index);
        }
        taken
    }

    /// Makes an unknown card the one that was drawn. Gives whether two references have merged.
    pub(super) fn turn_out(&mut self, card: CardId, drawn: UrnEntry) -> bool {
        let side = drawn.side;
        self.cards[card.index()] = match drawn.member {
            Member::Anonymous(knowledge) if side == Side::HIDDEN => knowledge,
            Member::Anonymous(knowledge) => Knowledge::Same(Slot::new(self.add(knowledge), side)),
            Member::Card(card) => Knowledge::Same(Slot::new(card, side)),
        };
        matches!(self.cards[card.index()], Knowledge::Same(_))
    }

    /// Replaces, in the piles and the pools, every reference that has turned out to be another.
    pub(super) fn follow_merges(&mut self, table: &mut Table) {
        let runs = self.riffles.iter_mut().flat_map(|it| it.upper.iter_mut().chain(&mut it.lower));
        for slot in table.piles_mut().flat_map(|pile| &mut pile.cards).chain(runs) {
            *slot = follow(&self.cards, *slot);
        }
        for entry in self.urns.iter_mut().flat_map(|urn| &mut urn.entries) {
            if let Member::Card(card) = entry.member {
                let slot = follow(&self.cards, Slot::new(card, entry.side));
                (entry.member, entry.side) = (Member::Card(slot.card()), slot.side());
            }
        }
    }

    /// Where the order was lost, if the card is a draw from a bag.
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

#[inline]
fn follow(cards: &[Knowledge], mut slot: Slot) -> Slot {
    while let Knowledge::Same(other) = cards[slot.card().index()] {
        slot = Slot::new(other.card(), slot.side().given(other.side()));
    }
    slot
}

clone_reusing_buffers!(Urn { entries, depth, loss });
clone_reusing_buffers!(Riffle { upper, lower, depth, is_virtual });
clone_reusing_buffers!(Pack {
    cards,
    urns,
    riffles,
    stretches,
    facts,
    laid,
    has_twins,
    faces,
    trace
});
