//! `value(c) mod 2` asks an unknown card for the remainder, and not for its value.
//!
//! The instructions after a look are read for as long as each uses up the number that the last one made. Any value
//! that takes them to the same result will then do for the card's own.

use smallvec::SmallVec;

use super::{arithmetic, compare_numbers};
use crate::cards::Face;
use crate::compile::{Feature, Function, Instruction, Operand, Register, Test};
use crate::machine::pack::Question;
use crate::machine::{Interrupt, Machine, Mode, Value};
use crate::syntax::tree::Arithmetic::{self, Add, Modulo, Multiply, Subtract};
use crate::syntax::tree::Comparison;

const MOST_STEPS: usize = 8;

/// One instruction, as a function of the number that is passed along.
struct Step {
    operation: Operation,
    /// `None` stands for that number.
    operands: [Option<i64>; 2],
    /// Its other operand may differ the next time round.
    varies: bool,
}

#[derive(Clone, Copy)]
enum Operation {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Min,
    Max,
}

impl Step {
    /// `None` where the instruction would fail.
    fn apply(&self, number: i64) -> Option<i64> {
        let [left, right] = self.operands.map(|operand| operand.unwrap_or(number));
        match self.operation {
            Operation::Arithmetic(how) => arithmetic(how, left, right).ok(),
            Operation::Compare(how) => compare_numbers(how, left, right).map(i64::from),
            Operation::Min => Some(left.min(right)),
            Operation::Max => Some(left.max(right)),
        }
    }

    fn is_any_of(&self, operations: &[Arithmetic]) -> bool {
        matches!(self.operation, Operation::Arithmetic(how) if operations.contains(&how))
    }
}

/// The steps that group the values alike every time. Groups that shift from card to card would overlap, and make more
/// states than the values themselves. Adding a variable doesn't change which values leave the same remainder.
fn steady(steps: &[Step]) -> &[Step] {
    let Some(first) = steps.iter().position(|step| step.varies) else { return steps };
    let shifts = steps[first..].iter().take_while(|step| step.is_any_of(&[Add, Subtract])).count();
    match steps.get(first + shifts) {
        Some(step) if step.is_any_of(&[Modulo]) && !step.varies => &steps[..=first + shifts],
        _ => &steps[..first],
    }
}

impl Machine<'_> {
    /// A feature that is about to be written to a register.
    #[inline(always)]
    pub(in crate::machine) fn look_for(
        &self,
        to: Register,
        feature: Feature,
        of: &Value,
    ) -> Result<Value, Interrupt> {
        let (Feature::Value, &Value::Card(card), Mode::Lazy | Mode::Traced) =
            (feature, of, self.mode)
        else {
            return self.look(feature, of);
        };
        let steps = self.steps_from(to);
        let steps = steady(&steps);
        // These give each value a result of its own, so there is nothing to gain.
        if steps.iter().all(|step| step.is_any_of(&[Add, Subtract, Multiply])) {
            return self.look(feature, of);
        }
        // Results get even codes, and each value that has none an odd code of its own.
        let outcome = |face: Face| {
            let result = steps.iter().try_fold(face.value(), |number, step| step.apply(number));
            result
                .and_then(|result| i32::try_from(result).ok())
                .map_or(2 * face.value() + 1, |small| 2 * i64::from(small))
        };
        Ok(Value::Number(self.ask(card, Question::Test(feature, &outcome))?.face.value()))
    }

    fn steps_from(&self, first: Register) -> SmallVec<[Step; MOST_STEPS]> {
        let (mut steps, mut written) = (SmallVec::new(), SmallVec::<[Register; MOST_STEPS]>::new());
        let mut passed = Some(first);
        for pc in (self.state.pc + 1..).take(MOST_STEPS) {
            let instruction = self.program.instruction(pc);
            let (Some(from), Some((operation, operands))) = (passed, operation(instruction)) else {
                break;
            };
            written.push(from);
            passed = instruction.overwrites();
            let mut onward = instruction
                .successors(pc)
                .into_iter()
                .flat_map(|next| self.program.live_before(next));
            if passed != Some(from) && onward.any(|live| live == from) {
                break;
            }
            let known = |operand| match (operand, self.read(operand)) {
                (Operand::Register(register), _) if written.contains(&register) => {
                    (register == from).then_some(None)
                }
                (_, &Value::Number(number)) => Some(Some(number)),
                _ => None,
            };
            match operands.map(known) {
                [Some(left), Some(right)] if left.is_none() || right.is_none() => {
                    let is_a_variable =
                        |&operand| matches!(operand, Operand::Register(other) if other != from);
                    steps.push(Step {
                        operation,
                        operands: [left, right],
                        varies: operands.iter().any(is_a_variable),
                    })
                }
                _ => break,
            }
        }
        steps
    }
}

fn operation(instruction: &Instruction) -> Option<(Operation, [Operand; 2])> {
    Some(match *instruction {
        Instruction::Arithmetic { how, left, right, .. } => {
            (Operation::Arithmetic(how), [left, right])
        }
        Instruction::Branch { test: Test::Compare { how, feature: None, left, right }, .. } => {
            (Operation::Compare(how), [left, right])
        }
        Instruction::Function { function: Function::Min, ref arguments, .. } => {
            (Operation::Min, [arguments[0], arguments[1]])
        }
        Instruction::Function { function: Function::Max, ref arguments, .. } => {
            (Operation::Max, [arguments[0], arguments[1]])
        }
        _ => return None,
    })
}
