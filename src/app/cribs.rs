//! The cribs of a routine, for its notes and its rehearsal. Only a check can work them out.

use std::time::Duration;

use crate::base::budget::Budget;
use crate::compile::Instruction;
use crate::outcome::{Crib, Proof, Verdict};
use crate::prove::{self, Options};
use crate::script::{EntryPoint, Script};

/// Nobody has asked for a check, so it must not keep them waiting.
pub(super) const TIME: Duration = Duration::from_secs(5);

/// Whether the routine has a `deduce` or a `decide`.
pub(super) fn exist(script: &Script, entry: EntryPoint) -> bool {
    script.outline(entry).instructions.iter().any(|&(pc, _)| {
        matches!(
            script.program().instruction(pc),
            Instruction::Deduce { .. } | Instruction::Decide(_)
        )
    })
}

/// A proof that has them, unless the budget runs out.
pub(super) fn work_out(script: &Script, entry: EntryPoint, budget: &Budget) -> Proof {
    match exist(script, entry) {
        true => prove::check(script, Options { solutions: Some(1), ..entry.into() }, budget),
        false => Proof::new(Verdict::Passed),
    }
}

/// Those of `deduce`, if the routine is staged. A performance brings its own rules.
pub(super) fn for_notes(script: &Script, entry: EntryPoint, budget: &Budget) -> Vec<Crib> {
    let is_a_deduce =
        |&(pc, _): &_| matches!(script.program().instruction(pc), Instruction::Deduce { .. });
    match script.staging(entry).is_some()
        && script.outline(entry).instructions.iter().any(is_a_deduce)
    {
        true => work_out(script, entry, budget).cribs,
        false => Vec::new(),
    }
}
