//! The verdict on a candidate of `find`, without the work of explaining it.

use std::mem;
use std::task::Poll;

use crate::abstraction::Abstraction;
use crate::compile::Pc;
use crate::machine::{CaseSplit, Wanted};
use crate::outcome::Stats;
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::claims::Assessment;
use crate::prove::explore::{Exploration, FailureSite, Search};
use crate::prove::sample::Probe;

/// The work of the search before the first random performances are tried.
const FIRST_ROUND: Work = 50_000;

#[derive(Debug)]
pub(super) enum Screening {
    Holds,
    /// `got_to` is where the routine's body stood.
    Broken {
        is_error: bool,
        got_to: Pc,
    },
    /// The plan has no answer for a `find`.
    Wants(Wanted),
    /// It depends on a place of a stack that the plan leaves open.
    Undecided(CaseSplit),
    Halted,
}

/// Adds what it learns to the abstraction, and what it does to the statistics.
pub(super) fn screen(case: Case, abstraction: &mut Abstraction, stats: &mut Stats) -> Screening {
    let case = Case { thoroughness: Thoroughness::Verdict, ..case };
    let mut search = Search::new(case, mem::replace(abstraction, Abstraction::blank()));
    let (mut probe, mut work) = (None, FIRST_ROUND);
    let screening = loop {
        if let Poll::Ready(screening) = search.advance(work, read) {
            break screening.unwrap_or(Screening::Halted);
        }
        let probe = probe.get_or_insert_with(|| Probe::new(case));
        probe.advance(work / 8);
        // A failure may lie beyond the witnesses, where the check of a solution doesn't look.
        if let Some(site) = probe.failure().filter(|_| !case.stops_at_witnesses) {
            break broken(Some(site));
        }
        work = work.saturating_mul(2);
    };
    *stats = *stats + search.stats() + probe.as_ref().map(Probe::stats).unwrap_or_default();
    *abstraction = search.into_abstraction();
    screening
}

fn read(exploration: &Exploration) -> Result<Screening, Inconclusive> {
    if let Some(wanted) = exploration.wanted {
        return Ok(Screening::Wants(wanted.clone()));
    }
    let Assessment { violation, split, .. } = Assessment::of(exploration)?;
    Ok(match violation {
        Some(_) => broken(exploration.failure),
        None => split
            .or_else(|| exploration.split.cloned())
            .map_or(Screening::Holds, Screening::Undecided),
    })
}

fn broken(site: Option<&FailureSite>) -> Screening {
    let got_to = site.and_then(|site| site.position.first().copied()).unwrap_or(Pc::MAX);
    Screening::Broken { is_error: site.is_some_and(|site| site.is_error), got_to }
}
