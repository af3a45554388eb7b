//! One random performance after another.

use fixedbitset::FixedBitSet;

use super::record::SampleRecord;
use crate::machine::{Answer, Event, Machine, Mode, State};
use crate::outcome::{Sample, Stats};
use crate::perform::{Bookmark, LoopWatch, Random};
use crate::prove::case::{Case, STEPS_PER_WORK, Work};
use crate::prove::explore::{FailureSite, clues};
use crate::prove::witness::{Refutation, perform};

/// How a random performance has ended.
pub(super) enum SampleEnd {
    Passed,
    Failed(FailureSite),
    Endless,
    /// The budget ran out, or it met a `find` that is still open.
    Abandoned,
}

pub(super) struct Sampler<'a> {
    pub(super) case: Case<'a>,
    pub(super) machine: Machine<'a>,
    pub(super) record: SampleRecord,
    /// Where the latest performance took its first random number.
    pub(super) began_at: Bookmark,
    /// The options that the latest performance has taken.
    options: Vec<u64>,
    opening: State,
    random: Random,
    watch: LoopWatch,
    finished: u64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(case: Case<'a>, random: Random) -> Self {
        let machine = case.machine(Mode::Plain);
        let (opening, began_at) = (machine.state.clone(), random.bookmark());
        let (record, options, watch) = Default::default();
        Self { case, machine, record, began_at, options, opening, random, watch, finished: 0 }
    }

    pub(super) fn stats(&self) -> Stats {
        let reductions = self.machine.reductions_used();
        Stats { samples: self.finished, reductions, ..Stats::default() }
    }

    pub(super) fn perform(&mut self) -> SampleEnd {
        self.begin();
        loop {
            let event = self.machine.run();
            if let Some(end) = self.handle(event) {
                return end;
            }
        }
    }

    fn begin(&mut self) {
        (self.began_at, self.watch) = (self.random.bookmark(), LoopWatch::default());
        self.options.clear();
        self.machine.resume_from(&self.opening);
    }

    #[inline]
    fn handle(&mut self, event: Event) -> Option<SampleEnd> {
        let Self { case, machine, .. } = self;
        let end = match event {
            Event::End => SampleEnd::Passed,
            Event::Fault(fault) => SampleEnd::Failed(FailureSite::of(machine, fault.is_error())),
            Event::Refuted => SampleEnd::Failed(FailureSite::of(machine, false)),
            Event::Round if self.watch.repeats(machine, case.program()).is_some() => {
                SampleEnd::Endless
            }
            other => return self.go_past(other).is_none().then_some(SampleEnd::Abandoned),
        };
        if matches!(end, SampleEnd::Passed) && case.spend(1).is_err() {
            return Some(SampleEnd::Abandoned);
        }
        self.finished += 1;
        self.record.end_performance();
        Some(end)
    }

    /// `None` if the performance can't be taken further.
    #[inline]
    fn go_past(&mut self, event: Event) -> Option<()> {
        match event {
            Event::Fork(fork) => {
                let answer = self.random.pick(fork.ways);
                if fork.is_choice() {
                    self.options.push(if let Answer::Way(way) = answer { way } else { u64::MAX });
                }
                self.machine.answer(answer);
                self.watch = LoopWatch::default();
            }
            Event::Odds(claim, value) => self.record.note_outcome(claim, value),
            Event::Deduce(claim) => {
                let mut values = clues::plain(&self.machine).into_iter();
                let target = values.next()?;
                self.record.note_target((claim, values.collect()), (target, self.began_at));
                self.machine.pass();
            }
            Event::Round | Event::Reach(_) => {}
            _ => return None,
        }
        self.case.spend(self.machine.laid()).ok()
    }
}

/// Samples that a check takes on the side. It can pause at any instruction, so that a performance
/// which is long, or never ends, holds nothing up.
pub(in crate::prove) struct Probe<'a> {
    sampler: Sampler<'a>,
    steps: u64,
    /// Of the failures so far, the first in the order of counterexamples.
    first_failure: Option<(Vec<u64>, FailureSite, Bookmark)>,
    passed: u64,
    is_done: bool,
}

impl<'a> Probe<'a> {
    const SEED: u64 = 0;
    /// It stops when its record holds so many values, to leave the memory to the search.
    const MOST_VALUES: usize = 50_000;

    pub(in crate::prove) fn new(case: Case<'a>) -> Self {
        let sampler = Sampler::new(case, Random::seeded(Self::SEED));
        Self { sampler, steps: 0, first_failure: None, passed: 0, is_done: false }
    }

    /// Gives whether more work could show more.
    pub(in crate::prove) fn advance(&mut self, work: Work) -> bool {
        let enough = self.steps.saturating_add(work.saturating_mul(STEPS_PER_WORK));
        while self.steps < enough && !self.is_done {
            // On a very large pack, one move is much work.
            let cost = 1 + self.sampler.machine.laid() as u64 / 256;
            let allowed = (enough - self.steps).min(STEPS_PER_WORK).div_ceil(cost);
            let mut left = allowed;
            let event = self.sampler.machine.take_steps(&mut left);
            self.steps += cost * (allowed - left);
            let Some(event) = event else { continue };
            // A mix, a look at a loop and a fresh start each cost as much as the pack is large.
            self.steps += cost + self.sampler.machine.laid() as u64 / 2;
            if let Some(end) = self.sampler.handle(event) {
                self.finish(end);
            }
        }
        !self.is_done
    }

    fn finish(&mut self, end: SampleEnd) {
        let Sampler { options, began_at, random, record, .. } = &self.sampler;
        let is_the_only_one = random.bookmark() == *began_at;
        self.is_done = is_the_only_one || record.len() > Self::MOST_VALUES;
        match end {
            SampleEnd::Passed => self.passed += 1,
            SampleEnd::Failed(site) => {
                let is_first = self
                    .first_failure
                    .as_ref()
                    .is_none_or(|(first, ..)| (options.len(), options) < (first.len(), first));
                if is_first {
                    self.first_failure = Some((options.clone(), site, *began_at));
                }
                self.is_done |= options.is_empty();
            }
            SampleEnd::Endless | SampleEnd::Abandoned => {}
        }
        self.is_done |= self.sampler.case.budget.exhausted().is_some();
        self.sampler.begin();
    }

    pub(in crate::prove) fn failure(&self) -> Option<&FailureSite> {
        self.first_failure.as_ref().map(|(_, site, _)| site)
    }

    /// The first failure, or else two performances that look alike at a `deduce`.
    pub(in crate::prove) fn refutation(&self) -> Option<Refutation> {
        let Sampler { case, record, .. } = &self.sampler;
        let Some((options, _, bookmark)) = &self.first_failure else {
            let proof = record.look_alikes(*case, Self::SEED)?;
            return Some(Refutation { proof, options: None });
        };
        let spectator = &mut Random::seeded(Self::SEED).at(*bookmark);
        Refutation::of(*case, perform(*case, spectator, &|_, _| false), options)
    }

    /// `None` unless some performances were given and all went well.
    pub(in crate::prove) fn summary(&self) -> Option<Sample> {
        let Sampler { case, record, finished, .. } = &self.sampler;
        (self.passed > 0 && self.passed == *finished)
            .then(|| Sample { performances: self.passed, odds: record.estimates(*case) })
    }

    /// The claims, mixes and `deck` statements that were run.
    pub(in crate::prove) fn visited(&self) -> &FixedBitSet {
        &self.sampler.machine.visited
    }

    pub(in crate::prove) fn stats(&self) -> Stats {
        Stats { work: self.steps / STEPS_PER_WORK, ..self.sampler.stats() }
    }
}
