//! What a card can be asked: `value`, `suit`, `name`, `face_up`, `order` and their like.

use std::collections::VecDeque;
use std::ops::ControlFlow::Continue;

use super::backs::side_seen;
use super::evaluator::Evaluator;
use super::finding::Intent;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{CardId, Side, Slot};
use crate::cards::{CardView, Colour, Face};
use crate::compile::Feature;
use crate::machine::context::Recipe;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, Fault, impossible};
use crate::machine::value::{Items, Value, wrong_kind};
use crate::symbolic::{AttributeId, Lookup, Plain, Tabulated, Term};

#[inline]
fn feature_of(face: Face, feature: Feature) -> Fallible<Value> {
    match feature {
        Feature::Value | Feature::Worth if face.is_word() => Err(lacks(face, "value")),
        Feature::Value => Ok(Value::Number(face.value())),
        Feature::Suit => face.suit().map(Value::Suit).ok_or_else(|| lacks(face, "suit")),
        Feature::Colour => face.colour().map(Value::Colour).ok_or_else(|| lacks(face, "colour")),
        Feature::Name => Value::text(face.name()),
        Feature::NameIn(tongue) => Value::text(tongue.name(face)),
        Feature::IsCourt => Ok(Value::Bool(face.is_court())),
        Feature::Worth => match face.colour() {
            Some(Colour::Red) => Ok(Value::Number(-face.value())),
            None if face.is_numbered() => Err(lacks(face, "colour")),
            _ => Ok(Value::Number(face.value())),
        },
        Feature::FaceUp | Feature::FaceDown | Feature::Back | Feature::Showing | Feature::Home => {
            unreachable!("only a card of the table has this")
        }
    }
}

#[cold]
fn lacks(face: Face, feature: &str) -> Box<Fault> {
    if face.is_word() {
        let help = "a card with a word has only a name: `name(c) == \"star\"`";
        return impossible(format!("the card {} has no {feature}", face.as_entry()), help);
    } else if face.is_numbered() {
        let help =
            "numbered cards have only a value; `deck standard[1..10]` lays ten playing cards";
        return impossible(format!("the numbered card {face} has no {feature}"), help);
    }
    impossible(
        format!("the joker has no {feature}"),
        "take it out first, or test for it: `c != joker and …`",
    )
}

/// The same of a card that lies so.
#[inline]
fn feature_as_it_lies(face: Face, feature: Feature, face_up: bool) -> Fallible<Value> {
    match feature {
        Feature::FaceUp => Ok(Value::Bool(face_up)),
        Feature::FaceDown => Ok(Value::Bool(!face_up)),
        Feature::Back | Feature::Showing => side_seen(face.into(), feature, face_up),
        Feature::Worth if !face_up => Ok(Value::Number(0)),
        _ => feature_of(face, feature),
    }
}

impl Evaluator<'_> {
    /// A feature of a card, or of each card in a list. Of an unknown card it is lazy.
    #[inline]
    pub(crate) fn look(self, feature: Feature, of: &Value) -> Eval<Value> {
        let slot = match (of, feature) {
            (&Value::Backed(_, back), Feature::Back) => return done(Value::text(back.name())?),
            (&Value::Backed(face, _), _) => return self.look(feature, &Value::Face(face)),
            (Value::Card(_) | Value::Face(_), _) if feature.depends_on_side() => {
                ask!(self.as_it_lies(of)?)
            }
            (&Value::Face(face), Feature::Back) => return self.back_of_literal(face),
            (&Value::Face(face), _) => return done(feature_of(face, feature)?),
            (&Value::Card(card), _) => Slot::new(ask!(self.pack().identity(card)), Side::DOWN),
            _ => return self.look_at_each(feature, of),
        };
        self.look_at(feature, slot)
    }

    #[inline(always)]
    fn look_at(self, feature: Feature, slot: Slot) -> Eval<Value> {
        let (card, side) = (slot.card(), slot.side());
        match feature {
            _ if side.is_hidden() => {}
            Feature::FaceUp => return done(Value::Bool(side.is_turned())),
            Feature::FaceDown => return done(Value::Bool(!side.is_turned())),
            Feature::Back | Feature::Showing if !self.printings().is_empty() => {
                if let Some(home) = self.pack().known_home(card) {
                    return done(side_seen(self.printings()[home - 1], feature, side.is_turned())?);
                }
            }
            Feature::Home if let Some(home) = self.pack().known_home(card) => {
                return done(Value::count(home));
            }
            Feature::Home => {}
            _ if let Some(face) = self.pack().seen(card) => {
                return done(feature_as_it_lies(face, feature, side.is_turned())?);
            }
            _ => {}
        }
        self.look_lazily(feature, slot)
    }

    #[inline(never)]
    fn look_lazily(self, feature: Feature, slot: Slot) -> Eval<Value> {
        ask!(self.pack().identity(slot.card()));
        match ask!(self.attribute_of(slot, self.tabulated_feature(feature))) {
            Some(lazy) => done(lazy),
            None => done(feature_of(ask!(self.face(slot.card())), feature)?),
        }
    }

    #[inline(never)]
    fn look_at_each(self, feature: Feature, of: &Value) -> Eval<Value> {
        let features = match of {
            Value::Of(_) | Value::Arranged(..) => {
                return self.look(feature, &ask!(self.forced(of)?));
            }
            _ if !of.is_list() => return Err(wrong_kind("a card", of)),
            _ => match self.items(of)?.bounded()? {
                Items::Pile(slots) if feature.depends_on_side() && feature != Feature::Worth => {
                    self.each_of(slots, |&slot| self.look_at(feature, slot))?
                }
                // The diagram wants no lazy value, but for a list that it will read entry by entry.
                Items::Pile(slots)
                    if self.inquirer().allowed.contains(Mechanisms::DIAGRAM)
                        && let Some(row) = self.row(feature, slots) =>
                {
                    Continue(row)
                }
                items => self.each_of(items.iter(), |card| self.look(feature, &card))?,
            },
        };
        done(Value::list(ask!(features))?)
    }

    fn row(self, feature: Feature, slots: &VecDeque<Slot>) -> Option<Vec<Value>> {
        let is_a_row = 2 * slots.len() >= self.pack().laid && self.pack().has_pools();
        let Tabulated { values, gaps: None } = is_a_row.then(|| self.tabulated_feature(feature))?
        else {
            return None;
        };
        let term = |slot: &Slot| {
            self.pack().identity(slot.card()).continue_value()?;
            Some(Value::Of(self.inquirer().term(*slot, values?)))
        };
        slots.iter().map(term).collect()
    }

    pub(super) fn face_of(self, card: CardId) -> Term {
        Term { slot: Slot::new(card, Side::DOWN), attribute: self.faces() }
    }

    fn faces(self) -> AttributeId {
        self.pack().faces.expect("a pack that has unknown cards has an attribute of its faces")
    }

    fn tabulated_feature(self, feature: Feature) -> Tabulated {
        let (attributes, laid) = (self.inquirer().attributes, self.pack().laid);
        if feature == Feature::Home {
            return self.context.memoised(Recipe::Homes(laid), || attributes.homes(laid).into());
        }
        let cell = |face: &Plain, face_up| match *face {
            Plain::Face(face) => feature_as_it_lies(face, feature, face_up).ok()?.scalar(),
            _ => None,
        };
        let make = || match feature {
            Feature::Back | Feature::Showing if !self.printings().is_empty() => {
                self.tabulated_backs(feature)
            }
            _ => attributes.map_with_side(self.faces(), cell),
        };
        self.context.memoised(Recipe::Feature(feature, self.faces()), make)
    }

    pub(crate) fn face(self, card: CardId) -> Lookup<Face> {
        if let Some(face) = self.pack().seen(card) {
            return Continue(face);
        }
        let &Plain::Face(face) = self.inquirer().value(self.pack(), self.face_of(card))? else {
            unreachable!("the attribute of faces holds faces")
        };
        Continue(face)
    }

    /// A card with its side. One in a pool needn't be found if it would lie the same way anywhere.
    #[inline(always)]
    fn as_it_lies(self, card: &Value) -> Eval<Slot> {
        let anywhere = || {
            let card = self.pack().identity(card.card()?).continue_value()?;
            Some(Slot::new(card, self.pack().sides(&self.state.table)[card.index()]?))
        };
        let found = self.locate(card, Intent::Look)?.map_continue(|(_, slot)| slot);
        Ok(if found.is_break() { anywhere().map_or(found, Continue) } else { found })
    }

    #[inline]
    pub(crate) fn is_face_up(self, slot: Slot) -> Eval<bool> {
        self.truth(&ask!(self.look_at(Feature::FaceUp, slot)?))
    }

    pub(crate) fn card_view(self, slot: Slot) -> Eval<CardView> {
        let (home, face) = (ask!(self.home(slot.card())?), ask!(self.face(slot.card())));
        let back = self.printings().get(home - 1).and_then(|card| card.back);
        done(CardView { home, face, back, face_up: ask!(self.is_face_up(slot)?) })
    }

    /// The place, from 1, that a card had at the last `deck` statement.
    pub(super) fn home(self, card: CardId) -> Eval<usize> {
        let home = ask!(self.look(Feature::Home, &Value::Card(card))?);
        done(ask!(self.forced(&home)?).as_count()?)
    }
}
