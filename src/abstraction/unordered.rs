//! Forgetting the order of a pile whose cards are only counted or lifted out.
//!
//! The pile becomes an urn, as if it had been shuffled, so that all its orders are written alike.

use itertools::Itertools;

use super::projection::{Projection, leading_known, pile_key};
use crate::cards::table::{CardId, Table};
use crate::machine::State;
use crate::symbolic::{Knowledge, Loss, Pack};

/// A pile keeps its order once its pools nest deeper than this, so that a loop can't nest urns for
/// ever.
const DEEPEST: u32 = 3;

/// A state's table and pack without those orders, or `None` if they are as they were.
#[cold]
pub(super) fn without_orders(state: &State, projection: &Projection) -> Option<(Table, Pack)> {
    let mut without_orders = None;
    for (id, pile) in state.table.piles() {
        let (key, pack) = (pile_key(&state.table, id), &state.pack);
        let knowledge = pile.cards.iter().map(|slot| pack.knowledge(slot.card()));
        let (key, size) = match projection.unordered.iter().find(|&&it| it / 2 == key / 2) {
            Some(&whole) if whole == key => (whole, pile.len()),
            Some(&passed) => (passed, leading_known(knowledge.clone(), !pack.riffles.is_empty())),
            None => continue,
        };
        let is_a_bag =
            knowledge.take(size).all_equal_value().is_ok_and(|it| pack.loss_behind(it).is_some());
        if size > 1
            && !is_a_bag
            && pile.cards.range(..size).all(|it| may_be_pooled(it.card(), pack))
        {
            let (table, pack) =
                without_orders.get_or_insert_with(|| (state.table.clone(), pack.clone()));
            let cards = &mut table.pile_mut(id).cards.make_contiguous()[..size];
            pack.pool(cards, None, Some(Loss { pile: key, at: state.outermost_pc() }));
        }
    }
    without_orders
}

pub(super) fn may_be_pooled(card: CardId, pack: &Pack) -> bool {
    let knowledge = pack.knowledge(card);
    pack.depth(knowledge) <= DEEPEST && !matches!(knowledge, Knowledge::Forgotten(_))
}
