//! The colour of each token.

use std::ops::Range;

use super::help::Kind;
use crate::cards::{Colour, Face};
use crate::syntax::{self, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Highlight {
    Comment,
    Keyword,
    Number,
    Card(Option<Colour>),
    Text,
    /// Something that no script may hold.
    Stray,
    Name {
        kind: Kind,
        is_built_in: bool,
        is_declared_here: bool,
    },
}

/// In the order of the text. `named` may tell what the word at some bytes names.
pub(crate) fn highlights(
    text: &str,
    named: impl Fn(&Range<usize>) -> Option<Highlight>,
) -> impl Iterator<Item = (Range<usize>, Highlight)> {
    syntax::tokens(text).into_iter().filter_map(move |(bytes, kind)| {
        let highlight = match kind {
            TokenKind::Comment => Highlight::Comment,
            TokenKind::Keyword => named(&bytes).unwrap_or(Highlight::Keyword),
            TokenKind::Name => named(&bytes)?,
            TokenKind::Number => Highlight::Number,
            TokenKind::Card => {
                Highlight::Card(Face::parse(&text[bytes.clone()]).and_then(Face::colour))
            }
            TokenKind::Text => Highlight::Text,
            TokenKind::Stray => Highlight::Stray,
            TokenKind::Symbol => return None,
        };
        Some((bytes, highlight))
    })
}
