//! Bags that an over-approximation makes, and then reads in any order.
//!
//! The exact search forgets an order only for as long as nothing asks for it. Here it is forgotten
//! for good. The real order is among those that a bag allows, so wherever bags are made, a search
//! that meets no failure is a proof. Where they are made decides only whether it meets one.

use super::invariant::LoopInvariant;
use super::passed::Passed;
use super::projection::{Projection, pile_key};
use super::unordered::may_be_pooled;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{Place, Slot, Table};
use crate::compile::Program;
use crate::machine::State;
use crate::symbolic::{Loss, Pack};

/// Where to make bags.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bagging {
    /// Of the cards that a pass through the pack has looked at.
    pub(crate) passed_cards: bool,
    pub(crate) invariants: Vec<LoopInvariant>,
}

impl Bagging {
    /// A state's table and pack with those bags, or `None` if they are as they were.
    pub(super) fn apply(
        &self,
        state: &State,
        program: &Program,
        projection: &Projection,
        used: &mut Mechanisms,
    ) -> Option<(Table, Pack)> {
        let mut fitting = self.invariants.iter().filter(|it| it.fits(&state.table));
        let is_here = |it: &&LoopInvariant| state.call_stack().eq(it.call_stack.iter().copied());
        let (invariant, runs) = match fitting.clone().find(is_here) {
            Some(invariant) => (Some(invariant), vec![Passed::whole(&state.table)]),
            // A pass may be setting the cards up for a loop, whose bags it must then respect.
            None if self.passed_cards => (fitting.next(), Passed::runs(state, program)),
            None => return None,
        };
        let mut bagged = None;
        for Passed { mut places, loss } in runs {
            places.retain(|&place| {
                projection.keeps(pile_key(&state.table, place.pile))
                    && may_be_pooled(slot_at(&state.table, place).card(), &state.pack)
            });
            let bags = match invariant {
                Some(invariant) => invariant.split(places),
                None => vec![places.into_iter().map(|place| (place, false)).collect()],
            };
            for bag in bags.iter().filter(|bag| bag.len() > 1) {
                let (table, pack) =
                    bagged.get_or_insert_with(|| (state.table.clone(), state.pack.clone()));
                make_bag(bag, loss, table, pack);
                *used |=
                    invariant.map_or(Mechanisms::PASSED_CARDS, |_| Mechanisms::LOOP_INVARIANTS);
            }
        }
        bagged
    }
}

/// Each place comes with its twist. A card goes into the bag turned by that, and so does a draw
/// come out.
fn make_bag(places: &[(Place, bool)], loss: Loss, table: &mut Table, pack: &mut Pack) {
    let twisted = |slot: Slot, twist| if twist { slot.turned_over() } else { slot };
    let mut slots: Vec<_> =
        places.iter().map(|&(place, twist)| twisted(slot_at(table, place), twist)).collect();
    pack.pool(&mut slots, None, Some(loss));
    for (&(place, twist), draw) in places.iter().zip(slots) {
        table.pile_mut(place.pile).cards[place.index] = twisted(draw, twist);
    }
}

fn slot_at(table: &Table, place: Place) -> Slot {
    table.slot(place).expect("the places are those of this table")
}
