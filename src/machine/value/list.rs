//! Making and reading lists, within the limits of size.

use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;
use triomphe::{Arc, UniqueArc};

use super::repr::{Bulk, Contents, Inner, List, Value};
use crate::base::limits;
use crate::cards::table::Slot;
use crate::machine::counting::{binomial, factorial, nth_combination, nth_order};
use crate::machine::fault::{Fallible, impossible, too_large};

impl Bulk {
    #[inline]
    fn add(&mut self, item: &Value) {
        self.entries = self.entries.saturating_add(1);
        match item {
            Value::Card(_) => self.cards = true,
            Value::Pile(_) => self.piles = true,
            Value::Of(_) | Value::Sum(_) | Value::Selected(_) => {
                (self.cards, self.lazy) = (true, true)
            }
            Value::Text(text) => {
                self.entries = self.entries.saturating_add(text.len().saturating_sub(1))
            }
            Value::List(List(inner)) => {
                self.entries = self.entries.saturating_add(inner.bulk.entries);
                self.depth = self.depth.max(inner.bulk.depth + 1);
                self.cards |= inner.bulk.cards;
                self.piles |= inner.bulk.piles;
                self.lazy |= inner.bulk.lazy;
            }
            _ => {}
        }
    }

    #[inline]
    fn within_limits(self) -> Fallible<()> {
        if usize::from(self.depth) >= limits::NESTING {
            return Err(too_large(
                "this nest of lists",
                limits::NESTING,
                "lists within one another",
            ));
        }
        List::can_hold(self.entries)
    }
}

impl List {
    #[inline]
    pub(crate) fn can_hold(entries: usize) -> Fallible<()> {
        if entries > limits::ENTRIES {
            Err(too_large("this list", limits::ENTRIES, "entries, nested ones counted"))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn of(items: impl IntoIterator<Item = Value>) -> Fallible<Self> {
        let items = items.into_iter();
        Self::can_hold(items.size_hint().0)?;
        let list = Self::bounded(items);
        list.0.bulk.within_limits().map(|()| list)
    }

    /// For entries that come from a pile, or from a list that was within the limits. The list is
    /// filled where it will stay, since moving a short one costs as much as making it.
    #[inline]
    pub(crate) fn bounded(items: impl IntoIterator<Item = Value>) -> Self {
        let (items, contents) = (items.into_iter(), Contents::Built(SmallVec::new()));
        let mut inner = UniqueArc::new(Inner { len: 0, bulk: Bulk::default(), contents });
        if let Inner { len, bulk, contents: Contents::Built(built) } = &mut *inner {
            built.reserve_exact(items.size_hint().0);
            built.extend(items);
            built.iter().for_each(|item| bulk.add(item));
            *len = built.len();
        }
        Self(inner.shareable())
    }

    /// Stops at the first entry that is too many, so nested ones can't fill the memory first.
    pub(crate) fn try_of(items: impl IntoIterator<Item = Fallible<Value>>) -> Fallible<Self> {
        let (mut items, mut list) = (items.into_iter(), Self::bounded([]));
        Self::can_hold(items.size_hint().0)?;
        items.try_for_each(|item| list.push(item?)).map(|()| list)
    }

    pub(crate) fn range(first: i64, last: i64, step: i64) -> Fallible<Self> {
        Ok(Self::counting(first, step, Self::range_length(first, last, step)?))
    }

    #[inline]
    pub(crate) fn range_length(first: i64, last: i64, step: i64) -> Fallible<usize> {
        let steps = match step {
            0 => {
                return Err(impossible(
                    "a range can't go in steps of 0",
                    "count up with `by 1`, or down with `by -1`",
                ));
            }
            _ if (step > 0 && first > last) || (step < 0 && first < last) => return Ok(0),
            1 => last.abs_diff(first),
            _ => last.abs_diff(first) / step.unsigned_abs(),
        };
        let length = isize::try_from(steps).ok().and_then(|steps| steps.checked_add(1));
        length
            .map(|length| length as usize)
            .ok_or_else(|| too_large("this range", isize::MAX, "entries"))
    }

    pub(crate) fn counting(first: i64, step: i64, len: usize) -> Self {
        Self(Arc::new(Inner {
            len,
            bulk: Bulk { entries: len, ..Bulk::default() },
            contents: Contents::Range { first, step },
        }))
    }

    /// The combinations of so many entries, or with `None` the permutations of all.
    pub(crate) fn picks(of: Self, chosen: Option<usize>) -> Fallible<Self> {
        let len = chosen.map_or_else(|| factorial(of.len()), |chosen| binomial(of.len(), chosen));
        let len = len.and_then(|len| isize::try_from(len).ok()).map(isize::unsigned_abs);
        let len = len.ok_or_else(|| {
            too_large(
                "the number of arrangements",
                isize::MAX,
                "(`shuffle` covers every order of any pack)",
            )
        })?;
        let bulk = Bulk { depth: of.0.bulk.depth + 1, ..of.0.bulk };
        bulk.within_limits()?;
        let each = chosen.unwrap_or(of.len()).saturating_add(1);
        let bulk = Bulk { entries: len.saturating_mul(each).max(bulk.entries), ..bulk };
        Ok(Self(Arc::new(Inner { len, bulk, contents: Contents::Picks { of, chosen } })))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    /// Nested ones counted.
    pub(crate) fn entries(&self) -> usize {
        self.0.bulk.entries
    }

    pub(crate) fn holds_cards(&self) -> bool {
        self.0.bulk.cards
    }

    pub(crate) fn is_lazy(&self) -> bool {
        self.0.bulk.lazy
    }

    /// Whether it is a *row*: one lazy attribute of each of at least half the pack's cards, such as
    /// `value(deck)`. Its entries stay lazy once they are settled, so that a state can forget those
    /// that a pass has left behind.
    pub(crate) fn is_a_row(&self, cards_laid: usize) -> bool {
        let attribute = |entry: &Value| entry.term().map(|term| term.attribute);
        self.is_lazy()
            && self.is_built()
            && 2 * self.len() >= cards_laid
            && matches!(self.underlying(0).iter().map(attribute).all_equal_value(), Ok(Some(_)))
    }

    pub(crate) fn is_built(&self) -> bool {
        matches!(self.0.contents, Contents::Built(_))
    }

    pub(crate) fn holds_piles(&self) -> bool {
        self.0.bulk.piles
    }

    #[inline]
    pub(crate) fn contents(&self) -> &Contents {
        &self.0.contents
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Value {
        match self.0.contents {
            Contents::Built(ref items) => items[index].copied(),
            Contents::Range { first, step } => Value::Number(nth(first, step, index)),
            Contents::Picks { ref of, chosen } => of.nth_pick(chosen, self.len(), index),
        }
    }

    #[inline(never)]
    fn nth_pick(&self, chosen: Option<usize>, total: usize, rank: usize) -> Value {
        let picked = match chosen {
            Some(chosen) => nth_combination(self.len(), chosen, total as u64, rank as u64),
            None => nth_order(self.len(), rank as u64),
        };
        Value::List(Self::bounded(picked.iter().map(|&index| self.get(index))))
    }

    /// The stored values from which the entries after the first `skipped` are made.
    pub(crate) fn underlying(&self, skipped: usize) -> &[Value] {
        match &self.0.contents {
            Contents::Built(items) => &items[skipped..],
            Contents::Range { .. } => &[],
            Contents::Picks { of, .. } => of.underlying(0),
        }
    }

    /// The same list over other stored values.
    pub(crate) fn over(&self, stored: Self) -> Fallible<Self> {
        match &self.0.contents {
            Contents::Built(_) => Ok(stored),
            Contents::Range { .. } => Ok(self.clone()),
            Contents::Picks { of, chosen } => Self::picks(of.over(stored)?, *chosen),
        }
    }

    pub(crate) fn followed_by(mut self, added: &Self) -> Fallible<Self> {
        if !self.0.is_unique() && self.is_built() && added.is_built() {
            let entries = self.underlying(0).iter().chain(added.underlying(0));
            return Self::of(entries.map(Value::copied));
        }
        Items::List(added).iter().try_for_each(|entry| self.push(entry))?;
        Ok(self)
    }

    /// The entries after the first so many, if it is a range.
    pub(crate) fn range_from(&self, skipped: usize) -> Option<Self> {
        let Contents::Range { first, step } = self.0.contents else { return None };
        Some(Self::counting(nth(first, step, skipped), step, self.len() - skipped))
    }

    /// Adds an entry, in place if nothing else holds the list.
    pub(crate) fn push(&mut self, item: Value) -> Fallible<()> {
        if !self.is_built() {
            *self = Self::try_of(Items::List(self).iter().map(Ok))?;
        }
        let inner = Arc::make_mut(&mut self.0);
        inner.bulk.add(&item);
        inner.bulk.within_limits()?;
        inner.len += 1;
        if let Contents::Built(items) = &mut inner.contents {
            items.push(item);
        }
        Ok(())
    }

    /// Changes an entry, if nothing else holds the list and its bulk can be told without a look at
    /// the other entries. Gives whether it has.
    pub(crate) fn set_in_place(&mut self, index: usize, entry: Value) -> bool {
        let Some(Inner { bulk, contents: Contents::Built(items), .. }) = Arc::get_mut(&mut self.0)
        else {
            return false;
        };
        let Some(item) = items.get_mut(index) else { return false };
        let [mut old, mut new] = [Bulk::default(); 2];
        old.add(item);
        new.add(&entry);
        let is_covered =
            old.depth <= new.depth && old.cards <= new.cards && !old.piles && !old.lazy;
        let mut changed = Bulk { entries: bulk.entries - old.entries, ..*bulk };
        changed.add(&entry);
        let fits = is_covered && !entry.is_lazy() && changed.within_limits().is_ok();
        if fits {
            (*bulk, *item) = (changed, entry);
        }
        fits
    }
}

#[inline]
fn nth(first: i64, step: i64, index: usize) -> i64 {
    first.wrapping_add(step.wrapping_mul(index as i64))
}

/// The entries of a list or of a pile.
#[derive(Clone, Copy)]
pub(crate) enum Items<'a> {
    Pile(&'a VecDeque<Slot>),
    List(&'a List),
}

impl Items<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Pile(cards) => cards.len(),
            Self::List(list) => list.len(),
        }
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Value {
        match self {
            Self::Pile(cards) => Value::Card(cards[index].card()),
            Self::List(list) => list.get(index),
        }
    }

    #[inline]
    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// For work that goes through every entry in one instruction.
    #[inline]
    pub(crate) fn bounded(self) -> Fallible<Self> {
        if let Self::List(list) = self {
            List::can_hold(list.entries())?;
        }
        Ok(self)
    }

    /// As they are now.
    #[inline]
    pub(crate) fn to_list(self) -> List {
        match self {
            Self::Pile(cards) => List::bounded(cards.iter().map(|slot| Value::Card(slot.card()))),
            Self::List(list) => list.clone(),
        }
    }
}
