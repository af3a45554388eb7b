//! Working out a program's constants, once, before any performance.

use super::context::{Executable, Mode};
use super::event::Event;
use super::fault::{Fallible, Fault};
use super::run::Machine;
use super::value::{List, Value};
use crate::base::budget::Budget;
use crate::cards::named_stack;
use crate::cards::table::PileId;
use crate::compile::{Constant, EntryPoint, Optimised, Pc, Program, RoutineId};
use crate::diagnostic::Span;
use crate::symbolic::{Attributes, FaceSet, Plain};

/// Why a constant has no value, and the calls that were under way.
pub(crate) type Unworkable = (Option<Box<Fault>>, Vec<Pc>);

impl Executable {
    /// `known` gives the value of a `const` that has been worked out before, by its statement.
    pub(crate) fn with_known_constants(
        program: Program,
        known: impl Fn(Span) -> Option<Value>,
        budget: &Budget,
    ) -> Result<Self, (Box<Program>, Unworkable)> {
        let mut executable =
            Self::new(vec![Value::Nothing; program.constants.len()], None, program);
        for step in 0..executable.program.constant_order.len() {
            let index = executable.program.constant_order[step] as usize;
            if let Some(value) = executable.declaration_of(index).and_then(&known) {
                executable.constants[index] = value;
                continue;
            }
            match executable.value_of(&executable.program.constants[index], budget) {
                Ok(value) => executable.constants[index] = value,
                Err((Some(fault), _))
                    if let (Constant::Computed(routine), false) =
                        (&executable.program.constants[index], fault.is_error()) =>
                {
                    executable.failing = Some(EntryPoint(*routine));
                    break;
                }
                Err(unworkable) => return Err((Box::new(executable.program), unworkable)),
            }
        }
        Ok(executable)
    }

    /// The same constants, with a slice of its program.
    pub(crate) fn with_program(&self, program: Program) -> Self {
        Self::new(self.constants.clone(), self.failing, program)
    }

    fn new(constants: Vec<Value>, failing: Option<EntryPoint>, program: Program) -> Self {
        let attributes = Attributes::default();
        let standard = attributes.faces(named_stack("standard").unwrap_or_default(), &[]);
        Self { program, constants, failing, attributes, standard }
    }

    /// See [`Optimised`], whose origins come with it.
    pub(crate) fn optimised(&self, budget: &Budget) -> (Self, Vec<Pc>) {
        let Optimised { program, origins } = self.program.optimised(|routine| {
            let mut formula = self.formula(routine, budget);
            FaceSet::playing_faces().map(|face| formula(&Plain::Face(face))?.number()).collect()
        });
        (self.with_program(program), origins)
    }

    /// The statement of each `const` that has been worked out, and its value.
    pub(crate) fn constant_values(&self) -> impl Iterator<Item = (Span, &Value)> {
        let values = self.constants.iter().enumerate();
        let values = values.filter(|(_, value)| !matches!(value, Value::Nothing));
        values.filter_map(|(index, value)| Some((self.declaration_of(index)?, value)))
    }

    /// Works out a pure function of one value. It gives `None` where that fails or takes long.
    pub(super) fn formula<'a>(
        &'a self,
        routine: RoutineId,
        budget: &'a Budget,
    ) -> impl FnMut(&Plain) -> Option<Plain> {
        const MOST_STEPS: u64 = 2000;
        let mut machine = Machine::new(self, EntryPoint(routine), &[], Mode::Plain, budget);
        let opening = machine.state.clone();
        move |argument| {
            machine.resume_from(&opening);
            machine.state.registers[0] = argument.into();
            machine.fuel().allow(MOST_STEPS);
            let result = matches!(machine.run(), Event::End).then(|| &machine.state.registers[0]);
            // A face that comes back may stand for the very card that was passed.
            result.filter(|result| !matches!(result, Value::Face(_)))?.scalar()
        }
    }

    fn declaration_of(&self, constant: usize) -> Option<Span> {
        let Constant::Computed(routine) = self.program.constants[constant] else { return None };
        Some(self.program.routine(routine).span)
    }

    fn value_of(&self, constant: &Constant, budget: &Budget) -> Result<Value, Unworkable> {
        let list =
            |list: Fallible<List>| list.map(Value::List).map_err(|fault| (Some(fault), Vec::new()));
        Ok(match *constant {
            Constant::Nothing => Value::Nothing,
            Constant::Number(number) => Value::Number(number),
            Constant::Bool(truth) => Value::Bool(truth),
            Constant::Text(ref text) => Value::Text(text.clone().into()),
            Constant::Face(face) => Value::Face(face),
            Constant::Suit(suit) => Value::Suit(suit),
            Constant::Colour(colour) => Value::Colour(colour),
            Constant::Pile(index) => Value::Pile(PileId::Named(index)),
            Constant::Range(first, last) => list(List::range(first, last, 1))?,
            Constant::Faces(ref faces) => list(List::of(faces.iter().copied().map(Value::Face)))?,
            Constant::List(ref items) => {
                list(List::of(items.iter().map(|&item| self.constants[item as usize].clone())))?
            }
            Constant::Computed(routine) => {
                let mut machine = Machine::new(self, EntryPoint(routine), &[], Mode::Plain, budget);
                match machine.run() {
                    Event::End => machine.state.registers.swap_remove(0),
                    Event::Fault(it) => {
                        return Err((Some(it), machine.state.call_stack().collect()));
                    }
                    _ => return Err((None, machine.state.call_stack().collect())),
                }
            }
        })
    }
}
