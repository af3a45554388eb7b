//! A `reach` for one order of the pack, sought from the start and from that order at once.
//!
//! `blind_loop` reads the routine as some permutations and a goal, and `meeting` finds the first of
//! the shortest ways there. That is the witness which the exact search would find, and like any
//! other it is performed before it is told.

use std::vec;

use itertools::Itertools;

use super::blind_loop::{Puzzle, Reader, STOP};
use super::engine::{Engine, Share, Shared, TurnResult};
use super::meeting::{Meeting, Status};
use crate::base::reductions::Reductions;
use crate::compile::{ClaimId, ClaimKind, Instruction};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::{Answer, Event};
use crate::outcome::{Coverage, Proof, Stats, Verdict};
use crate::perform::{Prompt, Spectator};
use crate::prove::case::{Case, Work};
use crate::prove::claims::coverage;
use crate::prove::witness::{perform, witness_of};

/// It gives up with so many orders in memory, or after so much work.
const MOST_STATES: usize = 2_000_000;
const MOST_WORK: Work = 20_000_000;

struct BothEnds<'a> {
    case: Case<'a>,
    search: Option<Search>,
    stats: Stats,
}

struct Search {
    claim: ClaimId,
    /// For each of `meeting`'s moves, the spectator's answers that make it.
    rounds: Vec<Vec<Answer>>,
    meeting: Meeting,
    coverage: Coverage,
}

pub(super) fn engine(case: Case<'_>) -> Box<dyn Engine + '_> {
    Box::new(BothEnds { case, search: None, stats: Stats::default() })
}

impl BothEnds<'_> {
    fn begin(&mut self) -> Option<Search> {
        let case = self.case;
        let claim = *case.outline.claims.keys().exactly_one().ok()?;
        let is_open_loop = |it: &Instruction| matches!(it, Instruction::Again { .. });
        let suits = case.reductions.contains(Reductions::BOTH_ENDS)
            && matches!(case.kind_of(claim), ClaimKind::Reach)
            && !case.outline.mixes
            && case.outline.find(case.program(), is_open_loop).is_some();
        let mut reader = suits.then(|| Reader::new(case))?;
        let puzzle = reader.puzzle();
        self.stats.work = reader.work();
        let Puzzle { size, rounds, goals } = puzzle?;
        self.stats.reductions = Reductions::BOTH_ENDS;
        let priced = |(answers, order): (Vec<_>, _)| ((order, answers.len() as u32), answers);
        let (moves, rounds) = rounds.into_iter().map(priced).unzip();
        let coverage = Coverage {
            stopped_at_witnesses: case.stops_at_witnesses,
            ..coverage(case, &reader.machine.visited, &reader.forks)
        };
        Some(Search { claim, rounds, meeting: Meeting::new(size, moves, goals), coverage })
    }
}

impl Engine for BothEnds<'_> {
    fn name(&self) -> &'static str {
        "both-ends"
    }

    fn advance(&mut self, work: Work, _: &mut Shared) -> TurnResult {
        let enough = self.stats.work.saturating_add(work);
        let Some(mut search) = self.search.take().or_else(|| self.begin()) else {
            return TurnResult::GivesUp;
        };
        while self.stats.work < enough {
            let status = search.meeting.step();
            let (ways, states) = (search.meeting.ways, search.meeting.states());
            let made = ways - self.stats.ways;
            self.stats =
                Stats { ways, states: states as u64, work: self.stats.work + made, ..self.stats };
            let may_go_on = states < MOST_STATES
                && self.stats.work < MOST_WORK
                && self.case.spend(made as usize).is_ok();
            match status {
                Status::Searching if may_go_on => {}
                Status::Met(cost) => {
                    return search
                        .proof(cost, self.case)
                        .map_or(TurnResult::GivesUp, TurnResult::Holds);
                }
                Status::Searching | Status::OutOfReach => return TurnResult::GivesUp,
            }
        }
        self.search = Some(search);
        TurnResult::NeedsMoreWork
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    fn share(&self) -> Share {
        Share::most_if(self.search.is_some())
    }
}

impl Search {
    fn proof(self, cost: u32, case: Case) -> Option<Proof> {
        let Self { claim, rounds, meeting, coverage } = self;
        let word = meeting.first_word(cost)?;
        let answers = word.into_iter().flat_map(|round| rounds[round].clone()).chain([STOP]);
        let mut spectator = Answers(answers.collect_vec().into_iter());
        let replayed = perform(
            case,
            &mut spectator,
            &|_, event| matches!(*event, Event::Reach(reached) if reached == claim),
        );
        if replayed.performance.verdict != Verdict::Passed || spectator.0.len() > 0 {
            return None;
        }
        Some(Proof {
            claims: vec![case.verdict_on(claim, Verdict::Proved)],
            witnesses: vec![witness_of(case, claim, replayed)],
            coverage,
            ..Proof::new(Verdict::Proved)
        })
    }
}

/// Gives these answers in turn.
struct Answers(vec::IntoIter<Answer>);

impl Spectator for Answers {
    fn answer(&mut self, _: &Prompt) -> Result<Answer, Diagnostic> {
        self.0.next().ok_or_else(|| Diagnostic::error(Code::Undecided, "the witness is too short"))
    }

    fn is_replay(&self) -> bool {
        true
    }
}
