//! Questions about several terms whose order doesn't matter, answered by count forks.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::count_fork::Counts;
use super::inquirer::{Answers, Inquirer};
use super::pack::{Knowledge, Pack, Pool};
use super::plain::Plain;
use super::question::{Lookup, Question};
use super::reveal::{Groups, Reveal};
use super::sum::Term;
use super::whole_pools::{LikeTerms, like_terms};
use crate::base::tuning::Mechanisms;

/// An end of the order of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

/// How to fork on like terms.
#[derive(Clone, Copy)]
pub(super) struct ForkPolicy {
    /// Fewer terms than this are asked one at a time.
    pub(super) fewest: usize,
    /// A fork on every value may have so many ways. Past that, it counts only the value at `from`.
    pub(super) ways: usize,
    pub(super) from: Extreme,
}

/// Terms with their values.
type Settled<'a> = Vec<(Term, &'a Plain)>;

impl<'a> Inquirer<'a> {
    /// The values of the terms in some order, each with a term that has it.
    pub(crate) fn census(&self, pack: &Pack, terms: &[Term]) -> Lookup<Settled<'a>> {
        let (settled, open) = self.partition(pack, terms)?;
        if open.is_empty() {
            return Continue(settled);
        }
        let policy =
            ForkPolicy { fewest: 2, ways: self.tuning.ways_of_a_census, from: Extreme::Least };
        Break(self.fork_on_most(pack, &open, policy)?)
    }

    /// Forks until the `count` least or greatest values among the terms and the `known` are
    /// settled, and gives all the settled terms. So the lowest card of a bridge hand takes 40 ways.
    pub(crate) fn extremes(
        &self,
        pack: &Pack,
        terms: &[Term],
        known: &[Plain],
        (count, from): (usize, Extreme),
    ) -> Lookup<Settled<'a>> {
        let (settled, open) = self.partition(pack, terms)?;
        let precedes = |a: &Plain, b: &Plain| if from == Extreme::Least { a <= b } else { a >= b };
        let mut frontier: Option<(&Plain, LikeTerms)> = None;
        for group in like_terms(pack, &open) {
            let Answers { low, high } = self.range(pack, group.terms[0])?;
            let values = self.attributes.get(group.terms[0].attribute).values();
            let nearest = &values[if from == Extreme::Least { low } else { high } as usize];
            if frontier.as_ref().is_none_or(|(best, _)| !precedes(best, nearest)) {
                frontier = Some((nearest, group));
            }
        }
        let Some((nearest, group)) = frontier else { return Continue(settled) };
        let values = settled.iter().map(|&(_, value)| value).chain(known);
        if values.filter(|value| precedes(value, nearest)).count() >= count {
            return Continue(settled);
        }
        Break(self.fork_on(pack, group, ForkPolicy { fewest: 2, ways: 0, from })?)
    }

    /// Whether some term has this value.
    pub(crate) fn any_is(&self, pack: &Pack, terms: &[Term], wanted: &Plain) -> Lookup<bool> {
        let (settled, open) = self.partition(pack, terms)?;
        let is_found = settled.iter().any(|&(_, value)| value == wanted);
        if is_found || open.is_empty() {
            return Continue(is_found);
        }
        // In `1 in value(deck[i..i + 1])` the next round asks of one of these cards again, so two
        // cards are asked singly.
        Break(self.fork_on_most(
            pack,
            &open,
            ForkPolicy { fewest: 3, ways: 0, from: Extreme::Least },
        )?)
    }

    /// The value of one of the terms, with as little asked as can be.
    pub(crate) fn some_value(&self, pack: &Pack, terms: &[Term]) -> Lookup<&'a Plain> {
        let (settled, open) = self.partition(pack, terms)?;
        settled.first().map_or_else(|| self.value(pack, open[0]), |&(_, value)| Continue(value))
    }

    /// Sees through whole pools, and sets the terms that have a value apart from the rest.
    pub(super) fn partition(
        &self,
        pack: &Pack,
        terms: &[Term],
    ) -> Lookup<(Settled<'a>, Vec<Term>)> {
        self.spend(2 * terms.len())?;
        let (mut settled, mut open) = (Vec::with_capacity(terms.len()), Vec::<Term>::new());
        let likeness = |term: Term| (pack.knowledge(term.card()), term.slot.side(), term.attribute);
        for term in self.through_pools(pack, terms, None)? {
            let is_like_the_last =
                open.last().is_some_and(|&last| likeness(last) == likeness(term));
            match if is_like_the_last { None } else { self.settled(pack, term)? } {
                Some(value) => settled.push((term, value)),
                None => open.push(term),
            }
        }
        Continue((settled, open))
    }

    /// The fork on the largest group of like terms.
    pub(super) fn fork_on_most(
        &self,
        pack: &Pack,
        open: &[Term],
        policy: ForkPolicy,
    ) -> Lookup<Question> {
        let largest = like_terms(pack, open).into_iter().rev().max_by_key(|it| it.terms.len());
        self.fork_on(pack, largest.expect("some term is open"), policy)
    }

    fn fork_on(&self, pack: &Pack, group: LikeTerms, policy: ForkPolicy) -> Lookup<Question> {
        let (first, draws) = (group.terms[0], group.terms.len());
        let urn = match group.pool {
            // Counting all the draws of an urn would tell nothing.
            Some(Pool::Urn(urn))
                if (policy.fewest..pack.urns[urn as usize].total() as usize).contains(&draws)
                    && self.uses(Mechanisms::COUNT_FORKS) =>
            {
                urn
            }
            Some(Pool::Riffle(id))
                if draws >= policy.fewest
                    && let Some(gap) = gap_beside_a_block(pack, id, &group.terms)
                    && self.uses(Mechanisms::RIFFLE_BLOCKS) =>
            {
                return Continue(
                    self.fork(pack, Reveal::of_riffle(pack, id, |it| it.splits_above(gap))),
                );
            }
            _ => {
                self.value(pack, first)?;
                unreachable!("an open term has no value yet")
            }
        };
        if self.defers && pack.urns[urn as usize].entries.len() > 1 {
            return Continue(Question::Deferred);
        }
        let ranges = self.ranges_in(pack, urn, first)?;
        // Answers are numbered from the end at which the counting starts.
        let ranges = ranges.iter().map(|&Answers { low, high }| match policy.from {
            Extreme::Least => Answers { low, high },
            Extreme::Greatest => Answers { low: !high, high: !low },
        });
        let counted = |groups: Groups, most| {
            Counts::of(groups.sizes.clone(), draws as u32, most).map(|counts| (groups, counts))
        };
        let by_value = Groups::of(pack, urn, ranges.clone().map(Answers::only));
        let (groups, counts) = counted(by_value, policy.ways).unwrap_or_else(|| {
            let nearest = ranges.clone().map(|range| range.low).min();
            let is_other =
                |it: Answers| if Some(it.low) == nearest { it.only().map(|_| 0) } else { Some(1) };
            let groups = Groups::of(pack, urn, ranges.map(is_other)).first_and_rest();
            counted(groups, usize::MAX).expect("there is no limit")
        });
        let cards = group.terms.iter().map(|term| term.card()).collect_vec();
        Continue(self.fork(pack, Reveal::Count { cards, groups, counts }))
    }
}

/// Where some of a riffle's places begin or end, if they lie in a few blocks. Once the riffle is
/// split at each such gap, each block is a whole riffle.
fn gap_beside_a_block(pack: &Pack, id: u32, terms: &[Term]) -> Option<usize> {
    let mut is_asked = vec![false; pack.riffles[id as usize].len()];
    for term in terms {
        if let Knowledge::Riffled { place, .. } = pack.knowledge(term.card()) {
            is_asked[place as usize] = true;
        }
    }
    let gaps = (1..is_asked.len()).filter(|&gap| is_asked[gap - 1] != is_asked[gap]).collect_vec();
    gaps.first().copied().filter(|_| gaps.len() <= terms.len())
}
