//! Checking each claim in a slice of its own, so that a hard claim hides no easy one.
//!
//! A *slice* is a copy of the routine that skips the other claims. After `shuffle`, a claim about
//! the total of the pack needs nothing remembered, and one about its order needs everything.
//! Together they need everything, but the first can be proved alone.
//!
//! The slice that has had the least work goes next. The routine is proved if they all are.

use std::cell::OnceCell;

use itertools::Itertools;

use super::engine::{Engine, Shared, TurnResult};
use super::schedule::Schedule;
use crate::compile::ClaimId;
use crate::outcome::{Coverage, Proof, Stats, Verdict};
use crate::prove::case::{Case, Thoroughness, Work};
use crate::prove::claims::Slice;
use crate::prove::witness::Refutation;

/// A script with more claims than this has several in each slice.
const MOST_SLICES: usize = 32;

/// Room for the slices, which must outlive the engine that searches them.
#[derive(Default)]
pub(super) struct SliceStore([OnceCell<Option<Box<Slice>>>; MOST_SLICES]);

pub(super) struct ClaimByClaim<'a> {
    case: Case<'a>,
    store: &'a SliceStore,
    /// Makes the engines for a slice.
    schedule: fn(Case<'a>) -> Schedule<'a>,
    parts: Vec<Part<'a>>,
    /// Of the making of slices, and of the schedules that have ended.
    stats: Stats,
}

/// The check of one slice.
struct Part<'a> {
    claims: Vec<ClaimId>,
    schedule: Option<Schedule<'a>>,
    /// One that stopped at its witnesses stands while the rest of the slice is searched.
    proof: Option<Proof>,
    is_done: bool,
}

impl<'a> ClaimByClaim<'a> {
    pub(super) fn new(
        case: Case<'a>,
        store: &'a SliceStore,
        schedule: fn(Case<'a>) -> Schedule<'a>,
    ) -> Self {
        Self { case, store, schedule, parts: Vec::new(), stats: Stats::default() }
    }

    fn divide(&mut self) {
        let claims = self.case.outline.claims.keys().copied().collect_vec();
        let part = |claims: &[ClaimId]| Part {
            claims: claims.to_vec(),
            schedule: None,
            proof: None,
            is_done: false,
        };
        self.parts = claims.chunks(claims.len().div_ceil(MOST_SLICES)).map(part).collect();
    }

    fn begin(&mut self, index: usize) -> Option<Schedule<'a>> {
        let Part { claims, proof, .. } = &self.parts[index];
        let slice = self.store.0[index].get_or_init(|| {
            self.stats.work += Slice::cost(self.case);
            Slice::of(self.case, |claim| claims.contains(&claim)).map(Box::new)
        });
        let case = slice.as_ref()?.case(self.case);
        Some((self.schedule)(Case {
            thoroughness: Thoroughness::AnyFailure,
            stops_at_witnesses: case.stops_at_witnesses && proof.is_none(),
            ..case
        }))
    }

    /// Gives a part one round.
    fn take_turn(&mut self, index: usize, most: Work) -> Option<Refutation> {
        let Some(mut schedule) = self.parts[index].schedule.take().or_else(|| self.begin(index))
        else {
            self.parts[index].is_done = true;
            return None;
        };
        let part = &mut self.parts[index];
        let Some((proof, options)) = schedule.next_round(most) else {
            part.schedule = Some(schedule);
            return None;
        };
        self.stats = self.stats + schedule.stats();
        part.is_done = !proof.coverage.stopped_at_witnesses || self.case.stops_at_witnesses;
        match proof.verdict {
            Verdict::Proved => part.proof = Some(proof),
            Verdict::Refuted | Verdict::Error => {
                return Some(refutation_of_the_whole(proof, options));
            }
            _ => {}
        }
        None
    }

    /// The proof of the routine, if every slice has been searched to its end.
    fn whole_proof(&self) -> Option<Proof> {
        let proofs: Vec<&Proof> = self
            .parts
            .iter()
            .map(|part| part.proof.as_ref().filter(|proof| !proof.coverage.stopped_at_witnesses))
            .collect::<Option<_>>()?;
        let coverage = Coverage {
            start: self.case.outline.opening_deck(self.case.program()),
            claims: proofs.iter().map(|proof| proof.coverage.claims).sum(),
            ..proofs.first()?.coverage.clone()
        };
        let mut whole = Proof { coverage, ..Proof::new(Verdict::Proved) };
        self.add_partial_results(&mut whole);
        Some(whole)
    }
}

impl Engine for ClaimByClaim<'_> {
    fn name(&self) -> &'static str {
        "claim-by-claim"
    }

    fn advance(&mut self, work: Work, _: &mut Shared) -> TurnResult {
        if self.case.outline.claims.len() < 2 {
            return TurnResult::GivesUp;
        }
        if self.parts.is_empty() {
            self.divide();
        }
        let enough = self.stats().work + work;
        let work_of = |part: &Part| part.schedule.as_ref().map_or(0, |own| own.stats().work);
        loop {
            let open = self.parts.iter().enumerate().filter(|(_, part)| !part.is_done);
            let Some((next, _)) = open.min_by_key(|(_, part)| work_of(part)) else {
                return self.whole_proof().map_or(TurnResult::GivesUp, TurnResult::Holds);
            };
            let left = enough.saturating_sub(self.stats().work);
            if left == 0 || self.case.budget.exhausted().is_some() {
                return TurnResult::NeedsMoreWork;
            }
            if let Some(refutation) = self.take_turn(next, left) {
                return TurnResult::Fails(refutation);
            }
        }
    }

    fn stats(&self) -> Stats {
        let under_way = self.parts.iter().filter_map(|part| part.schedule.as_ref());
        under_way.fold(self.stats, |total, schedule| total + schedule.stats())
    }

    fn gives_partial_proofs(&self) -> bool {
        true
    }

    fn add_partial_results(&self, whole: &mut Proof) {
        for Part { claims, proof, .. } in &self.parts {
            let Some(proof) = proof else { continue };
            let verdicts = claims.iter().map(|&claim| self.case.verdict_on(claim, Verdict::Proved));
            whole.claims.extend(verdicts);
            // A refuted routine tells the same, whether or not it was large enough to be sliced.
            if matches!(whole.verdict, Verdict::Proved | Verdict::Undecided) {
                whole.diagnostics.extend_from_slice(&proof.diagnostics);
                whole.odds.extend_from_slice(&proof.odds);
                whole.cribs.extend_from_slice(&proof.cribs);
                whole.witnesses.extend_from_slice(&proof.witnesses);
            }
        }
    }
}

/// A slice's counterexample may not be the routine's shortest, since a claim that the slice leaves
/// out may fail after fewer choices.
fn refutation_of_the_whole(mut proof: Proof, options: Option<Vec<u64>>) -> Refutation {
    if let Some(example) = &mut proof.counterexample {
        example.shortest = options.as_ref().map_or(example.choices.is_empty(), Vec::is_empty);
    }
    Refutation { proof, options }
}
