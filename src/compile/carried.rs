//! What a loop does with the variables that it carries from one round to the next.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::instruction::{Instruction, Operand, Pc, Register};
use super::program::Program;
use crate::resolve::RoutineId;
use crate::syntax::tree::Arithmetic;

impl Program {
    /// A variable that an instruction adds to or subtracts from, if that makes its new value, and
    /// the `while` or `repeat any` around it does nothing else with it but to take its remainder or
    /// say it. The sum may pass through other registers, as in `n = n + a + b`.
    pub(crate) fn tally_at(&self, pc: Pc) -> Option<(RoutineId, Register)> {
        let end = self.loops_around(pc).find(|it| it.open_ended)?.end;
        let body = *self.instruction(end).successors(end).first()?..end;
        let is_a_tally = |&register: &Register| {
            self.live_before(body.start).any(|it| it == register)
                && self.carriers(register, body.start, &body).is_some()
                && self
                    .instruction(pc)
                    .overwrites()
                    .and_then(|sum| self.carriers(sum, pc + 1, &body))
                    .is_some_and(|it| it.contains(&(end, register)))
        };
        let register = self.addends(pc).find(is_a_tally)?;
        Some((self.site(pc).routine, register))
    }

    /// Whether some code in a loop reads a variable that its statement goes on to set.
    pub(crate) fn feeds_back(&self, code: Range<Pc>) -> bool {
        let statement = self.statement_around(code.start);
        let is_set = |&variable: &Register| {
            self.live_before(statement.start).any(|it| it == variable)
                && (code.start..statement.end)
                    .any(|pc| self.instruction(pc).overwrites() == Some(variable))
        };
        self.loops_around(code.start).next().is_some()
            && code.clone().flat_map(|pc| self.registers_read(pc)).any(is_set)
    }

    /// The registers that an instruction adds or subtracts.
    pub(crate) fn addends(&self, pc: Pc) -> impl Iterator<Item = Register> {
        let is_a_sum = matches!(
            self.instruction(pc),
            Instruction::Arithmetic { how: Arithmetic::Add | Arithmetic::Subtract, .. }
        );
        self.registers_read(pc).iter().copied().filter(move |_| is_a_sum)
    }

    /// Each instruction of a round from `start` on, with each register that may then hold the value
    /// of this one, plus or minus something. `None` if anything else is done with such a value.
    fn carriers(
        &self,
        register: Register,
        start: Pc,
        body: &Range<Pc>,
    ) -> Option<FxHashSet<(Pc, Register)>> {
        let (mut carriers, mut pending) = (FxHashSet::default(), vec![(start, register)]);
        while let Some((pc, carrier)) = pending.pop() {
            if !carriers.insert((pc, carrier)) || !body.contains(&pc) {
                continue;
            }
            let instruction = self.instruction(pc);
            let passed_to = match *instruction {
                _ if !instruction.reads().contains(&Operand::Register(carrier)) => None,
                Instruction::Copy { to, .. }
                | Instruction::Keep { to, .. }
                | Instruction::Arithmetic {
                    to, how: Arithmetic::Add | Arithmetic::Subtract, ..
                } => Some(to),
                Instruction::Arithmetic { how: Arithmetic::Modulo, .. }
                | Instruction::Text { .. }
                | Instruction::List { .. } => None,
                _ => return None,
            };
            let kept = Some(carrier).filter(|&it| instruction.overwrites() != Some(it));
            for next in instruction.successors(pc) {
                pending.extend(kept.into_iter().chain(passed_to).map(|it| (next, it)));
            }
        }
        Some(carriers)
    }
}
