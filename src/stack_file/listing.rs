//! What a reader found, and the checks that make a stack of it.

use super::numbering::{self, Position};
use super::piece::{ListedCard, Piece};
use super::prose::{Likeness, likeness};
use super::spelling::{Meaning, Token, is_counted_card, tokens};
use super::suspects::{self, PACK};
use crate::base::limits::CARDS;
use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic};

/// The cards of a file, top first, and what looks like a misprint among them.
#[derive(Debug)]
pub(crate) struct Stack {
    pub(crate) faces: Vec<Face>,
    pub(crate) warnings: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub(crate) struct CardList<'a> {
    /// In the order of the file.
    pub(super) entries: Vec<ListedCard<'a>>,
    /// One for each entry, or none at all.
    pub(super) positions: Vec<Position<'a>>,
    /// What stood before the cards and was passed over.
    pub(super) titles: Vec<Piece<'a>>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl<'a> CardList<'a> {
    /// Cards that lie in the order given.
    pub(super) fn of(cards: impl IntoIterator<Item = Token<'a>>) -> Result<Self, Diagnostic> {
        let card =
            |(at, meaning): Token<'a>| meaning.face(at).map(|face| ListedCard::new(face, at));
        let entries = cards.into_iter().map(card).collect::<Result<_, _>>()?;
        Ok(Self { entries, ..Self::default() })
    }

    pub(super) fn into_stack(mut self, whole: Piece) -> Result<Stack, Diagnostic> {
        self.check_titles()?;
        self.check_entries(whole)?;
        if self.positions.is_empty() {
            self.warnings.extend(suspects::several_stacks(&self.entries));
        }
        let entries = numbering::in_order(self.entries, &self.positions)?.into_iter();
        let entries: Vec<_> = entries.flat_map(|it| std::iter::repeat_n(it, it.copies)).collect();
        self.warnings.extend(suspects::misprints(&entries));
        let faces = entries.iter().map(|entry| entry.face).collect();
        Ok(Stack { faces, warnings: self.warnings })
    }

    fn check_entries(&self, whole: Piece) -> Result<(), Diagnostic> {
        if self.entries.iter().all(|entry| entry.copies == 0) {
            let first_line = whole.trim().lines().next().unwrap_or(whole.slice(0..0));
            let help = "list them from the top down, such as `4C 2H 7D`";
            return Err(first_line.error(
                "the stack file holds no cards",
                "none from here on",
                help,
            ));
        }
        let mut cards = 0_usize;
        let is_too_many = |entry: &&ListedCard| {
            cards = cards.saturating_add(entry.copies);
            cards > CARDS
        };
        if let Some(extra) = self.entries.iter().find(is_too_many) {
            let error =
                Diagnostic::error(Code::TooLarge, format!("a deck holds {CARDS} cards at most"));
            return Err(error.label(extra.at.span(), "this is one too many"));
        }
        match self.entries.iter().find(|entry| entry.face.is_numbered()) {
            Some(bare) if self.entries.iter().any(|entry| !entry.face.is_numbered()) => {
                Err(Meaning::Number(bare.face.value()).no_card(bare.at))
            }
            _ => Ok(()),
        }
    }

    /// A title that might be a card is let pass only where the cards show that none is missing.
    fn check_titles(&mut self) -> Result<(), Diagnostic> {
        let playing = self.entries.iter().filter(|entry| entry.face.suit().is_some()).count();
        let numbered_title = self.title_with_next_position();
        let counts_from_one =
            self.positions.iter().any(|position| position.0 == 1) && numbered_title.is_none();
        let complete = counts_from_one || (playing > 0 && playing.is_multiple_of(PACK));
        let mut doubt =
            numbered_title.or(self.titles.last().copied().filter(|_| playing == PACK - 1));
        for &title in &self.titles {
            match likeness(title) {
                Likeness::Cards if complete && is_counted_card(title) => {}
                Likeness::Cards => return Err(no_title(title)),
                Likeness::Doubtful if !complete => return Err(no_title(title)),
                Likeness::Mention => doubt = Some(title),
                Likeness::Doubtful | Likeness::Prose => {}
            }
        }
        self.warnings.extend(doubt.filter(|_| !complete).map(|title| {
            let message = format!("{} was read as a title", title.quoted());
            let help = "put `#` before it if it is one; otherwise leave only the card";
            title.warning(message, "no card is taken from here", help)
        }));
        self.warnings.extend(self.titles.iter().find_map(|&title| suspects::upside_down(title)));
        Ok(())
    }

    /// The numbering shows no gap if the highest card is lost, as it may be where a list counts
    /// down.
    fn title_with_next_position(&self) -> Option<Piece<'a>> {
        let next = self.positions.iter().map(|position| position.0).max()?.checked_add(1)?;
        let holds_next = |title: &Piece| tokens(*title).any(|word| word.1 == Meaning::Number(next));
        self.titles.iter().copied().find(holds_next)
    }
}

/// Blames the first word that keeps a line from being read as cards.
fn no_title(title: Piece) -> Diagnostic {
    const ADVICE: &str = "if the line is a title, put `#` before it";
    let first = |test: fn(Meaning) -> bool| tokens(title).find(|token| test(token.1));
    let message = format!("{} stands above the table", title.quoted());
    match first(Meaning::is_stray).or(first(Meaning::is_number)) {
        Some((at, meaning)) => meaning.no_card(at).note(ADVICE),
        None => title.error(message, "not in a row of the table", ADVICE),
    }
}
