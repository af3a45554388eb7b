//! The lattice: what the performer knows of a value.
//!
//! ```text
//! known  <  tracked  <  secret
//! ```
//!
//! A value is *tracked* if it has cards of the table whose faces the performer hasn't seen. A pile
//! is known, and its entries are tracked, so a value also says which piles it may be or hold. A
//! list is as secret as its most secret entry.

use std::collections::BTreeSet;

use crate::diagnostic::Span;

/// Why the performer doesn't know something. Of several reasons, the first is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Secret {
    pub(super) cause: Cause,
    /// Where it arose.
    pub(super) span: Span,
    /// The condition that passed it on, if one did.
    pub(super) condition: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// By the spectator, secretly.
    Chosen,
    /// By the spectator.
    Noted,
    /// It was read from the table, and nobody looked.
    Face,
    Place,
    /// The spectator put cards there secretly.
    Filled,
    /// It was read while the spectator was moving cards secretly.
    Unseen,
    /// A tracked card can be followed no further.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Pile {
    /// An index into the resolution's piles.
    Named(u32),
    Numbered(i64),
    /// By the name in its `pile` statement.
    Own(Span),
    /// Stands for any that is not told apart, so it is never certain which is meant.
    Other,
}

pub(super) type Piles = BTreeSet<Pile>;

/// By default, known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Knowledge {
    pub(super) secret: Option<Secret>,
    /// It may be or hold a card of the table that the performer hasn't seen.
    pub(super) has_cards: bool,
    /// The performer could pick up these cards, but hasn't counted them.
    pub(super) uncounted: Option<Secret>,
    pub(super) piles: Piles,
    /// Bit n says that those piles may lie n lists deep. The last bit stands for all deeper.
    depths: u8,
}

const DEEPEST: u8 = 1 << 7;

impl Cause {
    pub(super) fn at(self, span: Span) -> Secret {
        Secret { cause: self, span, condition: None }
    }
}

impl Secret {
    pub(super) fn as_condition(self, condition: Span) -> Self {
        Self { condition: Some(condition), ..self }
    }
}

impl Pile {
    pub(super) const DECK: Self = Self::Named(0);
    const NUMBERS_TOLD_APART: i64 = 16;

    /// Those that `pile[N]` may be, if N is written so.
    pub(super) fn numbered(number: Option<i64>) -> Piles {
        match number {
            Some(number @ 1..=Self::NUMBERS_TOLD_APART) => [Self::Numbered(number)].into(),
            _ => (1..=Self::NUMBERS_TOLD_APART).map(Self::Numbered).chain([Self::Other]).collect(),
        }
    }
}

impl Knowledge {
    pub(super) fn tracked() -> Self {
        Self { has_cards: true, ..Self::default() }
    }

    /// One of these piles.
    pub(super) fn pile(piles: impl IntoIterator<Item = Pile>) -> Self {
        Self { piles: piles.into_iter().collect(), depths: 1, ..Self::default() }
    }

    pub(super) fn may_be_a_pile(&self) -> bool {
        self.depths & 1 != 0
    }

    /// The pile that it is in every performance.
    pub(super) fn certain_pile(&self) -> Option<Pile> {
        let is_certain = self.depths == 1 && self.piles.len() == 1;
        self.piles.first().copied().filter(|&pile| is_certain && pile != Pile::Other)
    }

    /// Its faces would have to be read to say it, or to compare it.
    pub(super) fn has_faces(&self) -> bool {
        self.has_cards || self.depths != 0
    }

    pub(super) fn tainted(self, secret: Option<Secret>) -> Self {
        Self { secret: self.secret.or(secret), ..self }
    }

    /// The least upper bound: it may be either.
    pub(super) fn join(mut self, other: &Self) -> Self {
        self.piles.extend(&other.piles);
        if self.may_be_a_pile() != other.may_be_a_pile() {
            self.piles.insert(Pile::Other);
        }
        Self {
            secret: self.secret.or(other.secret),
            has_cards: self.has_cards || other.has_cards,
            uncounted: self.uncounted.or(other.uncounted),
            depths: self.depths | other.depths,
            piles: self.piles,
        }
    }

    /// A list of such values.
    pub(super) fn listed(self) -> Self {
        Self { depths: self.depths << 1 | self.depths & DEEPEST, ..self }
    }

    /// What is in this list or pile, with no regard to which entry is which.
    pub(super) fn contents(&self) -> Self {
        let depths = self.depths >> 1 | self.depths & DEEPEST;
        let piles = if depths == 0 { Piles::new() } else { self.piles.clone() };
        Self { has_cards: self.has_cards || self.may_be_a_pile(), piles, depths, ..*self }
    }

    /// One entry. Uncounted cards have no known places.
    pub(super) fn entry(&self) -> Self {
        self.contents().tainted(self.uncounted)
    }
}
