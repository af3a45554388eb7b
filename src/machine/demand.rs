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
        use Instruction::*;
        if !self.may_hold_lazy_values() {
            return done(());
        }
        let is_arranged = |value: &Value| matches!(value, Value::Arranged(..));
        let (is_forced, spared): (fn(&Value) -> bool, _) = match *instruction {
            Move(_) | Range { .. } | Rounds { .. } | NumberedPile { .. } => (Value::is_lazy, None),
            Deduce { .. } | Find { .. } | FindStack(_) => (Value::is_lazy, None),
            Slice { list, .. } => (Value::is_lazy, Some(list)),
            // These pass entries on without looking at them, so they need only the list's order.
            List { .. } | Choose { .. } | Fold { .. } => (is_arranged, None),
            Feed { entry, .. } if is_arranged(self.read(entry)) => (is_arranged, None),
            Decide(ref decision) => {
                ask!(self.force_each_operand(instruction, Value::is_lazy, Some(decision.list))?);
                (is_arranged, None)
            }
            // The cards are about to leave the table.
            Deck(_) => return self.mover().force_variables(|_, _| true),
            Round { .. } | Again { .. } => return self.force_growing_sums(),
            _ => return done(()),
        };
        self.force_each_operand(instruction, is_forced, spared)
    }

    #[inline(never)]
    fn force_each_operand(
        &mut self,
        instruction: &Instruction,
        is_forced: fn(&Value) -> bool,
        spared: Option<Operand>,
    ) -> Progress<()> {
        for operand in instruction.reads().into_iter().filter(|&operand| Some(operand) != spared) {
            if let (Operand::Register(register), value) = (operand, self.read(operand))
                && is_forced(value)
            {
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
