//! The performance that refutes the body or a test, which the table follows while there is one.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::insertion::Insertion;
use crate::base::budget::Budget;
use crate::diagnostic::{FileId, Span};
use crate::machine::Machine;
use crate::outcome::{Happening, Performance, Proof, Verdict};
use crate::perform::{Audience, Nobody, Random, Replay};
use crate::prove;
use crate::script::{EntryPoint, Script};

const MOST_OUTPUT: usize = 100;

/// It may be of an earlier text of the script, and is then good only if it still fails.
#[derive(Deserialize, Serialize)]
pub(super) struct Counterexample {
    /// An index.
    test: Option<usize>,
    replay: String,
}

/// A performance as far as the end of an insertion, or until it goes wrong.
pub(super) struct Stop {
    pub(super) performance: Performance,
    pub(super) is_reached: bool,
    /// The first things that the insertion said and showed.
    pub(super) output: Vec<Happening>,
}

impl Counterexample {
    pub(super) fn of(proof: &Proof, test: Option<usize>) -> Option<Self> {
        Some(Self { test, replay: proof.counterexample.as_ref()?.replay.clone()? })
    }

    /// `bare` is an insertion of nothing under the lines, and `tried` one in the same place.
    /// `None` if the performance has nothing to do with those lines.
    pub(super) fn follow(
        &self,
        script: &Script,
        lines: RangeInclusive<usize>,
        [bare, tried]: [&Insertion; 2],
        budget: &Budget,
    ) -> Option<Stop> {
        let is_here = |span: Span| {
            let source = &script.sources()[span.file];
            let [first, last] = [span.bytes().start, span.bytes().end].map(|at| source.line(at));
            span.file == FileId::SCRIPT && first <= *lines.end() && *lines.start() <= last
        };
        let test = self.test.and_then(|index| script.tests().get(index));
        let is_own =
            test.is_none_or(|test| bare.is_in(test.entry) && !bare.is_in(EntryPoint::MAIN));
        if test.is_some_and(|test| test.fails) && !bare.is_meant_to_fail() {
            return None;
        }
        let whole = self.perform(script, &self.replay, &mut Nobody, budget)?;
        let error = whole.diagnostics.first().filter(|_| whole.verdict == Verdict::Failed)?;
        if is_own && !error.span().is_some_and(is_here) {
            let so_far = self.until(bare, &self.replay, budget)?;
            if so_far.is_reached {
                // Only the answers so far are replayed, since a tried move may have choices too.
                let stop = self.until(tried, &so_far.performance.replay, budget)?;
                return Some(Stop { is_reached: true, ..stop });
            }
        }
        let fails_here = error.labels.iter().any(|label| is_here(label.span));
        fails_here.then_some(Stop { performance: whole, is_reached: false, output: Vec::new() })
    }

    fn until(&self, insertion: &Insertion, replay: &str, budget: &Budget) -> Option<Stop> {
        let mut watch = Watch { insertion, output: Vec::new(), is_done: false };
        let performance = self.perform(&insertion.script, replay, &mut watch, budget)?;
        Some(Stop { performance, is_reached: watch.is_done, output: watch.output })
    }

    fn perform(
        &self,
        script: &Script,
        replay: &str,
        audience: &mut dyn Audience,
        budget: &Budget,
    ) -> Option<Performance> {
        let entry = match self.test {
            Some(index) => script.tests().get(index)?.entry,
            None => EntryPoint::MAIN,
        };
        let mut spectator = Replay::from_token(replay).ok()?.then(Random::seeded(0));
        Some(prove::run(script, entry.into(), &mut spectator, audience, budget))
    }
}

/// Where the statement starts that said or showed something.
pub(super) fn start_of(happening: &Happening) -> Option<usize> {
    match happening {
        Happening::Said { span, .. }
        | Happening::Shown { span, .. }
        | Happening::Explained { span, .. } => Some(span.bytes().start),
        _ => None,
    }
}

struct Watch<'a> {
    insertion: &'a Insertion,
    output: Vec<Happening>,
    is_done: bool,
}

impl Audience for Watch<'_> {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        let Some(start) = start_of(&happening) else { return };
        self.is_done |= start == self.insertion.stop();
        if self.insertion.bytes().contains(&start) && self.output.len() < MOST_OUTPUT {
            self.output.push(happening);
        }
    }

    fn wants_instructions(&self) -> bool {
        true
    }

    fn has_seen_enough(&mut self, _: &Machine) -> bool {
        self.is_done
    }
}
