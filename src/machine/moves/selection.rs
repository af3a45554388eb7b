//! From the CARDS of a move to the places where they lie.

use smallvec::SmallVec;

use crate::cards::Face;
use crate::cards::table::{Packet, PileId, Place};
use crate::compile::{Cards, Positions};
use crate::diagnostic::Code;
use crate::machine::evaluate::Intent;
use crate::machine::fault::{fault, too_large, wrong_kind};
use crate::machine::value::List;
use crate::machine::{Interrupt, Machine, Value};

pub(in crate::machine) type Places = SmallVec<[Place; 16]>;

/// The face that a number stands for among cards.
pub(in crate::machine) fn numbered_face(number: i64) -> Result<Face, Interrupt> {
    Face::numbered(number)
        .ok_or_else(|| too_large("this card's number", Face::LARGEST_NUMBER, "at most"))
}

impl Machine<'_> {
    /// In the order named, each once.
    pub(in crate::machine) fn places(
        &self,
        cards: &Cards,
        intent: Intent,
    ) -> Result<Places, Interrupt> {
        let mut places = Places::new();
        match (self.read(cards.list), &cards.positions) {
            (list @ &Value::Pile(pile), Some(positions)) => {
                let indexes = self.indexes(positions, self.pile(pile)?.len(), list)?;
                places.extend(indexes.iter().map(|&index| Place { pile, index }));
            }
            (list, Some(Positions::Listed(index))) => {
                self.add_places(&self.index(list, self.read(*index))?, intent, &mut places)?
            }
            (list, Some(range)) => {
                self.add_places(&self.slice(list, range)?, intent, &mut places)?
            }
            (list, None) => self.add_places(list, intent, &mut places)?,
        }
        if !places.is_sorted_by(|a, b| a < b) {
            let mut sorted = places.clone();
            sorted.sort_unstable();
            if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                let message = format!(
                    "card {} of `{}` is named twice",
                    twice[0].index + 1,
                    self.pile_name(twice[0].pile)
                );
                return Err(fault(
                    Code::NoSuchCard,
                    message,
                    "a move can handle each card only once",
                ));
            }
        }
        Ok(places)
    }

    fn add_places(
        &self,
        cards: &Value,
        intent: Intent,
        places: &mut Places,
    ) -> Result<(), Interrupt> {
        let (place, _) = match *cards {
            Value::Card(card) => self.locate_card(card, intent)?,
            Value::Face(face) => self.locate_face(face, places, intent)?,
            Value::Number(number) => self.locate_face(numbered_face(number)?, places, intent)?,
            Value::Pile(pile) => {
                places.extend((0..self.pile(pile)?.len()).map(|index| Place { pile, index }));
                return List::can_hold(places.len());
            }
            Value::List(_) => {
                return self
                    .items(cards)?
                    .bounded()?
                    .iter()
                    .try_for_each(|entry| self.add_places(&entry, intent, places));
            }
            ref other => return Err(wrong_kind("a card", other)),
        };
        places.push(place);
        Ok(())
    }

    /// For the moves that rearrange cards of one pile among the places that they hold.
    pub(in crate::machine) fn packet(&self, cards: &Cards) -> Result<Packet, Interrupt> {
        if let (&Value::Pile(pile), None) = (self.read(cards.list), &cards.positions) {
            return self.pile(pile).map(|_| Packet::whole(pile));
        }
        let mut places = self.places(cards, Intent::Look)?;
        places.sort_unstable();
        match (places.first(), places.last()) {
            (Some(first), Some(last)) if first.pile != last.pile => Err(fault(
                Code::ImpossibleMove,
                format!(
                    "these cards lie in both `{}` and `{}`",
                    self.pile_name(first.pile),
                    self.pile_name(last.pile)
                ),
                "put them in one pile first; `flip each` turns cards wherever they lie",
            )),
            (first, _) => Ok(Packet {
                pile: first.map_or(PileId::DECK, |first| first.pile),
                indexes: Some(places.iter().map(|place| place.index).collect()),
            }),
        }
    }
}
