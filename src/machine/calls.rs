//! Calling and returning.

use std::mem;
use std::ops::ControlFlow::Continue;

use super::context::Mode;
use super::event::{Event, Progress, done, stop};
use super::fault::{Fault, fault};
use super::run::{FormulaMemo, Machine};
use super::state::Caller;
use super::value::Value;
use crate::base::limits;
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::cards::table::{Side, Slot};
use crate::compile::{EntryPoint, Instruction, Operand, Pc, Register, RoutineId};
use crate::diagnostic::Code;
use crate::symbolic::{AttributeId, Lookup, Tabulated};

impl Machine<'_> {
    /// Only jumps and calls are counted, each for about so many instructions.
    pub(super) const STEPS_PER_JUMP: usize = 8;

    #[inline(always)]
    pub(super) fn call(
        &mut self,
        to: Option<Register>,
        id: RoutineId,
        arguments: &[Operand],
    ) -> Progress<Pc> {
        if self.state.callers.len() >= limits::CALLS {
            return Err(too_deep());
        }
        let routine = self.program().routine(id);
        if routine.is_formula()
            && let (Some(to), &[argument]) = (to, arguments)
        {
            if let Some(number) = self.recall(id, argument) {
                self.register(to).set_number(number);
                return done(self.state.pc + 1);
            } else if let Some(result) = ask!(self.look_up(id, argument)) {
                self.register(to).put(result);
                return done(self.state.pc + 1);
            }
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
        done(routine.code.start)
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, value: Option<Operand>) -> Progress<Pc> {
        let Some(mut caller) = self.state.callers.pop() else {
            // A constant or a formula has been worked out, and leaves its value in the first
            // register.
            value.into_iter().for_each(|value| self.copy(value, 0));
            return stop(Event::End);
        };
        // Callers that would only hand the value on are left in the same step.
        let mut top = self.state.base;
        while let [
            Instruction::Call { to: Some(to), .. },
            Instruction::Return(Some(Operand::Register(from))),
            ..,
        ] = self.program().code[caller.pc as usize..]
            && to == from
            && value.is_some()
            && !self.context.inquirer.is_analysing()
            && let Some(outer) = self.state.callers.pop()
        {
            (top, caller) = (caller.base, outer);
        }
        let wanted = self.program().instruction(caller.pc);
        if let (&Instruction::Call { to: Some(to), .. }, Some(value)) = (wanted, value) {
            self.copy(value, caller.base + to as usize);
        }
        (self.state.pc, self.state.top, self.state.base) = (caller.pc, top, caller.base);
        match (wanted, value) {
            (&Instruction::Call { to: Some(_), routine, .. }, None) => Err(self.no_result(routine)),
            _ => done(caller.pc + 1),
        }
    }

    /// The number that a formula has given before for this known card.
    #[inline(always)]
    fn recall(&self, formula: RoutineId, argument: Operand) -> Option<i64> {
        let face = self.eval().known_face(self.read(argument))?;
        *self.formulas.get(formula as usize)?.numbers.get(face.code() as usize)?
    }

    /// A *formula* is a pure function of one value. Of a card, or of an attribute, it is just
    /// another attribute, whatever branches it has. `None` if it must be run after all.
    #[inline(never)]
    fn look_up(&mut self, formula: RoutineId, argument: Operand) -> Lookup<Option<Value>> {
        let pack = &self.state.pack;
        let (slot, input) = match (self.read(argument), pack.faces) {
            (&Value::Card(card), Some(faces)) => {
                (Slot::new(pack.identity(card)?, Side::DOWN), faces)
            }
            (&Value::Of(term), _) => (term.slot, term.attribute),
            _ => return Continue(None),
        };
        if !self.context.inquirer.uses(Mechanisms::FORMULAS) {
            return Continue(None);
        }
        let made = self.formulas.get(formula as usize).into_iter().flat_map(|it| &it.tables);
        let table = made.copied().find(|&(known, _)| known == input).map(|(_, table)| table);
        let table = table.unwrap_or_else(|| self.tabulate(formula, input));
        let result = self.eval().attribute_of(slot, table)?;
        if let Some(Value::Number(number)) = result
            && let Some(face) = self.eval().known_face(self.read(argument))
            && let Some(memo) =
                self.formulas[formula as usize].numbers.get_mut(face.code() as usize)
        {
            *memo = Some(number);
        }
        Continue(result)
    }

    #[cold]
    fn tabulate(&mut self, formula: RoutineId, input: AttributeId) -> Tabulated {
        /// For one argument. Past that, the function is run when it is needed.
        const MOST_STEPS: u64 = 2000;
        let (executable, budget) = (self.context.executable, self.fuel().budget());
        let mut machine = Machine::new(executable, EntryPoint(formula), &[], Mode::Plain, budget);
        let opening = machine.state.clone();
        let table = match executable.attributes.get(input).values().len() {
            rows if rows <= self.context.inquirer.tuning.largest_table => {
                executable.attributes.map(input, |argument| {
                    machine.resume_from(&opening);
                    machine.state.registers[0] = argument.into();
                    machine.fuel().allow(MOST_STEPS);
                    let result =
                        matches!(machine.run(), Event::End).then(|| &machine.state.registers[0]);
                    // A face that comes back may stand for the very card that was passed.
                    result.filter(|result| !matches!(result, Value::Face(_)))?.scalar()
                })
            }
            _ => Tabulated { values: None, gaps: None },
        };
        self.formulas.resize_with(executable.program.routines.len(), FormulaMemo::default);
        let memo = &mut self.formulas[formula as usize];
        memo.tables.push((input, table));
        memo.numbers.resize(Face::PLAYING as usize, None);
        table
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
