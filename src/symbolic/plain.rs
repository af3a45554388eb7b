//! Values that depend on no card of the table.

use std::fmt::{self, Write};
use std::mem;
use std::sync::Arc;

use crate::base::wording::quoted;
use crate::cards::{Colour, Face, Suit};

/// A value with nothing left to ask of the table, which can be compared, sorted and written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Plain {
    Number(i64),
    Bool(bool),
    Face(Face),
    Suit(Suit),
    Colour(Colour),
    Text(Arc<String>),
    List(Box<[Plain]>),
    /// The face, whichever it is, at an undecided place of a sought stack.
    OpenPlace(usize, usize),
}

impl Plain {
    pub(crate) fn number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// Splits what an `odds` with this many `for each` keys gave into their values and its own.
    pub(crate) fn split_keys(&self, keys: usize) -> (&[Self], &Self) {
        match self {
            Self::List(items) if keys > 0 => (&items[..keys], &items[keys]),
            value => (&[], value),
        }
    }

    pub(crate) fn has_kind_of(&self, other: &Self) -> bool {
        mem::discriminant(self) == mem::discriminant(other)
    }

    fn write_as_entry(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Face(face) => f.write_str(&face.as_entry()),
            other => write!(f, "{other}"),
        }
    }
}

/// As a script writes it, except that a string on its own is bare.
impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Face(face) => write!(f, "{face}"),
            Self::Suit(suit) => write!(f, "{suit}"),
            Self::Colour(colour) => write!(f, "{colour}"),
            Self::Text(text) => f.write_str(text),
            Self::OpenPlace(_, place) => write!(f, "card {} of the stack", place + 1),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { ", " })?;
                    item.write_as_entry(f)?;
                }
                f.write_char(']')
            }
        }
    }
}
