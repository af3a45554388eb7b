//! Invariant inference for loops that only move cards about.
//!
//! Hummer's moves, cutting and turning the top two over as one, make 5×10¹⁴ patterns of sides in a
//! full pack. But count each card at an even place as lying the other way, and a flip of two only
//! reorders the pack, while a cut of one turns it all over. As a bag (multiset) of cards that are
//! read like that, the pack has two states.
//!
//! `rounds` finds what a loop's rounds do, `twist` finds the bags that they preserve, and an
//! over-approximation makes those bags whenever a round begins. The proof is that search alone. A
//! wrong guess before it can only lead to a failure that means nothing.

use super::engine::{Engine, Share, Shared, TurnResult};
use super::over_approximation::{OverApproximation, has_a_loop, only_asserts};
use super::rounds::{Hopeless, Survey};
use crate::base::reductions::Reductions;
use crate::outcome::Stats;
use crate::prove::case::{Case, Work};

const NAME: &str = "loop-invariant";

struct LoopInvariants<'a> {
    case: Case<'a>,
    survey: Option<Survey<'a>>,
    survey_work: Work,
    search: Option<OverApproximation<'a>>,
}

pub(super) fn engine(case: Case<'_>) -> Box<dyn Engine + '_> {
    Box::new(LoopInvariants { case, survey: None, survey_work: 0, search: None })
}

impl Engine for LoopInvariants<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult {
        let case = self.case;
        if let Some(search) = &mut self.search {
            return search.advance(work, shared);
        }
        let is_allowed = case.reductions.contains(Reductions::LOOP_INVARIANTS);
        if self.survey.is_none() && !(is_allowed && only_asserts(case) && has_a_loop(case)) {
            return TurnResult::GivesUp;
        }
        let mut survey = self.survey.take().unwrap_or_else(|| Survey::new(case));
        let has_finished = survey.advance(work);
        let work_left = work.saturating_sub(survey.work() - self.survey_work);
        self.survey_work = survey.work();
        let invariants = match has_finished {
            Ok(true) => survey.invariants(),
            Ok(false) => {
                self.survey = Some(survey);
                return TurnResult::NeedsMoreWork;
            }
            Err(Hopeless) => return TurnResult::GivesUp,
        };
        if invariants.is_empty() {
            return TurnResult::GivesUp;
        }
        let search = OverApproximation::with_invariants(NAME, case, invariants);
        self.search.insert(search).advance(work_left, shared)
    }

    fn stats(&self) -> Stats {
        let survey = Stats { work: self.survey_work, ..Stats::default() };
        survey + self.search.as_ref().map(Engine::stats).unwrap_or_default()
    }

    fn share(&self) -> Share {
        self.search.as_ref().map_or(Share::Usual, Engine::share)
    }
}
