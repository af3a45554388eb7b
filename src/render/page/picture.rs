//! As much of a table as a page can draw, in the form that `script/types.d.ts` describes.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::text::{split, weight};
use crate::cards::{CardView, Face, PileView, TableView};

const MOST_CARDS: usize = 320;
/// At each end of the list of piles.
const END_PILES: usize = 50;
const MOST_MARKS: usize = 64;
const LONGEST_NAME: usize = 40;
const LONGEST_WORD: usize = 20;
/// The most that one card and one pile take as escaped JSON, without their words.
const CARD_BYTES: usize = 48;
const PILE_BYTES: usize = 140;

#[derive(Clone, Default, Serialize)]
pub(super) struct Picture {
    piles: Vec<PilePicture>,
    /// The `home` of each card that is pointed out.
    marked: Vec<usize>,
    /// Whether they are pointed out as chosen or looked at, and not as a fault.
    chosen: bool,
    /// Whether it is one person's view, in which a face-down card shows only its back.
    seen: bool,
    /// Cards that are on the table and not in the picture.
    undrawn: usize,
}

#[derive(Clone, Serialize)]
struct PilePicture {
    name: String,
    number: Option<usize>,
    width: Option<usize>,
    size: usize,
    cards: Vec<CardPicture>,
}

/// Its position, its home, its face, whether that is up, and its back unless that is plain.
#[derive(Clone, Serialize)]
struct CardPicture(
    usize,
    usize,
    String,
    bool,
    #[serde(skip_serializing_if = "Option::is_none")] Option<String>,
);

impl CardPicture {
    fn new(place: usize, card: &CardView) -> Self {
        Self(place, card.home, spelled(card.face), card.face_up, card.back.map(spelled))
    }

    fn weight(&self) -> usize {
        let Self(_, _, face, _, back) = self;
        let word = Some(face).filter(|face| face.starts_with('"'));
        CARD_BYTES + word.into_iter().chain(back).map(|side| 2 * weight(side)).sum::<usize>()
    }
}

/// As a script spells it, but a word has no escapes within its quotes.
fn spelled(face: Face) -> String {
    face.word()
        .map_or_else(|| face.to_string(), |word| format!("\"{}\"", short(&word, LONGEST_WORD)))
}

fn short(text: &str, characters: usize) -> String {
    let (kept, rest) = split(text, characters);
    if rest.is_empty() { kept } else { kept + "…" }
}

impl Picture {
    /// Of a table that is too full, keeps the first and last piles, each one's top and bottom, and
    /// the marked cards.
    pub(super) fn new(table: &TableView, marked: &[usize]) -> Self {
        let size: usize = table.piles.iter().map(|pile| pile.cards.len()).sum();
        let marked =
            &marked[..marked.len().min(if size <= MOST_CARDS { MOST_CARDS } else { MOST_MARKS })];
        let wanted: FxHashSet<usize> = marked.iter().copied().collect();
        let ends = if size <= MOST_CARDS {
            size
        } else {
            MOST_CARDS / 2 / table.piles.len().clamp(3, 2 * END_PILES)
        };
        let holds_a_mark =
            |pile: &PileView| pile.cards.iter().any(|card| wanted.contains(&card.home));
        let piles: Vec<PilePicture> = (table.piles.iter().enumerate())
            .filter(|(at, pile)| {
                *at < END_PILES || at + END_PILES >= table.piles.len() || holds_a_mark(pile)
            })
            .map(|(_, pile)| PilePicture::new(pile, ends, &wanted))
            .collect();
        let drawn: usize = piles.iter().map(|pile| pile.cards.len()).sum();
        Self { piles, marked: marked.to_vec(), chosen: false, seen: false, undrawn: size - drawn }
    }

    pub(super) fn of_choice(table: &TableView, chosen: &[usize]) -> Self {
        Self { chosen: true, ..Self::new(table, chosen) }
    }

    pub(super) fn as_seen(table: &TableView, marked: &[usize]) -> Self {
        Self { seen: true, ..Self::of_choice(table, marked) }
    }

    pub(super) fn weight(&self) -> usize {
        let piles = self.piles.iter().map(|pile| {
            PILE_BYTES
                + 2 * weight(&pile.name)
                + pile.cards.iter().map(CardPicture::weight).sum::<usize>()
        });
        PILE_BYTES + piles.sum::<usize>() + self.marked.len() * "1000000,".len()
    }
}

impl PilePicture {
    fn new(pile: &PileView, ends: usize, wanted: &FxHashSet<usize>) -> Self {
        let size = pile.cards.len();
        let cards = (1..)
            .zip(&pile.cards)
            .filter(|(place, card)| {
                *place <= ends || place + ends > size || wanted.contains(&card.home)
            })
            .map(|(place, card)| CardPicture::new(place, card))
            .collect();
        let name = short(&pile.name, LONGEST_NAME);
        Self { name, number: pile.number, width: pile.width, size, cards }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
