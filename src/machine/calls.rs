//! Calling and returning.

use std::mem;

use super::fault::fault;
use super::pack::{FaceSet, Question};
use super::state::Caller;
use super::{Event, Machine, Mode, Stop, Value};
use crate::cards::Face;
use crate::compile::{Entry, Feature, Instruction, Operand, Pc, Register, RoutineId};
use crate::diagnostic::Code;
use crate::halt::Halt;
use crate::limits;
use crate::table::CardId;

/// What a formula gives for each playing card, where that is a number.
#[derive(Debug)]
pub(super) struct Tabulated {
    results: [Option<i64>; Face::PLAYING as usize],
    /// Cards that agree in this have the same result.
    depends_on: Feature,
}

/// Results are kept below this, so that none is taken for the code of a face that has no result.
const LARGEST_RESULT: u64 = 1 << 32;
const NO_RESULT: i64 = i64::MAX;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, to: Option<Register>, id: RoutineId, arguments: &[Operand]) -> Result<Pc, Stop> {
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

    /// A formula of one card is as good as a feature: an unknown card is asked for the result and no more.
    #[inline(always)]
    fn look_up(&self, formula: RoutineId, card: CardId) -> Result<Option<i64>, Stop> {
        let Some(table) = self.executable.formulas[formula as usize].get_or_init(|| self.tabulate(formula)) else {
            return Ok(None);
        };
        let result = |face: Face| table.results.get(face.code() as usize).copied().flatten();
        Ok(result(match self.state.pack.seen(card) {
            Some(face) => face,
            None => self.ask(card, Question::Test(table.depends_on, &|face| result(face).unwrap_or(NO_RESULT)))?.face,
        }))
    }

    #[cold]
    fn tabulate(&self, formula: RoutineId) -> Option<Box<Tabulated>> {
        let halt = Halt::default();
        let mut machine = Machine::new(self.executable, Entry(formula), &[], Mode::Plain, &halt);
        let opening = machine.state.clone();
        let results: [_; Face::PLAYING as usize] = std::array::from_fn(|code| {
            machine.resume_from(&opening);
            machine.state.registers[0] = Value::Face(Face::from_code(code as u32));
            matches!(machine.run(), Event::End)
                .then(|| machine.state.registers[0].number().ok())?
                .filter(|&number| number.unsigned_abs() < LARGEST_RESULT)
        });
        let decides = |&feature: &Feature| {
            FaceSet::playing_faces()
                .all(|face| results[face.code() as usize] == results[FaceSet::like(face, feature).first() as usize])
        };
        let depends_on =
            [Feature::Colour, Feature::Suit, Feature::Value].into_iter().find(decides).unwrap_or(Feature::Name);
        results.iter().any(Option::is_some).then(|| Box::new(Tabulated { results, depends_on }))
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, value: Option<Operand>) -> Result<Pc, Stop> {
        let Some(caller) = self.state.callers.pop() else {
            // A constant or a formula has been worked out, and leaves its value in the first register.
            value.into_iter().for_each(|value| self.copy(value, 0));
            return Err(Event::End.into());
        };
        let wanted = self.program.instruction(caller.pc);
        if let (&Instruction::Call { to: Some(to), .. }, Some(value)) = (wanted, value) {
            self.copy(value, caller.base + to as usize);
        }
        (self.state.pc, self.state.top, self.state.base) = (caller.pc, self.state.base, caller.base);
        match (wanted, value) {
            (&Instruction::Call { to: Some(_), routine, .. }, None) => Err(self.no_result(routine)),
            _ => Ok(caller.pc + 1),
        }
    }

    #[cold]
    fn no_result(&self, routine: RoutineId) -> Stop {
        let message = format!("the move `{}` returned no value", self.program.routine(routine).name);
        fault(Code::WrongKind, message, "call it on a line of its own, or end it with `return …`")
    }
}

#[cold]
fn too_deep() -> Stop {
    let message = format!("calls go more than {} deep", limits::CALLS);
    fault(Code::TooLarge, message, "a function or move that calls itself needs a case in which it stops")
}
