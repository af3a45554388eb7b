//! The `deck` statement.

use super::selection::numbered_face;
use crate::base::limits;
use crate::cards::Face;
use crate::compile::Operand;
use crate::machine::fault::{too_large, wrong_kind};
use crate::machine::state::{Caller, State};
use crate::machine::{Interrupt, Machine, Mode, Value};

impl Machine<'_> {
    pub(in crate::machine) fn lay_deck(&mut self, cards: Operand) -> Result<(), Interrupt> {
        let faces = self.faces_to_lay(cards)?;
        let kept = self.variables_without_the_table()?;
        if self.mode != Mode::Plain {
            self.state
                .registers
                .iter_mut()
                .filter(|value| value.holds_cards())
                .for_each(|dead| *dead = Value::Nothing);
        }
        kept.into_iter().for_each(|(index, value)| self.state.registers[index] = value);
        self.state.table.lay(faces.len());
        self.state.pack.lay(&faces);
        Ok(())
    }

    fn faces_to_lay(&self, cards: Operand) -> Result<Vec<Face>, Interrupt> {
        let within_limit = |size| {
            if size > limits::CARDS {
                Err(too_large("this deck", limits::CARDS, "cards"))
            } else {
                Ok(size)
            }
        };
        if let Value::Number(_) = self.read(cards) {
            return (1..=within_limit(self.count(cards)?)? as i64).map(numbered_face).collect();
        }
        let mut faces = Vec::new();
        self.each_leaf(self.read(cards), &mut |card| {
            faces.push(match card {
                Value::Face(face) => face,
                Value::Card(card) => self.face(card)?,
                Value::Number(number) => numbered_face(number)?,
                other => return Err(wrong_kind("a card", &other)),
            });
            within_limit(faces.len()).map(drop)
        })?;
        Ok(faces)
    }

    /// A card that is kept past the clearing of the table is from then on looked up like a literal.
    fn variables_without_the_table(&self) -> Result<Vec<(usize, Value)>, Interrupt> {
        let State { ref registers, ref callers, pc, base, .. } = self.state;
        let mut needed = Vec::new();
        match self.mode {
            Mode::Plain => needed.extend(0..registers.len()),
            _ => State::each_live_register(
                callers,
                Caller { pc: pc + 1, base },
                self.program,
                |index| needed.push(index),
            ),
        }
        needed.retain(|&index| registers[index].holds_cards());
        needed.into_iter().map(|index| Ok((index, self.as_literals(&registers[index])?))).collect()
    }

    fn as_literals(&self, value: &Value) -> Result<Value, Interrupt> {
        Ok(match value {
            &Value::Card(card) => Value::Face(self.face(card)?),
            Value::List(list) if list.holds_cards() => {
                Value::List(list.map(&mut |entry| self.as_literals(entry))?)
            }
            Value::Walk(list, taken) => {
                Value::Walk(list.map(&mut |entry| self.as_literals(entry))?, *taken)
            }
            other => other.clone(),
        })
    }
}
