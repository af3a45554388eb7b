//! Dealing, laying out, and gathering the numbered piles.

use std::mem;
use std::num::NonZeroUsize;

use smallvec::{SmallVec, smallvec};

use super::{Deal, Obstacle, Pile, PileId, Side, Table};
use crate::base::limits;

impl Table {
    /// Deals `count` cards in rotation onto exactly `piles` numbered piles.
    pub(crate) fn deal_piles(
        &mut self,
        piles: usize,
        count: usize,
        from: PileId,
        side: Option<Side>,
    ) -> Result<(), Obstacle> {
        self.can_make_piles(piles, count, from)?;
        self.numbered.resize_with(piles, Pile::default);
        let mut numbered = mem::take(&mut self.numbered);
        let source = &mut self.pile_mut(from).cards;
        let dealt = &mut source.make_contiguous()[..count];
        if side.is_some() {
            dealt.iter_mut().for_each(|slot| *slot = slot.laid(side));
        }
        numbered.iter_mut().for_each(|pile| pile.width = None);
        for round in dealt.chunks(piles) {
            numbered.iter_mut().zip(round).for_each(|(pile, &slot)| pile.cards.push_front(slot));
        }
        source.drain(..count);
        self.numbered = numbered;
        self.deal = Some(Deal { source: from, face_up: side == Some(Side::UP), intact: true });
        Ok(())
    }

    /// Checks that `count` cards of a pile can become the numbered piles.
    pub(crate) fn can_make_piles(
        &self,
        piles: usize,
        count: usize,
        from: PileId,
    ) -> Result<(), Obstacle> {
        match from {
            _ if piles == 0 => return Err(Obstacle::NowhereToDeal),
            _ if piles > limits::CARDS => return Err(Obstacle::TooManyPiles),
            PileId::Numbered(_) => return Err(Obstacle::SourceIsDestination(from)),
            _ => self.must_hold(from, count)?,
        }
        let in_use = self.numbered.iter().position(|pile| pile.len() > 0);
        in_use.map_or(Ok(()), |index| Err(Obstacle::NotEmpty(PileId::Numbered(index as u32 + 1))))
    }

    /// Cuts packets off the top as the numbered piles, where [`Self::can_make_piles`] allows.
    pub(crate) fn cut_piles(&mut self, sizes: &[usize], from: PileId) {
        let source = &mut self.pile_mut(from).cards;
        let packet = |&size: &usize| Pile { cards: source.drain(..size).collect(), width: None };
        self.numbered = sizes.iter().map(packet).collect();
        self.deal = Some(Deal { source: from, face_up: false, intact: false });
    }

    /// Deals `count` cards in rotation onto the given piles.
    pub(crate) fn deal(
        &mut self,
        count: usize,
        from: PileId,
        to: &[PileId],
        side: Option<Side>,
    ) -> Result<(), Obstacle> {
        if to.is_empty() {
            return Err(Obstacle::NowhereToDeal);
        }
        self.prepare_transfer(count, from, to)?;
        for &pile in to.iter().cycle().take(count) {
            if let Some(slot) = self.handle(from).cards.pop_front() {
                self.handle(pile).cards.push_front(slot.laid(side));
            }
        }
        Ok(())
    }

    /// Deals `count` cards into an empty pile, the first dealt at its top left.
    pub(crate) fn lay_out(
        &mut self,
        (count, columns): (usize, usize),
        from: PileId,
        to: PileId,
        side: Option<Side>,
    ) -> Result<(), Obstacle> {
        if from != to && self.size_of_destination(to) > 0 {
            return Err(Obstacle::NotEmpty(to));
        }
        self.take(count, from, to)?;
        let grid = self.handle(to);
        grid.cards.iter_mut().for_each(|slot| *slot = slot.laid(side));
        grid.width = NonZeroUsize::new(columns);
        Ok(())
    }

    /// The pile onto which `pickup` gathers.
    pub(crate) fn gathering_place(&self) -> PileId {
        self.deal.map_or(PileId::DECK, |deal| deal.source)
    }

    /// Checks that these numbers name each pile that holds cards, and none twice.
    pub(crate) fn can_gather(&self, order: &[usize]) -> Result<(), Obstacle> {
        let piles = self.numbered.len();
        let mut named: SmallVec<[bool; 64]> = smallvec![false; piles];
        for &number in order {
            let seen = named
                .get_mut(number.wrapping_sub(1))
                .ok_or(Obstacle::NoSuchPile { number: number as i64, piles })?;
            if mem::replace(seen, true) {
                return Err(Obstacle::PileNamedTwice(number));
            }
        }
        let left_out =
            self.numbered.iter().zip(named).position(|(pile, named)| !named && pile.len() > 0);
        left_out.map_or(Ok(()), |index| Err(Obstacle::PileLeftOut(index + 1)))
    }

    /// Gathers numbered piles that [`Self::can_gather`] allows, the first listed on top.
    pub(crate) fn gather(&mut self, order: &[usize]) {
        let place = self.gathering_place();
        let mut gathered = Vec::from(mem::take(&mut self.handle(place).cards));
        let beneath = gathered.len();
        for &number in order {
            let pile = &mut self.numbered[number - 1].cards;
            let (upper, lower) = pile.as_slices();
            gathered.extend_from_slice(upper);
            lower.iter().for_each(|&slot| gathered.push(slot));
            pile.clear();
        }
        gathered.rotate_left(beneath);
        self.handle(place).cards = gathered.into();
        self.touch(PileId::Numbered(1));
    }
}
