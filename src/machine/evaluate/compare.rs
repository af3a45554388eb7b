//! Comparisons, which ask of an unknown card no more than they must.

use super::features::feature_of;
use crate::cards::Face;
use crate::cards::table::CardId;
use crate::compile::Feature;
use crate::diagnostic::Code;
use crate::machine::fault::fault;
use crate::machine::pack::Question;
use crate::machine::value::{Contents, Items, List};
use crate::machine::{Interrupt, Machine, Value};
use crate::syntax::tree::Comparison;

/// `None` for `in`, which needs a list.
#[inline(always)]
pub(in crate::machine) fn compare_numbers(how: Comparison, left: i64, right: i64) -> Option<bool> {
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

impl Machine<'_> {
    /// Compares a feature of `left`, or else `left` itself. An unknown card is asked only how that comes out.
    pub(in crate::machine) fn compare_feature(
        &self,
        how: Comparison,
        feature: Option<Feature>,
        left: &Value,
        right: &Value,
    ) -> Result<bool, Interrupt> {
        let with_face = |face: Face| match feature {
            Some(feature) => self.compare(how, &feature_of(face, feature)?, right),
            None => self.compare(how, &Value::Face(face), right),
        };
        match (left, feature) {
            (&Value::Card(card), _)
                if let Some(face) = self.state.pack.seen(card).filter(|_| feature.is_some()) =>
            {
                with_face(face)
            }
            (&Value::Card(card), _)
                if !right.touches_table() && self.state.pack.seen(card).is_none() =>
            {
                let outcome = |face| with_face(face).map_or(-1, i64::from);
                with_face(
                    self.ask(card, Question::Test(feature.unwrap_or(Feature::Name), &outcome))?
                        .face,
                )
            }
            (Value::Pile(_) | Value::List(_), Some(feature))
                if matches!(how, Comparison::Equal | Comparison::NotEqual)
                    && self.differs_early(feature, left, right)? =>
            {
                Ok(how == Comparison::NotEqual)
            }
            (_, Some(feature)) => self.compare(how, &self.look(feature, left)?, right),
            (_, None) => self.compare(how, left, right),
        }
    }

    #[inline]
    fn compare(&self, how: Comparison, left: &Value, right: &Value) -> Result<bool, Interrupt> {
        match how {
            Comparison::Equal => self.equal(left, right),
            Comparison::NotEqual => self.equal(left, right).map(|equal| !equal),
            Comparison::In => self.place_in(left, right).map(|place| place.is_some()),
            Comparison::NotIn => self.place_in(left, right).map(|place| place.is_none()),
            _ => Ok(compare_numbers(how, left.number()?, right.number()?) == Some(true)),
        }
    }

    #[inline]
    pub(in crate::machine) fn equal(&self, left: &Value, right: &Value) -> Result<bool, Interrupt> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => Ok(left == right),
            (Value::Bool(left), Value::Bool(right)) => Ok(left == right),
            (Value::Suit(left), Value::Suit(right)) => Ok(left == right),
            (Value::Colour(left), Value::Colour(right)) => Ok(left == right),
            (Value::Face(left), Value::Face(right)) => Ok(left == right),
            (Value::Text(left), Value::Text(right)) => Ok(left == right),
            (&Value::Card(card), &Value::Face(face)) | (&Value::Face(face), &Value::Card(card)) => {
                self.has_face(card, face)
            }
            (&Value::Card(left), &Value::Card(right)) => self.look_alike(left, right),
            (Value::List(_) | Value::Pile(_), Value::List(_) | Value::Pile(_)) => {
                self.equal_lists(self.items(left)?, self.items(right)?)
            }
            _ => Err(incomparable(left, right)),
        }
    }

    fn equal_lists(&self, left: Items, right: Items) -> Result<bool, Interrupt> {
        if left.len() != right.len() {
            let is_card = |value: &Value| matches!(value, Value::Card(_) | Value::Face(_));
            return match (left.iter().next(), right.iter().next()) {
                (Some(card), Some(number @ Value::Number(_)))
                | (Some(number @ Value::Number(_)), Some(card))
                    if is_card(&card) =>
                {
                    Err(incomparable(&card, &number))
                }
                _ => Ok(false),
            };
        }
        for (index, (left, right)) in left.iter().zip(right.iter()).enumerate() {
            if !self.equal(&left, &right)? {
                return Ok(false);
            }
            self.keep_walking(index)?;
        }
        Ok(true)
    }

    /// Guards a search that may stop early in a list that is too long to finish.
    #[inline]
    fn keep_walking(&self, walked: usize) -> Result<(), Interrupt> {
        List::can_hold(walked)?;
        self.may_go_on()
    }

    /// The index of the first entry that equals `wanted`.
    pub(super) fn place_in(
        &self,
        wanted: &Value,
        list: &Value,
    ) -> Result<Option<usize>, Interrupt> {
        let items = self.items(list)?;
        if let (&Value::Number(number), Items::List(list)) = (wanted, items)
            && let Contents::Range { first, step } = *list.contents()
        {
            let on_a_step = (number == first || (number > first) == (step > 0))
                && number.abs_diff(first) % step.unsigned_abs() == 0;
            let index = usize::try_from(number.abs_diff(first) / step.unsigned_abs()).ok();
            return Ok(index.filter(|&index| on_a_step && index < list.len()));
        }
        for (index, entry) in items.iter().enumerate() {
            if self.equal(wanted, &entry)? {
                return Ok(Some(index));
            }
            self.keep_walking(index)?;
        }
        Ok(None)
    }

    pub(in crate::machine) fn has_face(&self, card: CardId, face: Face) -> Result<bool, Interrupt> {
        match self.state.pack.seen(card) {
            Some(seen) => Ok(seen == face),
            None => Ok(self.ask(card, Question::HasFace(face))?.is_yes()),
        }
    }

    fn look_alike(&self, left: CardId, right: CardId) -> Result<bool, Interrupt> {
        let pack = &self.state.pack;
        let (left, right) = (pack.identity(left)?, pack.identity(right)?);
        match (pack.seen(left), pack.seen(right)) {
            _ if left == right => Ok(true),
            (Some(left), Some(right)) => Ok(left == right),
            // Without twins, two cards look alike only if one turns out to be the other.
            _ if !pack.has_twins() => Ok(self.ask(left, Question::Is(right))?.is_yes()
                || self.ask(right, Question::Is(left))?.is_yes()),
            (_, Some(face)) => self.has_face(left, face),
            _ => self.has_face(right, self.face(left)?),
        }
    }
}

#[cold]
fn incomparable(left: &Value, right: &Value) -> Interrupt {
    let is_card = |value: &Value| matches!(value, Value::Card(_) | Value::Face(_));
    let is_list = |value: &Value| matches!(value, Value::List(_) | Value::Pile(_));
    let help = match (left, right) {
        (card, other) | (other, card) if is_card(card) && !is_list(other) => match other {
            Value::Number(_) => "compare `value(…)` of the card with the number",
            Value::Suit(_) => "compare `suit(…)` of the card with the suit",
            Value::Colour(_) => "compare `color(…)` of the card with the colour",
            _ => "write a card without quotes, as `AS`; `name(…)` gives its name as a string",
        },
        (list, _) | (_, list) if is_list(list) => {
            "take one entry with `…[1]`, or ask whether something is `in` the list"
        }
        _ => "nothing converts by itself; `show` tells what each side is",
    };
    fault(Code::WrongKind, format!("{} can't be compared with {}", left.kind(), right.kind()), help)
}
