//! Working out a program's constants, once, before any performance.

use std::sync::OnceLock;

use super::formula::Tabulated;
use super::value::List;
use super::{Event, Fault, Interrupt, Machine, Mode, Value};
use crate::base::budget::Budget;
use crate::cards::table::PileId;
use crate::compile::{Constant, EntryPoint, Pc, Program};

/// A program with its constants worked out.
#[derive(Debug)]
pub(crate) struct Executable {
    pub(crate) program: Program,
    pub(super) constants: Vec<Value>,
    /// A constant that fails, by a division by zero say. Every performance begins with it, and so fails there.
    pub(super) failing: Option<EntryPoint>,
    /// For each routine that is a formula, filled in when it is first given a card.
    pub(super) formulas: Vec<OnceLock<Option<Box<Tabulated>>>>,
}

/// Why a constant has no value, and the calls that were under way.
pub(crate) type Unworkable = (Option<Box<Fault>>, Vec<Pc>);

impl Executable {
    pub(crate) fn new(
        program: Program,
        budget: &Budget,
    ) -> Result<Self, (Box<Program>, Unworkable)> {
        let formulas = program.routines.iter().map(|_| OnceLock::new()).collect();
        let mut executable = Self {
            constants: vec![Value::Nothing; program.constants.len()],
            failing: None,
            formulas,
            program,
        };
        for step in 0..executable.program.constant_order.len() {
            let index = executable.program.constant_order[step] as usize;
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

    fn value_of(&self, constant: &Constant, budget: &Budget) -> Result<Value, Unworkable> {
        let list = |list: Result<List, Interrupt>| {
            list.map(Value::List).map_err(|interrupt| (fault_in(*interrupt), Vec::new()))
        };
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
                    other => return Err((fault_in(other), machine.state.position().collect())),
                }
            }
        })
    }
}

/// A constant can only end, meet a fault, or be halted.
fn fault_in(event: Event) -> Option<Box<Fault>> {
    if let Event::Fault(fault) = event { Some(fault) } else { None }
}
