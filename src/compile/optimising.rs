//! The optimising pass: for each instruction, a quicker form of its commonest case.
//!
//! This is quickening (Brunthaler, 2010). Each [`Op`] keeps its instruction's address, and does
//! nothing unless the values are of the kinds that it expects. The instruction itself is then run.
//! So whatever can be seen of a machine that has stopped is as the program was written.

use std::cmp::Ordering;

use super::instruction::{Instruction, Operand, Pc, Register, Test};
use super::program::{Constant, Program};
use crate::resolve::{Feature, Fold, Function, RoutineId};
use crate::syntax::tree::{Arithmetic, Comparison};

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    /// Whether it has a quick case is told from the instruction itself.
    Other,
    /// It has none.
    General,
    Add {
        to: Register,
        left: Register,
        right: Register,
    },
    Subtract {
        to: Register,
        left: Register,
        right: Register,
    },
    AddNumber {
        to: Register,
        left: Register,
        number: i32,
    },
    /// By a positive number.
    Modulo {
        to: Register,
        left: Register,
        number: i32,
    },
    Compare {
        jumps: Orderings,
        left: Register,
        right: Register,
        target: Pc,
    },
    CompareWithNumber {
        jumps: Orderings,
        left: Register,
        number: i32,
        target: Pc,
    },
    /// Of a named pile.
    CardAt {
        to: Register,
        pile: u32,
        position: Register,
    },
    SizeOf {
        to: Register,
        pile: u32,
    },
    Look {
        to: Register,
        feature: Feature,
        of: Register,
    },
    /// The head of a loop, or the jump back to it, which then does the head's work too.
    Next {
        is_a_jump: bool,
        to: Register,
        walk: Register,
        head: Pc,
        exit: Pc,
    },
    /// A call of a pure function of one value, which may be known for that card's face.
    Formula {
        to: Register,
        routine: RoutineId,
        argument: Register,
    },
    /// A function's call of itself, whose value it returns. `only` is its argument, if it has one.
    TailCall {
        only: Option<Register>,
        start: Pc,
    },
    Copy {
        to: Register,
        from: Register,
    },
    /// Of a register in its own place, which is nothing to do unless it holds a pile.
    Keep(Register),
    /// To a list that is being made.
    Feed {
        total: Register,
        entry: Register,
    },
    /// Whether a number lies in a range.
    Within {
        when: bool,
        number: Register,
        first: i16,
        last: i16,
        target: Pc,
    },
    Return(Operand),
}

/// A set of the three ways in which two numbers can compare.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orderings(u8);

impl Orderings {
    /// Those for which a comparison comes out as `when`.
    fn of(how: Comparison, when: bool) -> Option<Self> {
        let holds = match how {
            Comparison::Less => 0b001,
            Comparison::Equal => 0b010,
            Comparison::Greater => 0b100,
            Comparison::AtMost => 0b011,
            Comparison::NotEqual => 0b101,
            Comparison::AtLeast => 0b110,
            Comparison::In | Comparison::NotIn => return None,
        };
        Some(Self(if when { holds } else { !holds }))
    }

    /// Whether it asks only if two values are equal.
    #[inline(always)]
    pub(crate) fn is_symmetric(self) -> bool {
        self.contains(Ordering::Less) == self.contains(Ordering::Greater)
    }

    #[inline(always)]
    pub(crate) fn contains(self, ordering: Ordering) -> bool {
        self.0 >> (ordering as i8 + 1) & 1 == 1
    }
}

impl Program {
    /// One for each instruction.
    #[inline]
    pub(crate) fn ops(&self) -> &[Op] {
        self.ops.get_or_init(|| (0..self.code.len() as Pc).map(|pc| self.op(pc)).collect())
    }

    fn op(&self, pc: Pc) -> Op {
        use Operand::Register as R;
        let constant = |operand| match operand {
            Operand::Constant(index) => Some(&self.constants[index as usize]),
            R(_) => None,
        };
        let number = |operand| match constant(operand)? {
            &Constant::Number(number) => i32::try_from(number).ok().filter(|&it| it > i32::MIN),
            _ => None,
        };
        match *self.instruction(pc) {
            Instruction::Arithmetic { to, how, left: R(left), right } => {
                match (how, right, number(right)) {
                    (Arithmetic::Add, R(right), _) => Op::Add { to, left, right },
                    (Arithmetic::Subtract, R(right), _) => Op::Subtract { to, left, right },
                    (Arithmetic::Add, _, Some(number)) => Op::AddNumber { to, left, number },
                    (Arithmetic::Subtract, _, Some(it)) => Op::AddNumber { to, left, number: -it },
                    (Arithmetic::Modulo, _, Some(number @ 1..)) => Op::Modulo { to, left, number },
                    _ => Op::Other,
                }
            }
            Instruction::Branch {
                test: Test::Compare { how, left: R(left), right },
                when,
                target,
            } if let Some(jumps) = Orderings::of(how, when) => match (right, number(right)) {
                (R(right), _) => Op::Compare { jumps, left, right, target },
                (_, Some(number)) => Op::CompareWithNumber { jumps, left, number, target },
                _ => Op::Other,
            },
            Instruction::Index { to, list, index: R(position) }
                if let Some(&Constant::Pile(pile)) = constant(list) =>
            {
                Op::CardAt { to, pile, position }
            }
            Instruction::Function { to, function: Function::Size, ref arguments }
                if let Some(&Constant::Pile(pile)) = constant(arguments[0]) =>
            {
                Op::SizeOf { to, pile }
            }
            Instruction::Look { to, feature, of: R(of) } => Op::Look { to, feature, of },
            Instruction::Copy { to, from: R(from) } => Op::Copy { to, from },
            Instruction::Keep { to, from } if from == R(to) => Op::Keep(to),
            Instruction::Feed { total, fold: Fold::List | Fold::Sort, entry: R(entry), .. } => {
                Op::Feed { total, entry }
            }
            Instruction::Branch {
                test:
                    Test::Compare {
                        how: how @ (Comparison::In | Comparison::NotIn),
                        left: R(number),
                        right,
                    },
                when,
                target,
            } if let Some(&Constant::Range(first, last)) = constant(right)
                && let (Ok(first), Ok(last)) = (first.try_into(), last.try_into()) =>
            {
                Op::Within { when: when == (how == Comparison::In), number, first, last, target }
            }
            Instruction::Next { to, walk, target: exit } => {
                Op::Next { is_a_jump: false, to, walk, head: pc, exit }
            }
            Instruction::Jump { target: head }
                if let Instruction::Next { to, walk, target: exit } = *self.instruction(head) =>
            {
                Op::Next { is_a_jump: true, to, walk, head, exit }
            }
            Instruction::Call { to: Some(to), routine, ref arguments }
                if !self.routine(routine).is_move =>
            {
                let is_returned = matches!(*self.instruction(pc + 1), Instruction::Return(Some(R(it))) if it == to);
                let called = self.routine(routine);
                match arguments[..] {
                    [R(argument)] if called.is_formula() => Op::Formula { to, routine, argument },
                    _ if is_returned
                        && routine == self.site(pc).routine
                        && !called.is_formula() =>
                    {
                        Op::TailCall
                    }
                }
            }
            Instruction::Return(Some(value)) => Op::Return(value),
            Instruction::Copy { .. }
            | Instruction::Keep { .. }
            | Instruction::Arithmetic { .. }
            | Instruction::Compare { .. }
            | Instruction::Branch { .. }
            | Instruction::Jump { .. }
            | Instruction::Index { .. }
            | Instruction::List { .. }
            | Instruction::Function { .. }
            | Instruction::Walk { .. }
            | Instruction::Finish { .. } => Op::Other,
            _ => Op::General,
        }
    }
}
