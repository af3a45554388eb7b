//! What a verdict speaks of.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::compile::{ClaimId, Instruction, Move, Pc};
use crate::diagnostic::Span;
use crate::outcome::{ChoiceKind, Coverage, Covered};
use crate::perform::choice_name;
use crate::prove::case::Case;
use crate::prove::explore::Forks;

pub(in crate::prove) fn coverage(case: Case, visited: &FixedBitSet, forks: &Forks) -> Coverage {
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
        visited.contains(pc as usize) && !case.is_question(claim)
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
