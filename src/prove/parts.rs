//! What has been proved of a query so far, part by part, and the proof that this adds up to.
//!
//! A *part* is the whole query or a slice of it. Some findings leave a doubt that more work might
//! remove: a search has stopped at its witnesses, or an over-approximation has visited a claim that
//! no real performance is known to. Those are *accepted* only after a wait.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::claims::{coverage, warnings};
use super::engines::Findings;
use super::explore::Visits;
use super::query::{Goal, Query};
use super::slices::Obligation;
use crate::base::fuel::Steps;
use crate::base::tuning::Mechanisms;
use crate::outcome::{Coverage, Proof, Verdict};

/// The index of the part that is the whole query.
pub(super) const WHOLE: usize = 0;

pub(super) struct Parts<'a> {
    parts: Vec<Part<'a>>,
    /// Empty until the query is sliced. The whole then stands for the only obligation.
    obligations: Vec<Obligation>,
    open: Vec<usize>,
}

struct Part<'a> {
    query: Query<'a>,
    obligations: Range<usize>,
    findings: Option<Box<Findings>>,
    /// How much of the fuel must be spent before its findings are accepted, if they ever are.
    accepted_from: Option<Steps>,
    is_accepted: bool,
    /// It has no open obligation, or a smaller part has them all.
    is_idle: bool,
}

impl<'a> Parts<'a> {
    pub(super) fn new(query: Query<'a>) -> Self {
        let mut parts = Self { parts: Vec::new(), obligations: Vec::new(), open: vec![0] };
        parts.add(query, 0..1);
        parts
    }

    pub(super) fn divide(&mut self, obligations: Vec<Obligation>) {
        self.parts[WHOLE].obligations = 0..obligations.len();
        (self.open, self.obligations) = ((0..obligations.len()).collect(), obligations);
    }

    /// Gives its index.
    pub(super) fn add(&mut self, query: Query<'a>, obligations: Range<usize>) -> usize {
        let (findings, accepted_from) = (None, None);
        self.parts.push(Part {
            query,
            obligations,
            findings,
            accepted_from,
            is_accepted: false,
            is_idle: false,
        });
        self.parts.len() - 1
    }

    pub(super) fn is_divided(&self) -> bool {
        !self.obligations.is_empty()
    }

    pub(super) fn query(&self, part: usize) -> Query<'a> {
        self.parts[part].query
    }

    pub(super) fn is_idle(&self, part: usize) -> bool {
        self.parts[part].is_idle
    }

    pub(super) fn slices_at_work(&self) -> usize {
        self.parts[1..].iter().filter(|part| !part.is_idle).count()
    }

    pub(super) fn are_settled(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn note(&mut self, part: usize, findings: Box<Findings>, now: Steps) {
        let whole = self.query(WHOLE);
        let wait = match findings.proof.coverage.stopped_at_witnesses {
            // Beside other claims, `proved` says that a `reach` can't fail further on either.
            true => whole.is_a_search().then_some(whole.tuning.beyond_witnesses),
            false if findings.is_approximate && whole.goal != Goal::Verdict => {
                Some(whole.tuning.confirming)
            }
            false => Some(0),
        };
        self.parts[part].accepted_from = wait.map(|wait| now + wait);
        self.parts[part].findings = Some(findings);
    }

    /// Accepts the findings that have waited long enough, or whose doubt is gone.
    pub(super) fn accept(&mut self, now: Steps, confirmed: impl Fn() -> Visits) {
        let before = self.open.len();
        for part in self.parts.iter_mut().filter(|part| !part.is_accepted) {
            let (Some(findings), Some(from)) = (&part.findings, part.accepted_from) else {
                continue;
            };
            let is_confirmed = || {
                let (confirmed, mut claims) = (confirmed(), part.query.outline.claims.values());
                claims.all(|&(pc, _)| confirmed.contains(pc) || !findings.visits.contains(pc))
            };
            if now >= from || findings.is_approximate && is_confirmed() {
                part.is_accepted = true;
                self.open.retain(|it| !part.obligations.contains(it));
            }
        }
        if self.open.len() < before && !self.are_settled() {
            let runs = self.parts.iter().map(|part| part.obligations.clone()).collect_vec();
            for (part, own) in self.parts.iter_mut().zip(&runs) {
                let left = || self.open.iter().filter(|it| own.contains(it));
                let has_them =
                    |run: &Range<usize>| run.len() < own.len() && left().all(|it| run.contains(it));
                part.is_idle = left().next().is_none() || runs.iter().any(has_them);
            }
        }
    }

    /// The proof of a query that is settled. `confirmed` is what real performances have visited.
    pub(super) fn proof(&self, confirmed: impl FnOnce() -> Visits) -> Proof {
        let (query, cover) = (self.query(WHOLE), self.cover(|part| part.is_accepted));
        let (mut proof, mut visits) = (cover[0].1.proof.clone(), Visits::default());
        cover[1..].iter().for_each(|(_, findings)| proof.add_answers(&findings.proof));
        proof.odds.sort_by_key(|it| it.span);
        proof.cribs.sort_by_key(|it| it.span);
        proof.witnesses.sort_by_key(|it| it.span);
        if query.goal == Goal::Verdict {
            return proof;
        }
        let mut confirmed = confirmed();
        for (_, findings) in &cover {
            visits.absorb(&findings.visits);
            if !findings.is_approximate {
                confirmed.absorb(&findings.visits);
            }
        }
        let stopped_at_witnesses =
            cover.iter().any(|(_, it)| it.proof.coverage.stopped_at_witnesses);
        // Only an endless loop leaves no claim judged, and what follows it needs no warning.
        if !stopped_at_witnesses && (proof.verdict == Verdict::Proved || !proof.claims.is_empty()) {
            proof.diagnostics.extend(warnings(query, &visits, &confirmed));
        }
        Proof { coverage: Coverage { stopped_at_witnesses, ..coverage(query, &visits) }, ..proof }
    }

    /// Adds what has been proved to a proof that is refuted or undecided. A claim is judged as if
    /// it were the only one, so the moves of every act must have been proved too.
    pub(super) fn add_partial_results(&self, proof: &mut Proof) {
        let is_undecided = proof.verdict == Verdict::Undecided;
        let cover = self.cover(|part| is_undecided || part.is_accepted);
        let is_covered = |index: &usize| cover.iter().any(|(run, _)| run.contains(index));
        let (covered, open): (Vec<_>, Vec<_>) = (0..self.obligations.len()).partition(is_covered);
        let own =
            |indexes: Vec<usize>| indexes.into_iter().map(|it| &self.obligations[it]).collect_vec();
        let (covered, open) = (own(covered), own(open));
        if !self.obligations.iter().all(|it| covered.iter().any(|other| other.end == it.act.end)) {
            return;
        }
        let claims = covered.iter().flat_map(|it| &it.claims).copied();
        let proved = claims.filter(|claim| !open.iter().any(|it| it.claims.contains(claim)));
        let verdicts = proved.map(|claim| self.query(WHOLE).verdict_on(claim, Verdict::Proved));
        let judged = std::mem::take(&mut proof.claims);
        // A refuted routine tells the same, whether or not it was large enough to be sliced.
        cover.iter().filter(|_| is_undecided).for_each(|(_, it)| proof.add_answers(&it.proof));
        proof.claims = judged.into_iter().chain(verdicts).collect();
    }

    /// The ways of slicing that have had a result.
    pub(super) fn reductions_used(&self) -> Mechanisms {
        let used = self.parts[1..].iter().filter(|part| part.findings.is_some()).map(|part| {
            let act = &self.obligations[part.obligations.start].act;
            match self.obligations.iter().filter(|it| it.act == *act).count() {
                all if all > part.obligations.len() => Mechanisms::CLAIM_SLICES,
                _ => Mechanisms::DECK_SLICES,
            }
        });
        used.collect()
    }

    /// The findings of those wanted parts that lie within no other.
    fn cover(&self, wanted: impl Fn(&Part) -> bool) -> Vec<(Range<usize>, &Findings)> {
        let parts = self.parts.iter().filter(|part| wanted(part));
        let mut cover = Vec::<(Range<usize>, _)>::new();
        for part in parts.sorted_by_key(|it| (it.obligations.start, Reverse(it.obligations.end))) {
            let is_new = cover.last().is_none_or(|(last, _)| last.end <= part.obligations.start);
            cover.extend(
                part.findings
                    .as_deref()
                    .filter(|_| is_new)
                    .map(|it| (part.obligations.clone(), it)),
            );
        }
        cover
    }
}
