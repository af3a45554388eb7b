//! Finding out as much of a lazy sum as is needed.
//!
//! Twenty cards of a shuffled pack add up to between 60 and 220, so `total >= 60` needs no fork.
//! `total > 62` forks on how many are aces. With three or fewer the bounds settle it; with four it
//! goes on to the twos. Each value that is counted leaves the sum, so states with one total merge.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::census::{Extreme, ForkPolicy};
use super::inquirer::Inquirer;
use super::pack::{Pack, Pool};
use super::question::Lookup;
use super::sum::{Linear, Residue, Sum, Term};
use super::whole_pools::{LikeTerms, like_terms};
use crate::base::tuning::Mechanisms;

impl Inquirer<'_> {
    pub(crate) fn total(&self, pack: &Pack, sum: &Sum) -> Lookup<i64> {
        let linear = self.without_residue(pack, sum)?.linear;
        self.decide(pack, &linear, |range| (range.start() == range.end()).then_some(*range.start()))
    }

    /// The same sum, with its residue forced.
    pub(crate) fn without_residue(&self, pack: &Pack, sum: &Sum) -> Lookup<Sum> {
        let mut forced = Sum { linear: sum.linear.clone(), residue: None, ..*sum };
        if let Some(Residue { linear, modulus }) = &sum.residue {
            let total = self.total(pack, &linear.clone().into())?;
            forced.linear.constant += total.rem_euclid(*modulus);
        }
        Continue(forced)
    }

    /// Forks until `judge` has an answer for all the values that are still possible.
    pub(crate) fn decide<T>(
        &self,
        pack: &Pack,
        linear: &Linear,
        judge: impl Fn(RangeInclusive<i64>) -> Option<T>,
    ) -> Lookup<T> {
        let (Linear { constant, terms, joints }, _) = self.simplified_linear(pack, linear)?;
        // The cards are taken in order, so that performances merge on the running total.
        if let Some(first) = joints.first() {
            self.value(pack, first.terms[0])?;
            unreachable!("a joint that is left has an open term")
        } else if terms.is_empty() {
            return Continue(judge(constant..=constant).expect("one value can be judged"));
        }
        if self.allowed.contains(Mechanisms::BOUNDS) {
            let range = self.range_of(pack, constant, &terms)?;
            if let Some(answer) = judge(range).filter(|_| self.uses(Mechanisms::BOUNDS)) {
                return Continue(answer);
            }
        }
        let policy =
            ForkPolicy { fewest: 2, ways: self.tuning.ways_of_a_sum, from: Extreme::Least };
        Break(self.fork_on_most(pack, &terms, policy)?)
    }

    /// A range that includes every value that a simplified sum can still have.
    pub(super) fn range_of(
        &self,
        pack: &Pack,
        constant: i64,
        terms: &[Term],
    ) -> Lookup<RangeInclusive<i64>> {
        let (mut low, mut high) = (constant, constant);
        for group in like_terms(pack, terms) {
            let (least, greatest) = self.bounds(pack, &group)?;
            (low, high) = (low + least, high + greatest);
        }
        Continue(low..=high)
    }

    /// The canonical form of a sum: one term a card, none that is settled, like terms together.
    pub(crate) fn simplified(&self, pack: &Pack, sum: &Sum) -> Lookup<Sum> {
        let (mut linear, mut has_grown) = self.simplified_linear(pack, &sum.linear)?;
        let mut residue = None;
        if let Some(Residue { linear: ref inner, modulus }) = sum.residue {
            let (mut inner, has_merged) = self.simplified_linear(pack, inner)?;
            (inner.constant, has_grown) =
                (inner.constant.rem_euclid(modulus), has_grown || has_merged);
            if inner.terms.is_empty() {
                linear.constant += inner.constant;
            } else {
                residue = Some(Residue { linear: inner, modulus });
            }
        }
        Continue(Sum { linear, residue, has_grown: has_grown || sum.has_grown })
    }

    /// Also gives whether any terms were merged.
    fn simplified_linear(&self, pack: &Pack, linear: &Linear) -> Lookup<(Linear, bool)> {
        let mut terms = linear.terms.clone();
        let merge = |terms: &mut Vec<Term>| terms.len() > 1 && self.merge_terms(pack, terms);
        let (mut constant, mut has_merged) = (linear.constant, merge(&mut terms));
        loop {
            let (settled, open) = self.partition(pack, &terms)?;
            constant += settled.iter().filter_map(|(_, value)| value.number()).sum::<i64>();
            terms = open;
            // A member of a pool that has been seen through may have a term already.
            if !merge(&mut terms) {
                break;
            }
            has_merged = true;
        }
        terms.sort_by_key(|it| (self.attributes.get(it.attribute).fingerprint, it.slot.side()));
        let mut joints = Vec::with_capacity(linear.joints.len());
        for mut joint in linear.joints.iter().cloned() {
            match self.narrow(pack, &mut joint)? {
                Some(value) => constant += value,
                None => joints.push(joint),
            }
        }
        joints.sort_by_key(|joint| joint.terms.iter().map(|it| pack.resolve(it.card())).max());
        Continue((Linear { constant, terms, joints }, has_merged))
    }

    /// Like terms add up to no less than their urn's lowest entries, and no more than its highest.
    fn bounds(&self, pack: &Pack, group: &LikeTerms) -> Lookup<(i64, i64)> {
        let (first @ Term { attribute, .. }, draws) = (group.terms[0], group.terms.len());
        let entries = match group.pool {
            Some(Pool::Urn(urn)) => {
                let counts = pack.urns[urn as usize].entries.iter().map(|it| it.count as usize);
                self.ranges_in(pack, urn, first)?.into_iter().zip(counts).collect_vec()
            }
            _ => vec![(self.range(pack, first)?, draws)],
        };

        let values = self.attributes.get(attribute).values();
        let total = |sorted: &mut dyn Iterator<Item = (u32, usize)>| {
            let each = sorted.flat_map(|(index, count)| std::iter::repeat_n(index, count));
            each.take(draws).filter_map(|index| values[index as usize].number()).sum()
        };
        Continue((
            total(&mut entries.iter().map(|&(range, count)| (range.low, count)).sorted()),
            total(&mut entries.iter().map(|&(range, count)| (range.high, count)).sorted().rev()),
        ))
    }
}
