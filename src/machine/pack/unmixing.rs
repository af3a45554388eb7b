//! Seeing through pools, where the order of the cards can't matter.

use std::mem;

use itertools::Itertools;

use super::{Knowledge, Member, Pack, Pool, UrnEntry};
use crate::cards::table::{CardId, Slot, Table};
use crate::compile::Walking;
use crate::machine::Value;
use crate::machine::value::{Contents, Items, List};

/// A list must hold so many draws of an urn for each that it lacks, to make it worth asking about the latter.
const HELD_FOR_EACH_MISSING: usize = 4;

impl Pack {
    /// The same cards in some order. Where a list holds all the draws of a pool, it holds the pool's members,
    /// so `sort(deck)` needs no look at a shuffled pack.
    #[inline]
    pub(crate) fn unmixed(&mut self, list: List, walking: Walking, table: &Table) -> List {
        if walking == Walking::InOrder {
            return list;
        }
        let Some(cards) = self.distinct_cards(&list).map(|cards| self.opened(cards, None)) else {
            return list;
        };
        // To seek each member for the sake of its side would be worse than to go through the draws.
        if walking == Walking::AskingSides {
            let sides = self.sides(table);
            if cards.iter().any(|card| sides[card.index()].is_none()) {
                return list;
            }
        }
        list_of(cards)
    }

    /// The same for a search, which gains nothing by opening the pool that the wanted card is a draw of.
    pub(crate) fn unmixed_around(&mut self, wanted: &Value, list: List) -> List {
        let spared =
            if let Value::Card(card) = *wanted { self.knowledge(card).pool() } else { None };
        self.distinct_cards(&list).map_or(list, |cards| list_of(self.opened(cards, spared)))
    }

    /// One of the few draws that keep a list from holding a whole urn. It may be one that has been forgotten.
    pub(crate) fn missing_draw(&mut self, list: &List) -> Option<CardId> {
        let cards = self.distinct_cards(list)?;
        let (listed, urn) = self.pools_among(&cards).find_map(|(draws, pool)| {
            let Pool::Urn(urn) = pool else { return None };
            let few = 1..=draws / HELD_FOR_EACH_MISSING;
            few.contains(&self.size_of(pool).saturating_sub(draws)).then_some((draws, urn))
        })?;
        let draw = Knowledge::Drawn { urn };
        let at_hand = self
            .cards
            .iter()
            .positions(|&knowledge| knowledge == draw)
            .map(CardId::new)
            .find(|card| !cards.contains(card));
        let entries = self.urns.iter().flat_map(|urn| &urn.entries);
        let nested: u32 = entries
            .filter(|entry| entry.member == Member::Like(draw))
            .map(|entry| entry.count)
            .sum();
        let is_forgotten = listed + (nested as usize) < self.size_of(Pool::Urn(urn));
        at_hand.or_else(|| is_forgotten.then(|| self.add(draw)))
    }

    pub(crate) fn has_a_draw_among(&self, items: Items) -> bool {
        let is_a_draw =
            |entry| matches!(entry, Value::Card(card) if self.knowledge(card).pool().is_some());
        self.has_pools()
            && items.iter().take_while(|entry| matches!(entry, Value::Card(_))).any(is_a_draw)
    }

    #[inline]
    pub(crate) fn has_pools(&self) -> bool {
        !(self.urns.is_empty() && self.riffles.is_empty())
    }

    /// `None` if there is nothing to see through. Twins would have to keep their order, so they don't qualify.
    #[inline]
    fn distinct_cards(&self, list: &List) -> Option<Vec<CardId>> {
        let (Contents::Built(entries), true) =
            (list.contents(), self.has_pools() && !self.has_twins)
        else {
            return None;
        };
        let card = |value: &Value| {
            if let Value::Card(card) = *value { Some(self.resolve(card)) } else { None }
        };
        entries
            .iter()
            .map(card)
            .collect::<Option<Vec<_>>>()
            .filter(|cards| cards.iter().all_unique())
    }

    /// Each with the number of its draws.
    fn pools_among(&self, cards: &[CardId]) -> impl Iterator<Item = (usize, Pool)> + use<> {
        cards.iter().filter_map(|&card| self.knowledge(card).pool()).sorted().dedup_with_count()
    }

    fn opened(&mut self, mut cards: Vec<CardId>, spared: Option<Pool>) -> Vec<CardId> {
        while cards.iter().all_unique()
            && let Some((_, pool)) = self
                .pools_among(&cards)
                .find(|&(draws, pool)| draws == self.size_of(pool) && Some(pool) != spared)
        {
            cards.retain(|&card| self.knowledge(card).pool() != Some(pool));
            match pool {
                Pool::Urn(urn) => cards.extend(self.name_the_members(urn)),
                Pool::Riffle(riffle) => {
                    cards.extend(self.riffles[riffle as usize].members().map(Slot::card))
                }
            }
        }
        cards
    }

    /// Gives each card of an urn a reference of its own.
    fn name_the_members(&mut self, urn: u32) -> Vec<CardId> {
        let mut members = Vec::new();
        for entry in mem::take(&mut self.urns[urn as usize].entries) {
            for _ in 0..entry.count {
                let card = match entry.member {
                    Member::Card(card) => card,
                    Member::Like(knowledge) => self.add(knowledge),
                };
                members.push(card);
                self.urns[urn as usize].entries.push(UrnEntry {
                    member: Member::Card(card),
                    count: 1,
                    ..entry
                });
            }
        }
        members
    }
}

fn list_of(cards: Vec<CardId>) -> List {
    List::already_bounded(cards.into_iter().map(Value::Card).collect())
}
