//! Forgetting the order of a pile whose cards are only counted or lifted out.
//!
//! The pile becomes an urn, as if it had been shuffled, so that all its orders are written alike.

use itertools::Itertools;

use super::{Lapse, Lens, pile_key};
use crate::machine::State;
use crate::machine::pack::{Nature, Pack};
use crate::table::{Pile, Table};

/// A pile keeps its order once its pools nest deeper than this, so that a loop can't nest urns for ever.
const DEEPEST: u32 = 3;

/// A state's table and pack without those orders, or `None` if they are as they were.
#[cold]
pub(super) fn jumbled(state: &State, lens: &Lens) -> Option<(Table, Pack)> {
    let keyed = state.table.piles().map(|(id, pile)| (id, pile_key(&state.table, id), pile));
    let mut jumbled = None;
    for (id, key, _) in keyed.filter(|(_, key, pile)| lens.unordered.contains(key) && has_an_order(pile, &state.pack)) {
        let (table, pack) = jumbled.get_or_insert_with(|| (state.table.clone(), state.pack.clone()));
        pack.forget_order(table.pile_mut(id).cards.make_contiguous(), Lapse { pile: key, at: state.outermost_pc() });
    }
    jumbled
}

fn has_an_order(pile: &Pile, pack: &Pack) -> bool {
    let natures = || pile.cards.iter().map(|slot| pack.nature(slot.card()));
    let is_jumbled = natures().all_equal_value().is_ok_and(|nature| pack.lapse_behind(nature).is_some());
    let may_be_pooled = |nature| pack.depth(nature) <= DEEPEST && !matches!(nature, Nature::Forgotten(_));
    pile.len() > 1 && !is_jumbled && natures().all(may_be_pooled)
}
