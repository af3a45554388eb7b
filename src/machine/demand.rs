//! When lazy values must be forced, and their canonical form between steps.

use super::context::Mode;
use super::evaluate::Evaluator;
use super::event::{Progress, done};
use super::run::Machine;
use super::value::Value;
use crate::base::tuning::Mechanisms;
use crate::compile::{Instruction, Operand, Walking};

impl Machine<'_> {
    /// Forces, in their registers, the operands that an instruction can't take lazily. Then the
    /// instruction itself needs to know nothing of lazy values.
    #[inline]
    pub(super) fn force_operands(&mut self, instruction: &Instruction) -> Progress<()> {
        use Instruction::*;
        if !self.may_hold_lazy_values() {
            return done(());
        }
        if matches!(instruction, Move(action) if self.eval().lazy_transfer(action).is_some()) {
            return done(());
        } else if self.state.pack.has_stretches() {
            ask!(self.expose_operands(instruction)?);
        }
        let is_arranged = |value: &Value| matches!(value, Value::Arranged(..));
        let (is_forced, spared): (fn(&Value) -> bool, _) = match *instruction {
            Move(_) | Range { .. } | Rounds { .. } | NumberedPile { .. } => (Value::is_lazy, None),
            Deduce { .. } | Find { .. } | FindStack(_) => (Value::is_lazy, None),
            Slice { list, .. } => (Value::is_lazy, Some(list)),
            // These pass entries on without looking at them, so they need only the list's order.
            List { .. } | Choose { .. } | Fold { .. } => (is_arranged, None),
            // A loop in order needs all of a sorted list, and the next loop needn't sort it again.
            Walk { walking: Walking::InOrder, .. } => (is_arranged, None),
            Feed { entry, .. } if is_arranged(self.read(entry)) => (is_arranged, None),
            Decide(ref decision) => {
                ask!(self.force_each_operand(Value::is_lazy, Some(decision.list))?);
                (is_arranged, None)
            }
            // The cards are about to leave the table.
            Deck(_) => return self.force_variables(|_, _| true),
            Finish { total, .. } if self.read(Operand::Register(total)).is_lazy() => {
                return self.settle_selection(total);
            }
            Round { .. } | Again { .. } => return self.force_growing_sums(),
            _ => return done(()),
        };
        self.force_each_operand(is_forced, spared)
    }

    /// Those of the instruction at hand that are lazy.
    #[inline]
    pub(super) fn force_each_operand(
        &mut self,
        is_forced: fn(&Value) -> bool,
        spared: Option<Operand>,
    ) -> Progress<()> {
        for &register in self.program().registers_read(self.state.pc) {
            let operand = Operand::Register(register);
            let value = self.read(operand);
            if value.is_lazy() && is_forced(value) && Some(operand) != spared {
                *self.register(register) = ask!(self.eval().forced_deeply(value)?);
            }
        }
        done(())
    }

    /// Forces those of the live variables that hold lazy values and are `wanted`.
    pub(super) fn force_variables(
        &mut self,
        wanted: impl Fn(Evaluator, &Value) -> bool,
    ) -> Progress<()> {
        for index in self.state.lazy_registers(self.context.program) {
            let (eval, value) = (self.eval(), &self.state.registers[index]);
            if wanted(eval, value) {
                self.state.registers[index] = ask!(eval.forced_deeply(value)?);
            }
        }
        done(())
    }

    /// Otherwise a loop that has few states with real cards could have endlessly many lazy ones.
    fn force_growing_sums(&mut self) -> Progress<()> {
        if self.state.lazy_registers(self.context.program).is_empty() {
            return done(());
        }
        ask!(self.simplify()?);
        self.force_variables(|_, value| value.holds_a_grown_sum())
    }

    /// Replaces each lazy value that is settled by what it is, so that it lets go of its card.
    pub(super) fn simplify(&mut self) -> Progress<()> {
        if !(self.state.pack.riffles.is_empty() || self.state.pack.urns.is_empty())
            && self.context.inquirer.allowed.contains(Mechanisms::SELECTIONS)
        {
            let held = self.eval().held_cards();
            self.state.pack.remix(&held);
        }
        if self.may_hold_lazy_values() {
            for index in self.state.lazy_registers(self.context.program) {
                self.state.registers[index] =
                    ask!(self.eval().simplified(&self.state.registers[index])?);
            }
        }
        if self.counters.is_empty() { done(()) } else { self.abstract_counters() }
    }

    #[inline]
    fn may_hold_lazy_values(&self) -> bool {
        self.context.mode != Mode::Plain
    }
}
