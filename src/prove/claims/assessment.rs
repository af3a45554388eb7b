//! Reading a graph: the verdict on each claim, and the answer to each question.

use itertools::Itertools;

use super::deduce::{self, Confusion, Deduction};
use super::endless::Traps;
use super::odds::{self, Passes};
use super::tails::{Tails, tails};
use crate::compile::{ClaimId, ClaimKind, Pc};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::CaseSplit;
use crate::outcome::{Proof, Verdict};
use crate::prove::explore::{Exploration, Milestone, NodeId, Visits};
use crate::prove::query::{Attempt, Query};

/// What refutes a routine in which no single performance fails, in the order of looking for it.
pub(in crate::prove) enum Violation {
    Endless(Traps),
    Confused(ClaimId, Confusion),
    /// A false `odds` or `reach`.
    Untrue(Diagnostic),
}

pub(in crate::prove) struct Assessment {
    pub(in crate::prove) violation: Option<Violation>,
    /// The verdict on each claim, and the odds and cribs. It has none if a loop never ends.
    pub(in crate::prove) proof: Proof,
    /// A question about a sought stack that a `deduce` depends on.
    pub(in crate::prove) split: Option<CaseSplit>,
    pub(in crate::prove) reached: Vec<(ClaimId, NodeId)>,
    tails: Tails,
}

impl Assessment {
    fn new(violation: Option<Violation>) -> Self {
        Self {
            violation,
            proof: Proof::new(Verdict::Proved),
            split: None,
            reached: Vec::new(),
            tails: Tails::new(),
        }
    }

    /// Of a graph with no failure, which is complete or has all its witnesses.
    pub(in crate::prove) fn of(exploration: &Exploration) -> Attempt<Self> {
        let Exploration { query, graph, ref visits, .. } = *exploration;
        if let Some(traps) = Traps::of(exploration) {
            return Ok(Self::new(Some(Violation::Endless(traps))));
        }
        // While some performances wait for `find`, only a `deduce` can be seen to be false.
        let is_partial = exploration.split.is_some();
        let passes = if is_partial { Passes::new() } else { odds::passes(exploration)? };
        let deductions = graph.deductions.iter().copied().into_group_map();
        let mut own = Self { tails: tails(exploration)?, ..Self::new(None) };
        for (&id, &(pc, span)) in &query.outline.claims {
            own.proof.claims.push(query.verdict_on(id, Verdict::Proved));
            match query.kind_of(id) {
                ClaimKind::Deduce { .. } if let Some(nodes) = deductions.get(&id) => {
                    match deduce::judge(exploration, id, nodes)? {
                        Deduction::Holds(it) => own.proof.cribs.push(it),
                        Deduction::Confused(pair) => own.refute(Violation::Confused(id, pair)),
                        Deduction::Undecided(split) => _ = own.split.get_or_insert(split),
                    }
                }
                _ if is_partial => {}
                ClaimKind::Reach => match graph.milestones.get(&Milestone::Reach(id)) {
                    Some(&node) => own.reached.push((id, node)),
                    None => own.refute(Violation::Untrue(out_of_reach(span, visits.contains(pc)))),
                },
                _ => own.judge_odds(query, id, (pc, span), visits, &passes)?,
            }
        }
        Ok(own)
    }

    /// Of a routine with only `assert` and `odds`, in which no performance fails.
    pub(in crate::prove) fn of_passes(
        query: Query,
        visits: &Visits,
        passes: &Passes,
    ) -> Attempt<Proof> {
        let mut own = Self::new(None);
        for (&id, &site) in &query.outline.claims {
            own.proof.claims.push(query.verdict_on(id, Verdict::Proved));
            own.judge_odds(query, id, site, visits, passes)?;
        }
        Ok(match own.violation {
            Some(Violation::Untrue(error)) => own.proof.overturned_by(Proof::refuted(error)),
            _ => own.proof,
        })
    }

    /// Refutes the latest claim. The first false one in the script is the one that is told.
    fn refute(&mut self, violation: Violation) {
        if let Some(latest) = self.proof.claims.last_mut() {
            latest.verdict = Verdict::Refuted;
        }
        self.violation.get_or_insert(violation);
    }

    fn judge_odds(
        &mut self,
        query: Query,
        id: ClaimId,
        (pc, span): (Pc, Span),
        visits: &Visits,
        passes: &Passes,
    ) -> Attempt<()> {
        let ClaimKind::Odds { .. } = query.kind_of(id) else { return Ok(()) };
        let tails = self.tails.remove(&id).unwrap_or_default();
        let is_passed = passes.contains_key(&id) || !tails.is_empty();
        let answer = odds::exact_answer(query, id, passes, &tails)?;
        let never = |severity: fn(Code, &'static str) -> Diagnostic, code| match visits.contains(pc)
        {
            true => severity(code, "what is `given` never holds")
                .label(span, "so there are no odds")
                .help("look at the condition after `given`"),
            false => severity(code, "this claim is never reached")
                .label(span, "no performance gets here")
                .help("look at the conditions and loops around it"),
        };
        let error = query.odds_claim(id).and_then(|claim| match is_passed {
            true => odds::judge(claim, &answer),
            false => Some(never(Diagnostic::error, Code::WrongOdds)),
        });
        if query.is_question(id) && !is_passed && visits.contains(pc) {
            self.proof.diagnostics.push(never(Diagnostic::warning, Code::NeverReached));
        }
        self.proof.odds.push(answer);
        if let Some(error) = error {
            self.refute(Violation::Untrue(error));
        }
        Ok(())
    }
}

fn out_of_reach(span: Span, is_reached: bool) -> Diagnostic {
    let why =
        if is_reached { "it is false in every performance" } else { "no performance gets here" };
    Diagnostic::error(Code::OutOfReach, "this can't be reached")
        .label(span, why)
        .help("allow more moves before it, or ask for less")
}
