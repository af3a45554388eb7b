//! The verdict on a candidate, without the work of explaining it.

use std::mem;
use std::task::Poll;

use dashu_ratio::RBig;

use super::rule_search::{self, Proposal};
use super::screened::{Screening, Success};
use crate::abstraction::Abstraction;
use crate::outcome::{Mean, Odds, Stats};
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::claims::Assessment;
use crate::prove::explore::{Exploration, FailureSite, Search};
use crate::prove::game::Reading;
use crate::prove::sample::Probe;

/// The work of a search before anything else is tried.
const FIRST_ROUND: Work = 50_000;

/// Screens one candidate after another.
pub(super) struct Screener {
    /// What the searches have learned to remember, which serves them all.
    pub(super) abstraction: Abstraction,
    pub(super) stats: Stats,
}

impl Screener {
    pub(super) fn new() -> Self {
        Self { abstraction: Abstraction::blank(), stats: Stats::default() }
    }

    /// The case's rule has the rows that are settled. One that can't give the `best` a value of
    /// `least` may count as broken.
    pub(super) fn screen(&mut self, case: Case, least: Option<&RBig>) -> Screening {
        let case = Case { thoroughness: Thoroughness::Verdict, ..case };
        if case.outline.first_decide.is_none() {
            return self.under_its_rule(case);
        }
        match self.under_every_rule(Case { rule: &case.rule.opened(), ..case }, least) {
            Proposal::Final(screening) => screening,
            Proposal::Unchecked(success, next) => {
                match (self.under_its_rule(Case { rule: &success.rule, ..case }), next) {
                    (Screening::Holds(_), _) => Screening::Holds(success),
                    (Screening::Broken { .. }, Some(row)) => Screening::Branches(row),
                    (Screening::Undecided { split, .. }, _) => {
                        Screening::Undecided { split, ceiling: success.value }
                    }
                    (other, _) => other,
                }
            }
        }
    }

    /// Screens with the rule fixed. Random performances between the rounds may break it early.
    fn under_its_rule(&mut self, case: Case) -> Screening {
        let mut probe = None;
        let screening = self.search(case, read, |_, work| {
            let probe = probe.get_or_insert_with(|| Probe::new(case));
            probe.advance(work / 8);
            // A failure may lie beyond the witnesses, where the check of a solution doesn't look.
            probe.failure().filter(|_| !case.stops_at_witnesses).map(|site| broken(Some(site)))
        });
        self.stats = self.stats + probe.as_ref().map(Probe::stats).unwrap_or_default();
        screening.unwrap_or(Screening::Halted)
    }

    /// Screens with a fork at each open row, and solves the graph as a game.
    fn under_every_rule(&mut self, case: Case, least: Option<&RBig>) -> Proposal {
        // Reading a graph costs about as much as making it, so most rounds go without.
        let mut glances = [true, false].into_iter().cycle();
        let proposal = self.search(
            case,
            |exploration| rule_search::read(exploration, least),
            |exploration, _| glances.next()?.then(|| rule_search::glance(exploration))?,
        );
        proposal.unwrap_or(Proposal::Final(Screening::Halted))
    }

    /// Searches in rounds that double, and tries a short cut after each. `None` if it is halted.
    fn search<T>(
        &mut self,
        case: Case,
        read: impl Fn(&Exploration) -> Result<T, Inconclusive>,
        mut short_cut: impl FnMut(&Exploration, Work) -> Option<T>,
    ) -> Option<T> {
        let mut search =
            Search::new(case, mem::replace(&mut self.abstraction, Abstraction::blank()));
        let mut work = FIRST_ROUND;
        let result = loop {
            if let Poll::Ready(result) = search.advance(work, &read) {
                break result;
            }
            if let Some(result) = short_cut(&search.abandoned(), work) {
                break Some(result);
            }
            work = work.saturating_mul(2);
        };
        self.stats = self.stats + search.stats();
        self.abstraction = search.into_abstraction();
        result
    }
}

fn read(exploration: &Exploration) -> Result<Screening, Inconclusive> {
    if let Some(wanted) = exploration.wanted {
        return Ok(Screening::Wants(wanted.clone()));
    }
    let Assessment { violation, verdicts, split, odds, .. } = Assessment::of(exploration)?;
    let outline = exploration.case.outline;
    // What a `best` claims is judged of the best candidate alone.
    if violation.is_some() && !exploration.case.refutes_only_the_best(&verdicts) {
        return Ok(broken(exploration.failure));
    }
    if let Some(split) = split.or_else(|| exploration.split.cloned()) {
        let ceiling = match outline.best {
            Some(_) => Reading::of(exploration)?.ceiling(exploration)?,
            None => None,
        };
        return Ok(Screening::Undecided { split, ceiling });
    }
    let best =
        outline.best.and_then(|best| odds.iter().rfind(|it| it.span == outline.claims[&best].1));
    Ok(Screening::Holds(Success { value: best.map(value_of), ..Success::default() }))
}

fn value_of(best: &Odds) -> RBig {
    match (&best.mean, best.outcomes.iter().find(|(outcome, _)| outcome == "true")) {
        (Some(Mean::Exact(mean)), _) => mean.clone(),
        (_, hit) => hit.map(|(_, chance)| chance.ratio()).unwrap_or_default(),
    }
}

fn broken(site: Option<&FailureSite>) -> Screening {
    match site.and_then(|site| Some((site.is_error, *site.position.first()?))) {
        Some((is_error, got_to)) => Screening::Broken { is_error, got_to },
        None => Screening::BROKEN,
    }
}
