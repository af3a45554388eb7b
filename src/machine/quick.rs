//! The inner loop: the commonest cases of the commonest instructions, on known values.
//!
//! Each does what the general instruction would, or else nothing. None can fail or ask a question.
//! A function changes only its own registers, so it is run in line, with no frame and with its tail
//! calls as jumps. If it comes to anything else, that run is dropped and the call is made for real.

use smallvec::SmallVec;

use super::evaluate::{Known, arithmetic};
use super::run::{Machine, RoutineMemo};
use super::state::State;
use super::value::Value;
use crate::base::limits;
use crate::base::tuning::Mechanisms;
use crate::compile::{
    Feature, Fold, Function, Instruction, Op, Operand, Pc, Program, Register, RoutineId, Test,
    Walking,
};

/// The budget is consulted after so many steps at the latest.
const LONGEST_RUN: u64 = 1 << 14;
/// Functions that are run in line nest on Rust's own stack.
const DEEPEST: usize = 24;

impl Machine<'_> {
    /// Goes on as far as the first instruction that needs the general machine. Gives the steps.
    #[inline]
    pub(super) fn run_quickly(&mut self) -> usize {
        if matches!(self.program().ops()[self.state.pc as usize], Op::General) {
            return 0;
        }
        let State { pc, base, top, callers, registers, table, pack, .. } = &mut self.state;
        let (context, program) = (&self.context, self.context.program);
        let mut quick = Quick {
            ops: program.ops(),
            program,
            constants: context.constants,
            known: Known { table, pack },
            memos: &mut self.memos,
            stops_at: &self.stops_at,
            stops_after_loops: context.inquirer.allowed.contains(Mechanisms::ANY_ORDER),
            steps: 0,
            allowance: context.inquirer.fuel.left().min(LONGEST_RUN),
            calls: callers.len(),
            depth: 0,
        };
        *pc = quick.run(&mut registers[*base..], *top - *base, *pc);
        quick.steps as usize
    }
}

struct Quick<'a> {
    ops: &'a [Op],
    program: &'a Program,
    constants: &'a [Value],
    known: Known<'a>,
    memos: &'a mut [RoutineMemo],
    stops_at: &'a fixedbitset::FixedBitSet,
    stops_after_loops: bool,
    steps: u64,
    allowance: u64,
    /// The calls that are under way, as they are written.
    calls: usize,
    /// How many functions are being run in line.
    depth: usize,
}

impl Quick<'_> {
    /// The routine has the first `size` registers. Gives the first instruction that it has not run.
    #[inline(never)]
    fn run(&mut self, registers: &mut [Value], size: usize, mut pc: Pc) -> Pc {
        let ops = self.ops;
        while let Some(next) = self.step(&ops[pc as usize], registers, size, pc) {
            pc = next;
        }
        pc
    }

    #[inline(always)]
    fn step(&mut self, op: &Op, registers: &mut [Value], size: usize, pc: Pc) -> Option<Pc> {
        let read = |register: Register| &registers[register as usize];
        let number =
            |register| if let Value::Number(it) = *read(register) { Some(it) } else { None };
        let (to, result) = match *op {
            Op::Add { to, left, right }
                if let (Some(left), Some(right)) = (number(left), number(right)) =>
            {
                (to, left.checked_add(right)?)
            }
            Op::Subtract { to, left, right } => (to, number(left)?.checked_sub(number(right)?)?),
            Op::AddNumber { to, left, number: it } => (to, number(left)?.checked_add(it.into())?),
            Op::Modulo { to, left, number: it } => {
                (to, number(left)?.checked_rem_euclid(it.into())?)
            }
            Op::Compare { jumps, left, right, target } => {
                let ordering = match (read(left), read(right)) {
                    (Value::Number(left), Value::Number(right)) => left.cmp(right),
                    (left, right)
                        if jumps.is_symmetric()
                            && let Some(is_equal) = self.known.equal(left, right) =>
                    {
                        true.cmp(&is_equal)
                    }
                    _ => return None,
                };
                return Some(if jumps.contains(ordering) { target } else { pc + 1 });
            }
            Op::CompareWithNumber { jumps, left, number: it, target } => {
                return Some(if jumps.contains(number(left)?.cmp(&it.into())) {
                    target
                } else {
                    pc + 1
                });
            }
            Op::CardAt { to, pile, position } => {
                let card = self.known.card_at(self.known.named(pile)?, number(position)?)?;
                registers[to as usize].set_card(card);
                return Some(pc + 1);
            }
            Op::SizeOf { to, pile } => (to, self.known.named(pile)?.len() as i64),
            Op::Look { to, feature, of } => {
                let face = self.known.face(read(of))?;
                match feature {
                    Feature::Value if !face.is_word() => {
                        registers[to as usize].set_number(face.value())
                    }
                    Feature::Suit => registers[to as usize].put(Value::Suit(face.suit()?)),
                    Feature::Colour => registers[to as usize].put(Value::Colour(face.colour()?)),
                    _ => return None,
                }
                return Some(pc + 1);
            }
            Op::Next { is_a_jump, to, walk, head, exit } => {
                let Value::Walk(list, taken) = &mut registers[walk as usize] else { return None };
                let (index, is_over) = (*taken as usize, *taken as usize == list.len());
                if is_a_jump {
                    let stops =
                        is_over && self.stops_after_loops || self.stops_at.contains(head as usize);
                    (!stops && index < limits::ENTRIES).then(|| self.spend_on_a_jump())??;
                }
                if is_over {
                    return Some(exit);
                }
                *taken += 1;
                match list.get(index) {
                    Value::Number(number) => registers[to as usize].set_number(number),
                    Value::Card(card) => registers[to as usize].set_card(card),
                    other => registers[to as usize].put(other),
                }
                return Some(head + 1);
            }
            Op::Copy { to, from } => return copy(registers, from, to).map(|()| pc + 1),
            Op::Keep(register) => return (!read(register).holds_piles()).then_some(pc + 1),
            Op::Feed { total, entry } if !matches!(read(entry), Value::Arranged(..)) => {
                // A list that has passed a limit stays so, and fails again.
                let entry = read(entry).copied();
                return registers[total as usize].push(entry).ok().map(|()| pc + 1);
            }
            Op::Within { when, number: it, first, last, target } => {
                let is_within = (first.into()..=last.into()).contains(&number(it)?);
                return Some(if is_within == when { target } else { pc + 1 });
            }
            Op::Formula { to, routine, argument } => match read(argument) {
                Value::Number(_) | Value::List(_) => return self.step_other(registers, size, pc),
                _ if self.calls >= limits::CALLS => return None,
                card => (to, self.memos.get(routine as usize)?.recall(self.known.face(card)?)?),
            },
            Op::TailCall { only, start } if self.depth > 0 => {
                (self.calls < limits::CALLS).then(|| self.spend_on_a_jump())??;
                self.calls += 1;
                match only {
                    Some(only) => copy(registers, only, 0)?,
                    None => self.pass_arguments(registers, pc),
                }
                return Some(start);
            }
            Op::Other | Op::TailCall { .. } => return self.step_other(registers, size, pc),
            Op::Add { .. } | Op::Feed { .. } | Op::General | Op::Return(_) => return None,
        };
        registers[to as usize].set_number(result);
        Some(pc + 1)
    }

    #[inline(never)]
    fn step_other(&mut self, registers: &mut [Value], size: usize, pc: Pc) -> Option<Pc> {
        let (known, constants) = (self.known, self.constants);
        let read = |operand| read(operand, registers, constants);
        let number = |operand| if let Value::Number(it) = *read(operand) { Some(it) } else { None };
        let (to, result) = match *self.program.instruction(pc) {
            Instruction::Copy { to, from } => (to, read(from).copied()),
            Instruction::Keep { to, from } if !read(from).holds_piles() => {
                (to, read(from).copied())
            }
            Instruction::Arithmetic { to, how, left, right } => {
                (to, Value::Number(arithmetic(how, number(left)?, number(right)?).ok()?))
            }
            Instruction::Compare { to, how, left, right } => {
                (to, Value::Bool(known.compare(how, read(left), read(right))?))
            }
            Instruction::Branch { test, when, target } => {
                let truth = match test {
                    Test::IsTrue(it) if let Value::Bool(truth) = *read(it) => truth,
                    Test::IsTrue(_) => return None,
                    Test::Compare { how, left, right } => {
                        known.compare(how, read(left), read(right))?
                    }
                };
                return Some(if truth == when { target } else { pc + 1 });
            }
            Instruction::Jump { target } => return self.spend_on_a_jump().map(|()| target),
            Instruction::Index { to, list, index } => {
                (to, known.entry_at(read(list), number(index)?)?)
            }
            Instruction::List { to, ref items } if items.iter().all(|&it| !read(it).is_lazy()) => {
                (to, Value::list(items.iter().map(|&it| read(it).copied())).ok()?)
            }
            Instruction::Function { to, function, ref arguments } => {
                match (function, &arguments[..]) {
                    (Function::Size, &[list]) => (to, Value::count(known.size(read(list))?)),
                    (Function::Min, &[one, other]) => {
                        (to, Value::Number(number(one)?.min(number(other)?)))
                    }
                    (Function::Max, &[one, other]) => {
                        (to, Value::Number(number(one)?.max(number(other)?)))
                    }
                    (Function::WithEntry, &[_, entry, position]) => {
                        let (index, entry) =
                            (number(position)?.checked_sub(1)?, read(entry).copied());
                        let Value::List(list) = &mut registers[to as usize] else { return None };
                        return list.set_in_place(index.try_into().ok()?, entry).then_some(pc + 1);
                    }
                    _ => return None,
                }
            }
            Instruction::Walk { to, list, walking }
                if let Value::List(list) = read(list)
                    && (walking >= Walking::AnyOrder || !known.pack.has_pools())
                    && !self.stops_at.contains(pc as usize + 1) =>
            {
                (to, Value::Walk(list.clone(), 0))
            }
            Instruction::Finish { to, fold: Fold::List, total }
                if let total @ Value::List(_) = &registers[total as usize]
                    && !total.is_lazy() =>
            {
                (to, total.clone())
            }
            Instruction::Call { to: Some(to), routine, ref arguments } => {
                (to, self.call(routine, arguments, registers, size)?)
            }
            _ => return None,
        };
        registers[to as usize].put(result);
        Some(pc + 1)
    }

    #[inline(always)]
    fn spend_on_a_jump(&mut self) -> Option<()> {
        let steps = self.steps + Machine::STEPS_PER_JUMP as u64;
        (steps <= self.allowance).then(|| self.steps = steps)
    }

    fn call(
        &mut self,
        id: RoutineId,
        arguments: &[Operand],
        registers: &mut [Value],
        size: usize,
    ) -> Option<Value> {
        let (routine, (own, above)) = (self.program.routine(id), registers.split_at_mut(size));
        let read = |&operand: &Operand| read(operand, own, self.constants);
        let is_looked_up = routine.is_formula()
            && arguments.iter().any(|it| matches!(read(it), Value::Card(_) | Value::Of(_)));
        let has_room = above.len() >= routine.registers as usize
            && self.depth < DEEPEST
            && self.calls < limits::CALLS;
        if is_looked_up || !has_room || arguments.len() != routine.parameters as usize {
            return None;
        }
        let misses = &mut self.memos.get_mut(id as usize)?.misses;
        *misses = misses.saturating_sub(1);
        if *misses > RoutineMemo::MOST_MISSES {
            return None;
        }
        for (index, argument) in arguments.iter().enumerate() {
            above[index].set(read(argument));
        }
        let (steps, calls) = (self.steps, self.calls);
        self.spend_on_a_jump()?;
        (self.calls, self.depth) = (calls + 1, self.depth + 1);
        let end = self.run(above, routine.registers as usize, routine.code.start);
        (self.calls, self.depth) = (calls, self.depth - 1);
        let Op::Return(value) = self.ops[end as usize] else {
            self.steps = steps;
            self.memos[id as usize].misses += 16;
            return None;
        };
        Some(self::read(value, above, self.constants).copied())
    }

    /// Gives a function the arguments of its own tail call.
    fn pass_arguments(&self, registers: &mut [Value], pc: Pc) {
        let arguments = self.program.instruction(pc).reads().into_iter();
        let values: SmallVec<[Value; 4]> =
            arguments.map(|it| read(it, registers, self.constants).copied()).collect();
        registers.iter_mut().zip(values).for_each(|(parameter, value)| parameter.put(value));
    }
}

#[inline(always)]
fn copy(registers: &mut [Value], from: Register, to: Register) -> Option<()> {
    if from != to {
        let [from, to] = registers.get_disjoint_mut([from as usize, to as usize]).ok()?;
        to.set(from);
    }
    Some(())
}

#[inline(always)]
fn read<'v>(operand: Operand, registers: &'v [Value], constants: &'v [Value]) -> &'v Value {
    match operand {
        Operand::Register(register) => &registers[register as usize],
        Operand::Constant(index) => &constants[index as usize],
    }
}
