//! What a verdict speaks of, and the claims that hold for want of anything to test.

use itertools::Itertools;

use crate::compile::{ClaimId, Instruction, Move, Pc};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::outcome::{ChoiceKind, Coverage, Covered, Scope};
use crate::perform::choice_name;
use crate::prove::explore::Visits;
use crate::prove::query::Query;

pub(in crate::prove) fn coverage(query: Query, visits: &Visits) -> Coverage {
    let (program, outline) = (query.program(), query.outline);
    let covered = |&(pc, _): &_| {
        let (kind, ways) = match program.instruction(pc) {
            Instruction::Move(action) if action.mixes() && visits.contains(pc) => (
                if matches!(**action, Move::Shuffle { .. }) {
                    ChoiceKind::Shuffle
                } else {
                    ChoiceKind::Riffle
                },
                None,
            ),
            _ => *visits.forks.get(&pc)?,
        };
        Some(Covered { kind, name: choice_name(kind, pc, query.script), ways })
    };
    let is_tested = |&(&claim, &(pc, _)): &(&ClaimId, &(Pc, Span))| {
        visits.contains(pc) && !query.is_question(claim)
    };
    Coverage {
        start: outline.opening_deck(program),
        choices: outline
            .instructions
            .iter()
            .sorted_by_key(|&&(pc, span)| (span, pc))
            .filter_map(covered)
            .collect(),
        claims: outline.claims.iter().filter(is_tested).count(),
        ..Coverage::default()
    }
}

/// For a routine all of whose performances have been covered. An over-approximation also visits
/// what none of them does, so `confirmed` has what some real one is known to.
pub(in crate::prove) fn warnings(
    query: Query,
    visits: &Visits,
    confirmed: &Visits,
) -> Vec<Diagnostic> {
    let unreached = |(&claim, &(pc, span)): (&ClaimId, &(Pc, Span))| {
        // These are refuted instead.
        let needs_a_visit = query.scope_of(claim) != Scope::Always && !query.is_question(claim);
        let (message, label) = match visits.contains(pc) {
            _ if needs_a_visit || confirmed.contains(pc) => return None,
            true => ("this claim may never be reached", "no performance was found that gets here"),
            false => ("this claim is never reached", "no performance gets here"),
        };
        let warning = Diagnostic::warning(Code::NeverReached, message).label(span, label);
        Some(warning.help("look at the conditions and loops around it"))
    };
    let quantifiers = query.program().quantifiers.iter();
    let vacuous = quantifiers.filter(|it| visits.contains(it.start) && !visits.contains(it.test));
    let vacuous = vacuous.map(|it| {
        Diagnostic::warning(Code::EmptyAll, "this `all` never has anything to test")
            .label(it.span, "the list is empty in every performance")
            .help(
                "`all` is true of an empty list; look at its range, its pile and any `if`. Only a \
                 position written with a minus sign counts from the bottom",
            )
    });
    query.outline.claims.iter().filter_map(unreached).chain(vacuous).collect()
}
