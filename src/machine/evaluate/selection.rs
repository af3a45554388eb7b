//! From the CARDS of a move to the places where they lie.

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::finding::Intent;
use crate::cards::Face;
use crate::cards::table::{Packet, PileId, Place};
use crate::compile::{Cards, Operand, Positions};
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, fault, too_large};
use crate::machine::value::{List, Value, wrong_kind};

pub(crate) type Places = SmallVec<[Place; 16]>;

/// The face that a number stands for among cards.
pub(crate) fn numbered_face(number: i64) -> Fallible<Face> {
    Face::numbered(number)
        .ok_or_else(|| too_large("this card's number", Face::LARGEST_NUMBER, "at most"))
}

/// The face of a literal, or of the number or word that stands for one among cards.
pub(super) fn literal_face(card: &Value) -> Fallible<Face> {
    match *card {
        Value::Face(face) | Value::Backed(face, _) => Ok(face),
        Value::Number(number) => numbered_face(number),
        Value::Text(ref word) => Face::worded(word)
            .ok_or_else(|| too_large("this card's word", Face::LONGEST_WORD, "characters")),
        ref other => Err(wrong_kind("a card", other)),
    }
}

impl Evaluator<'_> {
    /// In the order named, each once.
    pub(crate) fn places(self, cards: &Cards, intent: Intent) -> Eval<Places> {
        self.places_of(self.read(cards.list), cards.positions.as_ref(), intent)
    }

    pub(super) fn places_of(
        self,
        list: &Value,
        positions: Option<&Positions>,
        intent: Intent,
    ) -> Eval<Places> {
        let mut places = Places::new();
        match (list, positions) {
            (list @ &Value::Pile(pile), Some(positions)) => {
                let indexes = self.indexes(positions, self.pile(pile)?.len(), list)?;
                places.extend(indexes.iter().map(|&index| Place { pile, index }));
            }
            (list, Some(positions)) => {
                ask!(self.add_places(&ask!(self.slice(list, positions)?), intent, &mut places)?)
            }
            (list, None) => ask!(self.add_places(list, intent, &mut places)?),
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
        done(places)
    }

    fn add_places(self, cards: &Value, intent: Intent, places: &mut Places) -> Eval<()> {
        let (place, _) = match *cards {
            Value::Card(card) => ask!(self.locate_card(card, intent)),
            Value::Pile(pile) => {
                places.extend((0..self.pile(pile)?.len()).map(|index| Place { pile, index }));
                return done(List::can_hold(places.len())?);
            }
            Value::List(_) => {
                for entry in self.items(cards)?.bounded()?.iter() {
                    ask!(self.add_places(&entry, intent, places)?);
                }
                return done(());
            }
            _ => ask!(self.locate_face(literal_face(cards)?, places, intent)?),
        };
        places.push(place);
        done(())
    }

    /// Piles, or lists of piles such as `piles`.
    pub(crate) fn destinations(self, written: &[Operand]) -> Fallible<SmallVec<[PileId; 4]>> {
        let mut piles = SmallVec::new();
        for &destination in written {
            match self.read(destination) {
                whole @ Value::List(list) => {
                    for entry in self.items(whole)?.bounded()?.iter() {
                        piles.push(
                            entry
                                .pile()
                                .map_err(|_| wrong_kind("a pile", &Value::List(list.clone())))?,
                        );
                    }
                }
                single => piles.push(single.pile()?),
            }
        }
        Ok(piles)
    }

    /// For each of so many places, whether a shuffle that keeps these positions may move its card.
    pub(crate) fn loose_places(
        self,
        size: usize,
        kept: &[Positions],
        holder: &Value,
    ) -> Fallible<Vec<bool>> {
        let mut is_loose = vec![true; size];
        for positions in kept {
            self.indexes(positions, size, holder)?.into_iter().for_each(|at| is_loose[at] = false);
        }
        Ok(is_loose)
    }

    /// For the moves that rearrange cards of one pile among the places that they hold.
    pub(crate) fn packet(self, cards: &Cards) -> Eval<Packet> {
        if let (&Value::Pile(pile), None) = (self.read(cards.list), &cards.positions) {
            return self.pile(pile).and(done(Packet::whole(pile)));
        }
        let mut places = ask!(self.places(cards, Intent::Look)?);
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
            (first, _) => done(Packet {
                pile: first.map_or(PileId::DECK, |first| first.pile),
                indexes: Some(places.iter().map(|place| place.index).collect()),
            }),
        }
    }
}
