//! Making values, and insisting on their kinds. Nothing converts by itself.

use std::sync::Arc;

use super::repr::{List, Value};
use crate::base::limits;
use crate::cards::Printing;
use crate::cards::table::{CardId, PileId};
use crate::diagnostic::Code;
use crate::machine::fault::{Fallible, Fault, fault, impossible, mismatch, too_large};
use crate::symbolic::{Plain, Sum, Term};

impl Value {
    pub(crate) fn text(text: String) -> Fallible<Self> {
        if text.len() > limits::ENTRIES && text.chars().count() > limits::ENTRIES {
            return Err(too_large("this string", limits::ENTRIES, "characters"));
        }
        Ok(Self::Text(Arc::new(text)))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Fallible<Self> {
        List::of(items).map(Self::List)
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Number(count as i64)
    }

    #[inline]
    pub(crate) fn number(&self) -> Fallible<i64> {
        if let Self::Number(number) = *self {
            Ok(number)
        } else {
            Err(wrong_kind("a number", self))
        }
    }

    #[inline]
    pub(crate) fn truth(&self) -> Fallible<bool> {
        if let Self::Bool(truth) = *self {
            Ok(truth)
        } else {
            Err(wrong_kind("true or false", self))
        }
    }

    #[inline]
    pub(crate) fn pile(&self) -> Fallible<PileId> {
        if let Self::Pile(pile) = *self { Ok(pile) } else { Err(wrong_kind("a pile", self)) }
    }

    /// A number of cards, piles or rounds.
    #[inline]
    pub(crate) fn as_count(&self) -> Fallible<usize> {
        let number = self.number()?;
        let negative = || format!("a count can't be negative, but this is {number}");
        usize::try_from(number).map_err(|_| impossible(negative(), "use 0 or more"))
    }

    pub(crate) fn card(&self) -> Option<CardId> {
        if let Self::Card(card) = *self { Some(card) } else { None }
    }

    pub(crate) fn term(&self) -> Option<Term> {
        if let Self::Of(term) = *self { Some(term) } else { None }
    }

    /// Whether its entries can be read as they are. A pile serves wherever a list does.
    pub(crate) fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Pile(_))
    }

    /// A single value that depends on no card of the table.
    #[inline]
    pub(crate) fn scalar(&self) -> Option<Plain> {
        Some(match *self {
            Self::Number(number) => Plain::Number(number),
            Self::Bool(truth) => Plain::Bool(truth),
            Self::Face(face) => Plain::Face(face),
            Self::Suit(suit) => Plain::Suit(suit),
            Self::Colour(colour) => Plain::Colour(colour),
            Self::Text(ref text) => Plain::Text(text.clone()),
            _ => return None,
        })
    }

    /// Adds an entry to a list, or begins one.
    pub(crate) fn push(&mut self, entry: Self) -> Fallible<()> {
        match self {
            Self::List(list) => list.push(entry),
            _ => Self::list([entry]).map(|list| *self = list),
        }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Number(_) | Self::Sum(_) | Self::Tally(_) => "a number",
            Self::Bool(_) => "true or false",
            Self::Face(_) | Self::Backed(..) | Self::Card(_) | Self::Selected(_) => "a card",
            Self::Suit(_) => "a suit",
            Self::Colour(_) => "a colour",
            Self::Pile(_) => "a pile",
            Self::Text(_) => "a string",
            Self::List(_) | Self::Walk(..) | Self::Arranged(..) => "a list",
            Self::Of(_) => "a card's feature",
        }
    }
}

impl From<&Plain> for Value {
    #[inline]
    fn from(plain: &Plain) -> Self {
        match *plain {
            Plain::Number(number) => Self::Number(number),
            Plain::Bool(truth) => Self::Bool(truth),
            Plain::Face(face) => Self::Face(face),
            Plain::Suit(suit) => Self::Suit(suit),
            Plain::Colour(colour) => Self::Colour(colour),
            Plain::Text(ref text) => Self::Text(text.clone()),
            Plain::List(ref items) => Self::List(List::bounded(items.iter().map(Self::from))),
            Plain::OpenPlace(..) => Self::Nothing,
        }
    }
}

impl From<Printing> for Value {
    fn from(Printing { face, back }: Printing) -> Self {
        back.map_or(Self::Face(face), |back| Self::Backed(face, back))
    }
}

impl From<Sum> for Value {
    fn from(sum: Sum) -> Self {
        sum.constant().map_or_else(|| Self::Sum(Arc::new(sum)), Self::Number)
    }
}

#[cold]
pub(crate) fn wrong_kind(wanted: &str, found: &Value) -> Box<Fault> {
    let help = match (wanted, found) {
        ("a number", Value::Card(_) | Value::Face(_) | Value::Backed(..)) => {
            "`value(…)` gives a card's number, and `position(…)` its place"
        }
        ("a number", Value::Pile(_) | Value::List(_)) => {
            "`size(…)` gives the number of entries, and `…[1]` the first"
        }
        ("a pile", Value::List(_)) => {
            "`let` keeps a copy of a pile's cards; name the pile itself, or move cards with `put`"
        }
        ("a pile", Value::Number(_)) => "a numbered pile is written `pile[2]`",
        ("a card", Value::Number(_)) => "the card at a place is written `deck[3]`",
        ("a card", Value::Pile(_) | Value::List(_)) => "its top card is `…[1]`",
        ("a card", Value::Text(_)) => {
            "a card with a word is found by its name: `position(\"star\", name(deck))`"
        }
        ("a list", Value::Number(_)) => "the numbers up to n are written `1..n`",
        ("a list", Value::Text(_)) => {
            "`chars(…)` lists a string's characters, and `letters(…)` counts its letters"
        }
        ("a list", Value::Suit(_) | Value::Colour(_)) => {
            "ask of a card like this: `suit(c) == hearts`, `color(c) == red`"
        }
        ("a list", _) => "square brackets make a list: `[…, …]`",
        ("true or false", Value::List(_)) => {
            "`all(…)` or `any(…)` makes one answer of a list of them"
        }
        ("true or false", _) => "compare it with something, as in `… == 3`",
        _ => "nothing converts by itself; `show` tells what a value is",
    };
    fault(Code::WrongKind, mismatch(wanted, found.kind()), help)
}
