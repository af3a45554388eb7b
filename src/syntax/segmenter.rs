//! Where statements and blocks begin and end in a text that may not parse, judged by its tokens.

use std::ops::Range;

use super::forms::form_of;
use super::lexer::{Bracket, Effect, Lexer, Token, TokenKind};

/// Cuts tokens into segments. A segment is a simple statement, or a block's head with its `{`.
/// It begins afresh at the statement that follows a `spectator` or a `secretly`.
#[derive(Default)]
pub(super) struct Segmenter<'a> {
    pub(super) blocks: usize,
    /// The braces in strings count too.
    pub(super) brackets: usize,
    /// The first token of the segment that is being read.
    pub(super) first: Option<Token<'a>>,
    /// So far it only says who acts.
    pub(super) awaits_statement: bool,
    length: usize,
    wants_value: bool,
}

impl<'a> Segmenter<'a> {
    /// Takes in the next token, and tells whether it ends a segment.
    pub(super) fn ends_at(&mut self, token: Token<'a>) -> bool {
        match token.effect {
            Effect::Opens(Bracket::Block) => self.blocks += 1,
            Effect::Closes(Bracket::Block) => self.blocks = self.blocks.saturating_sub(1),
            Effect::BreaksLine if self.goes_on() => return false,
            Effect::BreaksLine | Effect::Ends => {}
            _ => {
                self.extend(token);
                return false;
            }
        }
        *self = Self { blocks: self.blocks, ..Self::default() };
        true
    }

    fn extend(&mut self, token: Token<'a>) {
        match token.effect {
            _ if token.kind == TokenKind::Comment => return,
            Effect::Opens(Bracket::Quote) | Effect::Closes(Bracket::Quote) => {}
            Effect::Opens(_) => self.brackets += 1,
            Effect::Closes(_) => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        if self.begins_afresh_at(token) {
            (self.first, self.length) = (None, 0);
        }
        self.length += 1;
        let first = self.first.get_or_insert(token);
        self.awaits_statement = match token.effect {
            Effect::Closes(Bracket::Quote) => first.is("secretly") && self.brackets == 0,
            _ => self.length == 1 && token.is_any(&["spectator", "secretly"]),
        };
        self.wants_value =
            token.is_joint && !(self.length == 2 && first.is("faro") && token.is("in"));
    }

    fn begins_afresh_at(&self, token: Token) -> bool {
        let is_word = matches!(token.kind, TokenKind::Name | TokenKind::Keyword) && !token.is_joint;
        let is_out_of_turn = token.is("spectator")
            || token.is("secretly") && self.first.is_some_and(|first| first.is("secretly"));
        self.awaits_statement && is_word && !is_out_of_turn
    }

    fn goes_on(&self) -> bool {
        self.brackets > 0 || self.wants_value
    }
}

/// A text that grows by whole lines, each of which is read once.
#[derive(Default)]
pub(crate) struct Continuation {
    segmenter: Segmenter<'static>,
    awaits_or: bool,
}

impl Continuation {
    pub(crate) fn add(&mut self, lines: &str) {
        let text = format!("{lines}\n");
        let mut segmenter: Segmenter = std::mem::take(&mut self.segmenter);
        for token in Lexer::new(&text, 0) {
            if let Some(first) = segmenter.first.filter(|_| segmenter.blocks == 0) {
                self.awaits_or =
                    first.is("either") && token.effect == Effect::Opens(Bracket::Block);
            }
            segmenter.ends_at(token);
        }
        // Of a segment's first token, only a statement's own word matters to those that follow.
        let word = |token: Token| form_of(token.text).map_or("", |form| form.word);
        let Segmenter { blocks, brackets, first, awaits_statement, length, wants_value } =
            segmenter;
        let first = first.map(|it @ Token { start, kind, effect, is_joint, .. }| Token {
            text: word(it),
            start,
            kind,
            effect,
            is_joint,
        });
        self.segmenter =
            Segmenter { blocks, brackets, first, awaits_statement, length, wants_value };
    }

    /// Whether more lines belong to it: a block or bracket is open, a line goes on, or `either`
    /// awaits its `or`.
    pub(crate) fn is_due(&self) -> bool {
        self.segmenter.blocks > 0 || self.segmenter.goes_on() || self.awaits_or
    }
}

pub(crate) fn is_unfinished(text: &str) -> bool {
    let mut continuation = Continuation::default();
    continuation.add(text);
    continuation.is_due()
}

/// Everything but spaces and line breaks, for highlighting. A free word is a keyword within a
/// statement that lists it.
pub(crate) fn tokens(text: &str) -> Vec<(Range<usize>, TokenKind)> {
    let mut segmenter = Segmenter::default();
    let mut lexer = Lexer::new(text, 0).peekable();
    let mut tokens = Vec::new();
    while let Some(token) = lexer.next() {
        segmenter.ends_at(token);
        let is_listed = token.kind == TokenKind::Name
            && !lexer.peek().is_some_and(|next| next.is("="))
            && segmenter
                .first
                .and_then(|first| form_of(first.text))
                .is_some_and(|form| form.lists(token.text));
        if token.text != "\n" {
            tokens.push((
                token.start..token.end(),
                if is_listed { TokenKind::Keyword } else { token.kind },
            ));
        }
    }
    tokens
}
