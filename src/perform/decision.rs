//! What the audience is told of a `decide`.

use super::prompt::choice_name;
use crate::compile::Instruction;
use crate::machine::Machine;
use crate::outcome::{ChoiceKind, Decided};
use crate::script::Script;

/// `None` unless the machine is about to make a decision.
pub(super) fn decided(machine: &Machine, script: &Script) -> Option<Decided> {
    let Instruction::Decide(decision) = machine.instruction() else { return None };
    let words = decision.words.iter().map(|&span| script.sources().text(span).to_owned());
    Some(Decided {
        span: script.own_statement(machine.state.call_stack()),
        name: choice_name(ChoiceKind::Decide, machine.state.pc, script),
        value: machine.describe(&machine.decided(0)?),
        clues: words.zip(machine.situation()?.clues.iter().map(ToString::to_string)).collect(),
    })
}
