//! What a verdict speaks of.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Case;
use super::stepper::Forks;
use crate::compile::{ClaimId, ClaimKind, Instruction, Move, Pc};
use crate::diagnostic::Span;
use crate::outcome::{ChoiceKind, Coverage, Covered};
use crate::perform::choice_name;

pub(super) fn coverage(case: Case, visited: &FixedBitSet, forks: &Forks) -> Coverage {
    let (program, outline) = (case.program(), case.outline);
    let covered = |&(pc, _): &_| {
        let (kind, ways) = match program.instruction(pc) {
            Instruction::Move(action) if visited.contains(pc as usize) => (
                if matches!(**action, Move::Shuffle { .. }) {
                    ChoiceKind::Shuffle
                } else {
                    ChoiceKind::Riffle
                },
                None,
            ),
            _ => *forks.get(&pc)?,
        };
        Some(Covered { kind, name: choice_name(kind, pc, case.script), ways })
    };
    let is_tested = |&(&claim, &(pc, _)): &(&ClaimId, &(Pc, Span))| {
        let is_a_question =
            matches!(program.claims[claim as usize].kind, ClaimKind::Odds { claim: None, .. });
        visited.contains(pc as usize) && !is_a_question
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
