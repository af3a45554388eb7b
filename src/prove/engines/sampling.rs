//! Random testing. It refutes a routine that often fails, however many states it has.
//!
//! After seven riffles the top card is the ace of hearts about once in 52 times. A search has
//! billions of cuts to get through first, where a hundred random performances will do.

use super::engine::{Engine, Turn, TurnEnd};
use crate::outcome::{Proof, Sample, Scope, Stats, Verdict};
use crate::perform::Random;
use crate::prove::explore::Visits;
use crate::prove::query::{Attempt, Goal, Query, require};
use crate::prove::sample::{SampleEnd, Sampler};
use crate::prove::witness::Refutation;

const SEED: u64 = 0;

pub(super) struct Sampling<'a> {
    sampler: Sampler<'a>,
    /// Of the failures so far, the options of the first in the order of counterexamples.
    first_failure: Option<Vec<u64>>,
    passed: u64,
}

impl<'a> Sampling<'a> {
    pub(super) fn new(query: Query<'a>) -> Self {
        Self { sampler: Sampler::new(query, Random::seeded(SEED)), first_failure: None, passed: 0 }
    }

    fn sample(&mut self) -> Attempt<Option<Refutation>> {
        let query = self.sampler.query;
        while let Some(end) = self.sampler.perform() {
            let Sampler { options, began_at, record, .. } = &self.sampler;
            let is_first = |first: &Vec<u64>| (options.len(), options) < (first.len(), first);
            match end {
                SampleEnd::Failed(site) if query.goal == Goal::Verdict => {
                    return Ok(Some(Refutation::at(query, &site)));
                }
                SampleEnd::Failed(_) if self.first_failure.as_ref().is_none_or(is_first) => {
                    self.first_failure = Some(options.clone());
                    return Refutation::of(query, Random::seeded(SEED).at(*began_at).into())
                        .map(Some);
                }
                SampleEnd::Passed => self.passed += 1,
                _ => {}
            }
            require(!self.sampler.is_deterministic(), "there is only one performance")?;
            require(record.len() <= query.tuning.sampled_values, "it has met too many values")?;
        }
        Ok(None)
    }
}

impl Engine for Sampling<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<TurnEnd> {
        let before = self.sampler.machine.fuel().spent();
        self.sampler.machine.fuel().allow(turn.left());
        let mut found = self.sample();
        turn.fuel.charge(self.sampler.machine.fuel().spent() - before);
        let Sampler { query, record, .. } = &self.sampler;
        // Look-alikes must be replayed, but a query for only a verdict may leave a `find` open.
        if !matches!(found, Ok(Some(_)))
            && turn.known.is_none()
            && query.goal != Goal::Verdict
            && let Some(proof) = record.look_alikes(*query, SEED)
        {
            found = proof.map(|proof| Some(proof.into()));
        }
        Ok(found?.map_or(TurnEnd::Pending, |refutation| TurnEnd::Fails(refutation.into())))
    }

    fn stats(&self) -> Stats {
        self.sampler.stats()
    }

    fn is_promising(&self) -> bool {
        // Mistakes in moves mostly show at once, and no sample settles an `odds` or a `reach`.
        let query = self.sampler.query;
        self.sampler.stats().samples < 256
            || query.claims().any(|it| query.scope_of(it) == Scope::Always)
    }

    fn confirmed(&self) -> Visits {
        Visits { instructions: self.sampler.machine.visited.clone(), ..Visits::default() }
    }

    fn annotate(&self, proof: &mut Proof) {
        let Sampler { query, record, machine, .. } = &self.sampler;
        let all_passed = self.passed > 0 && self.passed == self.stats().samples;
        if proof.verdict == Verdict::Undecided && all_passed {
            let unjudged = record.unjudged(*query, &machine.visited);
            proof.sample = Some(Sample {
                performances: self.passed,
                unjudged,
                odds: record.estimates(*query),
            });
        }
    }
}
