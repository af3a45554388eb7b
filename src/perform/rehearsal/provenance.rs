//! Where each value of a performance comes from, as far as the performer's effort goes: a dynamic
//! taint analysis, with a shadow of the machine's registers.

use std::ops::Range;

use crate::compile::{Cue, Feature, Function, Instruction, Operand, Pc, Program, Register, Test};
use crate::diagnostic::Span;
use crate::machine::{Machine, Value};
use crate::outcome::ChoiceKind;
use crate::syntax::tree::{Comparison, Learning};

/// How many statements are kept of those that a value has come through.
const LONGEST_WORKING: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// The same in every performance, or a card that is only handled.
    #[default]
    Fixed,
    /// Heard or seen in the open, as it is.
    Given,
    /// Worked out from that, or remembered from a look.
    Worked,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Taint {
    pub(super) effort: Effort,
    /// The latest statements that it has come through.
    pub(super) working: Vec<Span>,
}

#[derive(Default)]
pub(super) struct Provenance {
    registers: Vec<Taint>,
    /// The instruction before was a `Return` of this.
    returned: Option<Taint>,
    /// Branches that only pick a value, and so pass their condition on to it: each with its depth
    /// of calls and its code.
    conditions: Vec<(usize, Range<Pc>, Taint)>,
}

impl Taint {
    fn join(mut self, other: Self) -> Self {
        self.effort = self.effort.max(other.effort);
        other.working.into_iter().fold(self, Self::through)
    }

    pub(super) fn through(mut self, statement: Span) -> Self {
        if self.effort > Effort::Fixed && !self.working.contains(&statement) {
            self.working.push(statement);
            self.working.drain(..self.working.len().saturating_sub(LONGEST_WORKING));
        }
        self
    }

    fn worked_on(mut self) -> Self {
        if self.effort == Effort::Given {
            self.effort = Effort::Worked;
        }
        self
    }
}

impl Provenance {
    pub(super) fn of(&self, operand: Operand, machine: &Machine) -> Taint {
        let Operand::Register(register) = operand else { return Taint::default() };
        self.registers.get(machine.state.base + register as usize).cloned().unwrap_or_default()
    }

    /// Of all that the instruction at hand reads.
    pub(super) fn of_operands(&self, machine: &Machine) -> Taint {
        let taints = machine.instruction().reads().into_iter().map(|it| self.of(it, machine));
        taints.fold(Taint::default(), Taint::join)
    }

    /// To see whether a given value is one thing or another takes no work.
    pub(super) fn of_test(&self, test: Test, machine: &Machine) -> Taint {
        use Comparison::{Equal, In, NotEqual, NotIn};
        match test {
            Test::IsTrue(_) | Test::Compare { how: Equal | NotEqual | In | NotIn, .. } => {
                self.of_operands(machine)
            }
            Test::Compare { .. } => self.of_operands(machine).worked_on(),
        }
    }

    /// The performer has been told it, and need not work it out again.
    pub(super) fn give(&mut self, operand: Operand, machine: &Machine) {
        if let Operand::Register(register) = operand {
            let taint = self.register(register, machine);
            taint.effort = taint.effort.min(Effort::Given);
        }
    }

    fn register(&mut self, register: Register, machine: &Machine) -> &mut Taint {
        let index = machine.state.base + register as usize;
        if self.registers.len() <= index {
            self.registers.resize_with(index + 1, Taint::default);
        }
        &mut self.registers[index]
    }

    /// Catches up with a machine that has moved on to its next instruction.
    pub(super) fn arrive(&mut self, machine: &Machine) {
        let (pc, depth) = (machine.state.pc, machine.state.callers.len());
        self.conditions
            .retain(|(own, code, _)| *own < depth || *own == depth && code.contains(&pc));
        if let Some(returned) = self.returned.take()
            && let Instruction::Call { to: Some(to), .. } = *machine.program().instruction(pc - 1)
        {
            let result = self.register(to, machine);
            *result = std::mem::take(result).join(returned);
        }
    }

    /// Does to the shadow what the instruction at hand is about to do to the registers.
    pub(super) fn follow(&mut self, machine: &Machine) {
        use Instruction as I;
        let (program, pc) = (machine.program(), machine.state.pc);
        let (instruction, operands) = (machine.instruction(), self.of_operands(machine));
        let is_a_pile = |operand| matches!(machine.read(operand), Value::Pile(_));
        let effort = |effort| Taint { effort, working: Vec::new() };
        let (to, taint) = match *instruction {
            I::Branch { test, .. } => return self.branch(self.of_test(test, machine), machine),
            I::Return(_) => return self.returned = Some(operands),
            I::Show(_)
                if let Some(Cue::Learn { how, value: Operand::Register(to), .. }) =
                    program.directions.cue(pc) =>
            {
                (
                    Some(to),
                    effort(if how == Learning::Ask { Effort::Given } else { Effort::Worked }),
                )
            }
            I::Deduce { ref values, .. } if let Operand::Register(to) = values[0] => {
                (Some(to), operands.join(effort(Effort::Worked)))
            }
            I::Call { to, routine, ref arguments } => {
                let callee = program.routine(routine);
                let first = (machine.state.top - machine.state.base) as Register;
                for place in 0..callee.parameters {
                    let given = arguments.get(place as usize).map(|&it| self.of(it, machine));
                    *self.register(first + place, machine) = given.unwrap_or_default();
                }
                (to, if callee.is_move { Taint::default() } else { operands.worked_on() })
            }
            I::Feed { total, .. } => (Some(total), operands),
            I::Choose { to, kind: ChoiceKind::Choose, .. } => (Some(to), effort(Effort::Given)),
            I::Decide(ref decision) => (Some(decision.to), effort(Effort::Given)),
            I::Function { to, function: Function::Size, ref arguments }
                if is_a_pile(arguments[0]) =>
            {
                (Some(to), effort(Effort::Given))
            }
            I::Index { to, list, .. } | I::Slice { to, list, .. } if is_a_pile(list) => {
                (Some(to), Taint::default())
            }
            I::NumberedPile { to, .. } | I::Choose { to, .. } => (Some(to), Taint::default()),
            I::Copy { to, .. }
            | I::Keep { to, .. }
            | I::List { to, .. }
            | I::Walk { to, .. }
            | I::Next { to, .. }
            | I::Text { to, .. }
            | I::Look { to, feature: Feature::Name | Feature::NameIn(_), .. } => {
                (Some(to), operands)
            }
            _ => (instruction.overwrites(), operands.worked_on()),
        };
        if let Some(to) = to {
            let depth = machine.state.callers.len();
            let conditions = self.conditions.iter().filter(|(own, ..)| *own == depth);
            let taint = conditions.fold(taint, |taint, (.., it)| taint.join(it.clone()));
            *self.register(to, machine) = taint.through(program.site(pc).statement);
        }
    }

    fn branch(&mut self, condition: Taint, machine: &Machine) {
        let (program, depth) = (machine.program(), machine.state.callers.len());
        if condition.effort == Effort::Fixed {
            return;
        }
        let code = controlled(program, machine.state.pc);
        if !code.clone().any(|pc| is_an_act(program, pc)) {
            self.conditions.retain(|(own, known, _)| (*own, known) != (depth, &code));
            self.conditions.push((depth, code, condition.worked_on()));
        }
    }
}

/// The code that runs or not according to a jump, up to where its ways meet again.
pub(super) fn controlled(program: &Program, jump: Pc) -> Range<Pc> {
    let (mut pc, mut end) = (jump, jump + 1);
    while pc < end {
        end = program.instruction(pc).successors(pc).into_iter().fold(end, Pc::max);
        pc += 1;
    }
    jump + 1..end
}

/// Whether it moves cards, says something, or looks at or displays cards.
pub(super) fn is_an_act(program: &Program, pc: Pc) -> bool {
    match *program.instruction(pc) {
        Instruction::Move(_) => true,
        Instruction::Call { routine, .. } => program.routine(routine).is_move,
        Instruction::Say(_) => program.directions.cue(pc).is_none(),
        _ => matches!(
            program.directions.cue(pc),
            Some(Cue::Display(_) | Cue::Learn { how: Learning::Note, .. })
        ),
    }
}
