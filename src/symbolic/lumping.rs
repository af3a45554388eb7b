//! *Lumping* settles a whole riffle in one fork, on the few cards that are told apart. The term is
//! Kemeny and Snell's, for states of a Markov chain that can be taken as one.
//!
//! Riffles within riffles multiply their cuts. But if a script follows only the A♠, all that a
//! riffle does is to take that card from one place to another. So before its cards are riffled
//! again, the earlier riffle is settled with one way for each *arrangement* that can be told from
//! the others. A way lays the cards in one real order that has the arrangement, and has the
//! probability of all those that do. Afterwards no card is in a riffle.
//!
//! Riffle A♠ x x. Of the eight equally likely riffles, five leave A♠ x x, two x A♠ x and one
//! x x A♠: three ways. On a full pack there are 52, however many riffles have gone before.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::inquirer::Inquirer;
use super::pack::{Pack, Riffle};
use super::probability::Probability;
use super::question::{Lookup, Question};
use super::reveal::Reveal;
use super::riffle::Order;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::cards::table::{Slot, Table};

/// One of the lumpings that a proof may have made. A traced state knows every face, so it can't
/// tell which cards the proof took to be alike, and has to try them all.
pub(crate) struct TracedLumping {
    riffle: u32,
    order: Order,
    /// Also decides every draw, since a proof keeps no urn whose cards are all alike.
    empties_urns: bool,
}

impl Inquirer<'_> {
    /// Whether a riffle of so many cards may come to be lumped.
    pub(crate) fn may_lump(&self, cards: usize) -> bool {
        self.allowed.contains(Mechanisms::RIFFLE_STEPS) && cards <= self.tuning.cards_lumped
    }

    /// The fork that settles a pack's only riffle, if that has few enough arrangements. `held` are
    /// the cards that a variable can speak of.
    pub(crate) fn lump(&self, pack: &Pack, held: &FixedBitSet) -> Lookup<()> {
        let unsettled = pack.riffles.iter().zip(0..).filter(|(riffle, _)| riffle.len() > 0);
        let only = unsettled.exactly_one().ok().filter(|(riffle, _)| self.may_lump(riffle.len()));
        let Some((riffle, id)) = only else { return Continue(()) };
        let kinds = pack.kinds_in(riffle, held);
        if !(riffle.has_few_arrangements(&kinds, self.tuning)
            && self.uses(Mechanisms::RIFFLE_STEPS))
        {
            return Continue(());
        }
        if self.defers {
            return Break(Question::Deferred);
        }
        let ways = riffle.ways(&kinds, self.tuning);
        Break(self.fork(pack, Reveal::Lumping { riffle: id, ways }))
    }
}

impl Pack {
    /// For each member of a riffle, a number that it shares with those that nothing tells from it.
    fn kinds_in(&self, riffle: &Riffle, held: &FixedBitSet) -> Vec<usize> {
        let mut met = BTreeMap::new();
        let kind_of = |slot: Slot| {
            let reference = held.contains(slot.card().index()).then_some(slot.card());
            let kind = (self.knowledge(slot.card()), slot.side(), reference);
            let next = met.len();
            *met.entry(kind).or_insert(next)
        };
        riffle.members().map(kind_of).collect()
    }

    /// Whether storing the state may leave it with a riffle to lump, by forgetting faces that are
    /// still known from the `deck` statement or by dropping a riffle of like cards.
    pub(crate) fn may_lump_once_stored(&self, held: &FixedBitSet) -> bool {
        let unsettled = || self.riffles.iter().filter(|riffle| riffle.len() > 0);
        let cards = || unsettled().flat_map(Riffle::members).map(Slot::card);
        !cards().any(|card| self.knowledge(card).riffle().is_some())
            && (cards().any(|card| self.known_home(card).is_some())
                || unsettled().any(|riffle| self.kinds_in(riffle, held).iter().all_equal()))
    }

    /// The riffles that these cards are places of, if they are small enough to lump.
    pub(crate) fn riffles_behind(&self, slots: &[Slot], tuning: &Tuning) -> Vec<u32> {
        let riffle_of = |slot: &Slot| self.knowledge(slot.card()).riffle();
        let is_small = |&riffle: &u32| self.riffles[riffle as usize].len() <= tuning.cards_lumped;
        slots.iter().filter_map(riffle_of).dedup().unique().filter(is_small).collect()
    }

    pub(crate) fn traced_lumpings(&self, riffles: &[u32], tuning: &Tuning) -> Vec<TracedLumping> {
        let mut lumpings = Vec::new();
        for &riffle in riffles {
            for order in self.riffles[riffle as usize].lumped_orders(tuning) {
                let way =
                    |empties_urns| TracedLumping { riffle, order: order.clone(), empties_urns };
                lumpings.extend((!self.urns.is_empty()).then(|| way(true)));
                lumpings.push(way(false));
            }
        }
        lumpings
    }

    pub(crate) fn lump_as_traced(&mut self, lumping: &TracedLumping, table: &mut Table) {
        self.settle_riffles(lumping.riffle, &lumping.order);
        self.follow_merges(table);
        if lumping.empties_urns {
            self.settle_pools(table);
        }
    }
}

impl Riffle {
    /// Whether there is more than one, and so few that stepping is cheaper than nesting.
    fn has_few_arrangements(&self, kinds: &[usize], tuning: &Tuning) -> bool {
        if self.len() > tuning.cards_listed_to_lump {
            return odd_one(kinds).is_some();
        }
        let factorial = |count: usize| (1..=count as u64).product::<u64>();
        let alike: u64 = kinds.iter().counts().into_values().map(factorial).product();
        let arrangements = factorial(self.len()) / alike;
        let most = if self.is_uncut() { tuning.lumped_ways_uncut } else { tuning.lumped_ways_cut };
        arrangements > 1 && arrangements << self.len() <= most
    }

    /// An order for each arrangement that the riffle can leave, with the arrangement's probability.
    fn ways(&self, kinds: &[usize], tuning: &Tuning) -> Vec<(Order, Probability)> {
        let orders = self.lumped_orders(tuning);
        let all = orders.len();
        let mut by_arrangement = IndexMap::<Vec<usize>, (Order, usize), FxBuildHasher>::default();
        for order in orders {
            let arrangement = order.iter().map(|&member| kinds[member]).collect();
            by_arrangement.entry(arrangement).or_insert((order, 0)).1 += 1;
        }
        let followed = odd_one(kinds).filter(|_| self.len() > tuning.cards_listed_to_lump);
        let weighed = |(order, cases): (Order, usize)| {
            let moved = order.iter().enumerate().find(|&(_, &member)| Some(member) == followed);
            let probability = match moved {
                Some((place, &member)) => self.probability_of_move(member, place),
                None => Probability::new(cases, all),
            };
            (order, probability)
        };
        by_arrangement.into_values().map(weighed).collect()
    }

    /// Of few cards, every equally likely outcome. Of more, those in which one run falls whole
    /// into the other, which are enough to take any one card to any place that it can reach.
    fn lumped_orders(&self, tuning: &Tuning) -> Vec<Order> {
        let (size, cut) = (self.len(), self.upper.len());
        match (size <= tuning.cards_listed_to_lump, self.is_uncut()) {
            (true, true) => (0..=size).flat_map(|cut| interleavings(size, cut)).collect(),
            (true, false) => interleavings(size, cut).collect(),
            (false, true) => {
                (1..=size).rev().map(|cut| (cut..size).chain(0..cut).collect()).collect()
            }
            (false, false) => {
                let upper_whole = |at| (cut..at).chain(0..cut).chain(at..size).collect();
                let lower_whole = |at| (0..at).chain(cut..size).chain(at..cut).collect();
                (cut..=size).map(upper_whole).chain((1..cut).map(lower_whole)).collect()
            }
        }
    }
}

/// Every order that keeps the order of the members above `cut`, and of the rest.
fn interleavings(size: usize, cut: usize) -> impl Iterator<Item = Order> {
    (0..size).combinations(cut).map(move |upper_places| {
        let mut order = (cut..size).collect_vec();
        upper_places.iter().enumerate().for_each(|(member, &place)| order.insert(place, member));
        order
    })
}

/// The one member that differs from all the others, which are alike.
fn odd_one(kinds: &[usize]) -> Option<usize> {
    let unlike = |usual| kinds.iter().positions(|kind| kind != usual).exactly_one().ok();
    kinds.iter().take(2).find_map(unlike)
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;
    use crate::cards::table::{CardId, Side};

    #[test]
    fn following_one_card_agrees_with_listing_every_interleaving() {
        let tuning = &Tuning::USUAL;
        let size = tuning.cards_listed_to_lump + 1;
        let slots = (0..size).map(|card| Slot::new(CardId::new(card), Side::DOWN)).collect_vec();
        for cut in 1..=size {
            let (upper, lower) = (slots[..cut].to_vec(), slots[cut..].to_vec());
            let riffle = Riffle { upper, lower, ..Riffle::default() };
            let cuts = if riffle.is_uncut() { 0..=size } else { cut..=cut };
            let all = cuts.flat_map(|cut| interleavings(size, cut)).collect_vec();
            for member in 0..size {
                let place = |order: &Order| order.iter().position(|&it| it == member);
                let kinds = (0..size).map(|it| usize::from(it == member)).collect_vec();
                let (ways, listed) = (riffle.ways(&kinds, tuning), all.iter().map(place).counts());
                assert_eq!(ways.len(), listed.len());
                for (order, probability) in ways {
                    assert!(all.contains(&order));
                    let cases = listed[&place(&order)];
                    let expected = RBig::from_parts(cases.into(), all.len().into());
                    assert_eq!(probability.fraction(), expected, "{member} in {order:?}");
                }
            }
        }
    }
}
