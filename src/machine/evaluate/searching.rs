//! `1 in value(hand)` and `suit(hand) == […]` ask each card a yes-or-no question, and stop once the answer is known.
//!
//! They do so only where the cards that are passed over could cause no failure.

use super::features::feature_of;
use crate::compile::{Feature, Operand};
use crate::machine::pack::Question;
use crate::machine::value::Items;
use crate::machine::{Interrupt, Machine, Mode, Value};
use crate::syntax::tree::Comparison;

impl Machine<'_> {
    #[inline(never)]
    pub(in crate::machine) fn is_among(
        &mut self,
        wanted: Operand,
        feature: Option<Feature>,
        list: Operand,
    ) -> Result<bool, Interrupt> {
        let unmixed = match self.items(self.read(list)) {
            Ok(items) if self.state.pack.has_a_draw_among(items) => {
                let (wanted, list) = (self.read(wanted).clone(), items.to_list());
                Some(Value::List(self.state.pack.unmixed_around(&wanted, list)))
            }
            _ => None,
        };
        let (wanted, list) = (self.read(wanted), unmixed.as_ref().unwrap_or(self.read(list)));
        match feature {
            Some(feature) => Ok(self.place_by(feature, wanted, list)?.is_some()),
            None => self.compare_feature(Comparison::In, None, wanted, list),
        }
    }

    /// The index of the first entry whose feature is `wanted`.
    pub(super) fn place_by(
        &self,
        feature: Feature,
        wanted: &Value,
        list: &Value,
    ) -> Result<Option<usize>, Interrupt> {
        let Some(cards) = self.cards_with(feature, list)?.filter(|_| is_an_answer(wanted, feature))
        else {
            return self.place_in(wanted, &self.look(feature, list)?);
        };
        for (index, card) in cards.iter().enumerate() {
            if self.answers(&card, feature, wanted)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Whether some card's feature is not the one listed for it.
    pub(super) fn differs_early(
        &self,
        feature: Feature,
        cards: &Value,
        answers: &Value,
    ) -> Result<bool, Interrupt> {
        let (Some(cards), Value::List(answers)) = (self.cards_with(feature, cards)?, answers)
        else {
            return Ok(false);
        };
        for (card, answer) in cards.iter().zip(Items::List(answers).iter()) {
            if !is_an_answer(&answer, feature) {
                break;
            }
            if !self.answers(&card, feature, &answer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The entries of a list, if all are cards of the table that have this feature. A performance takes no short cut,
    /// so that the proof's can be tested against it.
    fn cards_with<'v>(
        &'v self,
        feature: Feature,
        list: &'v Value,
    ) -> Result<Option<Items<'v>>, Interrupt> {
        let (Ok(cards), true) = (self.items(list), self.mode != Mode::Plain) else {
            return Ok(None);
        };
        let may_lack_it = matches!(feature, Feature::Suit | Feature::Colour);
        if matches!(cards, Items::Pile(_)) && !may_lack_it {
            return Ok(Some(cards));
        }
        let has_it = |face| feature_of(face, feature).is_ok().into();
        for entry in cards.bounded()?.iter() {
            let Value::Card(card) = entry else { return Ok(None) };
            if may_lack_it && !self.ask(card, Question::Test(feature, &has_it))?.is_yes() {
                return Ok(None);
            }
        }
        Ok(Some(cards))
    }

    fn answers(&self, card: &Value, feature: Feature, answer: &Value) -> Result<bool, Interrupt> {
        match (feature, card, answer) {
            (Feature::Home, &Value::Card(card), &Value::Number(place)) => {
                Ok(self.home(card)? as i64 == place)
            }
            _ => self.compare_feature(Comparison::Equal, Some(feature), card, answer),
        }
    }
}

fn is_an_answer(value: &Value, feature: Feature) -> bool {
    matches!(
        (value, feature),
        (Value::Number(_), Feature::Value | Feature::Home)
            | (Value::Suit(_), Feature::Suit)
            | (Value::Colour(_), Feature::Colour)
    )
}
