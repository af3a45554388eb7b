//! Sharing the work among engines, in rounds that grow.
//!
//! Sampling and the engine that proves single claims have a short turn first. Then in each round
//! the exact search has its turn, and after it the auxiliary engines, by the [`Share`] that each
//! asks for:
//!
//! | share | for each unit of the exact search |
//! | --- | --- |
//! | small | 1/32 |
//! | usual | a third, among them all |
//! | large | a third of what the search and the favourites do, once the search is sizeable |
//! | most (a *favourite*) | 4 in the first round; then 1, then 2, then 8 as the search grows |
//!
//! A failure that an auxiliary engine finds may not be the first in the order of counterexamples.
//! The exact search then gets a fixed amount of work in which to find that one.

use super::engine::{Engine, Share, Shared, TurnResult};
use super::exact::Exact;
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Thoroughness, Work};
use crate::prove::witness::Refutation;

/// The work of the exact search in the first round, and in the longest.
const ROUND: (Work, Work) = (4096, 1 << 20);
/// The work of each turn before the first round. Sampling has one if the routine mixes, since a
/// single fork may then be too much for the search.
const OPENING_WORK: Work = 128;
/// The work of the exact search after which a favourite gets twice as much as it does, and the work
/// after which it gets several times as much.
const SIZEABLE: Work = 100_000;
const LARGE: Work = 1_000_000;
const FAVOURITE_FACTOR: Work = 8;
/// A favourite's factor in the first round, since one that suits a routine often needs no more.
const HEAD_START: Work = 4;
/// A small share is one part in so many of what the exact search did.
const SMALL_PART: Work = 32;
/// What the auxiliary engines may still share once the exact search has given up.
const WORK_WITHOUT_EXACT: Work = 4_000_000;

pub(super) struct Schedule<'a> {
    case: Case<'a>,
    exact: Exact<'a>,
    auxiliaries: Vec<Auxiliary<'a>>,
    shared: Shared,
    /// The engine that found the shared refutation.
    refuted_by: Option<&'static str>,
    /// The work of the exact search in the latest round.
    round: Work,
    /// How much more work there is to be. `None` leaves that to the budget.
    work_left: Option<Work>,
}

struct Auxiliary<'a> {
    engine: Box<dyn Engine + 'a>,
    /// All the work that it has been granted.
    granted: Work,
    is_active: bool,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        case: Case<'a>,
        abstraction: Abstraction,
        auxiliaries: Vec<Box<dyn Engine + 'a>>,
    ) -> Self {
        let auxiliary = |engine| Auxiliary { engine, granted: 0, is_active: true };
        Self {
            case,
            exact: Exact::new(case, abstraction),
            auxiliaries: auxiliaries.into_iter().map(auxiliary).collect(),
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
        // The first round may be long, and an easy claim must not wait for it. A whole proof is
        // dropped here and given again on the engine's next turn, so that the exact search, which
        // tells more of a small routine, can finish first.
        if self.round == 0 && self.case.outline.shuffles && self.case.plan.is_empty() {
            for index in 0..self.auxiliaries.len() {
                if self.auxiliaries[index].engine.gives_partial_proofs() {
                    self.take_turn(index, OPENING_WORK);
                }
            }
        }
        self.round = (2 * self.round).clamp(ROUND.0, ROUND.1);
        let mut work = self.round.min(most).min(self.work_left.unwrap_or(Work::MAX));
        if let Some(before) = self.shared.exact_work {
            let progress = self.exact.advance(work, &mut self.shared);
            let done = self.exact.stats().work;
            (work, self.shared.exact_work) = (done - before, Some(done));
            match progress {
                TurnResult::Holds(proof) => {
                    return Some((self.sign(proof, self.exact.name()), None));
                }
                TurnResult::Fails(refutation) => return Some(self.exact_refutation(refutation)),
                TurnResult::NeedsMoreWork => {}
                TurnResult::GivesUp => {
                    self.shared.exact_work = None;
                    self.work_left = Some(3 * WORK_WITHOUT_EXACT);
                }
            }
        }
        self.work_left = self.work_left.map(|left| left.saturating_sub(work));
        // The turns grow, so an engine that needs little doesn't wait for one that takes much.
        let (mut shares, mut turn) = (self.shares(work), ROUND.0);
        loop {
            for (index, share) in shares.iter_mut().enumerate() {
                let taken = turn.min(*share);
                *share -= taken;
                if (taken > 0 || turn == ROUND.0)
                    && let Some(proof) = self.take_turn(index, taken)
                {
                    return Some((proof, None));
                }
            }
            if shares.iter().all(|&share| share == 0) {
                break;
            }
            turn = turn.saturating_mul(2);
        }
        self.is_over().then(|| self.last_word())
    }

    pub(super) fn stats(&self) -> Stats {
        let auxiliaries = self.auxiliaries.iter().map(|auxiliary| auxiliary.engine.stats());
        auxiliaries.fold(self.exact.stats(), |total, stats| total + stats)
    }

    /// What each auxiliary engine gets after the exact search has done so much.
    fn shares(&self, work: Work) -> Vec<Work> {
        let active = self.auxiliaries.iter().filter(|it| it.is_active).map(|it| it.engine.share());
        let (active, favourites) = (
            active.clone().count() as Work,
            active.filter(|&it| it == Share::Most).count() as Work,
        );
        let factor = match self.shared.exact_work {
            Some(LARGE..) => FAVOURITE_FACTOR,
            Some(SIZEABLE..) => 2,
            Some(_) => 1,
            None => 0,
        };
        let share = |auxiliary: &Auxiliary| match auxiliary.engine.share() {
            Share::Most if self.round == ROUND.0 => work * HEAD_START,
            Share::Most if factor > 0 => work * factor,
            Share::Large if factor > 1 => work * (1 + favourites * factor) / 3,
            Share::Small => work.div_ceil(SMALL_PART),
            _ => work.div_ceil(3 * active.max(2)),
        };
        self.auxiliaries.iter().map(share).collect()
    }

    /// Gives the proof if the engine proves the case.
    fn take_turn(&mut self, index: usize, share: Work) -> Option<Proof> {
        let auxiliary = self.auxiliaries.get_mut(index).filter(|auxiliary| auxiliary.is_active)?;
        auxiliary.granted += share;
        let work = auxiliary.granted.checked_sub(auxiliary.engine.stats().work)?;
        let name = auxiliary.engine.name();
        match auxiliary.engine.advance(work, &mut self.shared) {
            TurnResult::Holds(proof) => return Some(self.sign(proof, name)),
            TurnResult::Fails(refutation) => self.note_refutation(refutation, index),
            TurnResult::NeedsMoreWork => {}
            TurnResult::GivesUp => auxiliary.is_active = false,
        }
        None
    }

    fn note_refutation(&mut self, refutation: Refutation, finder: usize) {
        if self.shared.refutation.as_ref().is_none_or(|known| refutation.comes_before(known)) {
            self.work_left.get_or_insert(self.case.shortening_work());
            self.shared.refutation = Some(refutation);
            self.refuted_by = Some(self.auxiliaries[finder].engine.name());
            for (index, auxiliary) in self.auxiliaries.iter_mut().enumerate() {
                auxiliary.is_active = index == finder;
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
                    && self.auxiliaries.iter().any(|auxiliary| auxiliary.is_active)
            }
        };
        !can_go_on || self.work_left == Some(0)
    }

    /// Credits the failure to the engine that found it first, if the exact search only confirmed
    /// it.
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

    /// The answer when the work is over: the best refutation known, or else undecided.
    fn last_word(&self) -> (Proof, Option<Vec<u64>>) {
        let mut proof = self.exact.last_word(&self.shared);
        proof.stats = Stats { engine: self.refuted_by, ..self.stats() };
        let options = self.shared.refutation.as_ref().and_then(|known| known.options.clone());
        (self.with_partial_results(proof), options)
    }

    fn with_partial_results(&self, mut proof: Proof) -> Proof {
        self.auxiliaries
            .iter()
            .for_each(|auxiliary| auxiliary.engine.add_partial_results(&mut proof));
        proof
    }

    /// Adds the statistics of all engines, and the name of the one that decided.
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
