//! The values of the language.

mod counting;
mod list;
mod plain;

use std::mem;
use std::sync::Arc;

pub(super) use counting::factorial;
pub(crate) use counting::nth_order;
pub(super) use list::{Contents, Items, List};
pub(crate) use plain::Plain;

use super::Stop;
use super::fault::{too_large, wrong_kind};
use crate::cards::{Colour, Face, Suit};
use crate::limits;
use crate::table::{CardId, PileId};

#[derive(Debug, Default)]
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

impl Clone for Value {
    /// Written out so that it is inlined, and a number is copied as a number.
    #[inline(always)]
    fn clone(&self) -> Self {
        match *self {
            Self::Nothing => Self::Nothing,
            Self::Number(number) => Self::Number(number),
            Self::Bool(truth) => Self::Bool(truth),
            Self::Face(face) => Self::Face(face),
            Self::Card(card) => Self::Card(card),
            Self::Suit(suit) => Self::Suit(suit),
            Self::Colour(colour) => Self::Colour(colour),
            Self::Pile(pile) => Self::Pile(pile),
            Self::Text(ref text) => Self::Text(text.clone()),
            Self::List(ref list) => Self::List(list.clone()),
            Self::Walk(ref list, taken) => Self::Walk(list.clone(), taken),
        }
    }

    /// Spares the count of a list that both already share.
    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        match (&mut *self, source) {
            (Self::Walk(own, own_taken), Self::Walk(list, taken)) if own.is(list) => *own_taken = *taken,
            (Self::List(own), Self::List(list)) if own.is(list) => {}
            _ => self.set(source.clone()),
        }
    }
}

impl Value {
    /// Assigns, with no call to a destructor where the old value owns nothing.
    #[inline(always)]
    pub(super) fn set(&mut self, value: Self) {
        if matches!(self, Self::Text(_) | Self::List(_) | Self::Walk(..)) {
            self.release();
        }
        mem::forget(mem::replace(self, value));
    }

    #[inline(never)]
    fn release(&mut self) {
        *self = Self::Nothing;
    }

    pub(super) fn text(text: String) -> Result<Self, Stop> {
        if text.len() > limits::ENTRIES && text.chars().count() > limits::ENTRIES {
            return Err(too_large("this string", limits::ENTRIES, "characters"));
        }
        Ok(Self::Text(Arc::new(text)))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Result<Self, Stop> {
        List::of(items).map(Self::List)
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Number(count as i64)
    }

    #[inline]
    pub(super) fn number(&self) -> Result<i64, Stop> {
        if let Self::Number(number) = *self { Ok(number) } else { Err(wrong_kind("a number", self)) }
    }

    #[inline]
    pub(super) fn truth(&self) -> Result<bool, Stop> {
        if let Self::Bool(truth) = *self { Ok(truth) } else { Err(wrong_kind("true or false", self)) }
    }

    #[inline]
    pub(super) fn pile(&self) -> Result<PileId, Stop> {
        if let Self::Pile(pile) = *self { Ok(pile) } else { Err(wrong_kind("a pile", self)) }
    }

    /// Whether it is, or holds, a card of the table or a pile.
    #[inline]
    pub(super) fn touches_table(&self) -> bool {
        match self {
            Self::Card(_) | Self::Pile(_) => true,
            Self::List(list) | Self::Walk(list, _) => list.holds_cards() || list.holds_piles(),
            _ => false,
        }
    }

    pub(super) fn holds_cards(&self) -> bool {
        match self {
            Self::List(list) | Self::Walk(list, _) => list.holds_cards(),
            other => matches!(other, Self::Card(_)),
        }
    }

    /// Visits each card of the table that it holds and that can still be read.
    pub(super) fn each_card(&self, visit: &mut impl FnMut(CardId)) {
        let held = match self {
            Self::Card(card) => return visit(*card),
            Self::List(list) if list.holds_cards() => list.underlying(0),
            Self::Walk(list, taken) if list.holds_cards() => list.underlying(*taken as usize),
            _ => return,
        };
        held.iter().for_each(|value| value.each_card(visit));
    }

    pub(super) fn kind(&self) -> &'static str {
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
