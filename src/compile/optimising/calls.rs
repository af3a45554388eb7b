//! Doing without calls.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::splicing::Optimised;
use crate::compile::instruction::{Instruction, Operand, Pc, Register};
use crate::resolve::RoutineId;

/// The instructions of a function that is put in line.
const SMALL: usize = 24;

impl Optimised {
    pub(super) fn look_up_formulas(&mut self, by_face: impl Fn(RoutineId) -> Vec<Option<i64>>) {
        let mut tables = FxHashMap::<RoutineId, Arc<[Option<i64>]>>::default();
        self.splice(|this, pc| {
            let (to, routine, arguments) = this.function_called(pc)?;
            let card = *arguments.first().filter(|_| this.program.routine(routine).is_formula())?;
            let numbers = tables.entry(routine).or_insert_with(|| by_face(routine).into()).clone();
            numbers.iter().flatten().next()?;
            let look_up = Instruction::LookUp { to, card, numbers, target: pc + 1 };
            Some(vec![look_up, this.program.instruction(pc).clone()].into())
        });
    }

    /// The arguments stand for the parameters, and the function's other registers get new ones.
    pub(super) fn inline_small_functions(&mut self) {
        self.splice(|this, pc| {
            let (result, routine, arguments) = this.function_called(pc)?;
            let function = this.program.routine(routine).clone();
            // The code ends with a `Return` that may be out of reach.
            let onward = |pc| this.program.instruction(pc).successors(pc);
            let last = function.code.clone().flat_map(onward).fold(function.code.start, Pc::max);
            let body = this.program.code[function.code.start as usize..=last as usize].to_vec();
            let suits = |it: &Instruction| {
                it.is_simple() && it.overwrites().is_none_or(|to| to >= function.parameters)
            };
            (body.len() <= SMALL && body.iter().all(suits)).then_some(())?;
            let first = this.fresh_registers(pc, function.registers);
            // A `Return` becomes two instructions.
            let is_a_return = |it: &&Instruction| matches!(it, Instruction::Return(_));
            let address = |old: Pc| {
                let before = &body[..(old - function.code.start) as usize];
                this.local(before.len() + before.iter().filter(is_a_return).count())
            };
            let mut code = Vec::new();
            for mut instruction in body.iter().cloned() {
                instruction.targets_mut().iter_mut().for_each(|target| *target = address(*target));
                let (to, operands) = instruction.simple_parts()?;
                to.into_iter().for_each(|to| *to += first);
                for operand in operands {
                    if let Operand::Register(own) = *operand {
                        let argument = arguments.get(own as usize).copied();
                        *operand = argument.unwrap_or(Operand::Register(first + own));
                    }
                }
                match instruction {
                    Instruction::Return(Some(from)) => code.extend([
                        Instruction::Copy { to: result, from },
                        Instruction::Jump { target: pc + 1 },
                    ]),
                    other => code.push(other),
                }
            }
            code.pop_if(|last| matches!(*last, Instruction::Jump { target } if target == pc + 1));
            Some(code.into())
        });
    }

    /// Where a function calls itself and returns the result.
    pub(super) fn turn_tail_calls_into_jumps(&mut self) {
        self.splice(|this, pc| {
            let (result, routine, mut arguments) = this.function_called(pc)?;
            let is_returned = matches!(*this.program.instruction(pc + 1),
                Instruction::Return(Some(it)) if it == Operand::Register(result));
            (is_returned && routine == this.program.site(pc).routine).then_some(())?;
            let mut code = Vec::new();
            for (parameter, argument) in (0..).zip(&mut arguments) {
                // An earlier parameter will have been overwritten by then.
                if matches!(*argument, Operand::Register(it) if it < parameter) {
                    let to = this.fresh_registers(pc, 1);
                    code.push(Instruction::Copy { to, from: *argument });
                    *argument = Operand::Register(to);
                }
            }
            let changed = (0..).zip(arguments).filter(|&(to, from)| from != Operand::Register(to));
            code.extend(changed.map(|(to, from)| Instruction::Copy { to, from }));
            code.push(Instruction::Jump { target: this.program.routine(routine).code.start });
            Some(code.into())
        });
    }

    /// The result, function and arguments of a call that leaves out no argument.
    fn function_called(&self, pc: Pc) -> Option<(Register, RoutineId, Vec<Operand>)> {
        let Instruction::Call { to, routine, ref arguments } = *self.program.instruction(pc) else {
            return None;
        };
        let called = self.program.routine(routine);
        (!called.is_move && arguments.len() == called.parameters as usize).then_some((
            to?,
            routine,
            arguments.to_vec(),
        ))
    }
}
