//! The commonest operations on known values, small enough to be inlined into the step loop.
//!
//! Each gives what the general operation would, or `None` to leave the work to that. None can fail
//! or ask a question.

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use crate::cards::Face;
use crate::cards::table::{CardId, Pile, PileId};
use crate::compile::{Function, Operand};
use crate::machine::value::{Contents, Items, List, Value};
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

impl Evaluator<'_> {
    /// The face of a literal, or of a card that has been seen.
    #[inline(always)]
    pub(crate) fn known_face(self, card: &Value) -> Option<Face> {
        match *card {
            Value::Card(card) => self.pack().seen(card),
            Value::Face(face) => Some(face),
            _ => None,
        }
    }

    /// A pile, if each of its slots is certain to be one card.
    #[inline(always)]
    fn plain_pile(&self, pile: PileId) -> Option<&Pile> {
        self.state.table.pile(pile).ok().filter(|_| !self.pack().has_stretches())
    }

    #[inline(always)]
    pub(crate) fn fast_card_at(self, pile: Operand, position: Operand) -> Option<CardId> {
        let Value::Pile(pile) = *self.read(pile) else { return None };
        Some(self.plain_pile(pile)?.cards.get(self.index_from_top(position)?)?.card())
    }

    #[inline(always)]
    pub(crate) fn fast_entry_at(self, list: Operand, position: Operand) -> Option<Value> {
        let Value::List(list) = self.read(list) else { return None };
        self.index_from_top(position).filter(|&index| index < list.len()).map(|it| list.get(it))
    }

    #[inline(always)]
    fn index_from_top(self, position: Operand) -> Option<usize> {
        let Value::Number(position @ 1..) = *self.read(position) else { return None };
        usize::try_from(position - 1).ok()
    }

    #[inline(always)]
    pub(crate) fn fast_function(self, function: Function, arguments: &[Operand]) -> Option<i64> {
        let number = |at: usize| {
            if let Value::Number(it) = *self.read(arguments[at]) { Some(it) } else { None }
        };
        match function {
            Function::Size => match *self.read(arguments[0]) {
                Value::Pile(pile) => Some(self.plain_pile(pile)?.len() as i64),
                Value::List(ref list) => Some(list.len() as i64),
                _ => None,
            },
            Function::Min => Some(number(0)?.min(number(1)?)),
            Function::Max => Some(number(0)?.max(number(1)?)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn fast_compare(self, how: Comparison, left: &Value, right: &Value) -> Option<bool> {
        match (how, left, right) {
            (_, &Value::Number(left), &Value::Number(right)) => compare_numbers(how, left, right),
            (Comparison::Equal, ..) => self.fast_equal(left, right),
            (Comparison::NotEqual, ..) => self.fast_equal(left, right).map(|equal| !equal),
            (Comparison::In, ..) => self.fast_contains(right, left),
            (Comparison::NotIn, ..) => self.fast_contains(right, left).map(|found| !found),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn fast_equal(self, left: &Value, right: &Value) -> Option<bool> {
        Some(match (left, right) {
            (Value::Number(left), Value::Number(right)) => left == right,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Suit(left), Value::Suit(right)) => left == right,
            (Value::Colour(left), Value::Colour(right)) => left == right,
            _ => self.known_face(left)? == self.known_face(right)?,
        })
    }

    /// A short list of numbers, or of known playing cards.
    pub(super) fn fast_sort(self, items: Items) -> Option<List> {
        let Items::List(list) = items else { return None };
        let entries = (list.is_built() && list.len() <= LONGEST).then(|| list.underlying(0))?;
        if let Some(Value::Number(_)) = entries.first() {
            let mut numbers = SmallVec::<[i64; 32]>::new();
            for entry in entries {
                let &Value::Number(number) = entry else { return None };
                numbers.push(number);
            }
            numbers.sort_unstable();
            return Some(List::bounded(numbers.iter().map(|&number| Value::Number(number))));
        }
        let mut keys = SmallVec::<[(u32, usize); 16]>::new();
        for (index, entry) in entries.iter().enumerate() {
            keys.push((self.known_face(entry).filter(|face| face.is_playing())?.code(), index));
        }
        keys.sort_unstable();
        Some(List::bounded(keys.iter().map(|&(_, index)| entries[index].copied())))
    }

    #[inline(never)]
    fn fast_contains(self, list: &Value, wanted: &Value) -> Option<bool> {
        let Value::List(list) = list else { return None };
        match (list.contents(), wanted) {
            (&Contents::Range { first, step: 1 }, &Value::Number(number)) => {
                Some(number >= first && number.abs_diff(first) < list.len() as u64)
            }
            (Contents::Built(entries), _) if entries.len() <= LONGEST => entries
                .iter()
                .try_fold(false, |found, it| Some(found | self.fast_equal(wanted, it)?)),
            _ => None,
        }
    }
}
