//! The meaning of expressions. Almost all of it only reads the state, so a question leaves nothing to undo.

mod arithmetic;
mod compare;
mod features;
mod finding;
mod folds;
mod foresight;
mod functions;
mod grids;
mod positions;
mod searching;
mod sifting;

use std::fmt::Write;

pub(super) use arithmetic::arithmetic;
pub(super) use compare::compare_numbers;
pub(super) use finding::{Finder, Intent};

use super::fault::{fault, too_large, wrong_kind};
use super::value::{Items, List};
use super::{Interrupt, Machine, Plain, Value};
use crate::base::limits;
use crate::cards::table::{Pile, PileId};
use crate::compile::Operand;
use crate::diagnostic::Code;

impl Machine<'_> {
    #[inline]
    pub(super) fn pile(&self, pile: PileId) -> Result<&Pile, Interrupt> {
        self.state.table.pile(pile).map_err(|obstacle| self.obstacle(obstacle))
    }

    #[inline]
    pub(super) fn items<'v>(&'v self, value: &'v Value) -> Result<Items<'v>, Interrupt> {
        match value {
            Value::Pile(pile) => Ok(Items::Pile(&self.pile(*pile)?.cards)),
            Value::List(list) => Ok(Items::List(list)),
            other => Err(wrong_kind("a list", other)),
        }
    }

    /// A value with each pile replaced by its cards as they lie now.
    #[inline]
    pub(super) fn kept(&self, value: &Value) -> Result<Value, Interrupt> {
        match value {
            Value::Pile(_) => Ok(Value::List(self.items(value)?.to_list())),
            Value::List(list) if list.holds_piles() => {
                list.map(&mut |entry| self.kept(entry)).map(Value::List)
            }
            other => Ok(other.clone()),
        }
    }

    /// Looks at every face that a value holds.
    pub(super) fn plain(&self, value: &Value) -> Result<Plain, Interrupt> {
        Ok(match *value {
            Value::Number(number) => Plain::Number(number),
            Value::Bool(truth) => Plain::Bool(truth),
            Value::Face(face) => Plain::Face(face),
            Value::Card(card) => Plain::Face(self.face(card)?),
            Value::Suit(suit) => Plain::Suit(suit),
            Value::Colour(colour) => Plain::Colour(colour),
            Value::Text(ref text) => Plain::Text(text.clone()),
            Value::List(ref list) if list.holds_piles() => self.plain(&self.kept(value)?)?,
            _ => Plain::List(
                self.each_of(self.items(value)?.bounded()?.iter(), |entry| self.plain(&entry))?
                    .into(),
            ),
        })
    }

    /// Takes no more memory than the results need, and can be halted if there are very many.
    fn each_of<E, T>(
        &self,
        entries: impl ExactSizeIterator<Item = E>,
        mut convert: impl FnMut(E) -> Result<T, Interrupt>,
    ) -> Result<Vec<T>, Interrupt> {
        const VERY_MANY: usize = 100_000;
        let mut results = Vec::with_capacity(entries.len());
        for entry in entries {
            results.push(convert(entry)?);
            if results.len() > VERY_MANY {
                self.may_go_on()?;
            }
        }
        Ok(results)
    }

    pub(super) fn text(&self, parts: &[Operand]) -> Result<Value, Interrupt> {
        let mut text = String::new();
        for &part in parts {
            _ = write!(text, "{}", self.plain(self.read(part))?);
            if text.len() > 4 * limits::ENTRIES {
                break;
            }
        }
        Value::text(text)
    }

    pub(super) fn numbered_pile(&self, number: &Value) -> Result<Value, Interrupt> {
        match number.number()? {
            number @ ..=0 => Err(fault(
                Code::NoSuchPosition,
                format!("there is no pile[{number}]"),
                "the first pile is `pile[1]`",
            )),
            number if number as u64 > limits::CARDS as u64 => {
                Err(too_large("this pile's number", limits::CARDS, "piles"))
            }
            number => Ok(Value::Pile(PileId::Numbered(number as u32))),
        }
    }

    /// Visits the entries of nested lists and piles, in order.
    pub(super) fn each_leaf(
        &self,
        value: &Value,
        visit: &mut impl FnMut(Value) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        match value {
            Value::Pile(_) | Value::List(_) => self
                .items(value)?
                .bounded()?
                .iter()
                .try_for_each(|entry| self.each_leaf(&entry, visit)),
            leaf => visit(leaf.clone()),
        }
    }

    pub(super) fn flattened(&self, value: &Value) -> Result<List, Interrupt> {
        let mut flat = List::of([])?;
        self.each_leaf(value, &mut |leaf| flat.push(leaf))?;
        Ok(flat)
    }
}
