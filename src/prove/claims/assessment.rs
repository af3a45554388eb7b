//! Reading a graph: the verdict on each claim, and the answer to each question.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::averages;
use super::crib::{CribTable, RowAnswer};
use super::deduce::{self, Confusion, Deduction};
use super::endless::Traps;
use super::odds::{self, Distribution};
use crate::compile::{ClaimId, ClaimKind};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::machine::CaseSplit;
use crate::outcome::{Chance, ClaimVerdict, Crib, CribAnswer, CribRow, Odds, Verdict};
use crate::prove::case::{Case, Inconclusive};
use crate::prove::explore::{Exploration, Milestone, NodeId, Termination};
use crate::syntax::tree::OddsClaim;

/// What refutes a routine, in the order in which it is looked for.
pub(in crate::prove) enum Violation {
    /// A performance fails, or meets an error.
    Failure,
    Endless(Traps),
    Confused(ClaimId, Confusion),
    /// A claim that no single performance refutes.
    Untrue(Diagnostic),
}

#[derive(Default)]
pub(in crate::prove) struct Assessment {
    pub(in crate::prove) violation: Option<Violation>,
    /// Empty if a performance fails or never ends, since the graph then shows nothing more.
    pub(in crate::prove) verdicts: Vec<ClaimVerdict>,
    /// A question about a sought stack that a `deduce` depends on.
    pub(in crate::prove) split: Option<CaseSplit>,
    pub(in crate::prove) odds: Vec<Odds>,
    pub(in crate::prove) cribs: Vec<Crib>,
    pub(in crate::prove) reached: Vec<(ClaimId, NodeId)>,
    pub(in crate::prove) warnings: Vec<Diagnostic>,
}

impl Assessment {
    pub(in crate::prove) fn of(exploration: &Exploration) -> Result<Self, Inconclusive> {
        let violated = |violation| Ok(Self { violation: Some(violation), ..Self::default() });
        match exploration.termination {
            _ if exploration.failure_depth().is_some() => return violated(Violation::Failure),
            Termination::Halted | Termination::Failure => return Err(Inconclusive::Halted),
            Termination::Complete if let Some(traps) = Traps::of(exploration) => {
                return violated(Violation::Endless(traps));
            }
            _ => {}
        }
        // While some performances wait for `find`, only a `deduce` can be seen to be false.
        let is_partial = exploration.split.is_some();
        let distributions =
            if is_partial { Default::default() } else { odds::distributions(exploration)? };
        let deductions = exploration.deductions.iter().copied().into_group_map();
        let mut assessment = Self::default();
        for (&id, &(pc, span)) in &exploration.case.outline.claims {
            let is_reached = exploration.visited.contains(pc as usize);
            assessment.verdicts.push(exploration.case.verdict_on(id, Verdict::Proved));
            match exploration.case.kind_of(id) {
                ClaimKind::Deduce { values } if let Some(nodes) = deductions.get(&id) => {
                    match deduce::judge(exploration, nodes)? {
                        Deduction::Holds(table) => {
                            assessment.cribs.push(crib(table, span, values, exploration.case))
                        }
                        Deduction::Confused(confusion) => {
                            assessment.refute(Violation::Confused(id, confusion))
                        }
                        Deduction::Undecided(split) => _ = assessment.split.get_or_insert(split),
                    }
                }
                _ if is_partial => {}
                ClaimKind::Reach => match exploration.graph.milestones.get(&Milestone::Reach(id)) {
                    Some(&node) => assessment.reached.push((id, node)),
                    None => assessment.refute(Violation::Untrue(out_of_reach(span, is_reached))),
                },
                kind => assessment.judge(kind, span, is_reached, distributions.get(&id)),
            }
        }
        Ok(assessment)
    }

    /// Of a routine with only `assert` and `odds`, in which no performance fails.
    pub(in crate::prove) fn of_distributions(
        case: Case,
        visited: &FixedBitSet,
        distributions: &FxHashMap<ClaimId, Distribution>,
    ) -> Self {
        let mut assessment = Self::default();
        for (&id, &(pc, span)) in &case.outline.claims {
            let is_reached = visited.contains(pc as usize);
            assessment.verdicts.push(case.verdict_on(id, Verdict::Proved));
            assessment.judge(case.kind_of(id), span, is_reached, distributions.get(&id));
        }
        assessment
    }

    fn judge(
        &mut self,
        kind: &ClaimKind,
        span: Span,
        is_reached: bool,
        distribution: Option<&Distribution>,
    ) {
        match kind {
            ClaimKind::Odds { claim, given, .. } => {
                self.odds(kind, span, claim.as_ref(), distribution, given.filter(|_| is_reached))
            }
            _ if is_reached => {}
            _ => self.warnings.push(never_reached(span)),
        }
    }

    /// Refutes the latest claim. The first false one in the script is the one that is told.
    fn refute(&mut self, violation: Violation) {
        self.verdicts.last_mut().into_iter().for_each(|latest| latest.verdict = Verdict::Refuted);
        self.violation.get_or_insert(violation);
    }

    fn odds(
        &mut self,
        kind: &ClaimKind,
        span: Span,
        claim: Option<&OddsClaim>,
        distribution: Option<&Distribution>,
        given: Option<Span>,
    ) {
        let outcomes = odds::by_text(
            distribution.into_iter().flatten().map(|(value, chance)| (value, chance.clone())),
        );
        let outcomes = outcomes.into_iter().map(|(text, chance)| (text, Chance::Exact(chance)));
        let values = distribution.into_iter().flatten().map(|(value, _)| value);
        self.odds.push(averages::answer(kind, span, values, outcomes.collect()));
        let never = || if given.is_some() { never_given(span) } else { never_reached(span) };
        let error = match (claim, distribution) {
            (Some(claim), Some(_)) if kind.is_average() => {
                self.odds.last().and_then(|answer| averages::judge(claim, answer))
            }
            (Some(claim), Some(distribution)) => odds::judge(claim, distribution, span),
            (Some(_), None) => {
                Some(Diagnostic { code: Code::WrongOdds, severity: Severity::Error, ..never() })
            }
            (None, None) => return self.warnings.push(never()),
            (None, Some(_)) => None,
        };
        error.into_iter().for_each(|error| self.refute(Violation::Untrue(error)));
    }
}

fn crib(table: CribTable, span: Span, values: &[Span], case: Case) -> Crib {
    let written = |index: usize| case.script.sources().text(values[index]).to_owned();
    let row = |(values, answer): (Vec<_>, RowAnswer)| CribRow {
        values: values.iter().map(ToString::to_string).collect(),
        answer: match answer {
            RowAnswer::Clue(clue) => CribAnswer::Clue(written(clue + 1)),
            RowAnswer::Value(value) => CribAnswer::Value(value.to_string()),
        },
    };
    let clues = table.clues.iter().map(|clue| written(clue + 1)).collect();
    Crib { span, target: written(0), clues, rows: table.rows.into_iter().map(row).collect() }
}

fn never_reached(span: Span) -> Diagnostic {
    Diagnostic::warning(Code::NeverReached, "this claim is never reached")
        .label(span, "no performance gets here")
        .help("look at the conditions and loops around it")
}

fn never_given(span: Span) -> Diagnostic {
    Diagnostic::warning(Code::NeverReached, "what is `given` never holds")
        .label(span, "so there are no odds")
        .help("look at the condition after `given`")
}

fn out_of_reach(span: Span, is_reached: bool) -> Diagnostic {
    let why =
        if is_reached { "it is false in every performance" } else { "no performance gets here" };
    Diagnostic::error(Code::OutOfReach, "this can't be reached")
        .label(span, why)
        .help("allow more moves before it, or ask for less")
}
