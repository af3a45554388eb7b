//! The commonest operations on known values, small enough to be inlined into the step loop.
//!
//! Each gives what the general operation would, or `None` to leave the work to that. None can fail
//! or ask a question.

use smallvec::SmallVec;

use crate::cards::Face;
use crate::cards::table::{CardId, Pile, PileId, Table};
use crate::machine::value::{Contents, Items, List, Value};
use crate::symbolic::Pack;
use crate::syntax::tree::Comparison;

/// Of a list that is gone through without counting against the budget.
const LONGEST: usize = 256;

/// `None` for `in`, which needs a list.
#[inline(always)]
pub(crate) fn compare_numbers(how: Comparison, left: i64, right: i64) -> Option<bool> {
    Some(match how {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
        Comparison::In | Comparison::NotIn => return None,
    })
}

/// What can be read of the cards without a question.
#[derive(Clone, Copy)]
pub(in crate::machine) struct Known<'a> {
    pub(in crate::machine) table: &'a Table,
    pub(in crate::machine) pack: &'a Pack,
}

impl<'a> Known<'a> {
    /// The face of a literal, or of a card that has been seen.
    #[inline(always)]
    pub(crate) fn face(self, card: &Value) -> Option<Face> {
        match *card {
            Value::Card(card) => self.pack.seen(card),
            Value::Face(face) => Some(face),
            _ => None,
        }
    }

    /// A pile, if each of its slots is certain to be one card.
    #[inline(always)]
    fn pile(self, pile: PileId) -> Option<&'a Pile> {
        self.table.pile(pile).ok().filter(|_| !self.pack.has_stretches())
    }

    #[inline(always)]
    pub(crate) fn named(self, pile: u32) -> Option<&'a Pile> {
        self.pile(PileId::Named(pile))
    }

    /// A position from the bottom is out of reach.
    #[inline(always)]
    pub(crate) fn card_at(self, pile: &Pile, position: i64) -> Option<CardId> {
        Some(pile.cards.get(usize::try_from(position.wrapping_sub(1)).ok()?)?.card())
    }

    #[inline(always)]
    pub(crate) fn entry_at(self, list: &Value, position: i64) -> Option<Value> {
        match list {
            &Value::Pile(pile) => self.card_at(self.pile(pile)?, position).map(Value::Card),
            Value::List(list) => {
                let index = usize::try_from(position.wrapping_sub(1)).ok();
                index.filter(|&index| index < list.len()).map(|index| list.get(index))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn size(self, list: &Value) -> Option<usize> {
        match list {
            &Value::Pile(pile) => Some(self.pile(pile)?.len()),
            Value::List(list) => Some(list.len()),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn compare(self, how: Comparison, left: &Value, right: &Value) -> Option<bool> {
        match (how, left, right) {
            (_, &Value::Number(left), &Value::Number(right)) => compare_numbers(how, left, right),
            (Comparison::Equal, ..) => self.equal(left, right),
            (Comparison::NotEqual, ..) => self.equal(left, right).map(|equal| !equal),
            (Comparison::In, ..) => self.contains(right, left),
            (Comparison::NotIn, ..) => self.contains(right, left).map(|found| !found),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn equal(self, left: &Value, right: &Value) -> Option<bool> {
        Some(match (left, right) {
            (Value::Number(left), Value::Number(right)) => left == right,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Suit(left), Value::Suit(right)) => left == right,
            (Value::Colour(left), Value::Colour(right)) => left == right,
            _ => self.face(left)? == self.face(right)?,
        })
    }

    /// A short list of numbers, or of known playing cards.
    pub(super) fn sort(self, items: Items) -> Option<List> {
        let Items::List(list) = items else { return None };
        let entries = (list.is_built() && list.len() <= LONGEST).then(|| list.underlying(0))?;
        if let Some(Value::Number(_)) = entries.first() {
            let mut numbers = SmallVec::<[i64; 32]>::new();
            for entry in entries {
                let &Value::Number(number) = entry else { return None };
                numbers.push(number);
            }
            numbers.sort_unstable();
            return Some(List::of_few(numbers.iter().map(|&number| Value::Number(number))));
        }
        let mut keys = SmallVec::<[(u32, usize); 16]>::new();
        for (index, entry) in entries.iter().enumerate() {
            keys.push((self.face(entry).filter(|face| face.is_playing())?.code(), index));
        }
        keys.sort_unstable();
        Some(List::of_few(keys.iter().map(|&(_, index)| entries[index].copied())))
    }

    #[inline(never)]
    fn contains(self, list: &Value, wanted: &Value) -> Option<bool> {
        let Value::List(list) = list else { return None };
        match (list.contents(), wanted) {
            (&Contents::Range { first, step: 1 }, &Value::Number(number)) => {
                Some(number >= first && number.abs_diff(first) < list.len() as u64)
            }
            (Contents::Built(entries), _) if entries.len() <= LONGEST => {
                entries.iter().try_fold(false, |found, it| Some(found | self.equal(wanted, it)?))
            }
            _ => None,
        }
    }
}
