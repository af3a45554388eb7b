//! What a graph shows of each claim.

use itertools::Itertools;

use super::crib::{Answer, Table};
use super::deduce::{self, Confusion, Deduction};
use super::endless::Traps;
use super::graph::{Milestone, NodeId};
use super::odds::{self, Distribution};
use super::search::{Ending, Exploration};
use super::{Case, Setback};
use crate::compile::{ClaimId, ClaimKind};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::machine::CaseSplit;
use crate::outcome::{Chance, Crib, CribAnswer, CribRow, Odds};
use crate::syntax::tree::OddsClaim;

/// What refutes a routine, from the highest rank to the lowest.
pub(super) enum Flaw {
    Trouble,
    Endless(Traps),
    Confused(ClaimId, Confusion),
    /// A claim that no single performance refutes.
    Untrue(Diagnostic),
}

#[derive(Default)]
pub(super) struct Assessment {
    pub(super) flaw: Option<Flaw>,
    /// A question about a sought stack that a `deduce` depends on.
    pub(super) split: Option<CaseSplit>,
    pub(super) odds: Vec<Odds>,
    pub(super) cribs: Vec<Crib>,
    pub(super) reached: Vec<(ClaimId, NodeId)>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Assessment {
    pub(super) fn of(exploration: &Exploration) -> Result<Self, Setback> {
        let flawed = |flaw| Ok(Self { flaw: Some(flaw), ..Self::default() });
        match exploration.ending {
            _ if exploration.trouble_depth().is_some() => return flawed(Flaw::Trouble),
            Ending::Halted => return Err(Setback::Halted),
            Ending::Complete if let Some(traps) = Traps::of(exploration) => {
                return flawed(Flaw::Endless(traps));
            }
            _ => {}
        }
        // While some performances wait for `find`, only a `deduce` can already be seen to be false.
        let is_partial = exploration.tally.split.is_some();
        let distributions =
            if is_partial { Default::default() } else { odds::distributions(exploration)? };
        let deductions = exploration.deductions.iter().copied().into_group_map();
        let mut assessment = Self::default();
        for (&id, &(pc, span)) in &exploration.case.outline.claims {
            let is_reached = exploration.visited.contains(pc as usize);
            match &exploration.case.program().claims[id as usize].kind {
                ClaimKind::Deduce { values } if let Some(nodes) = deductions.get(&id) => {
                    match deduce::judge(exploration, nodes)? {
                        Deduction::Holds(table) => {
                            assessment.cribs.push(crib(table, span, values, exploration.case))
                        }
                        Deduction::Confused(confusion) => {
                            assessment.refute(Flaw::Confused(id, confusion))
                        }
                        Deduction::Undecided(split) => _ = assessment.split.get_or_insert(split),
                    }
                }
                _ if is_partial => {}
                ClaimKind::Odds { claim, given } => assessment.odds(
                    span,
                    claim.as_ref(),
                    distributions.get(&id),
                    given.filter(|_| is_reached),
                ),
                ClaimKind::Reach => match exploration.graph.milestones.get(&Milestone::Reach(id)) {
                    Some(&node) => assessment.reached.push((id, node)),
                    None => assessment.refute(Flaw::Untrue(out_of_reach(span, is_reached))),
                },
                _ if is_reached => {}
                _ => assessment.warnings.push(never_reached(span)),
            }
        }
        Ok(assessment)
    }

    /// The first false claim in the script is the one that is told.
    fn refute(&mut self, flaw: Flaw) {
        self.flaw.get_or_insert(flaw);
    }

    fn odds(
        &mut self,
        span: Span,
        claim: Option<&OddsClaim>,
        distribution: Option<&Distribution>,
        given: Option<Span>,
    ) {
        let outcomes = odds::by_text(
            distribution.into_iter().flatten().map(|(value, chance)| (value, chance.clone())),
        );
        let outcomes = outcomes.into_iter().map(|(text, chance)| (text, Chance::Exact(chance)));
        self.odds.push(Odds { span, outcomes: outcomes.collect() });
        let never = || if given.is_some() { never_given(span) } else { never_reached(span) };
        let error = match (claim, distribution) {
            (Some(claim), Some(distribution)) => odds::judge(claim, distribution, span),
            (Some(_), None) => {
                Some(Diagnostic { code: Code::WrongOdds, severity: Severity::Error, ..never() })
            }
            (None, None) => return self.warnings.push(never()),
            (None, Some(_)) => None,
        };
        error.into_iter().for_each(|error| self.refute(Flaw::Untrue(error)));
    }
}

fn crib(table: Table, span: Span, values: &[Span], case: Case) -> Crib {
    let written = |index: usize| case.script.sources().text(values[index]).to_owned();
    let row = |(values, answer): (Vec<_>, Answer)| CribRow {
        values: values.iter().map(ToString::to_string).collect(),
        answer: match answer {
            Answer::Clue(clue) => CribAnswer::Clue(written(clue + 1)),
            Answer::Value(value) => CribAnswer::Value(value.to_string()),
        },
    };
    let clues = table.clues.iter().map(|clue| written(clue + 1)).collect();
    Crib { span, target: written(0), clues, rows: table.rows.into_iter().map(row).collect() }
}

pub(super) fn never_reached(span: Span) -> Diagnostic {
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
