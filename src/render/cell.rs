//! One card as text: `[ Q♠]` face down, ` Q♠ ` face up, and a star after a marked one.
//! A back that is not plain follows the face: `[Q♠/blue]`, ` A♠/K♥ `.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use textwrap::core::display_width;

use super::text::{clipped, one_line};
use super::{Ink, Style};
use crate::cards::{CardView, Colour, Face};

/// Draws the cards of one picture, all equally wide.
pub(super) struct Cells {
    face_width: usize,
    marked: FxHashSet<usize>,
    style: Style,
}

impl Cells {
    pub(super) fn new<'a>(
        cards: impl Iterator<Item = &'a CardView>,
        marked: &[usize],
        style: Style,
    ) -> Self {
        let face_width = cards.map(width).max().unwrap_or(0);
        Self { face_width, marked: marked.iter().copied().collect(), style }
    }

    pub(super) fn width(&self) -> usize {
        self.face_width + 2 + usize::from(!self.marked.is_empty())
    }

    /// A title that stands over the faces of a column.
    pub(super) fn title(&self, title: &str) -> String {
        format!("{title:>0$}", self.face_width + 1)
    }

    pub(super) fn any_marked(&self, cards: &[CardView]) -> bool {
        cards.iter().any(|card| self.marked.contains(&card.home))
    }

    pub(super) fn draw(&self, card: &CardView) -> String {
        let marked = self.marked.contains(&card.home);
        let name = label(card);
        let mut face = " ".repeat(self.face_width.saturating_sub(display_width(&name))) + &name;
        if card.face.colour() == Some(Colour::Red) {
            face = self.style.paint(Ink::RedCard, face);
        }
        if marked {
            face = self.style.paint(Ink::Marked, face);
        }
        let edge = |bracket| {
            if card.face_up { " ".to_owned() } else { self.style.paint(Ink::Faint, bracket) }
        };
        match (marked, card.face_up) {
            (true, true) => format!(" {face}* "),
            (true, false) => format!("{}{face}{}*", edge('['), edge(']')),
            _ => format!(
                "{}{face}{}{}",
                edge('['),
                edge(']'),
                if self.marked.is_empty() { "" } else { " " }
            ),
        }
    }
}

fn label(card: &CardView) -> String {
    const LONGEST_WORD: usize = 12;
    let side = |face: Face| match face.word() {
        Some(word) => clipped(&one_line(&word), LONGEST_WORD),
        None if face == Face::JOKER => "Jkr".to_owned(),
        None => face.with_symbol(),
    };
    // Someone who sees only a back is given a blank face.
    [Some(card.face), card.back]
        .into_iter()
        .flatten()
        .map(side)
        .filter(|it| !it.is_empty())
        .join("/")
}

/// Playing cards all get the room of a ten, so that pictures of one pack line up.
fn width(card: &CardView) -> usize {
    display_width(&label(card)).max(if card.face.is_playing() { "10S".len() } else { 0 })
}
