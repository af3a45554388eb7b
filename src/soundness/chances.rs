//! Exact odds from a listing, by taking its forks out one at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::listing::{End, Listing, Pass};
use super::oracle::Allowance;
use crate::compile::ClaimId;
use crate::machine::Plain;

pub(super) type Chances = BTreeMap<ClaimId, BTreeMap<Plain, RBig>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Successor<'a> {
    Fork(usize),
    Outcome(ClaimId, &'a Plain),
}

/// The chance of each value, given the values of the keys.
pub(super) type Rows<'a> = BTreeMap<&'a [Plain], BTreeMap<&'a Plain, RBig>>;

/// Parts the chances of an `odds` by the first so many of its keys.
pub(super) fn rows(outcomes: &BTreeMap<Plain, RBig>, keys: usize, used: usize) -> Rows<'_> {
    let mut rows = Rows::new();
    for (outcome, chance) in outcomes {
        let (keys, value) = outcome.split_keys(keys);
        *rows.entry(&keys[..used]).or_default().entry(value).or_default() += chance;
    }
    rows.values_mut().for_each(normalise);
    rows
}

fn normalise<T>(outcomes: &mut BTreeMap<T, RBig>) {
    let total = outcomes.values().fold(RBig::ZERO, |total, passes| total + passes);
    outcomes.values_mut().for_each(|passes| *passes /= &total);
}

/// Of a listing in which every performance can end.
pub(super) fn chances(listing: &Listing, allowance: &mut Allowance) -> Option<Chances> {
    if !listing.ways().flat_map(|way| &way.passes).any(|pass| matches!(pass, Pass::Odds(..))) {
        return Some(Chances::new());
    }
    let mut onward = first_steps(listing);
    let mut sources = vec![BTreeSet::new(); onward.len()];
    for (from, goals) in onward.iter().enumerate() {
        forks(goals).for_each(|to| _ = sources[to].insert(from));
    }
    for fork in 1..onward.len() {
        let mut own = mem::take(&mut onward[fork]);
        if let Some(staying) = own.remove(&Successor::Fork(fork)) {
            own.values_mut().for_each(|chance| *chance /= RBig::ONE - &staying);
        }
        for source in mem::take(&mut sources[fork]) {
            let Some(share) = onward[source].remove(&Successor::Fork(fork)) else { continue };
            allowance.spend(own.len())?;
            own.iter().for_each(|(goal, chance)| {
                *onward[source].entry(goal.clone()).or_default() += &share * chance
            });
            forks(&own).for_each(|to| _ = sources[to].insert(source));
        }
    }
    let mut chances = Chances::new();
    for (goal, passes) in mem::take(&mut onward[0]) {
        let Successor::Outcome(claim, value) = goal else { panic!("a fork is left") };
        chances.entry(claim).or_default().insert(value.clone(), passes);
    }
    chances.values_mut().for_each(normalise);
    Some(chances)
}

/// For each fork, how often on average its next way leads to each goal.
fn first_steps(listing: &Listing) -> Vec<BTreeMap<Successor<'_>, RBig>> {
    let steps = listing.forks.iter().map(|ways| {
        let total: UBig = ways.iter().map(|way| &way.weight).sum();
        let mut steps = BTreeMap::<_, RBig>::new();
        for way in ways {
            let outcomes = way.passes.iter().filter_map(|pass| match pass {
                Pass::Odds(claim, value) => Some(Successor::Outcome(*claim, value)),
                _ => None,
            });
            let fork = if let End::Fork(to) = way.end { Some(Successor::Fork(to)) } else { None };
            let chance = RBig::from_parts(way.weight.clone().into(), total.clone());
            outcomes.chain(fork).for_each(|goal| *steps.entry(goal).or_default() += &chance);
        }
        steps
    });
    steps.collect()
}

fn forks(goals: &BTreeMap<Successor, RBig>) -> impl Iterator<Item = usize> {
    goals
        .keys()
        .filter_map(|goal| if let Successor::Fork(fork) = *goal { Some(fork) } else { None })
}
