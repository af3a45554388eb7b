//! What lies under the pointer.

use std::ops::Range;

use super::analysis::Analysis;
use super::clause::Clause;
use super::extents::Part;
use super::help::{Help, Kind};
use crate::cards::Face;
use crate::syntax::{self, TokenKind};

#[derive(Debug)]
pub(crate) struct Hover {
    pub(crate) bytes: Range<usize>,
    pub(crate) help: Option<Help>,
    /// The statement, if it may move cards, so that the table after it is worth showing.
    pub(crate) action: Option<Range<usize>>,
}

impl Analysis {
    pub(crate) fn hover(&self, byte: usize) -> Option<Hover> {
        let (word, action) = (self.help_at(byte), self.action_at(byte));
        let bytes = word.as_ref().map(|(bytes, _)| bytes.clone()).or_else(|| action.clone())?;
        Some(Hover { bytes, help: word.map(|(_, help)| help), action })
    }

    fn help_at(&self, byte: usize) -> Option<(Range<usize>, Help)> {
        const LONGEST_WORD: usize = 100;
        if let Some(mention) = self.index.within(byte..byte + 1).first() {
            return Some((mention.span.bytes(), self.symbol(mention.symbol).help(&self.sources)));
        }
        let start = self.statement_start(byte);
        let text = &self.text()[start..self.text().floor_char_boundary(byte + LONGEST_WORD)];
        let mut tokens = syntax::tokens(text).into_iter();
        let (bytes, kind) = tokens.find(|(bytes, _)| bytes.contains(&(byte - start)))?;
        let word = syntax::fold_name(&text[bytes.clone()]);
        let help = match kind {
            TokenKind::Card => {
                let summary = format!("The {}.", Face::parse(&word)?.name());
                Help { summary, ..Help::bare(&word, Kind::Constant) }
            }
            TokenKind::Keyword | TokenKind::Name => {
                let clause = Clause::ending(&text[..bytes.end]);
                let is_listed =
                    |it: &&Help| clause.words.len() == 1 || it.options().any(|it| it == word);
                let elsewhere = || Help::on(&word, |kind| kind != Kind::Statement);
                clause.statement().filter(is_listed).or_else(elsewhere)?.clone()
            }
            _ => return None,
        };
        Some((start + bytes.start..start + bytes.end, help))
    }

    fn action_at(&self, byte: usize) -> Option<Range<usize>> {
        let extent = self.extents.around(byte).next()?;
        let head = extent.head.bytes();
        let mut mentions = self.index.within(head.clone()).iter();
        let acts = match extent.part {
            Part::Move => true,
            Part::File { lays_a_deck, .. } => lays_a_deck,
            // The names in the head of a loop are asked about for their own sake.
            Part::Control => self.index.within(byte..byte + 1).is_empty(),
            Part::Binding(..) | Part::Other => {
                mentions.any(|mention| self.symbol(mention.symbol).kind == Kind::Move)
            }
            Part::Test(..) | Part::Declaration => false,
        };
        (acts && head.contains(&byte)).then(|| extent.whole.clone())
    }
}
