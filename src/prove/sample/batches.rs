//! `--sample`: a given number of random performances, on all threads.

use fixedbitset::FixedBitSet;

use super::estimate::doubts;
use super::record::SampleRecord;
use super::sampler::{SampleEnd, Sampler};
use crate::machine::halted;
use crate::outcome::{Coverage, Proof, Scope, Stats, Verdict};
use crate::perform::{Bookmark, Random};
use crate::prove::case::Case;
use crate::prove::claims::coverage;
use crate::prove::explore::Forks;
use crate::prove::parallel;
use crate::prove::witness::{Refutation, perform};

/// Each batch has its own stream of random numbers, so no answer depends on the number of threads.
const BATCH: u64 = 1024;
const BATCHES_AT_ONCE: u64 = 256;

pub(in crate::prove) fn sample(case: Case, samples: u64, seed: u64) -> Proof {
    let batch = |index: u64| {
        let sampler = Sampler::new(case, Random::seeded(seed).stream(index));
        Totals::of(sampler, BATCH.min(samples - index * BATCH))
    };
    let (mut totals, batches) = (Totals::default(), samples.div_ceil(BATCH));
    let results = (0..batches)
        .step_by(BATCHES_AT_ONCE as usize)
        .flat_map(|first| parallel::map(first..batches.min(first + BATCHES_AT_ONCE), batch));
    for later in results {
        totals.absorb(later);
        if totals.failure.is_some() || totals.is_halted {
            break;
        }
    }
    let stats = Stats { engine: Some("sampling"), ..totals.stats };
    Proof { stats, ..totals.proof(case, samples, seed) }
}

#[derive(Default)]
struct Totals {
    record: SampleRecord,
    failure: Option<Bookmark>,
    is_halted: bool,
    visited: FixedBitSet,
    stats: Stats,
}

impl Totals {
    fn of(mut sampler: Sampler, performances: u64) -> Self {
        let mut ends = (0..performances).map(|_| sampler.perform());
        let end = ends.find(|end| !matches!(end, SampleEnd::Passed));
        sampler.case.budget.advance(performances as usize);
        Self {
            failure: matches!(end, Some(SampleEnd::Failed(_) | SampleEnd::Endless))
                .then_some(sampler.began_at),
            is_halted: matches!(end, Some(SampleEnd::Abandoned)),
            stats: sampler.stats(),
            record: sampler.record,
            visited: sampler.machine.visited,
        }
    }

    fn absorb(&mut self, later: Self) {
        self.record.absorb(later.record);
        self.failure = self.failure.or(later.failure);
        self.is_halted |= later.is_halted;
        self.visited.union_with(&later.visited);
        self.stats = self.stats + later.stats;
    }

    fn proof(&self, case: Case, samples: u64, seed: u64) -> Proof {
        let failure = self.failure.and_then(|bookmark| {
            let replayed = perform(case, &mut Random::seeded(seed).at(bookmark), &|_, _| false);
            Some(Refutation::of(case, replayed, &[])?.proof)
        });
        if let Some(proof) = failure.or_else(|| self.record.look_alikes(case, seed)) {
            return proof;
        }
        if self.is_halted || self.failure.is_some() {
            let diagnostics = vec![halted(case.budget)];
            return Proof { diagnostics, ..Proof::new(Verdict::Undecided) };
        }
        let unjudged = case.outline.claims.iter().filter(|&(&claim, &(pc, _))| {
            let is_tested =
                case.scope_of(claim) == Scope::Always && self.visited.contains(pc as usize);
            !is_tested && !case.is_question(claim)
        });
        let coverage = Coverage {
            samples: Some(samples),
            unjudged: unjudged.map(|(_, &(_, span))| span).collect(),
            ..coverage(case, &self.visited, &Forks::default())
        };
        let odds = self.record.estimates(case);
        Proof { diagnostics: doubts(case, &odds), odds, coverage, ..Proof::new(Verdict::Sampled) }
    }
}
