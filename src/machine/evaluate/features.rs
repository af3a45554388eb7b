//! `value`, `suit`, `color`, `name`, `face_up`, and what a card counts towards `balance`.

use super::Intent;
use crate::cards::table::{CardId, Slot};
use crate::cards::{Colour, Face};
use crate::compile::Feature;
use crate::machine::fault::{impossible, wrong_kind};
use crate::machine::pack::Question;
use crate::machine::value::List;
use crate::machine::{Interrupt, Machine, Value};

#[inline]
pub(super) fn feature_of(face: Face, feature: Feature) -> Result<Value, Interrupt> {
    match feature {
        Feature::Value => Ok(Value::Number(face.value())),
        Feature::Suit => face.suit().map(Value::Suit).ok_or_else(|| lacks(face, "suit")),
        Feature::Colour => face.colour().map(Value::Colour).ok_or_else(|| lacks(face, "colour")),
        Feature::Name => Value::text(face.name()),
        Feature::Worth => match face.colour() {
            Some(Colour::Red) => Ok(Value::Number(-face.value())),
            None if face.is_numbered() => Err(lacks(face, "colour")),
            _ => Ok(Value::Number(face.value())),
        },
        Feature::FaceUp | Feature::Home => unreachable!("only a card of the table has this"),
    }
}

#[cold]
fn lacks(face: Face, feature: &str) -> Interrupt {
    if face.is_numbered() {
        let help =
            "numbered cards have only a value; `deck standard[1..10]` lays ten playing cards";
        return impossible(format!("the numbered card {face} has no {feature}"), help);
    }
    impossible(
        format!("the joker has no {feature}"),
        "take it out first, or test for it: `c != joker and …`",
    )
}

impl Machine<'_> {
    /// A feature of a card, or of each card in a list.
    #[inline(always)]
    pub(in crate::machine) fn look(
        &self,
        feature: Feature,
        of: &Value,
    ) -> Result<Value, Interrupt> {
        match (of, feature) {
            (Value::Card(_) | Value::Face(_), Feature::FaceUp) => {
                self.lies_face_up(of).map(Value::Bool)
            }
            (Value::Card(_) | Value::Face(_), Feature::Worth) if !self.lies_face_up(of)? => {
                Ok(Value::Number(0))
            }
            (&Value::Card(card), Feature::Home) => self.home(card).map(Value::count),
            (&Value::Face(face), _) => feature_of(face, feature),
            (&Value::Card(card), _) => feature_of(self.face_for(card, feature)?, feature),
            _ => self.look_at_each(feature, of),
        }
    }

    #[inline(never)]
    fn look_at_each(&self, feature: Feature, of: &Value) -> Result<Value, Interrupt> {
        if !matches!(of, Value::List(_) | Value::Pile(_)) {
            return Err(wrong_kind("a card", of));
        }
        let mut features = self.items(of)?.iter().map(|card| self.look(feature, &card));
        match feature {
            Feature::Worth => {
                features.try_fold(0, |sum, worth| Ok(sum + worth?.number()?)).map(Value::Number)
            }
            _ => List::try_of(features).map(Value::List),
        }
    }

    /// A face that the card may have. All that it may have agree in this feature.
    #[inline]
    fn face_for(&self, card: CardId, feature: Feature) -> Result<Face, Interrupt> {
        match self.state.pack.seen(card) {
            Some(face) => Ok(face),
            None => Ok(self.ask(card, Question::Feature(feature))?.face),
        }
    }

    pub(in crate::machine) fn face(&self, card: CardId) -> Result<Face, Interrupt> {
        self.face_for(card, Feature::Name)
    }

    #[inline(always)]
    pub(super) fn lies_face_up(&self, card: &Value) -> Result<bool, Interrupt> {
        match self.locate(card, Intent::Look) {
            Ok((_, slot)) => self.is_face_up(slot),
            Err(seeking) => self.is_face_up(self.wherever_it_lies(card).ok_or(seeking)?),
        }
    }

    /// A card in a pool needn't be found if it would lie the same way anywhere.
    #[cold]
    fn wherever_it_lies(&self, card: &Value) -> Option<Slot> {
        let (&Value::Card(card), pack) = (card, &self.state.pack) else { return None };
        let card = pack.identity(card).ok()?;
        Some(Slot::new(card, pack.sides(&self.state.table)[card.index()]?))
    }

    #[inline]
    pub(in crate::machine) fn is_face_up(&self, slot: Slot) -> Result<bool, Interrupt> {
        let side = slot.side();
        Ok(side.is_turned()
            != (side.is_hidden() && self.ask(slot.card(), Question::Side)?.is_yes()))
    }

    /// The place, from 1, that a card had at the last `deck` statement.
    #[inline]
    pub(in crate::machine) fn home(&self, card: CardId) -> Result<usize, Interrupt> {
        match self.state.pack.known_home(card) {
            Some(home) => Ok(home),
            None => Ok(self.ask(card, Question::Home)?.code as usize),
        }
    }
}
