//! Calling and returning.

use std::mem;
use std::ops::ControlFlow::Continue;

use super::context::{Context, Recipe};
use super::event::{Event, Progress, stop};
use super::fault::{Fault, fault};
use super::run::Machine;
use super::state::Caller;
use super::value::Value;
use crate::base::limits;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{Side, Slot};
use crate::compile::{Instruction, Operand, Register, RoutineId};
use crate::diagnostic::Code;
use crate::symbolic::Lookup;

impl Machine<'_> {
    /// Only jumps and calls are counted, each for about so many instructions.
    pub(super) const STEPS_PER_JUMP: usize = 8;

    #[inline(always)]
    pub(super) fn call(
        &mut self,
        to: Option<Register>,
        id: RoutineId,
        arguments: &[Operand],
    ) -> Progress<()> {
        if self.state.callers.len() >= limits::CALLS {
            return Err(too_deep());
        }
        let routine = self.program().routine(id);
        if routine.is_formula()
            && let (Some(to), &[argument]) = (to, arguments)
            && let Some(result) = ask!(self.look_up(id, argument))
        {
            self.register(to).put(result);
            return self.go_to(self.state.pc + 1);
        }
        self.context.spend(Self::STEPS_PER_JUMP)?;
        let base = self.state.top;
        self.state.make_room(routine.registers);
        // Registers keep what earlier calls left in them, and only a parameter is read before it is
        // written.
        for parameter in 0..routine.parameters as usize {
            match arguments.get(parameter) {
                Some(&argument) => self.copy(argument, base + parameter),
                None => self.state.registers[base + parameter] = Value::Nothing,
            }
        }
        let caller = Caller { pc: self.state.pc, base: mem::replace(&mut self.state.base, base) };
        self.state.callers.push(caller);
        self.go_to(routine.code.start)
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, value: Option<Operand>) -> Progress<()> {
        let Some(caller) = self.state.callers.pop() else {
            // A constant or a formula has been worked out, and leaves its value in the first
            // register.
            value.into_iter().for_each(|value| self.copy(value, 0));
            return stop(Event::End);
        };
        let top = self.state.base;
        let wanted = self.program().instruction(caller.pc);
        if let (&Instruction::Call { to: Some(to), .. }, Some(value)) = (wanted, value) {
            self.copy(value, caller.base + to as usize);
        }
        (self.state.pc, self.state.top, self.state.base) = (caller.pc, top, caller.base);
        match (wanted, value) {
            (&Instruction::Call { to: Some(_), routine, .. }, None) => Err(self.no_result(routine)),
            _ => self.go_to(caller.pc + 1),
        }
    }

    /// A *formula* is a pure function of one value. Of a card, or of an attribute, it is just
    /// another attribute, whatever branches it has. `None` if it must be run after all.
    #[inline(never)]
    fn look_up(&self, formula: RoutineId, argument: Operand) -> Lookup<Option<Value>> {
        let (pack, Context { executable, inquirer, .. }) = (&self.state.pack, &self.context);
        let (slot, input) = match (self.read(argument), pack.faces) {
            (&Value::Card(card), Some(faces)) => {
                (Slot::new(pack.identity(card)?, Side::DOWN), faces)
            }
            (&Value::Of(term), _) => (term.slot, term.attribute),
            _ => return Continue(None),
        };
        let is_small =
            executable.attributes.get(input).values().len() <= inquirer.tuning.largest_domain;
        if !(is_small && inquirer.uses(Mechanisms::FORMULAS)) {
            return Continue(None);
        }
        let make =
            || executable.attributes.map(input, executable.formula(formula, self.fuel().budget()));
        self.eval().attribute_of(slot, self.context.memoised(Recipe::Formula(formula, input), make))
    }

    #[cold]
    fn no_result(&self, routine: RoutineId) -> Box<Fault> {
        let message =
            format!("the move `{}` returned no value", self.program().routine(routine).name);
        fault(Code::WrongKind, message, "call it on a line of its own, or end it with `return …`")
    }
}

#[cold]
fn too_deep() -> Box<Fault> {
    let message = format!("calls go more than {} deep", limits::CALLS);
    fault(
        Code::TooLarge,
        message,
        "a function or move that calls itself needs a case in which it stops",
    )
}
