//! The exact search, which can decide any query if it is given enough work.

use super::engine::{Engine, Turn, TurnEnd};
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::claims::Assessment;
use crate::prove::explore::{Exploration, FAILURE, Search, Termination, Visits};
use crate::prove::game::Reading;
use crate::prove::query::{Attempt, Goal, Need, Query, Stop};
use crate::prove::witness::{Refutation, earlier_failure, explain, failure};

pub(super) struct Exact<'a> {
    query: Query<'a>,
    search: Search<'a>,
}

impl<'a> Exact<'a> {
    pub(super) fn new(query: Query<'a>, abstraction: Abstraction) -> Self {
        Self { query, search: Search::new(query, abstraction) }
    }
}

impl Engine for Exact<'_> {
    fn advance(&mut self, Turn { fuel, until, known }: Turn) -> Attempt<TurnEnd> {
        self.search.known_failure = known.and_then(|it| Some(it.options.as_ref()?.len() as u32));
        let end = self.search.advance(until, fuel, |exploration| conclude(exploration, known))?;
        // Once it has handed in its witnesses, it looks for a failure beyond them.
        self.search.stops_at_witnesses &= end.is_none();
        Ok(end.unwrap_or(TurnEnd::Pending))
    }

    fn stats(&self) -> Stats {
        self.search.stats()
    }

    fn confirmed(&self) -> Visits {
        self.search.visits()
    }

    fn abstraction(&self) -> Option<&Abstraction> {
        (self.search.stats().restarts > 0).then_some(&self.search.abstraction)
    }

    fn annotate(&self, proof: &mut Proof) {
        if let Some(example) = proof.counterexample.as_mut().filter(|it| it.replay.is_some()) {
            let choices = example.choices.iter().filter(|choice| choice.is_free()).count();
            example.shortest |= self.query.goal == Goal::ShortestFailure
                && choices <= self.search.safe_depth as usize;
        } else if let (Verdict::Undecided, [error, ..]) =
            (proof.verdict, &mut proof.diagnostics[..])
            && error.labels.is_empty()
            && let Some((span, text)) = self.search.busiest_statement()
        {
            *error = error.clone().label(span, text);
        }
    }
}

/// The result of a search that has stopped. `known` is a failure that another engine has found.
fn conclude(exploration: &Exploration, known: Option<&Refutation>) -> Attempt<TurnEnd> {
    let Exploration { query, termination, .. } = *exploration;
    let own = exploration.graph.depth(FAILURE).map(|depth| depth as usize);
    let is_no_longer = |known: &&Refutation| {
        known.options.as_ref().is_some_and(|options| own.is_none_or(|own| options.len() <= own))
    };
    match (termination, known.filter(is_no_longer)) {
        (Termination::Failure | Termination::Halted, Some(known)) => {
            return Ok(TurnEnd::Fails(earlier_failure(exploration, known)?.into()));
        }
        _ if own.is_some() => return Ok(TurnEnd::Fails(failure(exploration)?.into())),
        (Termination::Halted, None) => return Err(Stop::Exhausted),
        _ => {}
    }
    let assessment = Assessment::of(exploration)?;
    if assessment.violation.is_none()
        && let Some(split) = assessment.split.as_ref().or(exploration.split)
    {
        let reading = query.outline.best.map(|_| Reading::of(exploration)).transpose()?;
        let ceiling = reading.map(|reading| reading.ceiling(exploration)).transpose()?.flatten();
        return Err(Stop::Needs(Need::Place { split: split.clone(), ceiling }));
    }
    let mut proof = explain(exploration, assessment)?;
    proof.coverage.stopped_at_witnesses = termination == Termination::Witnessed;
    Ok(TurnEnd::decided(proof, exploration.visits.clone()))
}
