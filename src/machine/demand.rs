//! When lazy values must be forced, and their canonical form between steps.

use super::context::Mode;
use super::event::{Progress, done};
use super::run::Machine;
use super::value::Value;
use crate::compile::{Instruction, Operand};

impl Machine<'_> {
    /// Forces, in their registers, the operands that an instruction can't take lazily. Then the
    /// instruction itself needs to know nothing of lazy values.
    #[inline]
    pub(super) fn force_operands(&mut self, instruction: &Instruction) -> Progress<()> {
        if !self.may_hold_lazy_values() {
            return done(());
        }
        self.force_each_operand(instruction)
    }

    #[inline(never)]
    fn force_each_operand(&mut self, instruction: &Instruction) -> Progress<()> {
        use Instruction::*;
        let (whole, spared) = match *instruction {
            Move(_) | Range { .. } | Rounds { .. } | NumberedPile { .. } | Deduce { .. } => {
                (true, None)
            }
            Find { .. } | FindStack(_) => (true, None),
            Slice { list, .. } => (true, Some(list)),
            // These pass entries on without looking at them, so they need only the list's order.
            List { .. } | Walk { .. } | Choose { .. } | Fold { .. } | Feed { .. } => (false, None),
            // The cards are about to leave the table.
            Deck(_) => return self.mover().force_variables(|_, _| true),
            Round { .. } | Again { .. } => return self.force_growing_sums(),
            _ => return done(()),
        };
        for operand in instruction.reads().into_iter().filter(|&operand| Some(operand) != spared) {
            let (Operand::Register(register), value) = (operand, self.read(operand)) else {
                continue;
            };
            if if whole { value.is_lazy() } else { matches!(value, Value::Arranged(..)) } {
                *self.register(register) = ask!(self.eval().forced_deeply(value)?);
            }
        }
        done(())
    }

    /// Otherwise a loop that has few states with real cards could have endlessly many lazy ones.
    fn force_growing_sums(&mut self) -> Progress<()> {
        ask!(self.simplify()?);
        self.mover().force_variables(|_, value| value.holds_a_grown_sum())
    }

    /// Replaces each lazy value that is settled by what it is, so that it lets go of its card.
    pub(super) fn simplify(&mut self) -> Progress<()> {
        if self.may_hold_lazy_values() {
            for index in self.state.lazy_registers(self.context.program) {
                self.state.registers[index] =
                    ask!(self.eval().simplified(&self.state.registers[index])?);
            }
        }
        done(())
    }

    #[inline]
    fn may_hold_lazy_values(&self) -> bool {
        self.context.mode != Mode::Plain
    }
}
