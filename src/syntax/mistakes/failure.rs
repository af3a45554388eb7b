//! A parse error as the explanations see it: the tokens read, and what could have come next.

use std::ops::Range;

use super::sense::makes_sense;
use crate::diagnostic::Span;
use crate::syntax::forms::{Form, form_of};
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{Lexer, Token, TokenKind};
use crate::syntax::passage::{ParseError, Passage};

/// What a passage should be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StartSymbol {
    /// A simple statement, or a block's head with its `{`.
    Statement,
    Value,
}

impl StartSymbol {
    /// Whether a passage that parses also makes sense.
    pub(super) fn trial(self, passage: Passage) -> Result<bool, ParseError> {
        match self {
            Self::Statement => Ok(passage.segment()?.is_none_or(|it| makes_sense(&it.kind))),
            Self::Value => passage.expression().map(|_| true),
        }
    }
}

/// A passage, and the token at which the grammar could not go on.
pub(super) struct Failure<'a> {
    pub(super) passage: Passage<'a>,
    pub(super) symbol: StartSymbol,
    /// Without comments and line breaks. Their places count from the start of the passage.
    pub(super) tokens: Vec<Token<'a>>,
    /// How many tokens were read.
    pub(super) read: usize,
    pub(super) expected: Vec<Rule>,
}

impl<'a> Failure<'a> {
    pub(super) fn new(
        passage: Passage<'a>,
        symbol: StartSymbol,
        at: usize,
        expected: Vec<Rule>,
    ) -> Self {
        let tokens: Vec<_> = significant(Lexer::new(passage.text, 0)).collect();
        let read = tokens.partition_point(|token| passage.offset + token.end() <= at);
        Self { passage, symbol, tokens, read, expected }
    }

    pub(super) fn found(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.read)
    }

    pub(super) fn previous(&self) -> Option<&Token<'a>> {
        self.tokens[..self.read].last()
    }

    /// How many bytes were not read.
    pub(super) fn unread(&self) -> usize {
        self.found().map_or(0, |token| self.passage.text.len() - token.start)
    }

    pub(super) fn expects(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|rule| self.expected.contains(rule))
    }

    /// The statement that the passage seems meant to be.
    pub(super) fn form(&self) -> Option<&'static Form> {
        let first = self.tokens.first()?;
        let is_value = |second: &Token| {
            second.is("=")
                || second.is("==") && first.is("deck")
                || second.is("[") && second.start == first.end()
        };
        form_of(first.text).filter(|_| {
            self.symbol == StartSymbol::Statement && !self.tokens.get(1).is_some_and(is_value)
        })
    }

    /// The bytes of the passage that these tokens cover.
    pub(super) fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    pub(super) fn span(&self, token: &Token) -> Span {
        self.passage.span(token.start..token.end())
    }
}

pub(super) fn significant<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
) -> impl Iterator<Item = Token<'a>> {
    tokens.filter(|token| token.kind != TokenKind::Comment && token.text != "\n")
}

/// A piece of the script as a message quotes it: short, on one line, and safe to print.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).take_while(|sign| !sign.is_control()).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}
