//! What must be true of a pack after every step. Debug builds assert it.

use rustc_hash::FxHashMap;

use super::pack::{Knowledge, Member, Pack};
use crate::cards::table::Table;

impl Pack {
    /// The first invariant that doesn't hold.
    pub(crate) fn broken_invariant(&self, table: &Table) -> Option<&'static str> {
        let on_the_table = table.piles().flat_map(|(_, pile)| pile.cards.iter().copied());
        let slots = on_the_table.chain(self.riffles.iter().flat_map(|riffle| riffle.members()));
        let entries = self.urns.iter().flat_map(|urn| &urn.entries);
        let members = slots.map(|slot| (Member::Card(slot.card()), 1));
        let (mut is_placed, mut draws) = (vec![false; self.cards.len()], FxHashMap::default());
        for (member, count) in members.chain(entries.map(|entry| (entry.member, entry.count))) {
            let knowledge = match member {
                Member::Card(card) => self.cards[card.index()],
                Member::Anonymous(knowledge) => knowledge,
            };
            match (member, knowledge) {
                _ if count == 0 => return Some("an urn has an empty entry"),
                (_, Knowledge::Same(_)) => return Some("a merged reference has a place"),
                (_, Knowledge::Forgotten(_)) | (Member::Anonymous(_), _) => {}
                (Member::Card(card), _) => {
                    if count > 1 || std::mem::replace(&mut is_placed[card.index()], true) {
                        return Some("a card lies in two places");
                    }
                }
            }
            knowledge.pool().into_iter().for_each(|it| *draws.entry(it).or_insert(0) += count);
        }
        let is_overdrawn =
            draws.into_iter().any(|(pool, draws)| draws as usize > self.size_of(pool));
        is_overdrawn.then_some("a pool has more draws than cards")
    }
}
