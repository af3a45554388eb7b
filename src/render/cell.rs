//! One card as text: `[ Q♠]` face down, ` Q♠ ` face up, and a star after a marked one.

use rustc_hash::FxHashSet;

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
        let face_width = cards.map(|card| face_width(card.face)).max().unwrap_or(0);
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
        let name =
            if card.face == Face::JOKER { "Jkr".to_owned() } else { card.face.with_symbol() };
        let mut face = format!("{name:>0$}", self.face_width);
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

fn face_width(face: Face) -> usize {
    let value = face.value();
    if face.is_numbered() {
        value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(value < 0)
    } else {
        "10S".len()
    }
}
