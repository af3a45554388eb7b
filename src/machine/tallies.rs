//! Tallies: numbers that a loop only adds to, kept off the state once they have grown.
//!
//! Counting the tosses until heads makes every round a new state. So past a cap, a state keeps only
//! the count's remainder, and each edge tells what it adds, as a reward does in a probabilistic
//! model checker. A question that this can't answer asks for a higher cap or a finer remainder.

use std::sync::Arc;

use dashu_base::Gcd;
use itertools::Itertools;

use super::context::Operation;
use super::evaluate::{arithmetic, compare_numbers};
use super::event::{Event, Progress, done, stop};
use super::run::Machine;
use super::state::Caller;
use super::value::Value;
use crate::compile::{Function, Instruction, Operand, Register, RoutineId, Test};
use crate::symbolic::{Counter, LARGEST_STEP, Plain, Refinement, Reward, Tally};
use crate::syntax::tree::{Arithmetic, Comparison};

/// What it takes to look for a tally among an instruction's operands.
const STEPS_TO_LOOK: usize = 4;

impl Machine<'_> {
    /// Runs the instruction at hand if it reads a tally, and gives whether it has.
    pub(super) fn execute_on_a_tally(&mut self) -> Progress<bool> {
        let (program, pc) = (self.program(), self.state.pc);
        let instruction = program.instruction(pc);
        self.context.spend(STEPS_TO_LOOK)?;
        // The sum may be stored while it is in another register, which is no counter.
        let is_passed_on = |it| {
            instruction.overwrites() != Some(it)
                && self.counter_of((program.site(pc).routine, it)).is_some()
        };
        if program.addends(pc).any(is_passed_on) && program.loops_around(pc).next().is_some() {
            ask!(self.abstract_counters()?);
        }
        let tally =
            |it: &Operand| if let Value::Tally(it) = self.read(*it) { Some(**it) } else { None };
        let Some(mut tally) = instruction.reads().iter().find_map(tally) else {
            // A lazy sum would carry the whole count in its constant.
            if program.addends(pc).any(|it| self.read(Operand::Register(it)).is_lazy())
                && self.is_counting()
            {
                ask!(self.force_each_operand(Value::is_lazy, None)?);
            }
            return done(false);
        };
        let mut wanted = self.counters[tally.counter];
        let (how, left, right) = match *instruction {
            Instruction::Copy { .. }
            | Instruction::Keep { .. }
            | Instruction::Call { .. }
            | Instruction::Given { .. }
            | Instruction::Return(_) => return done(false),
            // Patter makes a list of what it says, and drops it.
            Instruction::List { to, .. }
                if let Instruction::Keep { to: kept, .. } = *program.instruction(pc + 1)
                    && !program.live_before(pc + 2).any(|it| it == to || it == kept) =>
            {
                return done(false);
            }
            Instruction::Odds { claim, .. } => {
                self.state.pc += 1;
                return stop(Event::Tallied(claim, Vec::new(), tally.into()));
            }
            // The keys of a table, and then its value.
            Instruction::List { ref items, .. }
                if let Instruction::Odds { claim, .. } = *program.instruction(pc + 1)
                    && program.claims[claim as usize].kind.keys().len() + 1 == items.len()
                    && let [keys @ .., _] = &items[..]
                    && !keys.is_empty()
                    && !keys.iter().any(|&key| matches!(self.read(key), Value::Tally(_))) =>
            {
                let mut values = Vec::<Plain>::new();
                for &key in keys {
                    values.push(ask!(self.eval().plain(self.read(key))?));
                }
                self.state.pc += 2;
                return stop(Event::Tallied(claim, values, tally.into()));
            }
            Instruction::Arithmetic { how, left, right, .. } => {
                (Operation::Arithmetic(how), left, right)
            }
            Instruction::Function {
                function: function @ (Function::Min | Function::Max),
                ref arguments,
                ..
            } => (Operation::Function(function), arguments[0], arguments[1]),
            Instruction::Compare { how, left, right, .. }
            | Instruction::Branch { test: Test::Compare { how, left, right }, .. } => {
                (Operation::Compare(how), left, right)
            }
            _ => return refine(wanted),
        };
        ask!(self.force_each_operand(Value::is_lazy, None)?);
        let (number, is_first) = match (self.read(left), self.read(right)) {
            (Value::Tally(_), &Value::Number(number)) => (number, true),
            (&Value::Number(number), Value::Tally(_)) => (number, false),
            // A tally that is past a list's furthest entry is not in it.
            (Value::Tally(_), Value::List(list))
                if matches!(how, Operation::Compare(Comparison::In | Comparison::NotIn))
                    && list.len() as i64 <= self.context.inquirer.tuning.highest_cap =>
            {
                let numbers: Result<Vec<_>, _> =
                    (0..list.len()).map(|at| list.get(at).number()).collect();
                let furthest = numbers
                    .into_iter()
                    .flatten()
                    .max_by_key(|&it| i128::from(it) * i128::from(tally.period));
                let Some(furthest) = furthest else { return refine(wanted) };
                (furthest, true)
            }
            (Value::Tally(one), Value::Tally(other))
                if how == Operation::Arithmetic(Arithmetic::Add) =>
            {
                // A question about the sum raises the lower cap.
                let cap = |it: &Tally| self.counters[it.counter].cap;
                let sum =
                    if cap(one) <= cap(other) { one.plus(**other) } else { other.plus(**one) };
                let Some(sum) = sum else { return refine(wanted) };
                tally = sum;
                (0, true)
            }
            _ => return refine(wanted),
        };
        let (left, right) =
            if is_first { (tally.representative, number) } else { (number, tally.representative) };
        let mapped = |scale, offset| tally.mapped(scale, offset).map(|it| Value::Tally(it.into()));
        let result = match how {
            Operation::Arithmetic(Arithmetic::Add) => mapped(1, number),
            Operation::Arithmetic(Arithmetic::Subtract) if is_first => {
                mapped(1, number.saturating_neg())
            }
            Operation::Arithmetic(Arithmetic::Subtract) => mapped(-1, number),
            Operation::Arithmetic(Arithmetic::Multiply) => mapped(number, 0),
            Operation::Arithmetic(Arithmetic::Modulo)
                if is_first && (1..LARGEST_STEP as i64).contains(&number) =>
            {
                let lacking = number / tally.period.unsigned_abs().gcd(number as u64) as i64;
                if lacking > 1 {
                    wanted.modulus = wanted.modulus.saturating_mul(lacking);
                    return stop(Event::Refine(Refinement::Counter(wanted)));
                }
                Some(Value::Number(arithmetic(Arithmetic::Modulo, left, right)?))
            }
            Operation::Compare(how) if tally.is_past(number) => Some(Value::Bool(
                compare_numbers(how, left, right).unwrap_or(how == Comparison::NotIn),
            )),
            Operation::Function(function) if tally.is_past(number) => {
                let is_kept = (tally.representative < number) == (function == Function::Min);
                if is_kept { mapped(1, 0) } else { Some(Value::Number(number)) }
            }
            Operation::Compare(_) | Operation::Function(_) => {
                let gap =
                    number.abs_diff(tally.representative) / tally.period.unsigned_abs().max(1);
                wanted.cap = wanted.cap.max((wanted.cap + 1).saturating_add_unsigned(gap) / 2);
                None
            }
            _ => None,
        };
        self.state.pc = match (result, instruction) {
            (None, _) => return refine(wanted),
            (Some(result), &Instruction::Branch { when, target, .. }) => {
                if result.truth()? == when { target } else { pc + 1 }
            }
            (Some(result), _) => {
                self.register(instruction.overwrites().expect("it has a result")).put(result);
                pc + 1
            }
        };
        done(true)
    }

    /// Leaves of each counter what a state keeps.
    pub(super) fn abstract_counters(&mut self) -> Progress<()> {
        let frames = self.state.frames().collect_vec();
        for index in self.state.live_registers(self.program()).collect_vec() {
            let Caller { pc, base } = frames[frames.partition_point(|it| it.base <= index) - 1];
            let own =
                self.counter_of((self.program().site(pc).routine, (index - base) as Register));
            let tally = match (&self.state.registers[index], own) {
                (Value::Tally(tally), _) => **tally,
                (&Value::Number(representative), Some(counter))
                    if (self.counters[counter].cap as u64 + 1..LARGEST_STEP)
                        .contains(&representative.unsigned_abs()) =>
                {
                    let reward = Reward { source: None, scale: 0, offset: representative };
                    Tally {
                        counter,
                        representative,
                        period: 0,
                        is_bounded: true,
                        reward,
                        addend: None,
                    }
                }
                _ => continue,
            };
            let counter @ Counter { cap, modulus, .. } = self.counters[tally.counter];
            if tally.addend.is_some() {
                return refine(counter);
            } else if ![0, modulus].contains(&tally.period) {
                // A multiple stays one, so a loop that multiplies comes to no state twice.
                continue;
            }
            let is_bounded = tally.least().is_some_and(|least| least > cap);
            let first = if is_bounded { cap + 1 } else { 0 };
            let representative = first + (tally.representative - first).rem_euclid(modulus);
            let tally = Tally { representative, period: modulus, is_bounded, ..tally };
            self.state.registers[index] = Value::Tally(Arc::new(tally));
        }
        done(())
    }

    /// Of the tallies of the state at hand, in their order.
    pub(crate) fn rewards(&self) -> Box<[Reward]> {
        let reward = |it: &Value| if let Value::Tally(it) = it { Some(it.reward) } else { None };
        let rewards = || self.state.live_values(self.program()).filter_map(reward).collect();
        if self.counters.is_empty() { Box::default() } else { rewards() }
    }

    /// Whether the statement at hand adds something to a counter, or sets one.
    fn is_counting(&self) -> bool {
        let (program, routine) = (self.program(), self.program().site(self.state.pc).routine);
        let touched = |pc| program.addends(pc).chain(program.instruction(pc).overwrites());
        let mut registers = program.statement_around(self.state.pc).flat_map(touched);
        registers.any(|it| self.counter_of((routine, it)).is_some())
    }

    fn counter_of(&self, register: (RoutineId, Register)) -> Option<usize> {
        self.counters.iter().position(|it| it.register == register)
    }
}

/// Asks for a higher cap.
fn refine<T>(counter: Counter) -> Progress<T> {
    stop(Event::Refine(counter.raised()))
}
