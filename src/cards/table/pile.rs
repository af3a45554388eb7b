//! A pile, and the names of piles and of places in them.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum PileId {
    Named(u32),
    /// From 1.
    Numbered(u32),
    Own(u32),
}

impl PileId {
    pub(crate) const DECK: Self = Self::Named(0);
}

/// Where a card lies; index 0 is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) pile: PileId,
    pub(crate) index: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Pile {
    /// From the top down.
    pub(crate) cards: VecDeque<Slot>,
    /// The columns of the last `layout` onto it.
    pub(crate) width: Option<NonZeroUsize>,
}

impl Pile {
    pub(crate) fn len(&self) -> usize {
        self.cards.len()
    }

    /// Replaces the cards, in one piece and in the buffer that the pile already has.
    #[inline(always)]
    pub(crate) fn refill(&mut self, fill: impl FnOnce(&mut Vec<Slot>)) {
        self.cards.clear();
        let mut cards = Vec::from(std::mem::take(&mut self.cards));
        fill(&mut cards);
        self.cards = cards.into();
    }

    /// Puts a block in below the top `gap` cards, moving as few others as it can.
    pub(super) fn insert(&mut self, gap: usize, block: impl DoubleEndedIterator<Item = Slot>) {
        let below = self.len() - gap;
        if gap <= below {
            self.cards.rotate_left(gap);
            block.rev().for_each(|slot| self.cards.push_front(slot));
            self.cards.rotate_right(gap);
        } else {
            self.cards.rotate_right(below);
            self.cards.extend(block);
            self.cards.rotate_left(below);
        }
    }

    /// Moves all of `upper` onto this pile, in time proportional to the smaller of the two.
    pub(super) fn cover_with(&mut self, upper: &mut Self) {
        if upper.len() > self.len() {
            std::mem::swap(&mut self.cards, &mut upper.cards);
            self.cards.append(&mut upper.cards);
        } else {
            self.insert(0, upper.cards.drain(..));
        }
    }
}

clone_reusing_buffers!(Pile { cards, width });
