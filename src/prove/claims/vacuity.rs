//! Vacuity: an `all` that holds only because its list is empty in every performance.
//!
//! `all(color(c) == red for c in deck[2..1])` is true of any pack. A list that is empty now and
//! then is ordinary, so one performance that gives an `all` an entry clears it. For those that are
//! left, a search logs the instructions that it runs, and only a complete one leads to a warning.

use std::task::Poll;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::slice::Slice;
use crate::abstraction::Abstraction;
use crate::compile::{ClaimKind, Fold, Instruction, Pc};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::prove::case::{Case, Thoroughness, Work};
use crate::prove::explore::{InstructionLog, Search, Termination};

/// The search looks whether every `all` is cleared after so much work, and does that so often.
const ROUND: Work = 2048;
const ROUNDS: usize = 100;

/// An `all` in the script itself.
#[derive(Clone, Copy)]
pub(in crate::prove) struct Quantifier {
    /// An instruction that runs whenever it is evaluated.
    start: Pc,
    /// The instruction that is given its entries.
    test: Pc,
    span: Span,
}

impl Quantifier {
    pub(in crate::prove) fn all_of(case: Case) -> Vec<Self> {
        let program = case.program();
        // `assert all(… for …)` is compiled as a loop around a claim of each entry.
        let asserted = program.claims.iter().filter_map(|claim| match claim.kind {
            ClaimKind::Assert { condition, .. } => Some(condition),
            _ => None,
        });
        let asserted: FxHashSet<Span> = asserted.collect();
        let in_a_loop = |test: Pc| {
            let own = program.loops_around(test).take_while(|around| {
                program.site(around.end).statement == program.site(test).statement
            });
            let outermost = own.last()?;
            let start = *program.instruction(outermost.end).successors(outermost.end).first()?;
            Some(Self { start, test, span: outermost.span })
        };
        let quantifier = |&(pc, _): &(Pc, Span)| {
            let span = program.site(pc).span;
            match program.instruction(pc) {
                _ if span.file != FileId::SCRIPT => None,
                Instruction::Fold { fold: Fold::All, .. } => {
                    Some(Self { start: pc, test: pc, span })
                }
                Instruction::Feed { fold: Fold::All, .. } => in_a_loop(pc),
                Instruction::Branch { .. } if asserted.contains(&span) => in_a_loop(pc),
                _ => None,
            }
        };
        case.outline.instructions.iter().filter_map(quantifier).collect()
    }

    pub(in crate::prove) fn is_cleared_by(&self, log: &InstructionLog) -> bool {
        log.has_had_input(self.test)
    }
}

/// A warning for each of these that is shown never to have an entry, in a case that is proved.
pub(in crate::prove) fn vacuous(case: Case, suspects: &[Quantifier]) -> Vec<Diagnostic> {
    let Some(log) = complete_log(case, suspects) else { return Vec::new() };
    let empty = suspects.iter().filter(|it| log.has_begun(it.start) && !it.is_cleared_by(&log));
    let warning = |span| {
        Diagnostic::warning(Code::EmptyAll, "this `all` never has anything to test")
            .label(span, "the list is empty in every performance")
            .help(
                "`all` is true of an empty list; look at its range, its pile and any `if`. Only a \
                 position written with a minus sign counts from the bottom",
            )
    };
    empty.map(|it| it.span).sorted().dedup().map(warning).collect()
}

/// `None` if every suspect is cleared, or if the search is too large.
fn complete_log(case: Case, suspects: &[Quantifier]) -> Option<InstructionLog> {
    let owners = suspects.iter().map(|suspect| case.claim_at(&[suspect.test])).collect_vec();
    if owners.is_empty() {
        return None;
    }
    // One that stands outside the claims may serve any of them.
    let slice = Slice::of(case, |claim| owners.contains(&None) || owners.contains(&Some(claim)))?;
    let case = Case {
        thoroughness: Thoroughness::Verdict,
        stops_at_witnesses: false,
        is_optional: true,
        ..slice.case(case)
    };
    let mut search = Search::new(case, Abstraction::blank());
    for _ in 0..ROUNDS {
        let termination = search.advance(ROUND, |exploration| Ok(exploration.termination));
        let log = search.log();
        match termination {
            Poll::Ready(ended) => return (ended == Some(Termination::Complete)).then_some(log),
            Poll::Pending if suspects.iter().all(|it| it.is_cleared_by(&log)) => break,
            Poll::Pending => {}
        }
    }
    None
}
