//! What the rounds of a loop leave alone, as far as bags can say it.

use crate::cards::table::{PileId, Place, Table};
use crate::compile::Pc;

/// A guess at the bags that a loop only reorders, swaps, or turns over as a whole.
#[derive(Clone, Debug)]
pub(crate) struct LoopInvariant {
    /// The fork at which a round begins: where each routine under way stands, the outermost first.
    pub(crate) call_stack: Vec<Pc>,
    /// The piles that hold cards there, with their sizes.
    pub(crate) shape: Vec<(PileId, usize)>,
    /// For each place of those piles in turn, the number of its bag, and its *twist*: whether a
    /// card that lies there counts as lying the other way up.
    pub(crate) places: Vec<(usize, bool)>,
}

impl LoopInvariant {
    pub(crate) fn shape_of(table: &Table) -> impl Iterator<Item = (PileId, usize)> {
        table.piles().map(|(id, pile)| (id, pile.len())).filter(|&(_, size)| size > 0)
    }

    pub(super) fn fits(&self, table: &Table) -> bool {
        Self::shape_of(table).eq(self.shape.iter().copied())
    }

    /// Sorts some places of a table that it fits into their bags, each with its twist.
    pub(super) fn split(&self, places: Vec<Place>) -> Vec<Vec<(Place, bool)>> {
        let mut bags = Vec::new();
        for place in places {
            let earlier = self.shape.iter().take_while(|(pile, _)| *pile != place.pile);
            let first: usize = earlier.map(|(_, size)| size).sum();
            let (bag, twist) = self.places[first + place.index];
            bags.resize_with(bags.len().max(bag + 1), Vec::new);
            bags[bag].push((place, twist));
        }
        bags
    }
}
