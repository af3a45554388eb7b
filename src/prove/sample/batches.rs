//! `--sample`: a given number of random performances, on all threads.

use fixedbitset::FixedBitSet;

use super::estimate::doubts;
use super::record::SampleRecord;
use super::sampler::{SampleEnd, Sampler};
use crate::base::fuel::Steps;
use crate::base::tuning::Mechanisms;
use crate::compile::Optimised;
use crate::outcome::{Coverage, Proof, Stats, Verdict};
use crate::perform::{Bookmark, Random};
use crate::prove::claims::coverage;
use crate::prove::explore::Visits;
use crate::prove::parallel;
use crate::prove::query::{Attempt, Query, Stop};
use crate::prove::witness::Refutation;

/// Each batch has its own stream of random numbers, so no answer depends on the number of threads.
const BATCH: u64 = 1024;
const BATCHES_AT_ONCE: u64 = 256;

pub(in crate::prove) fn sample(query: Query, samples: u64, seed: u64) -> Attempt<Proof> {
    let optimised = query
        .tuning
        .allows(Mechanisms::OPTIMISING)
        .then(|| query.executable.optimised(query.budget));
    let batch = |index: u64| {
        let size = BATCH.min(samples - index * BATCH);
        let totals = |query, steps| {
            Totals::of(Sampler::new(query, Random::seeded(seed).stream(index)), size, steps)
        };
        let speculated = optimised.as_ref().and_then(|(executable, origins)| {
            let mut totals = totals(Query { executable, ..query }, Optimised::STEPS);
            totals.visited = totals.visited.ones().map(|pc| origins[pc] as usize).collect();
            totals.stats.reductions |= Mechanisms::OPTIMISING;
            (totals.failure.is_none() && !totals.is_halted).then_some(totals)
        });
        query.budget.advance(size as usize);
        speculated.unwrap_or_else(|| totals(query, Steps::MAX))
    };
    let (mut totals, batches) = (Totals::default(), samples.div_ceil(BATCH));
    let results = (0..batches).step_by(BATCHES_AT_ONCE as usize).flat_map(|first| {
        parallel::map((first..batches.min(first + BATCHES_AT_ONCE)).collect(), batch)
    });
    for later in results {
        totals.absorb(later);
        if totals.failure.is_some() || totals.is_halted {
            break;
        }
    }
    let stats = Stats { engine: Mechanisms::SAMPLING, ..totals.stats };
    Ok(Proof { stats, ..totals.proof(query, samples, seed)? })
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
    /// Each performance may take so many steps.
    fn of(mut sampler: Sampler, performances: u64, steps: Steps) -> Self {
        let mut ends = (0..performances).map(|_| {
            sampler.machine.fuel().allow(steps);
            sampler.perform()
        });
        let end = ends.find(|end| !matches!(end, Some(SampleEnd::Passed)));

        Self {
            failure: matches!(end, Some(Some(SampleEnd::Failed(_) | SampleEnd::Endless)))
                .then_some(sampler.began_at),
            is_halted: matches!(end, Some(None)),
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
        self.stats += later.stats;
    }

    fn proof(self, query: Query, samples: u64, seed: u64) -> Attempt<Proof> {
        if let Some(bookmark) = self.failure {
            return Ok(Refutation::of(query, Random::seeded(seed).at(bookmark).into())?.proof);
        } else if let Some(proof) = self.record.look_alikes(query, seed) {
            return proof;
        } else if self.is_halted {
            return Err(Stop::Exhausted);
        }
        let coverage = Coverage {
            samples: Some(samples),
            unjudged: self.record.unjudged(query, &self.visited),
            ..coverage(query, &Visits { instructions: self.visited, ..Visits::default() })
        };
        let odds = self.record.estimates(query);
        Ok(Proof {
            diagnostics: doubts(query, &odds),
            odds,
            coverage,
            ..Proof::new(Verdict::Sampled)
        })
    }
}
