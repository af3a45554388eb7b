//! How values and lists are stored.

use std::mem;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::cards::table::{CardId, PileId};
use crate::cards::{Colour, Face, Suit};
use crate::symbolic::{Sum, Tally, Term};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Value {
    /// What a register holds before it is written.
    #[default]
    Nothing,
    Number(i64),
    Bool(bool),
    /// A literal: whichever card has this face.
    Face(Face),
    /// The same, with a back for `deck` to print on it.
    Backed(Face, Face),
    /// That very card of the table.
    Card(CardId),
    Suit(Suit),
    Colour(Colour),
    /// The pile itself, not its cards.
    Pile(PileId),

    // The lazy values. A plain machine has none.
    /// An attribute of a card that has not been asked for it.
    Of(Term),
    /// The term's card, if the term is true. It is only ever an entry of a list that a `for` with
    /// an `if` is making.
    Selected(Term),
    Sum(Arc<Sum>),
    /// `sort` or `distinct` of single values of one kind. It is never an entry of a list.
    Arranged(Arrangement, List),
    /// Only the instructions in `tallies` read this, so no list that is read holds one.
    Tally(Arc<Tally>),

    // All that own memory stand last, so that one comparison tells them.
    Text(Arc<String>),
    List(List),
    /// A list that a loop is going through, and how many entries it has taken.
    Walk(List, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Arrangement {
    Sorted,
    /// Sorted, and then reversed.
    Descending,
    Distinct,
}

/// Shared until it is changed. Ranges, combinations and permutations are never built.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct List(pub(super) triomphe::Arc<Inner>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inner {
    pub(super) len: usize,
    pub(super) bulk: Bulk,
    pub(super) contents: Contents,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Contents {
    Built(SmallVec<[Value; 5]>),
    Range {
        first: i64,
        step: i64,
    },
    /// See [`List::picks`].
    Picks {
        of: List,
        chosen: Option<usize>,
    },
}

/// What a list holds, however deep, so that limits and copies needn't look.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Bulk {
    pub(super) entries: usize,
    pub(super) depth: u16,
    /// Cards of the table, by themselves or within lazy values.
    pub(super) cards: bool,
    pub(super) piles: bool,
    pub(super) lazy: bool,
}

impl Value {
    /// An assignment. Most registers hold nothing that must be freed, and with the freeing out of
    /// line the step loop stays small.
    #[inline(always)]
    pub(crate) fn put(&mut self, new: Self) {
        use Value::*;
        if matches!(self, Text(_) | List(_) | Walk(..) | Sum(_) | Arranged(..) | Tally(_)) {
            self.clear();
        }
        // The compiler would check again whether there is anything to free.
        mem::forget(mem::replace(self, new));
    }

    #[inline(never)]
    pub(crate) fn clear(&mut self) {
        *self = Self::Nothing;
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, source: &Self) {
        self.put(source.copied());
    }

    /// `clone`, for loops over entries, which are mostly numbers or cards.
    #[inline(always)]
    pub(crate) fn copied(&self) -> Self {
        match *self {
            Self::Number(number) => Self::Number(number),
            Self::Card(card) => Self::Card(card),
            _ => self.clone(),
        }
    }

    /// Whether it is, or holds, a card of the table or a pile.
    #[inline]
    pub(crate) fn touches_table(&self) -> bool {
        self.holds_cards() || self.holds_piles()
    }

    #[inline]
    pub(crate) fn holds_cards(&self) -> bool {
        match self {
            Self::List(list) | Self::Walk(list, _) => list.holds_cards(),
            other => matches!(other, Self::Card(_)) || other.is_lazy(),
        }
    }

    #[inline]
    pub(crate) fn holds_piles(&self) -> bool {
        match self {
            Self::List(list) | Self::Walk(list, _) => list.holds_piles(),
            other => matches!(other, Self::Pile(_)),
        }
    }

    /// Whether it is, or holds, a lazy value.
    #[inline]
    pub(crate) fn is_lazy(&self) -> bool {
        match self {
            Self::List(list) | Self::Walk(list, _) => list.is_lazy(),
            other => {
                matches!(other, Self::Of(_) | Self::Sum(_) | Self::Selected(_) | Self::Arranged(..))
            }
        }
    }
}
