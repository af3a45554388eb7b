//! What a loop does with the variables that it carries from one round to the next.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::instruction::{Instruction, Operand, Pc, Register};
use super::program::{Loop, Program};
use crate::resolve::RoutineId;
use crate::syntax::tree::Arithmetic;

/// Where a value goes in the rest of a round, as it is or worked into another.
struct Flow {
    /// The variables that carry it into the next round.
    carriers: Vec<Register>,
    /// Nothing else is done with it on the way, but to take its remainder or to say it.
    is_only_added: bool,
}

impl Program {
    /// A variable that an instruction adds to, if the `while` or `repeat any` around it does no
    /// more than that. The sum may pass through other registers, as in `n = n + a + b`.
    pub(crate) fn tally_at(&self, pc: Pc) -> Option<(RoutineId, Register)> {
        let body = self.body_of(self.loops_around(pc).find(|it| it.open_ended)?)?;
        let is_a_tally = |&register: &Register| {
            let sum = self.instruction(pc).overwrites();
            sum.is_some_and(|sum| self.flow(sum, pc + 1, &body).carriers.contains(&register))
                && self.flow(register, body.start, &body).is_only_added
        };
        Some((self.site(pc).routine, self.addends(pc).find(is_a_tally)?))
    }

    /// Whether the value that some code leaves in a register is better forced than kept lazy, since
    /// it goes into a variable that its loop will need again. The loop may test that variable, mix
    /// the cards, or work it into the next such value, as `n = if a then n + 1 else n` does.
    pub(crate) fn feeds_back(&self, code: Range<Pc>, result: Register) -> bool {
        let Some(body) = self.loops_around(code.start).next().and_then(|it| self.body_of(it))
        else {
            return false;
        };
        let mixes = |pc| matches!(self.instruction(pc), Instruction::Move(it) if it.mixes());
        self.flow(result, code.end, &body).carriers.into_iter().any(|variable| {
            code.clone().any(|pc| self.registers_read(pc).contains(&variable))
                || !self.flow(variable, body.start, &body).is_only_added
                || body.clone().any(mixes)
        })
    }

    /// The registers that an instruction adds or subtracts.
    pub(crate) fn addends(&self, pc: Pc) -> impl Iterator<Item = Register> {
        let is_a_sum = matches!(
            self.instruction(pc),
            Instruction::Arithmetic { how: Arithmetic::Add | Arithmetic::Subtract, .. }
        );
        self.registers_read(pc).iter().copied().filter(move |_| is_a_sum)
    }

    /// From its head to the jump back. `None` if a slice has left that out.
    fn body_of(&self, around: &Loop) -> Option<Range<Pc>> {
        Some(*self.instruction(around.end).successors(around.end).first()?..around.end)
    }

    /// Of the value that a register has before the instruction at `start`.
    fn flow(&self, register: Register, start: Pc, body: &Range<Pc>) -> Flow {
        let mut flow = Flow { carriers: Vec::new(), is_only_added: true };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![(start, register)]);
        while let Some((pc, holder)) = pending.pop() {
            if !self.live_before(pc).any(|it| it == holder) || !seen.insert((pc, holder)) {
                continue;
            } else if !body.contains(&pc) {
                flow.carriers.extend((pc == body.end).then_some(holder));
                continue;
            }
            let instruction = self.instruction(pc);
            let passed_to = match *instruction {
                _ if !instruction.reads().contains(&Operand::Register(holder)) => None,
                Instruction::Copy { to, .. }
                | Instruction::Keep { to, .. }
                | Instruction::Arithmetic {
                    to, how: Arithmetic::Add | Arithmetic::Subtract, ..
                } => Some(to),
                Instruction::Arithmetic { how: Arithmetic::Modulo, .. }
                | Instruction::Text { .. }
                | Instruction::List { .. } => None,
                _ => {
                    flow.is_only_added = false;
                    instruction.overwrites()
                }
            };
            let kept = Some(holder).filter(|&it| instruction.overwrites() != Some(it));
            for next in instruction.successors(pc) {
                pending.extend(kept.into_iter().chain(passed_to).map(|it| (next, it)));
            }
        }
        flow
    }
}
