//! Reading operands, piles and lists.

use std::fmt::Write;

use crate::base::limits;
use crate::cards::table::{Obstacle, Pile, PileId};
use crate::compile::Operand;
use crate::diagnostic::Code;
use crate::machine::context::Context;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{self, Fallible, Fault, fault, too_large};
use crate::machine::state::State;
use crate::machine::value::{Items, List, Value, wrong_kind};
use crate::symbolic::{Inquirer, Pack, Plain};

/// A view of a machine that can work out values, but change nothing.
#[derive(Clone, Copy)]
pub(in crate::machine) struct Evaluator<'a> {
    pub(in crate::machine) state: &'a State,
    pub(in crate::machine) context: &'a Context<'a>,
}

impl<'a> Evaluator<'a> {
    #[inline(always)]
    pub(crate) fn read(self, operand: Operand) -> &'a Value {
        match operand {
            Operand::Register(register) => {
                &self.state.registers[self.state.base + register as usize]
            }
            Operand::Constant(index) => &self.context.constants[index as usize],
        }
    }

    #[inline(always)]
    pub(crate) fn pack(self) -> &'a Pack {
        &self.state.pack
    }

    #[inline(always)]
    pub(crate) fn inquirer(self) -> &'a Inquirer<'a> {
        &self.context.inquirer
    }

    #[inline]
    pub(crate) fn pile(self, pile: PileId) -> Fallible<&'a Pile> {
        self.state.table.pile(pile).map_err(|obstacle| self.obstacle(obstacle))
    }

    pub(crate) fn pile_name(self, pile: PileId) -> String {
        let program = self.context.program;
        match pile {
            PileId::Named(index) => program.named_piles[index as usize].clone(),
            PileId::Numbered(number) => format!("pile[{number}]"),
            PileId::Own(index) => match self.state.table.own.get(index as usize) {
                Some(&(name, _)) => program.own_piles[name as usize].clone(),
                None => "pile".to_owned(),
            },
        }
    }

    pub(crate) fn obstacle(self, obstacle: Obstacle) -> Box<Fault> {
        fault::of_obstacle(obstacle, &|pile| self.pile_name(pile))
    }

    #[inline]
    pub(crate) fn items<'v>(self, value: &'v Value) -> Fallible<Items<'v>>
    where
        'a: 'v,
    {
        match value {
            Value::Pile(pile) => Ok(Items::Pile(&self.pile(*pile)?.cards)),
            Value::List(list) => Ok(Items::List(list)),
            other => Err(wrong_kind("a list", other)),
        }
    }

    /// A value with each pile replaced by its cards as they lie now.
    pub(crate) fn kept(self, value: &Value) -> Eval<Value> {
        value.map_parts(Value::holds_piles, &mut |pile| {
            done(Value::List(self.items(pile)?.to_list()))
        })
    }

    /// Looks at every face that a value holds.
    pub(crate) fn plain(self, value: &Value) -> Eval<Plain> {
        done(match *value {
            Value::Card(card) => Plain::Face(ask!(self.face(card))),
            Value::Backed(face, _) => Plain::Face(face),
            Value::Of(_) | Value::Sum(_) | Value::Arranged(..) => {
                return self.plain(&ask!(self.forced(value)?));
            }
            Value::List(ref list) if list.holds_piles() => {
                return self.plain(&ask!(self.kept(value)?));
            }
            _ if let Some(scalar) = value.scalar() => scalar,
            _ => {
                let entries = self.items(value)?.bounded()?.iter();
                Plain::List(ask!(self.each_of(entries, |entry| self.plain(&entry))?).into())
            }
        })
    }

    /// Converts entries in order, as far as the first question.
    pub(crate) fn each_of<E, T>(
        self,
        entries: impl IntoIterator<Item = E>,
        mut convert: impl FnMut(E) -> Eval<T>,
    ) -> Eval<Vec<T>> {
        let entries = entries.into_iter();
        let mut results = Vec::with_capacity(entries.size_hint().0);
        for entry in entries {
            self.spend_on_entry(results.len())?;
            results.push(ask!(convert(entry)?));
        }
        done(results)
    }

    /// Counts a pass through a long list against the budget. Short lists go free, so that a value
    /// can still be shown after the budget is spent.
    #[inline]
    pub(super) fn spend_on_entry(self, index: usize) -> Fallible<()> {
        const STRIDE: usize = 1 << 12;
        if index % STRIDE == STRIDE - 1 { self.context.spend(STRIDE) } else { Ok(()) }
    }

    pub(super) fn joined(self, parts: &[&Value]) -> Eval<Value> {
        let mut text = String::new();
        for part in parts {
            _ = write!(text, "{}", ask!(self.plain(part)?));
            if text.len() > 4 * limits::ENTRIES {
                break;
            }
        }
        self.context.spend(text.len() / 8)?;
        done(Value::text(text)?)
    }

    pub(crate) fn numbered_pile(self, number: &Value) -> Fallible<Value> {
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
    pub(crate) fn each_leaf(
        self,
        value: &Value,
        visit: &mut impl FnMut(Value) -> Eval<()>,
    ) -> Eval<()> {
        if !value.is_list() {
            return visit(value.clone());
        }
        for (index, entry) in self.items(value)?.bounded()?.iter().enumerate() {
            self.spend_on_entry(index)?;
            ask!(self.each_leaf(&entry, visit)?);
        }
        done(())
    }

    pub(crate) fn flattened(self, value: &Value) -> Eval<List> {
        let mut flat = List::of([])?;
        ask!(self.each_leaf(value, &mut |leaf| done(flat.push(leaf)?))?);
        done(flat)
    }
}
