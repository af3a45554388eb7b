//! What random performances have shown of the claims that speak of many performances.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::estimate::Moments;
use crate::compile::{ClaimId, ClaimKind};
use crate::diagnostic::Span;
use crate::machine::Plain;
use crate::outcome::{Odds, Proof, Scope};
use crate::perform::{Bookmark, Random};
use crate::prove::claims::{Weights, answer, pooling};
use crate::prove::query::{Attempt, Query};
use crate::prove::witness::confusion;

/// Past so many different clues, new ones are compared with those that are kept, but not added.
const MOST_CLUES: usize = 1_000_000;

/// A `deduce`'s target and then its clues, and the performance that showed them.
type Showing = (Vec<Plain>, Bookmark);

/// An `odds`, with the values of its keys. With none, it pools all its rows.
type Row = (ClaimId, Box<[Plain]>);

/// How often a row has given a value.
#[derive(Default)]
struct Hits {
    /// The row's index.
    row: usize,
    /// In the performance under way, and in those that have ended.
    latest: u64,
    earlier: Moments,
}

#[derive(Default)]
pub(in crate::prove) struct SampleRecord {
    outcomes: IndexMap<(Row, Plain), Hits, FxBuildHasher>,
    /// How often each row has been passed.
    passes: IndexMap<Row, Moments, FxBuildHasher>,
    /// The outcomes of the performance under way, each with its row, as indexes into those two.
    latest: Vec<(usize, usize)>,
    /// For each `deduce` and list of clues, the first target that went with them.
    targets: IndexMap<(ClaimId, Vec<Plain>), (Plain, Bookmark), FxBuildHasher>,
    confusion: Option<(ClaimId, [Showing; 2])>,
    /// How often each `deduce` and `reach` has been met.
    visits: FxHashMap<ClaimId, usize>,
}

impl SampleRecord {
    /// How many different values it holds.
    pub(in crate::prove) fn len(&self) -> usize {
        self.outcomes.len() + self.targets.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.outcomes.is_empty() && self.visits.is_empty()
    }

    pub(super) fn note_outcome(&mut self, query: Query, claim: ClaimId, mut outcome: Plain) {
        if let (keys @ [_, ..], value) = outcome.split_keys(query.kind_of(claim).keys().len()) {
            self.note_hit((claim, keys.into()), value.clone());
            outcome = value.clone();
        }
        self.note_hit((claim, Box::default()), outcome);
    }

    fn note_hit(&mut self, row: Row, value: Plain) {
        let index = self.index_of((row, value));
        let hits = &mut self.outcomes[index];
        self.latest.extend((hits.latest == 0).then_some((hits.row, index)));
        hits.latest += 1;
    }

    fn index_of(&mut self, outcome: (Row, Plain)) -> usize {
        self.outcomes.get_index_of(&outcome).unwrap_or_else(|| {
            let passes = self.passes.entry(outcome.0.clone());
            let hits = Hits { row: passes.index(), ..Hits::default() };
            passes.or_default();
            self.outcomes.insert_full(outcome, hits).0
        })
    }

    pub(super) fn note_visits(&mut self, claim: ClaimId, visits: usize) {
        *self.visits.entry(claim).or_default() += visits;
    }

    pub(super) fn end_performance(&mut self) {
        self.latest.sort_unstable();
        for own in self.latest.chunk_by(|(one, _), (other, _)| one == other) {
            let passes = own.iter().map(|&(_, index)| self.outcomes[index].latest).sum();
            self.passes[own[0].0] += Moments::of_one(passes, passes);
            for &(_, index) in own {
                let Hits { latest, earlier, .. } = &mut self.outcomes[index];
                *earlier += Moments::of_one(std::mem::take(latest), passes);
            }
        }
        self.latest.clear();
    }

    pub(super) fn note_target(
        &mut self,
        clues: (ClaimId, Vec<Plain>),
        (target, bookmark): (Plain, Bookmark),
    ) {
        match self.targets.get(&clues) {
            Some((usual, first)) if *usual != target && self.confusion.is_none() => {
                let values = |target: &Plain| [std::slice::from_ref(target), &clues.1].concat();
                self.confusion =
                    Some((clues.0, [(values(usual), *first), (values(&target), bookmark)]));
            }
            None if self.targets.len() < MOST_CLUES => {
                self.targets.insert(clues, (target, bookmark));
            }
            _ => {}
        }
    }

    pub(super) fn absorb(&mut self, later: Self) {
        for (outcome, hits) in later.outcomes {
            let index = self.index_of(outcome);
            self.outcomes[index].earlier += hits.earlier;
        }
        for (row, passes) in later.passes {
            *self.passes.entry(row).or_default() += passes;
        }
        later.visits.into_iter().for_each(|(claim, visits)| self.note_visits(claim, visits));
        self.confusion = self.confusion.take().or(later.confusion);
        later.targets.into_iter().for_each(|(clues, target)| self.note_target(clues, target));
    }

    /// The proof that a `deduce` is false, if two of the performances look alike.
    pub(in crate::prove) fn look_alikes(&self, query: Query, seed: u64) -> Option<Attempt<Proof>> {
        let (claim, pair) = self.confusion.as_ref()?;
        let paths = pair.each_ref().map(|(_, bookmark)| Random::seeded(seed).at(*bookmark).into());
        Some(confusion(query, *claim, paths, [&pair[0].0, &pair[1].0]))
    }

    /// The claims that the performances have not put to the test. A `deduce` can only be seen to
    /// fail where clues come again, so most of them must have.
    pub(in crate::prove) fn unjudged(&self, query: Query, visited: &FixedBitSet) -> Vec<Span> {
        let clues = self.targets.keys().counts_by(|(claim, _)| claim);
        let is_tested = |claim: &ClaimId| match query.kind_of(*claim) {
            ClaimKind::Deduce { .. } => {
                self.targets.len() < MOST_CLUES
                    && clues.get(claim).is_some_and(|clues| 2 * clues <= self.visits[claim])
            }
            ClaimKind::Reach => self.visits.contains_key(claim),
            ClaimKind::Odds { .. } => false,
            _ => visited.contains(query.outline.claims[claim].0 as usize),
        };
        query.claims().filter(|it| !is_tested(it)).map(|it| query.outline.claims[&it].1).collect()
    }

    pub(in crate::prove) fn estimates(&self, query: Query) -> Vec<Odds> {
        let mut weights = FxHashMap::<ClaimId, Weights<Moments>>::default();
        // The performance under way may have met a value that no finished one has.
        for (((claim, keys), value), hits) in
            self.outcomes.iter().filter(|it| it.1.earlier.has_hits())
        {
            weights.entry(*claim).or_default().entry(keys).or_default().insert(value, hits.earlier);
        }
        let claims = query.outline.claims.keys().copied();
        let estimate = |claim| {
            let passes = |keys: &[Plain]| self.passes[&(claim, keys.into())];
            let weights = weights.remove(&claim).unwrap_or_default();
            let pools = weights.len() == 1 && passes(&[]).has_several_in_one();
            let odds = answer(query, claim, weights, |keys, hits| hits.chance(passes(keys)));
            Odds { pooling: pools.then(|| pooling(query, claim)), ..odds }
        };
        claims.filter(|&claim| query.scope_of(claim) == Scope::Overall).map(estimate).collect()
    }
}
