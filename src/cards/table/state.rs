//! The table: its piles, how they are found, and the checks that every move shares.

use serde::{Deserialize, Serialize};

use super::{CardId, Pile, PileId, Place, Side, Slot};
use crate::base::limits;

/// Why a move can't be done. A move that meets one has changed no card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    NoSuchPile { number: i64, piles: usize },
    TooManyPiles,
    TooFewCards { pile: PileId, wanted: usize, held: usize },
    SourceIsDestination(PileId),
    NowhereToDeal,
    NotEmpty(PileId),
    PileNamedTwice(usize),
    PileLeftOut(usize),
    DealDisturbed,
    SharedFactor { cards: usize, piles: usize },
}

#[derive(Debug, Default)]
pub(crate) struct Table {
    /// `deck` first.
    pub(crate) named: Vec<Pile>,
    pub(crate) numbered: Vec<Pile>,
    /// The piles of the blocks that are open, the outermost first, each with its name's index.
    pub(crate) own: Vec<(u32, Pile)>,
    /// The last `deal N piles`.
    pub(crate) deal: Option<Deal>,
}

/// What the table remembers of the last `deal N piles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Deal {
    pub(crate) source: PileId,
    pub(crate) face_up: bool,
    /// No move has touched a numbered pile since.
    pub(crate) intact: bool,
}

impl Table {
    pub(crate) fn with_named_piles(count: usize) -> Self {
        Self { named: vec![Pile::default(); count], ..Self::default() }
    }

    /// Clears the table and lays cards `0..count` face down as `deck`.
    pub(crate) fn lay(&mut self, count: usize) {
        self.numbered.clear();
        self.deal = None;
        self.piles_mut().for_each(|pile| pile.cards.clear());
        self.named[0].width = None;
        self.named[0].cards.extend((0..count).map(|card| Slot::new(CardId::new(card), Side::DOWN)));
    }

    #[inline]
    pub(crate) fn pile(&self, id: PileId) -> Result<&Pile, Obstacle> {
        match id {
            PileId::Named(index) => Ok(&self.named[index as usize]),
            PileId::Own(index) => Ok(&self.own[index as usize].1),
            PileId::Numbered(number) => self
                .numbered
                .get(number as usize - 1)
                .ok_or(Obstacle::NoSuchPile { number: number.into(), piles: self.numbered.len() }),
        }
    }

    /// What lies at a place, if there still is such a place.
    #[inline]
    pub(crate) fn slot(&self, place: Place) -> Option<Slot> {
        if matches!(place.pile, PileId::Own(index) if index as usize >= self.own.len()) {
            return None;
        }
        self.pile(place.pile).ok()?.cards.get(place.index).copied()
    }

    /// `deck`, the numbered piles, the other named ones, then the blocks' own.
    pub(crate) fn piles(&self) -> impl Iterator<Item = (PileId, &Pile)> {
        let mut named =
            self.named.iter().zip(0..).map(|(pile, index)| (PileId::Named(index), pile));
        let numbered =
            self.numbered.iter().zip(1..).map(|(pile, number)| (PileId::Numbered(number), pile));
        let own = self.own.iter().zip(0..).map(|((_, pile), index)| (PileId::Own(index), pile));
        named.next().into_iter().chain(numbered).chain(named).chain(own)
    }

    /// For changing what cards are, not where they lie: the last deal stays intact.
    pub(crate) fn piles_mut(&mut self) -> impl Iterator<Item = &mut Pile> {
        self.named
            .iter_mut()
            .chain(&mut self.numbered)
            .chain(self.own.iter_mut().map(|(_, pile)| pile))
    }

    pub(crate) fn open_own_pile(&mut self, name: u32) -> PileId {
        self.own.push((name, Pile::default()));
        PileId::Own(self.own.len() as u32 - 1)
    }

    /// Removes the pile that was opened last.
    pub(crate) fn close_own_pile(&mut self) -> Result<(), Obstacle> {
        let id = PileId::Own(self.own.len() as u32 - 1);
        if self.pile(id)?.len() > 0 {
            return Err(Obstacle::NotEmpty(id));
        }
        self.own.pop();
        if let Some(deal) = self.deal.as_mut().filter(|deal| deal.source == id) {
            deal.source = PileId::DECK;
        }
        Ok(())
    }

    /// How many cards a destination holds; a numbered pile that is yet to be made holds none.
    pub(crate) fn size_of_destination(&self, id: PileId) -> usize {
        self.pile(id).map_or(0, Pile::len)
    }

    pub(super) fn must_hold(&self, pile: PileId, wanted: usize) -> Result<(), Obstacle> {
        let held = self.pile(pile)?.len();
        if wanted > held { Err(Obstacle::TooFewCards { pile, wanted, held }) } else { Ok(()) }
    }

    /// Makes the numbered piles that a destination lacks.
    pub(super) fn make_room(&mut self, id: PileId) -> Result<(), Obstacle> {
        match id {
            PileId::Numbered(number) if number as usize > limits::CARDS => {
                return Err(Obstacle::TooManyPiles);
            }
            PileId::Numbered(number) if number as usize > self.numbered.len() => {
                self.touch(id);
                self.numbered.resize_with(number as usize, Pile::default);
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes that a pile is changed. Peirce's pickup needs the numbered piles as they were dealt.
    pub(super) fn touch(&mut self, id: PileId) {
        if let (PileId::Numbered(_), Some(deal)) = (id, &mut self.deal) {
            deal.intact = false;
        }
    }

    /// A pile that is known to exist, for a move to change.
    #[inline]
    pub(super) fn handle(&mut self, id: PileId) -> &mut Pile {
        self.touch(id);
        self.pile_mut(id)
    }

    /// A pile that is known to exist, for restoring a table.
    #[inline]
    pub(crate) fn pile_mut(&mut self, id: PileId) -> &mut Pile {
        match id {
            PileId::Named(index) => &mut self.named[index as usize],
            PileId::Numbered(number) => &mut self.numbered[number as usize - 1],
            PileId::Own(index) => &mut self.own[index as usize].1,
        }
    }
}

clone_reusing_buffers!(Table { named, numbered, own, deal });
