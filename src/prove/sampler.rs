//! Random performances: `--sample`, and the few with which a large search tries its luck.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Case;
use super::coverage::coverage;
use super::explanation::{confusion, failure, perform, shows};
use super::stepper::Forks;
use crate::compile::{ClaimId, ClaimKind, Pc};
use crate::machine::{Answer, Event, Machine, Mode, Plain, State, halted};
use crate::outcome::{Chance, Coverage, Odds, Proof, Verdict};
use crate::perform::{Bookmark, LoopWatch, Random};

/// Each batch has its own stream of random numbers, so no answer depends on the number of threads.
const BATCH: u64 = 1024;
const BATCHES_AT_ONCE: u64 = 256;
/// Past so many different clues, new ones are compared with those that are kept, but not added.
const MOST_SIGHTINGS: usize = 1_000_000;

/// A random performance that failed.
#[derive(Debug)]
pub(super) struct Mishap {
    pub(super) options: Vec<u64>,
    pub(super) is_error: bool,
    pub(super) got_to: Pc,
    bookmark: Bookmark,
}

const PROBE_SEED: u64 = 0;

impl Mishap {
    pub(super) fn spectator(&self) -> Random {
        Random::seeded(PROBE_SEED).at(self.bookmark)
    }
}

/// The first, in the order of counterexamples, of the failures that a little random play finds.
pub(super) fn probe(case: Case) -> Option<Mishap> {
    const PERFORMANCES: usize = 500;
    const WORK: usize = 2_000_000;
    let mut sampler = Sampler::new(case, Random::seeded(PROBE_SEED));
    let mut work_left = WORK;
    let attempt = |_| {
        let mut options = Vec::new();
        let outcome = sampler.perform(|machine, choice| {
            options.extend(
                choice.map(|answer| if let Answer::Way(way) = *answer { way } else { u64::MAX }),
            );
            work_left = work_left.saturating_sub(1 + machine.laid());
            work_left > 0
        });
        let Outcome::Trouble { is_error } = outcome else { return None };
        Some(Mishap {
            options,
            is_error,
            got_to: sampler.machine.state.outermost_pc(),
            bookmark: sampler.began_at,
        })
    };
    (0..PERFORMANCES)
        .filter_map(attempt)
        .min_by(|a, b| (a.options.len(), &a.options).cmp(&(b.options.len(), &b.options)))
}

pub(crate) fn sample(case: Case, samples: u64, seed: u64) -> Proof {
    let batch = |index: u64| {
        Sampler::new(case, Random::seeded(seed).stream(index))
            .batch(BATCH.min(samples - index * BATCH))
    };
    let (mut total, batches) = (Findings::default(), samples.div_ceil(BATCH));
    for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
        for findings in (first..batches.min(first + BATCHES_AT_ONCE))
            .into_par_iter()
            .map(batch)
            .collect::<Vec<_>>()
        {
            total.absorb(findings);
            if let Some(proof) = total.refutation(case, seed) {
                return proof;
            }
        }
    }
    total.refutation_of_a_deduce(case, seed).unwrap_or_else(|| total.estimate(case, samples))
}

enum Outcome {
    Ended,
    Trouble { is_error: bool },
    Endless,
    Abandoned,
}

/// A `deduce`'s target and then its clues, as one performance showed them.
type Sighting = (Vec<Plain>, Bookmark);

#[derive(Default)]
struct Findings {
    outcomes: FxHashMap<(ClaimId, Plain), u64>,
    sightings: IndexMap<(ClaimId, Vec<Plain>), (Plain, Bookmark), FxBuildHasher>,
    confusion: Option<(ClaimId, [Sighting; 2])>,
    failure: Option<Bookmark>,
    is_halted: bool,
    visited: FixedBitSet,
}

impl Findings {
    fn sight(
        &mut self,
        (claim, clues): (ClaimId, Vec<Plain>),
        (target, bookmark): (Plain, Bookmark),
    ) {
        let key = (claim, clues);
        match self.sightings.get(&key) {
            Some((usual, first)) if *usual != target && self.confusion.is_none() => {
                let values = |target: &Plain| [std::slice::from_ref(target), &key.1].concat();
                self.confusion =
                    Some((claim, [(values(usual), *first), (values(&target), bookmark)]));
            }
            None if self.sightings.len() < MOST_SIGHTINGS => {
                _ = self.sightings.insert(key, (target, bookmark))
            }
            _ => {}
        }
    }

    fn absorb(&mut self, later: Self) {
        later
            .outcomes
            .into_iter()
            .for_each(|(outcome, hits)| *self.outcomes.entry(outcome).or_default() += hits);
        self.confusion = self.confusion.take().or(later.confusion);
        later.sightings.into_iter().for_each(|(clues, target)| self.sight(clues, target));
        self.failure = self.failure.or(later.failure);
        self.is_halted |= later.is_halted;
        self.visited.union_with(&later.visited);
    }

    fn refutation(&self, case: Case, seed: u64) -> Option<Proof> {
        match self.failure {
            Some(bookmark) => {
                failure(perform(case, &mut Random::seeded(seed).at(bookmark), &|_, _| false).0)
            }
            None if self.is_halted => self.refutation_of_a_deduce(case, seed).or_else(|| {
                Some(Proof {
                    diagnostics: vec![halted(case.budget)],
                    ..Proof::new(Verdict::Undecided)
                })
            }),
            None => None,
        }
    }

    fn refutation_of_a_deduce(&self, case: Case, seed: u64) -> Option<Proof> {
        let (claim, pair) = self.confusion.as_ref()?;
        let performances = pair.each_ref().map(|(values, bookmark)| {
            let spectator = &mut Random::seeded(seed).at(*bookmark);
            perform(case, spectator, &|performer, event| {
                matches!(event, Event::Deduce(at) if at == claim) && shows(performer, values)
            })
            .0
        });
        Some(confusion(case, *claim, performances, [&pair[0].0, &pair[1].0]))
    }

    fn estimate(self, case: Case, samples: u64) -> Proof {
        let outcomes: BTreeMap<_, _> = self.outcomes.into_iter().collect();
        let is_odds = |(claim, _): &(&ClaimId, _)| {
            matches!(case.program().claims[**claim as usize].kind, ClaimKind::Odds { .. })
        };
        let odds = case.outline.claims.iter().filter(is_odds).map(|(&claim, &(_, span))| {
            let own = || outcomes.iter().filter(|((of, _), _)| *of == claim);
            let passes = own().map(|(_, hits)| hits).sum();
            Odds {
                span,
                outcomes: super::odds::by_text(own().map(|((_, value), &hits)| (value, hits)))
                    .into_iter()
                    .map(|(text, hits)| (text, Chance::Sampled { hits, passes }))
                    .collect(),
            }
        });
        let coverage =
            Coverage { samples: Some(samples), ..coverage(case, &self.visited, &Forks::default()) };
        Proof { odds: odds.collect(), coverage, ..Proof::new(Verdict::Sampled) }
    }
}

struct Sampler<'a> {
    case: Case<'a>,
    machine: Machine<'a>,
    opening: State,
    random: Random,
    /// Where the latest performance took its first number.
    began_at: Bookmark,
    findings: Findings,
}

impl<'a> Sampler<'a> {
    fn new(case: Case<'a>, random: Random) -> Self {
        let machine = case.machine(Mode::Plain);
        Self {
            case,
            opening: machine.state.clone(),
            machine,
            began_at: random.bookmark(),
            random,
            findings: Findings::default(),
        }
    }

    fn batch(mut self, performances: u64) -> Findings {
        for _ in 0..performances {
            match self.perform(|_, _| true) {
                Outcome::Ended => continue,
                Outcome::Abandoned => self.findings.is_halted = true,
                Outcome::Trouble { .. } | Outcome::Endless => {
                    self.findings.failure = Some(self.began_at)
                }
            }
            break;
        }
        self.case.budget.advance(performances as usize);
        Findings { visited: self.machine.visited, ..self.findings }
    }

    /// `goes_on` is asked at each fork and now and then in a loop, and is told the answer to each choice.
    fn perform(&mut self, mut goes_on: impl FnMut(&Machine, Option<&Answer>) -> bool) -> Outcome {
        let mut watch = LoopWatch::default();
        self.began_at = self.random.bookmark();
        self.machine.resume_from(&self.opening);
        while self.case.budget.exhausted().is_none() {
            match self.machine.run() {
                Event::End => return Outcome::Ended,
                Event::Fault(fault) => return Outcome::Trouble { is_error: fault.is_error() },
                Event::Refuted => return Outcome::Trouble { is_error: false },
                Event::Fork(fork) => {
                    let answer = self.random.pick(fork.ways);
                    if !goes_on(&self.machine, fork.is_choice().then_some(&answer)) {
                        break;
                    }
                    self.machine.answer(answer);
                    watch = LoopWatch::default();
                }
                Event::Round if watch.repeats(&mut self.machine, self.case.program()).is_some() => {
                    return Outcome::Endless;
                }
                Event::Round if goes_on(&self.machine, None) => {}
                Event::Odds(claim, value) => {
                    *self.findings.outcomes.entry((claim, value)).or_default() += 1
                }
                Event::Reach(_) => {}
                Event::Deduce(claim) => {
                    let values = self
                        .machine
                        .deduced_values()
                        .filter_map(|value| self.machine.settled(value).ok());
                    let mut values = values.collect::<Vec<_>>().into_iter();
                    if let Some(target) = values.next() {
                        self.findings.sight((claim, values.collect()), (target, self.began_at));
                    }
                    self.machine.pass();
                }
                _ => break,
            }
        }
        Outcome::Abandoned
    }
}
