//! From "the grammar stopped here" to what the writer did wrong, and how to mend it.
//!
//! A script that doesn't parse is cut into clauses, and each is tried alone, so that one mistake never hides
//! another. A clause that fails is reworded in the ways that `slips` lists and the grammar suggests, and a
//! rewording is offered only if it reads further than the original did.

mod blocks;
mod clause;
mod enclosures;
mod explain;
mod failure;
mod misfit;
mod repair;
mod slips;

use self::blocks::Blocks;
use self::clause::Clause;
use self::failure::{Failure, Goal};
#[cfg(test)]
pub(super) use self::slips::slip_messages;
use super::read::{Passage, Stop};
use crate::diagnostic::Diagnostic;

/// More than this are most likely not a script at all.
const MOST_MISTAKES: usize = 20;

/// The statements before byte `sound` are known to be right, and `stop` is where the grammar gave up.
pub(super) fn in_script(script: Passage, sound: usize, stop: Stop) -> Vec<Diagnostic> {
    let mut blocks = Blocks::new(script);
    let mut mistakes = Vec::new();
    let mut at = 0;
    while at < script.text.len() && mistakes.len() < MOST_MISTAKES {
        let mut clause = Clause::read(script, at);
        let mistake =
            if clause.next <= sound || blocks.is_quiet(&clause) { None } else { clause.mistake() };
        mistakes.extend(blocks.follow(&clause, mistake));
        at = clause.next;
    }
    if at < script.text.len() {
        let last =
            mistakes.pop().map(|last| last.note("there may be more mistakes after this one"));
        mistakes.extend(last);
    } else {
        mistakes.extend(blocks.finish());
    }
    if mistakes.is_empty() {
        mistakes.push(explained(script, Goal::Statement, stop));
    }
    mistakes.sort_by_key(Diagnostic::span);
    mistakes
}

pub(super) fn in_expression(text: Passage, stop: Stop) -> Diagnostic {
    explained(text, Goal::Value, stop)
}

fn explained(passage: Passage, goal: Goal, stop: Stop) -> Diagnostic {
    match stop {
        Stop::Refused(diagnostic) => *diagnostic,
        Stop::Stuck { at, expected } => Failure::new(passage, goal, at, expected).explain(),
    }
}
