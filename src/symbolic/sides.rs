//! How the cards of a pool lie, without asking where they are.

use rustc_hash::FxHashMap;

use super::pack::{Member, Pack};
use crate::cards::table::{Side, Table};

impl Pack {
    /// By its reference, the side of each card that is on the table, or in a pool whose draws all
    /// lie alike.
    pub(crate) fn sides(&self, table: &Table) -> Vec<Option<Side>> {
        let mut sides = vec![None; self.cards.len()];
        // For each pool, how many draws have been met, and their side while they agree.
        let mut pools = FxHashMap::<_, (usize, Option<Side>)>::default();
        let slots = table.piles().flat_map(|(_, pile)| &pile.cards);
        let mut pending: Vec<_> =
            slots.map(|slot| (Member::Card(slot.card()), slot.side(), 1)).collect();
        while let Some((member, side, count)) = pending.pop() {
            if let Member::Card(card) = member {
                sides[card.index()] = Some(side);
            }
            let Some(pool) = self.knowledge_of(member).pool() else { continue };
            let (draws, common) = pools.entry(pool).or_insert((0, Some(side)));
            (*draws, *common) = (*draws + count, common.filter(|&common| common == side));
            if common.is_some() && *draws == self.size_of(pool) {
                pending.extend(
                    self.members_of(pool)
                        .map(|(member, own, count)| (member, side.given(own), count)),
                );
            }
        }
        sides
    }
}
