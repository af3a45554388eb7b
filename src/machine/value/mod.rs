//! The values of the language.

mod counting;
mod list;
mod plain;

use std::sync::Arc;

pub(crate) use counting::factorial;
pub(crate) use counting::nth_order;
pub(crate) use list::{Contents, Items, List};
pub(crate) use plain::Plain;

use super::Interrupt;
use super::fault::{too_large, wrong_kind};
use crate::base::limits;
use crate::cards::table::{CardId, PileId};
use crate::cards::{Colour, Face, Suit};

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    /// What a register holds before it is written.
    #[default]
    Nothing,
    Number(i64),
    Bool(bool),
    /// A literal: whichever card has this face.
    Face(Face),
    /// That very card of the table.
    Card(CardId),
    Suit(Suit),
    Colour(Colour),
    /// The pile itself, not its cards.
    Pile(PileId),
    Text(Arc<String>),
    List(List),
    /// A list that a loop is going through, and how many entries it has taken.
    Walk(List, u32),
}

impl Value {
    #[inline(always)]
    pub(crate) fn set_number(&mut self, number: i64) {
        self.overwrite(|| Self::Number(number));
    }

    #[inline(always)]
    pub(crate) fn set_card(&mut self, card: CardId) {
        self.overwrite(|| Self::Card(card));
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.overwrite(|| Self::Nothing);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, source: &Self) {
        match (&mut *self, source) {
            (_, &Self::Number(number)) => self.set_number(number),
            (_, &Self::Card(card)) => self.set_card(card),
            (_, &Self::Bool(truth)) => self.overwrite(|| Self::Bool(truth)),
            (_, Self::Nothing) => self.clear(),
            (Self::Walk(own, own_taken), Self::Walk(list, taken)) if own.is(list) => {
                *own_taken = *taken
            }
            _ => self.replace_with(|| source.clone()),
        }
    }

    /// Most registers hold nothing that must be freed. With the freeing out of line, the step loop stays small.
    #[inline(always)]
    fn overwrite(&mut self, new: impl FnOnce() -> Self) {
        match self {
            Self::Text(_) | Self::List(_) | Self::Walk(..) => self.replace_with(new),
            _ => *self = new(),
        }
    }

    #[inline(never)]
    fn replace_with(&mut self, new: impl FnOnce() -> Self) {
        *self = new();
    }

    pub(crate) fn text(text: String) -> Result<Self, Interrupt> {
        if text.len() > limits::ENTRIES && text.chars().count() > limits::ENTRIES {
            return Err(too_large("this string", limits::ENTRIES, "characters"));
        }
        Ok(Self::Text(Arc::new(text)))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Result<Self, Interrupt> {
        List::of(items).map(Self::List)
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Number(count as i64)
    }

    #[inline]
    pub(crate) fn number(&self) -> Result<i64, Interrupt> {
        if let Self::Number(number) = *self {
            Ok(number)
        } else {
            Err(wrong_kind("a number", self))
        }
    }

    #[inline]
    pub(crate) fn truth(&self) -> Result<bool, Interrupt> {
        if let Self::Bool(truth) = *self {
            Ok(truth)
        } else {
            Err(wrong_kind("true or false", self))
        }
    }

    #[inline]
    pub(crate) fn pile(&self) -> Result<PileId, Interrupt> {
        if let Self::Pile(pile) = *self { Ok(pile) } else { Err(wrong_kind("a pile", self)) }
    }

    /// Whether it is, or holds, a card of the table or a pile.
    #[inline]
    pub(crate) fn touches_table(&self) -> bool {
        match self {
            Self::Card(_) | Self::Pile(_) => true,
            Self::List(list) | Self::Walk(list, _) => list.holds_cards() || list.holds_piles(),
            _ => false,
        }
    }

    pub(crate) fn holds_cards(&self) -> bool {
        match self {
            Self::List(list) | Self::Walk(list, _) => list.holds_cards(),
            other => matches!(other, Self::Card(_)),
        }
    }

    /// Visits each card of the table that it holds and that can still be read.
    pub(crate) fn each_card(&self, visit: &mut impl FnMut(CardId)) {
        let held = match self {
            Self::Card(card) => return visit(*card),
            Self::List(list) if list.holds_cards() => list.underlying(0),
            Self::Walk(list, taken) if list.holds_cards() => list.underlying(*taken as usize),
            _ => return,
        };
        held.iter().for_each(|value| value.each_card(visit));
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Number(_) => "a number",
            Self::Bool(_) => "true or false",
            Self::Face(_) | Self::Card(_) => "a card",
            Self::Suit(_) => "a suit",
            Self::Colour(_) => "a colour",
            Self::Pile(_) => "a pile",
            Self::Text(_) => "a string",
            Self::List(_) | Self::Walk(..) => "a list",
        }
    }
}
