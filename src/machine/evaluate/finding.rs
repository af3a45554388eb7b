//! Where a card lies.

use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::evaluator::Evaluator;
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::cards::table::{CardId, PileId, Place, Slot};
use crate::compile::Cards;
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::fault;
use crate::machine::value::{Items, Value, wrong_kind};
use crate::symbolic::{Lookup, Question, Sought};

/// What a card is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    Look,
    /// It will be lifted out, so it doesn't matter which of a run of like unknowns it was.
    Lift,
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(crate) fn locate(self, card: &Value, intent: Intent) -> Eval<(Place, Slot)> {
        match *card {
            Value::Card(card) => Ok(self.locate_card(card, intent)),
            Value::Face(face) | Value::Backed(face, _) => self.locate_face(face, &[], intent),
            ref other => Err(wrong_kind("a card", other)),
        }
    }

    #[inline(always)]
    pub(crate) fn locate_card(self, card: CardId, intent: Intent) -> Lookup<(Place, Slot)> {
        let card = self.state.pack.identity(card)?;
        match self.remembered_place(card) {
            Some(found) => Continue(found),
            None => self.search_for(card, intent),
        }
    }

    #[inline(always)]
    fn remembered_place(self, card: CardId) -> Option<(Place, Slot)> {
        let place = (*self.context.last_found.borrow().places.get(card.index())?)?;
        self.state.table.slot(place).filter(|slot| slot.card() == card).map(|slot| (place, slot))
    }

    #[inline(never)]
    fn search_for(self, card: CardId, intent: Intent) -> Lookup<(Place, Slot)> {
        {
            let places = &mut self.context.last_found.borrow_mut().places;
            places.resize(self.state.pack.references(), None);
            for (pile, cards) in self.state.table.piles() {
                for (index, slot) in cards.cards.iter().enumerate() {
                    places[slot.card().index()] = Some(Place { pile, index });
                }
            }
        }
        self.remembered_place(card)
            .map_or_else(|| Break(self.seek(Sought::Card(card), intent)), Continue)
    }

    /// The first card with a face that is not among those already named.
    pub(crate) fn locate_face(
        self,
        face: Face,
        named: &[Place],
        intent: Intent,
    ) -> Eval<(Place, Slot)> {
        match self.only_card_with(face) {
            Some(Sought::Card(card)) => return Ok(self.locate_card(card, intent)),
            Some(entry) => return Ok(Break(self.seek(entry, intent))),
            None => {}
        }
        let mut is_on_the_table = false;
        for pile in self.piles_in_lookup_order() {
            self.context.spend(1)?;
            let cards = &self.pile(pile)?.cards;
            for (index, &slot) in cards.iter().enumerate() {
                let has_face = self.has_face(slot.card(), face);
                if has_face.is_break() && intent == Intent::Lift {
                    let (rest, mut held) = (cards.range(index..).copied(), self.held_cards());
                    // The move has taken hold of these already, if only by naming their pile.
                    let slots = named.iter().filter_map(|&place| self.state.table.slot(place));
                    held.extend(slots.map(|slot| slot.card().index()));
                    let assumed = self.inquirer().assume_first_twin(self.pack(), rest, face, &held);
                    ask!(assumed.map_or(Continue(()), Break));
                }
                if ask!(has_face) {
                    is_on_the_table = true;
                    if !named.contains(&Place { pile, index }) {
                        return done((Place { pile, index }, slot));
                    }
                }
            }
        }
        let card = if !face.is_playing() {
            format!("card {}", face.as_entry())
        } else {
            format!("the {}", face.with_symbol())
        };
        Err(if is_on_the_table {
            fault(
                Code::NoSuchCard,
                format!("{card} is named more often than the table has it"),
                "name each card once",
            )
        } else {
            let help = match face.is_numbered().then(|| face.value()) {
                Some(count @ 2..=52) => {
                    format!(
                        "a number names the card with that number; \
                         the top {count} cards are `deck[1..{count}]`"
                    )
                }
                _ if self.has_a_word_for(face) => {
                    format!(
                        "in quotes, \"{face}\" is a card with that word on it; \
                         write `deck [{face} …]` without them"
                    )
                }
                _ => "only the cards of the last `deck` statement are in play".to_owned(),
            };
            fault(Code::NoSuchCard, format!("{card} is not on the table"), help)
        })
    }

    /// Whether the pack has a card with a word that spells this playing card.
    fn has_a_word_for(self, face: Face) -> bool {
        let slots = self.state.table.piles().flat_map(|(_, pile)| &pile.cards);
        let mut words = slots.filter_map(|slot| self.pack().seen(slot.card())?.word());
        words.any(|word| Face::parse(&word) == Some(face))
    }

    fn only_card_with(self, face: Face) -> Option<Sought> {
        const WORTH_AN_INDEX: usize = 200;
        let pack = &self.state.pack;
        if pack.has_twins || pack.references() < WORTH_AN_INDEX {
            return pack.only_card_with(face);
        }
        let faces = &mut self.context.last_found.borrow_mut().faces;
        let is_right =
            |card: &&CardId| card.index() < pack.references() && pack.seen(**card) == Some(face);
        if faces.get(&face).filter(is_right).is_none() {
            let cards = (0..pack.references()).map(CardId::new);
            faces.extend(cards.filter_map(|card| Some((pack.seen(card)?, card))));
        }
        let indexed = faces.get(&face).filter(is_right);
        indexed.map(|&card| Sought::Card(card)).or_else(|| pack.only_card_with(face))
    }

    /// `deck`, the numbered piles, then the others by name.
    fn piles_in_lookup_order(self) -> Vec<PileId> {
        let mut piles: Vec<PileId> =
            self.state.table.piles().filter(|(_, pile)| pile.len() > 0).map(|(id, _)| id).collect();
        piles.sort_by_cached_key(|&pile| {
            (pile != PileId::DECK && !matches!(pile, PileId::Numbered(_)))
                .then(|| self.pile_name(pile))
        });
        piles
    }

    /// The question that brings a card a step nearer to the table.
    fn seek(self, sought: Sought, intent: Intent) -> Question {
        let may_merge = intent == Intent::Lift && self.inquirer().uses(Mechanisms::LIKE_DRAWS);
        let held = may_merge.then(|| self.held_cards());
        self.inquirer().seek(self.pack(), sought, &self.state.table, held.as_ref())
    }

    /// Spares seeking each card of a list that is about to be lifted out of a riffle.
    pub(crate) fn strip_out(self, cards: &Cards) -> Lookup<()> {
        let Some(lifted) = self.cards_beside_riffles(cards) else { return Continue(()) };
        let lifted = lifted.into_iter().map(CardId::index).collect();
        self.inquirer().strip_out(self.pack(), &self.state.table, &lifted, &self.held_cards())
    }

    /// Each card with its riffle, if all can be turned over where they are.
    pub(crate) fn turnable_in_riffles(self, cards: &Cards) -> Option<Vec<(u32, CardId)>> {
        let (cards, held) = (self.cards_beside_riffles(cards)?, self.held_cards());
        let own =
            |&card: &CardId| Some((self.pack().turnable_in(card, &self.state.table, &held)?, card));
        let turnable = cards.iter().map(own).collect::<Option<_>>()?;
        (cards.iter().all_unique() && self.inquirer().uses(Mechanisms::SELECTIONS))
            .then_some(turnable)
    }

    /// The cards of a move, if there is a riffle that they may be in.
    #[inline]
    fn cards_beside_riffles(self, Cards { list, positions }: &Cards) -> Option<Vec<CardId>> {
        let list = Some(self.read(*list))
            .filter(|it| !self.pack().riffles.is_empty() && !it.holds_piles())?;
        let cards = match positions {
            Some(positions) => self.slice(list, positions).ok()?.continue_value()?,
            None => list.clone(),
        };
        let own = |it: Value| Some(self.pack().resolve(it.card()?));
        match self.items(&cards).and_then(Items::bounded) {
            Ok(items) => items.iter().map(own).collect(),
            Err(_) => Some(vec![own(cards)?]),
        }
    }

    pub(crate) fn held_cards(self) -> FixedBitSet {
        self.state.held_cards(self.context.program)
    }
}
