//! Calling and returning.

use std::mem;

use super::fault::fault;
use super::state::Caller;
use super::{Event, Interrupt, Machine, Value};
use crate::base::limits;
use crate::compile::{Instruction, Operand, Pc, Register, RoutineId};
use crate::diagnostic::Code;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        to: Option<Register>,
        id: RoutineId,
        arguments: &[Operand],
    ) -> Result<Pc, Interrupt> {
        if self.state.callers.len() >= limits::CALLS {
            return Err(too_deep());
        }
        let routine = self.program.routine(id);
        if routine.is_formula
            && let (Some(to), &[argument]) = (to, arguments)
            && let Value::Card(card) = *self.read(argument)
            && let Some(number) = self.look_up(id, card)?
        {
            self.register(to).set_number(number);
            return Ok(self.state.pc + 1);
        }
        self.may_go_on()?;
        let base = self.state.top;
        self.state.make_room(routine.registers);
        // Registers keep what earlier calls left in them, and only a parameter is read before it is written.
        for parameter in 0..routine.parameters as usize {
            match arguments.get(parameter) {
                Some(&argument) => self.copy(argument, base + parameter),
                None => self.state.registers[base + parameter] = Value::Nothing,
            }
        }
        let caller = Caller { pc: self.state.pc, base: mem::replace(&mut self.state.base, base) };
        self.state.callers.push(caller);
        Ok(routine.code.start)
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, value: Option<Operand>) -> Result<Pc, Interrupt> {
        let Some(mut caller) = self.state.callers.pop() else {
            // A constant or a formula has been worked out, and leaves its value in the first register.
            value.into_iter().for_each(|value| self.copy(value, 0));
            return Err(Event::End.into());
        };
        // Callers that would only hand the value on are left in the same step.
        let mut top = self.state.base;
        while let [
            Instruction::Call { to: Some(to), .. },
            Instruction::Return(Some(Operand::Register(from))),
            ..,
        ] = self.program.code[caller.pc as usize..]
            && to == from
            && value.is_some()
            && let Some(outer) = self.state.callers.pop()
        {
            (top, caller) = (caller.base, outer);
        }
        let wanted = self.program.instruction(caller.pc);
        if let (&Instruction::Call { to: Some(to), .. }, Some(value)) = (wanted, value) {
            self.copy(value, caller.base + to as usize);
        }
        (self.state.pc, self.state.top, self.state.base) = (caller.pc, top, caller.base);
        match (wanted, value) {
            (&Instruction::Call { to: Some(_), routine, .. }, None) => Err(self.no_result(routine)),
            _ => Ok(caller.pc + 1),
        }
    }

    #[cold]
    fn no_result(&self, routine: RoutineId) -> Interrupt {
        let message =
            format!("the move `{}` returned no value", self.program.routine(routine).name);
        fault(Code::WrongKind, message, "call it on a line of its own, or end it with `return …`")
    }
}

#[cold]
fn too_deep() -> Interrupt {
    let message = format!("calls go more than {} deep", limits::CALLS);
    fault(
        Code::TooLarge,
        message,
        "a function or move that calls itself needs a case in which it stops",
    )
}
