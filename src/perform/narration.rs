//! Each move in words that a reader can follow with real cards.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::prompt::cut_of_riffle;
use crate::base::wording::{counted, listed, ordinal};
use crate::cards::table::{PileId, Table};
use crate::cards::{CardView, PileView, TableView};
use crate::compile::{Cards, Instruction, Move, Operand};
use crate::diagnostic::{Role, Sources, Span};
use crate::machine::{Answer, Machine, Value};
use crate::outcome::Step;
use crate::syntax::tree::{Pickup, Rearrangement, Share, Side, Spot, Weave};

/// The file of the library whose moves are done in secret.
const SLEIGHTS: &str = "sleights.trick";

/// What will be told of an instruction once it is done.
pub(super) struct Narration {
    words: String,
    public_words: String,
    is_untraceable: bool,
    new_deck: bool,
    /// For Peirce's pickup, the table before it and the piles to be moved.
    stacking: Option<(Table, Vec<(usize, usize)>)>,
}

impl Narration {
    /// For a script that lays no deck of its own.
    pub(super) fn of_new_deck() -> Self {
        let words = "Start with a new deck, face down".to_owned();
        let public_words = words.clone();
        Self { words, public_words, is_untraceable: false, new_deck: true, stacking: None }
    }

    pub(super) fn steps<'a>(
        self,
        machine: &'a Machine,
        span: Span,
    ) -> impl Iterator<Item = Step> + 'a {
        let Self { words, public_words, is_untraceable, new_deck, stacking } = self;
        let step = move |words, public_words, table| {
            let rounds = machine.rounds();
            Step { span, words, public_words, is_untraceable, table, new_deck, rounds }
        };
        let (mut table, moves) = stacking.unwrap_or_default();
        let stacking = moves.into_iter().map(move |(upper, lower)| {
            table.stack(upper, lower);
            let words = format!("Move pile {upper} onto pile {lower}");
            step(words.clone(), words, machine.view_of(&table))
        });
        stacking.chain(std::iter::once_with(move || step(words, public_words, machine.view())))
    }
}

/// `None` if the instruction at hand moves no card. `answer` is that of its own choice.
pub(super) fn narrate(
    machine: &Machine,
    answer: Option<&Answer>,
    sources: &Sources,
) -> Option<Narration> {
    let words = Narrator { machine, answer, is_public: false }.instruction()?;
    let is_sleight = machine.state.position().any(|pc| {
        let source = &sources[machine.program().site(pc).statement.file];
        source.role == Role::Library && source.name.ends_with(SLEIGHTS)
    });
    let public_words = if is_sleight {
        "The performer handles the cards".to_owned()
    } else {
        Narrator { machine, answer, is_public: true }.instruction()?
    };
    let action = if let Instruction::Move(it) = machine.instruction() { Some(&**it) } else { None };
    let is_peirce = matches!(action, Some(Move::Pickup(Pickup::Peirce)));
    let moves = is_peirce.then(|| machine.table().peirce_steps().ok()).flatten();
    Some(Narration {
        words,
        public_words,
        is_untraceable: is_sleight || matches!(action, None | Some(Move::Shuffle { .. })),
        new_deck: matches!(machine.instruction(), Instruction::Deck(_)),
        stacking: moves.map(|moves| (machine.table().clone(), moves)),
    })
}

struct Narrator<'a> {
    machine: &'a Machine<'a>,
    answer: Option<&'a Answer>,
    /// Whether to tell only what spectators can see.
    is_public: bool,
}

impl Narrator<'_> {
    fn instruction(&self) -> Option<String> {
        Some(match self.machine.instruction() {
            Instruction::Deck(_) => "Set up the deck, face down".to_owned(),
            Instruction::FindStack(cards) if self.is_public => {
                format!("Square up {}", self.cards(cards))
            }
            Instruction::FindStack(cards) => {
                format!("Arrange {} in the order that was found", self.cards(cards))
            }
            Instruction::Move(action) => self.words(action),
            _ => return None,
        })
    }

    fn words(&self, action: &Move) -> String {
        match *action {
            Move::Cut { pile, count } => self.cut(pile, count),
            Move::CutPiles { pile, .. } => {
                let sizes = self.answer.and_then(|_| self.machine.packets_cut(self.way() as u64));
                let sizes = few(sizes.unwrap_or_default().into_iter());
                format!("Cut {} into piles of {sizes}, from the top down", self.pile(pile))
            }
            Move::DealPiles { piles, each, from, side } => {
                let each =
                    each.map(|each| format!(" of {}", self.number(each))).unwrap_or_default();
                format!(
                    "Deal {}{each}{}{}",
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
                    "Deal {cards}{} onto {}{in_turn}{}",
                    self.from(from),
                    few(piles),
                    facing(side)
                )
            }
            Move::Pickup(ref how) => self.pickup(how),
            Move::Take { count, from, to } => {
                format!(
                    "Take {}{} as a block onto {}",
                    counted(self.number(count), "card"),
                    self.from(from),
                    self.pile(to)
                )
            }
            Move::Put { ref cards, pile, spot } => {
                self.put(&self.cards(cards), &self.pile(pile), spot)
            }
            Move::Rearrange { how: Rearrangement::Flip, ref cards } => {
                format!("Turn {} over as a block", self.cards(cards))
            }
            Move::Rearrange { how: Rearrangement::Reverse, ref cards } => {
                format!("Reverse the order of {}", self.cards(cards))
            }
            Move::Rearrange { how: Rearrangement::Faro(weave), ref cards } => {
                format!("Give {} an {}", self.cards(cards), faro(weave))
            }
            Move::FlipEach(ref cards) => {
                format!("Turn over {}, each card in its place", self.cards(cards))
            }
            Move::FaroInto { weave, from, into } => {
                format!(
                    "Weave {} into {} with an {}",
                    self.pile(from),
                    self.pile(into),
                    faro(weave)
                )
            }
            Move::Layout { rows, columns, from, side, .. } => {
                format!(
                    "Lay out {} of {}{}{}",
                    counted(self.number(rows), "row"),
                    self.number(columns),
                    self.from(from),
                    facing(side)
                )
            }
            Move::Shuffle { ref cards, ref keeping } if keeping.is_empty() || self.is_public => {
                format!("Shuffle {}", self.cards(cards))
            }
            Move::Shuffle { ref cards, .. } => {
                let is_loose = self.machine.about_to_mix().unwrap_or_default().1;
                format!(
                    "False-shuffle {}, keeping {}",
                    self.cards(cards),
                    places(is_loose.iter().positions(|loose| !loose))
                )
            }
            Move::Riffle(pile) => match self.answer.map_or(0, cut_of_riffle) {
                0 => format!("Riffle {} so that no card changes its place", self.pile(pile)),
                cut => format!(
                    "Cut {} off the top of {} and riffle the parts together",
                    counted(i64::from(cut), "card"),
                    self.pile(pile)
                ),
            },
            Move::RiffleInto { from, into } => {
                format!("Riffle {} into {}", self.pile(from), self.pile(into))
            }
        }
    }

    fn cut(&self, pile: Operand, count: Option<Operand>) -> String {
        let can_be_cut = self.machine.entry(self.machine.read(pile), 1).is_some();
        match count.map_or_else(|| self.way() + i64::from(can_be_cut), |count| self.number(count)) {
            count @ ..0 => format!(
                "Cut {} from the bottom of {} to the top",
                counted(count.unsigned_abs(), "card"),
                self.pile(pile)
            ),
            count => format!(
                "Cut {} from the top of {} to the bottom",
                counted(count, "card"),
                self.pile(pile)
            ),
        }
    }

    fn put(&self, cards: &str, pile: &str, spot: Spot<Operand>) -> String {
        let position = match spot {
            Spot::On => return format!("Put {cards} on {pile}"),
            Spot::Under => return format!("Put {cards} under {pile}"),
            Spot::At(position) => self.number(position),
            Spot::Anywhere => self.way() + 1,
        };
        let end = if position < 0 { "bottom" } else { "top" };
        format!(
            "Put {cards} into {pile}, {} from the {end}",
            ordinal(position.unsigned_abs() as usize)
        )
    }

    fn pickup(&self, how: &Pickup<Operand>) -> String {
        let table = self.machine.table();
        let (is_face_up, place) =
            (table.deal.is_some_and(|deal| deal.face_up), self.name(table.gathering_place()));
        let chosen =
            self.answer.map(|answer| answer.order_of_piles(table.numbered.len()).into_vec());
        match self.machine.gathering_order(how).or(chosen) {
            _ if table.numbered.is_empty() => "There are no piles to gather".to_owned(),
            Some(order) => {
                let gather =
                    if is_face_up { "Turn each face-up pile over, and gather" } else { "Gather" };
                let is_bare = table.size_of_destination(table.gathering_place()) == 0;
                let onto = if is_bare && table.gathering_place() == PileId::DECK {
                    String::new()
                } else {
                    format!(" onto {place},")
                };
                format!("{gather} the piles{onto} from the top down: {}", few(order.iter()))
            }
            None if is_face_up => format!("Turn the one pile that is left face down, as {place}"),
            None => format!(
                "Count through the one pile that is left, to undo the face-down deal's \
                 reversal, and make it {place}"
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
            (&Value::Pile(pile), Some(_)) => {
                format!("{} of {}", places(self.machine.handled_indexes(cards)), self.name(pile))
            }
            _ if self.is_public && handled.iter().any(|card| !card.face_up) => {
                if handled.len() > 1 { counted(handled.len(), "card") } else { "a card".to_owned() }
            }
            _ => {
                let homes = handled.iter().map(|card| card.home).collect_vec();
                faces(&handled) + &which_of_like_cards(&self.machine.view(), &homes)
            }
        }
    }
}

fn faces(cards: &[CardView]) -> String {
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
        let pile = match run[0].0 {
            PileView { number: Some(number), .. } => format!("pile {number}"),
            PileView { name, .. } if name == "deck" => "the deck".to_owned(),
            PileView { name, .. } => format!("“{name}”"),
        };
        format!("{} of {pile}", places(run.iter().map(|(_, index, _)| *index)))
    });
    format!(" ({})", few(runs.collect_vec().into_iter()))
}

/// "card 3", "cards 1 to 9 and 33".
fn places(indexes: impl IntoIterator<Item = usize>) -> String {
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
