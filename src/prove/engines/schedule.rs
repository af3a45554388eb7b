//! Sharing the work among engines, in rounds that grow.
//!
//! In each round the exact search has its turn, and then the side engines. Together they get a
//! third of what it did, so it loses a quarter at worst. A side engine that gives up leaves its
//! share to the others. The exceptions last for a fixed amount of work, once the exact search has
//! grown large: a favourite gets several times as much as it does, and an urgent engine half as
//! much as those together.
//!
//! A failure that a side engine finds may not be the first in the order of counterexamples. The
//! exact search then gets a fixed amount of work in which to find that one.

use super::engine::{Engine, Progress, Shared};
use super::exact::Exact;
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Thoroughness, Work};
use crate::prove::witness::Refutation;

/// The work of the exact search in the first round, and in the longest.
const ROUND: (Work, Work) = (4096, 1 << 20);
/// What the first side engine gets before the first round, if the routine mixes: a single fork
/// may then be too much for the search.
const OPENING_WORK: Work = 128;
/// The work of the exact search after which a favourite gets as much as it does, and the work after
/// which it gets several times as much.
const SIZEABLE: Work = 100_000;
const LARGE: Work = 1_000_000;
const FAVOURITE_FACTOR: Work = 8;
/// What the side engines may still share once the exact search has given up.
const WORK_WITHOUT_EXACT: Work = 4_000_000;

pub(super) struct Schedule<'a> {
    case: Case<'a>,
    exact: Exact<'a>,
    sides: Vec<Side<'a>>,
    shared: Shared,
    /// The engine that found the shared refutation.
    refuted_by: Option<&'static str>,
    /// The work of the exact search in the latest round.
    round: Work,
    /// How much more work there is to be. `None` leaves that to the budget.
    work_left: Option<Work>,
}

struct Side<'a> {
    engine: Box<dyn Engine + 'a>,
    /// All the work that it has been granted.
    granted: Work,
    is_active: bool,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        case: Case<'a>,
        abstraction: Abstraction,
        sides: Vec<Box<dyn Engine + 'a>>,
    ) -> Self {
        let side = |engine| Side { engine, granted: 0, is_active: true };
        Self {
            case,
            exact: Exact::new(case, abstraction),
            sides: sides.into_iter().map(side).collect(),
            shared: Shared { exact_work: Some(0), ..Shared::default() },
            refuted_by: None,
            round: 0,
            work_left: None,
        }
    }

    /// Runs one round, of no more than about so much work. Gives the answer once there is one,
    /// with the options of its counterexample if a single performance fails.
    pub(super) fn next_round(&mut self, most: Work) -> Option<(Proof, Option<Vec<u64>>)> {
        if self.round == 0
            && self.case.outline.mixes
            && let Some(proof) = self.take_turn(0, OPENING_WORK)
        {
            return Some((proof, None));
        }
        self.round = (2 * self.round).clamp(ROUND.0, ROUND.1);
        let mut work = self.round.min(most).min(self.work_left.unwrap_or(Work::MAX));
        if let Some(before) = self.shared.exact_work {
            let progress = self.exact.advance(work, &mut self.shared);
            let done = self.exact.stats().work;
            (work, self.shared.exact_work) = (done - before, Some(done));
            match progress {
                Progress::Holds(proof) => return Some((self.sign(proof, self.exact.name()), None)),
                Progress::Fails(refutation) => return Some(self.exact_refutation(refutation)),
                Progress::NeedsMoreWork => {}
                Progress::GivesUp => {
                    self.shared.exact_work = None;
                    self.work_left = Some(3 * WORK_WITHOUT_EXACT);
                }
            }
        }
        self.work_left = self.work_left.map(|left| left.saturating_sub(work));
        let active = self.sides.iter().filter(|side| side.is_active).count() as Work;
        let factor = match self.shared.exact_work {
            Some(LARGE..) => FAVOURITE_FACTOR,
            Some(SIZEABLE..) => 1,
            _ => 0,
        };
        let is_favourite = |side: &Side| side.is_active && side.engine.is_favourite();
        let favourites = self.sides.iter().filter(|side| is_favourite(side)).count() as Work;
        for index in 0..self.sides.len() {
            let share = match &self.sides[index] {
                side if factor > 0 && is_favourite(side) => work * factor,
                side if factor > 0 && side.engine.is_urgent() => {
                    work * (1 + favourites * factor) / 2
                }
                _ => work.div_ceil(3 * active.max(1)),
            };
            if let Some(proof) = self.take_turn(index, share) {
                return Some((proof, None));
            }
        }
        self.is_over().then(|| self.last_word())
    }

    pub(super) fn stats(&self) -> Stats {
        let sides = self.sides.iter().map(|side| side.engine.stats());
        sides.fold(self.exact.stats(), |total, stats| total + stats)
    }

    /// Gives the proof if the engine proves the case.
    fn take_turn(&mut self, index: usize, share: Work) -> Option<Proof> {
        let side = self.sides.get_mut(index).filter(|side| side.is_active)?;
        side.granted += share;
        let work = side.granted.checked_sub(side.engine.stats().work)?;
        let name = side.engine.name();
        match side.engine.advance(work, &mut self.shared) {
            Progress::Holds(proof) => return Some(self.sign(proof, name)),
            Progress::Fails(refutation) => self.note_refutation(refutation, index),
            Progress::NeedsMoreWork => {}
            Progress::GivesUp => side.is_active = false,
        }
        None
    }

    fn note_refutation(&mut self, refutation: Refutation, finder: usize) {
        if self.shared.refutation.as_ref().is_none_or(|known| refutation.comes_before(known)) {
            self.work_left.get_or_insert(self.case.shortening_work());
            self.shared.refutation = Some(refutation);
            self.refuted_by = Some(self.sides[finder].engine.name());
            for (index, side) in self.sides.iter_mut().enumerate() {
                side.is_active = index == finder;
            }
        }
    }

    fn is_over(&self) -> bool {
        let is_refuted = self.shared.refutation.is_some();
        let can_go_on = match self.shared.exact_work {
            // A search that has run out of budget gets one more turn, to tell what it has.
            Some(_) => !is_refuted || self.case.thoroughness == Thoroughness::ShortestFailure,
            None => {
                !is_refuted
                    && self.case.budget.exhausted().is_none()
                    && self.sides.iter().any(|side| side.is_active)
            }
        };
        !can_go_on || self.work_left == Some(0)
    }

    fn exact_refutation(&self, found: Refutation) -> (Proof, Option<Vec<u64>>) {
        let token = |refutation: &Refutation| {
            refutation.proof.counterexample.as_ref().and_then(|example| example.replay.clone())
        };
        let is_borrowed = self.exact.stats().work >= self.exact.unaided_work
            && token(&found).is_some()
            && self.shared.refutation.as_ref().is_some_and(|known| token(known) == token(&found));
        let engine = self.refuted_by.filter(|_| is_borrowed).unwrap_or(self.exact.name());
        (self.with_partial_results(self.sign(found.proof, engine)), found.options)
    }

    fn last_word(&self) -> (Proof, Option<Vec<u64>>) {
        let mut proof = self.exact.last_word(&self.shared);
        proof.stats = Stats { engine: self.refuted_by, ..self.stats() };
        let options = self.shared.refutation.as_ref().and_then(|known| known.options.clone());
        (self.with_partial_results(proof), options)
    }

    fn with_partial_results(&self, mut proof: Proof) -> Proof {
        self.sides.iter().for_each(|side| side.engine.add_partial_results(&mut proof));
        proof
    }

    fn sign(&self, proof: Proof, engine: &'static str) -> Proof {
        // A failure that has been performed outweighs any argument.
        if let Some(known) = &self.shared.refutation
            && proof.verdict == Verdict::Proved
            && !proof.coverage.stopped_at_witnesses
        {
            debug_assert!(false, "`{engine}` proves what has been refuted");
            let stats = Stats { engine: self.refuted_by, ..self.stats() };
            return Proof { stats, ..known.proof.clone() };
        }
        Proof { stats: Stats { engine: Some(engine), ..self.stats() }, ..proof }
    }
}
