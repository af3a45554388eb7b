//! As much of a table as a page can draw, in the form that `script/types.d.ts` describes.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::text::{split, weight};
use crate::cards::{PileView, TableView};

const MOST_CARDS: usize = 320;
/// At each end of the list of piles.
const END_PILES: usize = 50;
const MOST_MARKS: usize = 64;
const LONGEST_NAME: usize = 40;
/// The most that one card and one pile take as escaped JSON.
const CARD_BYTES: usize = 48;
const PILE_BYTES: usize = 140;

#[derive(Clone, Default, Serialize)]
pub(super) struct Picture {
    piles: Vec<PilePicture>,
    /// The `home` of each card that is pointed out.
    marked: Vec<usize>,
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

/// Its position, its home, its face as a script spells it, and whether that is up.
#[derive(Clone, Serialize)]
struct CardPicture(usize, usize, String, bool);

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
        Self { piles, marked: marked.to_vec(), undrawn: size - drawn }
    }

    pub(super) fn weight(&self) -> usize {
        let piles = self
            .piles
            .iter()
            .map(|pile| PILE_BYTES + 2 * weight(&pile.name) + CARD_BYTES * pile.cards.len());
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
            .map(|(place, card)| CardPicture(place, card.home, card.face.to_string(), card.face_up))
            .collect();
        let (mut name, rest) = split(&pile.name, LONGEST_NAME);
        if !rest.is_empty() {
            name.push('…');
        }
        Self { name, number: pile.number, width: pile.width, size, cards }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
