//! Making pools, and making real orders of them at the end.

use std::mem;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pack::{Knowledge, Pack, Riffle, Urn, UrnEntry};
use super::refinement::Loss;
use crate::cards::table::{CardId, Side, Slot, Table};

impl Pack {
    /// Grows with each reveal, even one that tells the script nothing.
    pub(crate) fn reveals_since_mixing(&self) -> usize {
        self.trace.reveals
    }

    /// Decides every card that is still unknown, and gives the order that each traced mix made.
    pub(crate) fn into_mix_orders(mut self) -> Vec<Vec<u32>> {
        self.settle_trace();
        self.trace.orders
    }

    /// Notes the order that `mix` makes, if the state is traced.
    pub(crate) fn record_mix(
        &mut self,
        slots: &mut [Slot],
        is_traced: bool,
        mix: impl FnOnce(&mut Self, &mut [Slot]),
    ) {
        let cards = |slots: &[Slot]| slots.iter().map(|slot| slot.card()).collect();
        let before = is_traced.then(|| cards(slots));
        if slots.len() > 1 {
            mix(self, slots);
        }
        self.trace.reveals = 0;
        self.trace.pending.extend(before.map(|before| (before, cards(slots))));
    }

    /// Replaces cards with unknown ones: any order of them, or with `upper` any interleaving of
    /// their two parts. With a `loss` they make a bag.
    pub(crate) fn pool(&mut self, slots: &mut [Slot], upper: Option<usize>, loss: Option<Loss>) {
        let depth =
            1 + slots.iter().map(|slot| self.depth(self.knowledge(slot.card()))).max().unwrap_or(0);
        let common_side = slots
            .iter()
            .map(|slot| slot.side())
            .all_equal_value()
            .ok()
            .filter(|side| !side.is_hidden());
        let members: Vec<Slot> =
            slots.iter().map(|slot| slot.laid(common_side.map(|_| Side::HIDDEN))).collect();
        let (urn, riffle) = (self.urns.len() as u32, self.riffles.len() as u32);
        match upper {
            Some(upper) => {
                self.riffles.push(Riffle {
                    upper: members[..upper].to_vec(),
                    lower: members[upper..].to_vec(),
                    depth,
                    is_virtual: false,
                });
            }
            None => {
                let entries = members.into_iter().map(UrnEntry::from).collect();
                self.urns.push(Urn { entries, depth, loss });
            }
        }
        for (slot, place) in slots.iter_mut().zip(0..) {
            let unknown = if upper.is_some() {
                Knowledge::Riffled { riffle, place }
            } else {
                Knowledge::Drawn { urn }
            };
            *slot = Slot::new(self.add(unknown), common_side.unwrap_or(Side::HIDDEN));
        }
    }

    /// Decides the unknown cards of a traced state where the coming shuffle of `slots` makes their
    /// order irrelevant: it takes in all of them, they lie alike, and no variable holds one.
    /// Otherwise each shuffle would nest within the next.
    pub(crate) fn settle_before_shuffling(
        &mut self,
        slots: &[Slot],
        held: &FixedBitSet,
        table: &mut Table,
    ) {
        let sides = slots
            .iter()
            .filter(|slot| self.is_pooled(slot.card()))
            .map(|slot| slot.side())
            .collect_vec();
        let on_the_table = table
            .piles()
            .flat_map(|(_, pile)| &pile.cards)
            .filter(|slot| self.is_pooled(slot.card()));
        // `draw_a_copy` drops the trace, without which no card can be decided.
        if !self.trace.pending.is_empty()
            && sides.iter().all_equal_value().is_ok_and(|side| !side.is_hidden())
            && on_the_table.count() == sides.len()
            && !held.ones().any(|card| self.is_pooled(CardId::new(card)))
        {
            self.settle_pools(table);
        }
    }

    /// Decides every unknown card of a traced state.
    pub(super) fn settle_pools(&mut self, table: &mut Table) {
        self.settle_trace();
        self.follow_merges(table);
        self.urns.clear();
        self.riffles.clear();
    }

    /// Decides the unknown cards, leaving as many as it can where they were, and works out the
    /// pending mixes.
    pub(super) fn settle_trace(&mut self) {
        if self.trace.pending.is_empty() {
            return;
        }
        for card in (0..self.cards.len()).rev().map(CardId::new) {
            while let Knowledge::Drawn { urn } = self.cards[card.index()] {
                let drawn = self.take(urn, self.urns[urn as usize].entries.len() - 1);
                self.turn_out(card, drawn);
            }
            if let Knowledge::Riffled { riffle, place } = self.cards[card.index()]
                && let Some(slot) = self.riffles[riffle as usize].members().nth(place as usize)
            {
                self.cards[card.index()] = Knowledge::Same(slot);
            }
        }
        for (before, after) in mem::take(&mut self.trace.pending) {
            let place_before: FxHashMap<CardId, u32> =
                before.iter().map(|&card| self.resolve(card)).zip(0..).collect();
            let order = after.iter().map(|&card| place_before[&self.resolve(card)]).collect();
            self.trace.orders.push(order);
        }
    }
}
