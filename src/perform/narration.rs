//! Each move in words that a reader can follow with real cards.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::prompt::cut_of_riffle;
use crate::base::wording::{counted, listed, ordinal};
use crate::cards::table::PileId;
use crate::cards::{Actor, CardView, PileView, TableView};
use crate::compile::{Cards, Instruction, Move, Operand};
use crate::machine::{Answer, Machine, Plain, Value};
use crate::manual::Topic;
use crate::outcome::Viewer;
use crate::syntax::tree::{Pickup, Rearrangement, Share, Side, Spot, Weave};

/// Tells of the instruction that the machine is about to run. Its phrases begin with a verb, in
/// lower case, which agrees with the actor.
#[derive(Clone, Copy)]
pub(super) struct Narrator<'a> {
    pub(super) machine: &'a Machine<'a>,
    /// To the instruction's own choice.
    pub(super) answer: Option<&'a Answer>,
    pub(super) voice: Voice,
    pub(super) is_staged: bool,
}

/// Who is spoken of, and to whom.
#[derive(Clone, Copy)]
pub(super) struct Voice {
    pub(super) actor: Actor,
    /// `None` for the author, who is told everything.
    pub(super) viewer: Option<Viewer>,
}

impl Voice {
    /// The performer is told what to do, and what the spectator does.
    pub(super) fn ending(self) -> &'static str {
        if self.actor.is_spectator && self.viewer != Some(Viewer::Spectator) { "s" } else { "" }
    }

    /// "Cut …", "Secretly cut …", "The spectator cuts …", "You cut …".
    pub(super) fn sentence(self, phrase: &str) -> String {
        let subject = match (self.actor.is_spectator, self.actor.is_secret) {
            (false, false) => return capitalised(phrase),
            (false, true) => "Secretly",
            (true, _) if self.viewer == Some(Viewer::Spectator) => "You",
            (true, false) => "The spectator",
            (true, true) => "The spectator secretly",
        };
        format!("{subject} {phrase}")
    }

    pub(super) fn is_to_the_audience(self) -> bool {
        matches!(self.viewer, Some(Viewer::Audience | Viewer::Spectator))
    }
}

impl Narrator<'_> {
    /// `None` if the instruction moves no card.
    pub(super) fn instruction(&self) -> Option<String> {
        let s = self.voice.ending();
        Some(match self.machine.instruction() {
            Instruction::Deck(_) if self.voice.is_to_the_audience() => {
                format!("bring{s} out the cards")
            }
            Instruction::Deck(_) => format!("set{s} up the deck, face down"),
            Instruction::FindStack(cards) if self.voice.is_to_the_audience() => {
                format!("square{s} up {}", self.cards(cards))
            }
            Instruction::FindStack(cards) => {
                format!("arrange{s} {} in the order that was found", self.cards(cards))
            }
            Instruction::Move(action) => self.words(action),
            _ => return None,
        })
    }

    /// Fills in the phrase that the library has for a move. `{s}` ends a verb, `{p}` is the
    /// argument of that name, and `{n cards}` counts cards.
    pub(super) fn library_move(&self, topic: &Topic, arguments: &[Operand]) -> String {
        let argument = |name: &str| {
            let place = topic.parameters().position(|parameter| parameter == name)?;
            arguments.get(place).copied()
        };
        let filled = |field: &str| match (field, argument(field.trim_end_matches(" cards"))) {
            ("s", _) => self.voice.ending().to_owned(),
            // Only a pile is ever left out.
            (_, None) => self.name(PileId::DECK),
            ("p" | "onto", Some(pile)) => self.pile(pile),
            ("n", Some(number)) => self.number(number).to_string(),
            ("n cards", Some(number)) => counted(self.number(number), "card"),
            ("word", Some(word)) => format!("“{}”", self.spelled(word)),
            (_, Some(list)) => self.cards(&Cards { list, positions: None }),
        };
        let pieces = topic.step.split(['{', '}']).enumerate();
        pieces.map(|(at, it)| if at % 2 == 0 { it.to_owned() } else { filled(it) }).collect()
    }

    fn spelled(&self, word: Operand) -> String {
        match self.machine.settled(self.machine.read(word)).continue_value() {
            Some(Plain::Face(face)) => face.name(),
            other => other.map(|word| word.to_string()).unwrap_or_default(),
        }
    }

    fn words(&self, action: &Move) -> String {
        let s = self.voice.ending();
        // The audience doesn't count what the performer cuts, or mind which pile goes where.
        let is_casual =
            self.is_staged && self.voice.is_to_the_audience() && !self.voice.actor.is_spectator;
        match *action {
            Move::Cut { pile, .. } if is_casual => format!("cut {}", self.pile(pile)),
            Move::Pickup(_) if is_casual => "gather the piles".to_owned(),
            Move::Cut { pile, count } => self.cut(pile, count),
            Move::CutPiles { pile, .. } => {
                let sizes = self.answer.and_then(|_| self.machine.packets_cut(self.way() as u64));
                let sizes = few(sizes.unwrap_or_default().into_iter());
                format!("cut{s} {} into piles of {sizes}, from the top down", self.pile(pile))
            }
            Move::DealPiles { piles, each, from, side } => {
                let each =
                    each.map(|each| format!(" of {}", self.number(each))).unwrap_or_default();
                format!(
                    "deal{s} {}{each}{}{}",
                    counted(self.number(piles), "pile"),
                    self.from(from),
                    facing(side)
                )
            }
            Move::DealTo { share, from, ref to, side } => {
                let cards = match share {
                    Share::EveryCard => "all the cards".to_owned(),
                    Share::InAll(count) => counted(self.number(count), "card"),
                    Share::Each(count) => counted(self.number(count), "card") + " each",
                };
                let piles = self.machine.dealt_onto(to).into_iter().map(|pile| self.name(pile));
                let in_turn = if piles.len() > 1 { " in turn" } else { "" };
                format!(
                    "deal{s} {cards}{} onto {}{in_turn}{}",
                    self.from(from),
                    few(piles),
                    facing(side)
                )
            }
            Move::Pickup(ref how) => self.pickup(how),
            Move::Take { count, from, to } => {
                let how = if self.voice.is_to_the_audience() { "" } else { " as a block" };
                format!(
                    "take{s} {}{}{how} onto {}",
                    counted(self.number(count), "card"),
                    self.from(from),
                    self.pile(to)
                )
            }
            Move::Put { ref cards, pile, spot } => {
                self.put(&self.cards(cards), &self.pile(pile), spot)
            }
            Move::Rearrange { how: Rearrangement::Flip, ref cards } => {
                let how = if self.machine.handled(cards).len() > 1 { " as a block" } else { "" };
                format!("turn{s} {} over{how}", self.cards(cards))
            }
            Move::Rearrange { how: Rearrangement::Reverse, ref cards } => {
                format!("reverse{s} the order of {}", self.cards(cards))
            }
            Move::Rearrange { how: Rearrangement::Faro(weave), ref cards } => {
                format!("give{s} {} an {}", self.cards(cards), faro(weave))
            }
            Move::FlipEach(ref cards) => {
                format!("turn{s} over {}, each card in its place", self.cards(cards))
            }
            Move::FaroInto { weave, from, into } => {
                format!(
                    "weave{s} {} into {} with an {}",
                    self.pile(from),
                    self.pile(into),
                    faro(weave)
                )
            }
            Move::Layout { rows, columns, from, side, .. } => {
                format!(
                    "lay{s} out {} of {}{}{}",
                    counted(self.number(rows), "row"),
                    self.number(columns),
                    self.from(from),
                    facing(side)
                )
            }
            Move::Shuffle { ref cards, ref keeping }
                if keeping.is_empty() || self.voice.is_to_the_audience() =>
            {
                format!("shuffle{s} {}", self.cards(cards))
            }
            Move::Shuffle { ref cards, .. } => {
                let is_loose = self.machine.about_to_mix().unwrap_or_default().1;
                format!(
                    "false-shuffle{s} {}, keeping {}",
                    self.cards(cards),
                    places(is_loose.iter().positions(|loose| !loose))
                )
            }
            Move::Riffle(pile) => match self.answer.map_or(0, cut_of_riffle) {
                0 => format!("riffle{s} {} so that no card changes its place", self.pile(pile)),
                cut => format!(
                    "cut{s} {} off the top of {} and riffle{s} the parts together",
                    counted(i64::from(cut), "card"),
                    self.pile(pile)
                ),
            },
            Move::RiffleInto { from, into } => {
                format!("riffle{s} {} into {}", self.pile(from), self.pile(into))
            }
        }
    }

    fn cut(&self, pile: Operand, count: Option<Operand>) -> String {
        let s = self.voice.ending();
        let can_be_cut = self.machine.entry(self.machine.read(pile), 1).is_some();
        match count.map_or_else(|| self.way() + i64::from(can_be_cut), |count| self.number(count)) {
            count @ ..0 => format!(
                "cut{s} {} from the bottom of {} to the top",
                counted(count.unsigned_abs(), "card"),
                self.pile(pile)
            ),
            count => format!(
                "cut{s} {} from the top of {} to the bottom",
                counted(count, "card"),
                self.pile(pile)
            ),
        }
    }

    fn put(&self, cards: &str, pile: &str, spot: Spot<Operand>) -> String {
        let s = self.voice.ending();
        let position = match spot {
            Spot::On => return format!("put{s} {cards} on {pile}"),
            Spot::Under => return format!("put{s} {cards} under {pile}"),
            Spot::At(position) => self.number(position),
            Spot::Anywhere => self.way() + 1,
        };
        let end = if position < 0 { "bottom" } else { "top" };
        format!(
            "put{s} {cards} into {pile}, {} from the {end}",
            ordinal(position.unsigned_abs() as usize)
        )
    }

    fn pickup(&self, how: &Pickup<Operand>) -> String {
        let (table, s) = (self.machine.table(), self.voice.ending());
        let (is_face_up, place) =
            (table.deal.is_some_and(|deal| deal.face_up), self.name(table.gathering_place()));
        let chosen =
            self.answer.map(|answer| answer.order_of_piles(table.numbered.len()).into_vec());
        match self.machine.gathering_order(how).or(chosen) {
            _ if table.numbered.is_empty() => format!("find{s} no piles to gather"),
            Some(order) => {
                let turn = is_face_up.then(|| format!("turn{s} each face-up pile over, and "));
                let gather = turn.unwrap_or_default() + "gather" + s;
                let is_bare = table.size_of_destination(table.gathering_place()) == 0;
                let onto = if is_bare && table.gathering_place() == PileId::DECK {
                    String::new()
                } else {
                    format!(" onto {place},")
                };
                format!("{gather} the piles{onto} from the top down: {}", few(order.iter()))
            }
            None if is_face_up => {
                format!("turn{s} the one pile that is left face down, as {place}")
            }
            None => format!(
                "count{s} through the one pile that is left, to undo the face-down deal's \
                 reversal, and make{s} it {place}"
            ),
        }
    }

    fn way(&self) -> i64 {
        if let Some(&Answer::Way(way)) = self.answer { way as i64 } else { 0 }
    }

    /// An operand of the wrong kind fails the move and drops its narration, so any value will do.
    fn number(&self, operand: Operand) -> i64 {
        if let Value::Number(number) = *self.machine.read(operand) { number } else { 0 }
    }

    fn pile(&self, operand: Operand) -> String {
        if let Value::Pile(pile) = *self.machine.read(operand) {
            self.name(pile)
        } else {
            String::new()
        }
    }

    fn name(&self, pile: PileId) -> String {
        match pile {
            PileId::DECK => "the deck".to_owned(),
            PileId::Numbered(number) => format!("pile {number}"),
            other if self.voice.viewer.is_some() => {
                format!("“{}”", self.machine.pile_name(other).replace('_', " "))
            }
            other => format!("“{}”", self.machine.pile_name(other)),
        }
    }

    fn from(&self, pile: Operand) -> String {
        if matches!(self.machine.read(pile), Value::Pile(PileId::DECK)) {
            String::new()
        } else {
            format!(" from {}", self.pile(pile))
        }
    }

    fn cards(&self, cards: &Cards) -> String {
        let handled = self.machine.handled(cards);
        match (self.machine.read(cards.list), cards.positions) {
            (Value::Pile(_), None) => self.pile(cards.list),
            _ if handled.is_empty() => "no cards".to_owned(),
            (&Value::Pile(pile), Some(_))
                if self.voice.viewer.is_some()
                    && self.machine.places(cards).map(|it| it.index).eq([0]) =>
            {
                format!("the top card of {}", self.name(pile))
            }
            (&Value::Pile(pile), Some(_))
                if self.voice.is_to_the_audience() && handled.len() > 4 =>
            {
                format!("{} cards of {}", handled.len(), self.name(pile))
            }
            (&Value::Pile(pile), Some(_)) => {
                format!(
                    "{} of {}",
                    places(self.machine.places(cards).map(|it| it.index).collect_vec()),
                    self.name(pile)
                )
            }
            _ if self.voice.viewer.is_some() => {
                if handled.len() > 1 {
                    counted(handled.len(), "card")
                } else {
                    "a card".to_owned()
                }
            }
            _ => {
                let homes = handled.iter().map(|card| card.home).collect_vec();
                faces(&handled) + &which_of_like_cards(&self.machine.view(), &homes)
            }
        }
    }
}

pub(super) fn faces(cards: &[CardView]) -> String {
    let faces = cards.iter().map(|card| card.face);
    if faces.clone().any(|face| face.is_word()) {
        format!("the {}", few(faces.map(|face| face.as_entry())))
    } else if cards[0].face.is_numbered() {
        format!("the card{} numbered {}", if cards.len() > 1 { "s" } else { "" }, few(faces))
    } else {
        format!("the {}", few(faces.map(|face| face.with_symbol())))
    }
}

/// " (card 3 of the deck)" for the cards with these homes, or nothing if no other card on the
/// table has the face of any.
pub(crate) fn which_of_like_cards(table: &TableView, homes: &[usize]) -> String {
    let cards = || {
        let piles = table.piles.iter();
        piles.flat_map(|pile| (0..).zip(&pile.cards).map(move |(index, card)| (pile, index, card)))
    };
    let by_home: FxHashMap<_, _> = cards().map(|found| (found.2.home, found)).collect();
    let meant = homes.iter().filter_map(|home| by_home.get(home)).collect_vec();
    let copies = cards().counts_by(|(.., card)| card.face);
    if meant.iter().all(|(.., card)| copies[&card.face] == 1) {
        return String::new();
    }
    let runs = meant.chunk_by(|one, next| one.0.name == next.0.name).map(|run| {
        let pile = pile_in_words(run[0].0);
        format!("{} of {pile}", places(run.iter().map(|(_, index, _)| *index)))
    });
    format!(" ({})", few(runs.collect_vec().into_iter()))
}

pub(super) fn pile_in_words(pile: &PileView) -> String {
    match pile {
        PileView { number: Some(number), .. } => format!("pile {number}"),
        PileView { name, .. } if name == "deck" => "the deck".to_owned(),
        PileView { name, .. } => format!("“{name}”"),
    }
}

pub(super) fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "card 3", "cards 1 to 9 and 33".
pub(super) fn places(indexes: impl IntoIterator<Item = usize>) -> String {
    let runs: Vec<(usize, usize)> = indexes
        .into_iter()
        .map(|index| (index + 1, index + 1))
        .coalesce(
            |run, next| if run.1 + 1 == next.0 { Ok((run.0, next.1)) } else { Err((run, next)) },
        )
        .collect();
    let noun = if matches!(runs[..], [(first, last)] if first == last) { "card" } else { "cards" };
    let run = |&(first, last): &(usize, usize)| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    };
    format!("{noun} {}", few(runs.iter().map(run)))
}

fn few<T: std::fmt::Display>(items: impl ExactSizeIterator<Item = T>) -> String {
    const MOST: usize = 32;
    let more = Some(items.len().saturating_sub(MOST))
        .filter(|&more| more > 0)
        .map(|more| format!("{more} more"));
    listed(items.take(MOST).map(|item| item.to_string()).chain(more), "and")
}

fn facing(side: Option<Side>) -> &'static str {
    match side {
        None => "",
        Some(Side::Up) => " face up",
        Some(Side::Down) => " face down",
    }
}

fn faro(weave: Weave) -> &'static str {
    match weave {
        Weave::Out => "out-faro",
        Weave::In => "in-faro",
    }
}
