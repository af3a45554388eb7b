//! Cutting, moving blocks, and rearranging cards within a pile.

use std::mem;

use smallvec::SmallVec;

use super::{Obstacle, PileId, Place, Slot, Table};

/// Cards of one pile.
#[derive(Clone, Debug)]
pub(crate) struct Packet {
    pub(crate) pile: PileId,
    /// From the top down, or `None` for the whole pile.
    pub(crate) indexes: Option<SmallVec<[usize; 8]>>,
}

impl Packet {
    pub(crate) fn whole(pile: PileId) -> Self {
        Self { pile, indexes: None }
    }
}

impl Table {
    /// The top `count` go to the bottom; for a negative count, the bottom ones come to the top.
    pub(crate) fn cut(&mut self, pile: PileId, count: i64) -> Result<(), Obstacle> {
        let cards = usize::try_from(count.unsigned_abs()).unwrap_or(usize::MAX);
        self.must_hold(pile, cards)?;
        if cards == 0 || cards == self.pile(pile)?.len() {
            return Ok(());
        }
        let pile = &mut self.handle(pile).cards;
        if count < 0 {
            pile.rotate_right(cards)
        } else {
            pile.rotate_left(cards)
        }
        Ok(())
    }

    pub(crate) fn take(&mut self, count: usize, from: PileId, to: PileId) -> Result<(), Obstacle> {
        self.prepare_transfer(count, from, &[to])?;
        if count > 0 {
            let mut source = mem::take(&mut self.handle(from).cards);
            self.handle(to).insert(0, source.drain(..count));
            self.handle(from).cards = source;
        }
        Ok(())
    }

    /// Lifts the cards at distinct places, and puts them into a pile below its top `gap` remaining
    /// cards.
    pub(crate) fn put(
        &mut self,
        places: &[Place],
        pile: PileId,
        gap: usize,
    ) -> Result<(), Obstacle> {
        self.make_room(pile)?;
        let block: SmallVec<[Slot; 32]> =
            places.iter().filter_map(|&place| self.slot(place)).collect();
        let mut sorted: SmallVec<[Place; 8]> = places.into();
        sorted.sort_unstable();
        for lifted in sorted.chunk_by(|a, b| a.pile == b.pile) {
            let cards = &mut self.handle(lifted[0].pile).cards;
            let (first, last) = (lifted[0].index, lifted[lifted.len() - 1].index);
            let mut kept = first;
            for pair in lifted.windows(2) {
                for index in pair[0].index + 1..pair[1].index {
                    cards[kept] = cards[index];
                    kept += 1;
                }
            }
            cards.drain(kept..=last);
        }
        if !block.is_empty() {
            self.handle(pile).insert(gap, block.into_iter());
        }
        Ok(())
    }

    /// The packet's cards from the top down.
    pub(crate) fn slots(&self, packet: &Packet) -> Result<Vec<Slot>, Obstacle> {
        let cards = &self.pile(packet.pile)?.cards;
        Ok(match &packet.indexes {
            None => cards.iter().copied().collect(),
            Some(indexes) => indexes.iter().map(|&index| cards[index]).collect(),
        })
    }

    /// Lets `change` rearrange a packet among the places that it holds.
    #[inline]
    pub(crate) fn rearrange(
        &mut self,
        packet: &Packet,
        change: impl FnOnce(&mut [Slot]),
    ) -> Result<(), Obstacle> {
        self.pile(packet.pile)?;
        let cards = &mut self.handle(packet.pile).cards;
        match &packet.indexes {
            None => change(cards.make_contiguous()),
            Some(indexes) => {
                let mut slots: SmallVec<[Slot; 32]> =
                    indexes.iter().map(|&index| cards[index]).collect();
                change(&mut slots);
                indexes.iter().zip(slots).for_each(|(&index, slot)| cards[index] = slot);
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn turn_over(&mut self, place: Place) {
        let slot = &mut self.handle(place.pile).cards[place.index];
        *slot = slot.turned_over();
    }

    /// Puts all of one pile on another, ready for the two parts to be woven. Gives the size of the
    /// upper part.
    pub(crate) fn join(&mut self, from: PileId, into: PileId) -> Result<usize, Obstacle> {
        let count = self.pile(from)?.len();
        self.take(count, from, into)?;
        Ok(count)
    }

    pub(super) fn prepare_transfer(
        &mut self,
        count: usize,
        from: PileId,
        to: &[PileId],
    ) -> Result<(), Obstacle> {
        if to.contains(&from) {
            return Err(Obstacle::SourceIsDestination(from));
        }
        self.must_hold(from, count)?;
        to.iter().try_for_each(|&pile| self.make_room(pile))
    }
}

/// Turns cards over as a block.
pub(crate) fn flip(slots: &mut [Slot]) {
    slots.reverse();
    slots.iter_mut().for_each(|slot| *slot = slot.turned_over());
}

/// Weaves the top `upper` cards with the rest, from the top. What is left of the longer part lies
/// beneath.
pub(crate) fn faro(slots: &mut [Slot], upper: usize, upper_leads: bool) {
    let before: SmallVec<[Slot; 64]> = SmallVec::from_slice(slots);
    let (top, bottom) = before.split_at(upper);
    let (first, second) = if upper_leads { (top, bottom) } else { (bottom, top) };
    let pairs = first.len().min(second.len());
    let (woven, beneath) = slots.split_at_mut(2 * pairs);
    for ((pair, &a), &b) in woven.chunks_exact_mut(2).zip(first).zip(second) {
        pair.copy_from_slice(&[a, b]);
    }
    beneath.copy_from_slice(if first.len() > pairs { &first[pairs..] } else { &second[pairs..] });
}
