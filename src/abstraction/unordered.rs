//! Forgetting the order of a pile whose cards are only counted or lifted out.
//!
//! The pile becomes an urn, as if it had been shuffled, so that all its orders are written alike.

use itertools::Itertools;

use super::projection::{Projection, pile_key};
use crate::cards::table::{CardId, Pile, Table};
use crate::machine::State;
use crate::symbolic::Loss;
use crate::symbolic::{Knowledge, Pack};

/// A pile keeps its order once its pools nest deeper than this, so that a loop can't nest urns for
/// ever.
const DEEPEST: u32 = 3;

/// A state's table and pack without those orders, or `None` if they are as they were.
#[cold]
pub(super) fn without_orders(state: &State, projection: &Projection) -> Option<(Table, Pack)> {
    let keyed = state.table.piles().map(|(id, pile)| (id, pile_key(&state.table, id), pile));
    let mut without_orders = None;
    for (id, key, _) in keyed.filter(|(_, key, pile)| {
        projection.unordered.contains(key) && has_an_order(pile, &state.pack)
    }) {
        let (table, pack) =
            without_orders.get_or_insert_with(|| (state.table.clone(), state.pack.clone()));
        pack.forget_order(
            table.pile_mut(id).cards.make_contiguous(),
            Loss { pile: key, at: state.outermost_pc() },
        );
    }
    without_orders
}

fn has_an_order(pile: &Pile, pack: &Pack) -> bool {
    let knowledge = || pile.cards.iter().map(|slot| pack.knowledge(slot.card()));
    let is_unordered =
        knowledge().all_equal_value().is_ok_and(|knowledge| pack.loss_behind(knowledge).is_some());
    pile.len() > 1
        && !is_unordered
        && pile.cards.iter().all(|slot| may_be_pooled(slot.card(), pack))
}

pub(super) fn may_be_pooled(card: CardId, pack: &Pack) -> bool {
    let knowledge = pack.knowledge(card);
    pack.depth(knowledge) <= DEEPEST && !matches!(knowledge, Knowledge::Forgotten(_))
}
