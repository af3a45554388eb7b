//! Comparisons, which ask of an unknown card no more than they must.

use std::ops::ControlFlow::Continue;
use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::fast_paths::compare_numbers;
use crate::cards::Face;
use crate::cards::table::CardId;
use crate::diagnostic::Code;
use crate::machine::context::Operation;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fault, fault};
use crate::machine::value::{Arrangement, Contents, Items, List, Value};
use crate::symbolic::{Lookup, Plain};
use crate::syntax::tree::{Arithmetic, Comparison};

impl Evaluator<'_> {
    /// A comparison as a value, which is lazy if it depends on just one unknown card.
    pub(crate) fn compare(self, how: Comparison, left: &Value, right: &Value) -> Eval<Value> {
        let operation = Operation::Compare(how);
        match (left, right) {
            (&Value::Backed(face, _), _) => self.compare(how, &Value::Face(face), right),
            (_, &Value::Backed(face, _)) => self.compare(how, left, &Value::Face(face)),
            (Value::Sum(_), _) | (_, Value::Sum(_)) => {
                match ask!(self.compare_sums(how, left, right)) {
                    Some(truth) => done(Value::Bool(truth)),
                    None => self.apply(operation, &[left, right]),
                }
            }
            (Value::Of(_), Value::Of(_)) if self.inquirer().is_analysing() => {
                self.apply(operation, &[left, right])
            }
            (Value::Of(_), Value::Of(other)) => {
                match ask!(self.tabulated(operation, &[left, right])) {
                    Some(lazy) => done(lazy),
                    None => match ask!(self.inquirer().settled(self.pack(), *other)) {
                        Some(right) => self.compare(how, left, &right.into()),
                        None => self.compare(how, &ask!(self.forced(left)?), right),
                    },
                }
            }
            (Value::Of(_), _) | (_, Value::Of(_)) => self.apply_steadily(operation, &[left, right]),
            (&Value::Card(card), _) if let Some(face) = self.lazy_face(card, right) => {
                self.compare(how, &face, right)
            }
            (_, &Value::Card(card)) if let Some(face) = self.lazy_face(card, left) => {
                self.compare(how, left, &face)
            }
            _ => done(Value::Bool(ask!(self.test_known(how, left, right)?))),
        }
    }

    /// Whether a comparison holds.
    #[inline(never)]
    pub(crate) fn test(self, how: Comparison, left: &Value, right: &Value) -> Eval<bool> {
        match (left, right) {
            // One face needs no attribute, which matters in a pack of thousands.
            (Value::Card(_), Value::Face(_)) | (Value::Face(_), Value::Card(_)) => {
                self.test_known(how, left, right)
            }
            _ => self.truth(&ask!(self.compare(how, left, right)?)),
        }
    }

    /// An unknown card's face as a lazy value, if what it is compared with is known.
    pub(super) fn lazy_face(self, card: CardId, other: &Value) -> Option<Value> {
        let is_lazy = self.pack().seen(card).is_none() && !other.touches_table();
        Some(Value::Of(
            self.face_of(is_lazy.then(|| self.pack().identity(card))?.continue_value()?),
        ))
    }

    /// Judges the sign of the difference, so like terms on both sides cancel. `None` unless both
    /// sides are small numbers.
    fn compare_sums(self, how: Comparison, left: &Value, right: &Value) -> Lookup<Option<bool>> {
        let (inquirer, pack) = (self.inquirer(), self.pack());
        let (Some(left), Some(right), Some(_)) =
            (self.as_sum(left), self.as_sum(right), compare_numbers(how, 0, 0))
        else {
            return Continue(None);
        };
        let (left, right) =
            (inquirer.without_residue(pack, &left)?, inquirer.without_residue(pack, &right)?);
        if pack.has_stretches() {
            let [less, equal, greater] = [-1, 0, 1].map(|sign| compare_numbers(how, sign, 0));
            return Continue(if less != equal && !inquirer.is_at_least(pack, &left, &right)? {
                less
            } else if greater != equal && !inquirer.is_at_least(pack, &right, &left)? {
                greater
            } else {
                equal
            });
        }
        let Some(difference) = self.lazy_sum(Arithmetic::Subtract, &left.into(), &right.into())
        else {
            return Continue(None);
        };
        let judge = |range: RangeInclusive<i64>| {
            let (low, high) = range.into_inner();
            let outcomes = [low, 0.clamp(low, high), high].map(|it| compare_numbers(how, it, 0));
            outcomes.into_iter().all_equal_value().ok()
        };
        inquirer.decide(pack, &difference.linear, judge)
    }

    fn test_known(self, how: Comparison, left: &Value, right: &Value) -> Eval<bool> {
        done(match how {
            Comparison::Equal => ask!(self.equal(left, right)?),
            Comparison::NotEqual => !ask!(self.equal(left, right)?),
            Comparison::In => ask!(self.contains(right, left)?),
            Comparison::NotIn => !ask!(self.contains(right, left)?),
            _ => compare_numbers(how, left.number()?, right.number()?) == Some(true),
        })
    }

    pub(crate) fn equal(self, left: &Value, right: &Value) -> Eval<bool> {
        match (left, right) {
            _ if let Some(is_equal) = self.fast_equal(left, right) => done(is_equal),
            (Value::Text(left), Value::Text(right)) => done(left == right),
            (&Value::Card(card), &Value::Face(face)) | (&Value::Face(face), &Value::Card(card)) => {
                Ok(self.has_face(card, face))
            }
            (&Value::Card(left), &Value::Card(right)) => Ok(self.look_alike(left, right)),

            (&Value::Backed(face, _), _) => self.equal(&Value::Face(face), right),
            (_, &Value::Backed(face, _)) => self.equal(left, &Value::Face(face)),
            (Value::Of(_) | Value::Sum(_), _) | (_, Value::Of(_) | Value::Sum(_)) => {
                self.test(Comparison::Equal, left, right)
            }
            (Value::Arranged(how, list), other) | (other, Value::Arranged(how, list))
                if *how != Arrangement::Distinct && ask!(self.cannot_sort_into(list, other)?) =>
            {
                done(false)
            }
            (Value::Arranged(..), _) | (_, Value::Arranged(..)) => {
                self.equal(&ask!(self.forced(left)?), &ask!(self.forced(right)?))
            }
            _ if left.is_list() && right.is_list() => {
                self.equal_lists(self.items(left)?, self.items(right)?)
            }
            _ => Err(incomparable(left, right)),
        }
    }

    fn equal_lists(self, left: Items, right: Items) -> Eval<bool> {
        if left.len() != right.len() {
            let first =
                |items: Items| items.iter().next().map(|entry| self.of_the_same_kind(&entry));
            return match (first(left), first(right)) {
                (Some(card @ Value::Face(_)), Some(number @ Value::Number(_)))
                | (Some(number @ Value::Number(_)), Some(card @ Value::Face(_))) => {
                    Err(incomparable(&card, &number))
                }
                _ => done(false),
            };
        }
        for (index, (left, right)) in left.iter().zip(right.iter()).enumerate() {
            if !ask!(self.equal(&left, &right)?) {
                return done(false);
            }
            List::can_hold(index)?;
            self.spend_on_entry(index)?;
        }
        done(true)
    }

    /// `in`. Where no entry could cause an error, the entries may be tried in any order.
    fn contains(self, list: &Value, wanted: &Value) -> Eval<bool> {
        if let Value::Arranged(_, entries) = list {
            return self.contains(&Value::List(entries.clone()), wanted);
        }
        let items = self.items(list)?;
        if list.is_lazy()
            && wanted.scalar().is_some()
            && self.are_of_one_kind(items.iter().chain([wanted.clone()]))
        {
            let matches =
                self.each_of(items.iter(), |it| self.compare(Comparison::Equal, &it, wanted))?;
            return self.any_is(true, &ask!(matches));
        }
        let spared = if let Value::Card(card) = *wanted { Some(card) } else { None };
        let members = ask!(self.as_pool_members(items, spared)).map(Value::List);
        done(ask!(self.place_in(wanted, members.as_ref().unwrap_or(list))?).is_some())
    }

    /// The index of the first entry that equals `wanted`.
    pub(super) fn place_in(self, wanted: &Value, list: &Value) -> Eval<Option<usize>> {
        let items = self.items(list)?;
        if let (&Value::Number(number), Items::List(list)) = (wanted, items)
            && let Contents::Range { first, step } = *list.contents()
        {
            let on_a_step = (number == first || (number > first) == (step > 0))
                && number.abs_diff(first) % step.unsigned_abs() == 0;
            let index = usize::try_from(number.abs_diff(first) / step.unsigned_abs()).ok();
            return done(index.filter(|&index| on_a_step && index < list.len()));
        }
        if let (Value::List(order), Items::List(list)) = (wanted, items)
            && let Contents::Picks { of, chosen: None } = list.contents()
            && let Some(rank) = self.rank_among_orders(order, of)
        {
            return done(Some(rank));
        }
        for (index, entry) in items.iter().enumerate() {
            if ask!(self.equal(wanted, &entry)?) {
                return done(Some(index));
            }
            List::can_hold(index)?;
            self.spend_on_entry(index)?;
        }
        done(None)
    }

    /// Where an order of known values first stands among all their orders, by its Lehmer code.
    fn rank_among_orders(self, order: &List, of: &List) -> Option<usize> {
        let mut left: SmallVec<[Value; 8]> = Items::List(of).iter().collect();
        let rank = Items::List(order).iter().try_fold(0, |rank, entry| {
            let matches = left.iter().map(|it| self.fast_equal(&entry, it));
            let index = matches.take_while(Option::is_some).position(|it| it == Some(true))?;
            let rank = rank * left.len() + index;
            left.remove(index);
            Some(rank)
        });
        rank.filter(|_| left.is_empty())
    }

    pub(super) fn has_face(self, card: CardId, face: Face) -> Lookup<bool> {
        match self.pack().seen(card) {
            Some(seen) => Continue(seen == face),
            // This takes two cases, where asking for the face would take 52.
            None if self.inquirer().is_analysing() && self.pack().is_pooled(card) => {
                let faces = [&Value::Of(self.face_of(card)), &Value::Face(face)];
                let is = self.tabulated(Operation::Compare(Comparison::Equal), &faces)?;
                Continue(match is.as_ref().and_then(Value::term) {
                    Some(is) => *self.inquirer().value(self.pack(), is)? == Plain::Bool(true),
                    None => self.face(card)? == face,
                })
            }
            None => self.inquirer().has_face(self.pack(), card, face),
        }
    }

    fn look_alike(self, left: CardId, right: CardId) -> Lookup<bool> {
        let (inquirer, pack) = (self.inquirer(), self.pack());
        let (left, right) = (pack.identity(left)?, pack.identity(right)?);
        match (pack.seen(left), pack.seen(right)) {
            _ if left == right => Continue(true),
            (Some(left), Some(right)) => Continue(left == right),
            // Without twins, two cards look alike only if one turns out to be the other.
            _ if !pack.has_twins => {
                Continue(inquirer.is(pack, left, right)? || inquirer.is(pack, right, left)?)
            }
            (_, Some(face)) => self.has_face(left, face),
            (None, _) if self.is_held_longer(right, left) => self.has_face(left, self.face(right)?),
            _ => self.has_face(right, self.face(left)?),
        }
    }

    /// Whether a card is in an earlier variable than another. A loop compares many cards with that
    /// one, so only its face is worth asking in full. This never changes an answer.
    fn is_held_longer(self, card: CardId, other: CardId) -> bool {
        let held = self.state.live_values(self.context.program).filter_map(Value::card);
        held.map(|it| self.pack().resolve(it)).find(|it| [card, other].contains(it)) == Some(card)
    }
}

#[cold]
fn incomparable(left: &Value, right: &Value) -> Box<Fault> {
    let is_card =
        |value: &Value| matches!(value, Value::Card(_) | Value::Face(_) | Value::Backed(..));
    let help = match (left, right) {
        (card, other) | (other, card) if is_card(card) && !other.is_list() => match other {
            Value::Number(_) => "compare `value(…)` of the card with the number",
            Value::Suit(_) => "compare `suit(…)` of the card with the suit",
            Value::Colour(_) => "compare `color(…)` of the card with the colour",
            Value::Text(text) if Face::parse(text).is_some() => {
                "write a playing card without quotes, as `AS`"
            }
            _ => "compare `name(…)` of the card, which is its name or its word",
        },
        (Value::Text(_), Value::Colour(_)) | (Value::Colour(_), Value::Text(_)) => {
            "`color(…)` gives `red`, without quotes, and `back(…)` gives `\"red\"`, with them"
        }
        (list, _) | (_, list) if list.is_list() => {
            "take one entry with `…[1]`, or ask whether something is `in` the list"
        }
        _ => "nothing converts by itself; `show` tells what each side is",
    };
    fault(Code::WrongKind, format!("{} can't be compared with {}", left.kind(), right.kind()), help)
}
