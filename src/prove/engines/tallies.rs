//! The search with its counters kept as tallies, for loops that end by luck.
//!
//! It is exact, but a path through its graph doesn't say how large a tally was. So it leaves each
//! failure to the exact search, which comes to it after finitely many rounds.

use itertools::Itertools;

use super::engine::{Engine, Step, Turn};
use crate::abstraction::Abstraction;
use crate::base::tuning::Mechanisms;
use crate::compile::ClaimKind;
use crate::machine::Counter;
use crate::outcome::Stats;
use crate::prove::claims::{Assessment, Violation};
use crate::prove::explore::{Exploration, Search, Termination, Visits};
use crate::prove::query::{Attempt, Query, Stop, require};
use crate::prove::witness::explain;

pub(super) struct Tallies<'a>(Search<'a>);

impl<'a> Tallies<'a> {
    pub(super) fn new(query: Query<'a>) -> Attempt<Self> {
        let (program, outline) = (query.program(), query.outline);
        let suits =
            |it: &ClaimKind| it.is_of_one_performance() || matches!(it, ClaimKind::Odds { .. });
        require(query.claims_are(suits), "it can judge only `assert`, `odds` and `average`")?;
        let registers =
            outline.instructions.iter().filter_map(|&(pc, _)| program.tally_at(pc)).unique();
        let mut abstraction = Abstraction::initial(query.tuning, &[]);
        abstraction.counters =
            registers.map(|register| Counter { register, cap: 0, modulus: 1 }).collect();
        require(!abstraction.counters.is_empty(), "no open-ended loop keeps a tally")?;
        let reductions = query.reductions - Mechanisms::LOOP_MERGING;
        Ok(Self(Search::new(Query { reductions, ..query }, abstraction)))
    }
}

impl Engine for Tallies<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<Step> {
        Ok(self.0.advance(turn.until, turn.fuel, conclude)?.unwrap_or(Step::Pending))
    }

    fn stats(&self) -> Stats {
        self.0.stats()
    }

    fn confirmed(&self) -> Visits {
        self.0.visits()
    }
}

fn conclude(exploration: &Exploration) -> Attempt<Step> {
    require(exploration.failure.is_none(), "a performance fails")?;
    require(exploration.wanted.is_none() && exploration.split.is_none(), "a `find` is still open")?;
    if exploration.termination != Termination::Complete {
        return Err(Stop::Exhausted);
    }
    let assessment = Assessment::of(exploration)?;
    require(!matches!(assessment.violation, Some(Violation::Endless(_))), "a loop never ends")?;
    Ok(Step::decided(explain(exploration, assessment)?, exploration.visits.clone()))
}
