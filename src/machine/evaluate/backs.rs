//! Cards that have backs of their own.
//!
//! A back goes with a card's *home*, the place where it was laid, and not with its face. So
//! whatever compares or seeks faces is blind to backs, and a proof remembers them only for a script
//! that asks. After `deck [backed(AS, "red"), AS]` the two aces are twins, and `back` is the
//! attribute that gives "red" for home 1 and "plain" for home 2.

use super::evaluator::Evaluator;
use super::finding::Intent;
use super::selection::literal_face;
use crate::cards::{Face, Printing};
use crate::compile::Feature;
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, fault};
use crate::machine::value::Value;
use crate::symbolic::{Plain, Tabulated};

impl<'a> Evaluator<'a> {
    /// The cards by their homes. Empty if every back is plain.
    pub(crate) fn printings(self) -> &'a [Printing] {
        let faces = self.pack().faces.map(|faces| self.inquirer().attributes.get(faces));
        faces.map_or(&[], |faces| &faces.printings)
    }

    /// Both sides of a card, or of the number or word that stands for one.
    pub(crate) fn printing(self, card: &Value) -> Eval<Printing> {
        done(match *card {
            Value::Backed(face, back) => Printing { face, back: Some(back) },
            Value::Card(card) if self.printings().is_empty() => ask!(self.face(card)).into(),
            Value::Card(card) => self.printings()[ask!(self.home(card)?) - 1],
            _ => literal_face(card)?.into(),
        })
    }

    /// `backed(CARDS, BACK)`.
    pub(super) fn backed(self, cards: &Value, back: &Value) -> Eval<Value> {
        let back = match *back {
            Value::Text(ref word) if **word == Printing::PLAIN_BACK => None,
            Value::Card(card) => Some(ask!(self.face(card))),
            Value::Text(_) | Value::Face(_) | Value::Backed(..) => Some(literal_face(back)?),
            ref other => {
                let message = format!("a back is a string or a card, but this is {}", other.kind());
                let help = "write it in quotes, as in `backed(standard, \"red\")`";
                return Err(fault(Code::WrongKind, message, help));
            }
        };
        self.with_back(cards, back)
    }

    fn with_back(self, cards: &Value, back: Option<Face>) -> Eval<Value> {
        let face = match *cards {
            Value::List(_) | Value::Pile(_) => {
                let entries = self.items(cards)?.bounded()?.iter();
                let backed = ask!(self.each_of(entries, |card| self.with_back(&card, back))?);
                return done(Value::list(backed)?);
            }
            Value::Card(card) => ask!(self.face(card)),
            _ => literal_face(cards)?,
        };
        done(Printing { face, back }.into())
    }

    /// The back of the card that a literal finds. One that is not on the table is plain.
    pub(super) fn back_of_literal(self, face: Face) -> Eval<Value> {
        let plain = || done(side_seen(face.into(), Feature::Back, false)?);
        if self.printings().is_empty() {
            return plain();
        }
        match self.locate_face(face, &[], Intent::Look) {
            Err(fault) if fault.code == Code::NoSuchCard => plain(),
            found => self.look(Feature::Back, &Value::Card(ask!(found?).1.card())),
        }
    }

    /// `back` or `showing` for each home.
    pub(super) fn tabulated_backs(self, feature: Feature) -> Tabulated {
        let (attributes, printings) = (self.inquirer().attributes, self.printings());
        let cell = |home: &Plain, face_up| {
            side_seen(printings[home.number()? as usize - 1], feature, face_up).ok()?.scalar()
        };
        attributes.map_with_side(attributes.homes(printings.len()), cell)
    }
}

/// `back` or `showing` of a card that lies so.
pub(super) fn side_seen(card: Printing, feature: Feature, face_up: bool) -> Fallible<Value> {
    Value::text(card.seen(face_up && feature == Feature::Showing))
}
