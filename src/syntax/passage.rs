//! Runs the grammar and the builder over a text, as far as its first mistake.

use std::borrow::Cow;
use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::build::Builder;
use super::grammar::{Grammar, Pair, Rule};
use super::lexer::{Lexer, TokenKind};
use super::size::{is_too_deep, too_deep};
use super::tree::{Block, Expr, Statement};
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, FileId, Span};

/// A piece of a file, or a trial rewording of one.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub(super) text: &'a str,
    pub(super) file: FileId,
    /// Where in the file it begins.
    pub(super) offset: usize,
}

pub(super) enum ParseError {
    /// No rule could go on from this byte of the file. Any of `expected` would have.
    Unexpected { at: usize, expected: Vec<Rule> },
    /// The grammar matched, but what it matched makes no sense.
    Invalid(Box<Diagnostic>),
}

impl<'a> Passage<'a> {
    /// Where these bytes of the passage lie in the file.
    pub(super) fn span(self, bytes: Range<usize>) -> Span {
        Span::new(self.file, self.offset + bytes.start..self.offset + bytes.end)
    }

    pub(super) fn part(self, bytes: Range<usize>) -> Self {
        Self { offset: self.offset + bytes.start, text: &self.text[bytes], ..self }
    }

    /// Strings and comments end with their line, so only the lines with a `#` are looked into.
    pub(super) fn comments(self) -> Vec<Span> {
        let (mut comments, mut end) = (Vec::new(), 0);
        for line in self.text.split_inclusive('\n') {
            let start = end;
            end += line.len();
            if let Some(hash) = line.find('#') {
                // Only a string can hide it, and every quote but `"` lies outside ASCII.
                let from = line[..hash].find(|sign: char| sign == '"' || !sign.is_ascii());
                let comment = Lexer::new(&self.text[..end], start + from.unwrap_or(hash))
                    .find(|token| token.kind == TokenKind::Comment);
                comments.extend(comment.map(|token| self.span(token.start..token.end())));
            }
        }
        comments
    }

    /// Adds each statement to `block` until one is wrong, or the budget is exhausted.
    pub(super) fn statements(
        mut self,
        block: &mut Block,
        budget: &Budget,
    ) -> Result<(), ParseError> {
        while budget.spend(1).is_none()
            && let Some(statement) = self.next_statement()?
        {
            block.push(statement);
        }
        Ok(())
    }

    /// Takes the first statement off the passage.
    pub(super) fn next_statement(&mut self) -> Result<Option<Statement>, ParseError> {
        let Some(pair) = self.matched(Rule::step)? else { return Ok(None) };
        let length = pair.as_span().end();
        let statement = Builder::new(self.file, self.offset).statement(pair);
        *self = self.part(length..self.text.len());
        statement.map(Some).map_err(ParseError::Invalid)
    }

    /// Reads a simple statement, or a block's head with its `{` as if the block were empty.
    pub(super) fn segment(self) -> Result<Option<Statement>, ParseError> {
        let is_either = || Lexer::new(self.text, 0).next().is_some_and(|first| first.is("either"));
        let text = match self.text.ends_with('{') {
            true if is_either() => Cow::Owned(format!("{}}} or {{}}", self.text)),
            true => Cow::Owned(format!("{}}}", self.text)),
            false => Cow::Borrowed(self.text),
        };
        let mut block = Block::new();
        Passage { text: &text, ..self }.statements(&mut block, &Budget::default())?;
        Ok(block.pop())
    }

    pub(super) fn expression(self) -> Result<Expr, ParseError> {
        let pair =
            self.matched(Rule::lone_expression)?.expect("the grammar requires an expression");
        Builder::new(self.file, self.offset).expression(pair).map_err(ParseError::Invalid)
    }

    fn matched(self, rule: Rule) -> Result<Option<Pair<'a>>, ParseError> {
        let too_deep_at = |at| ParseError::Invalid(too_deep(self.span(at..at)).into());
        let error = match Grammar::parse(rule, self.text) {
            Ok(mut pairs) => match pairs.find(|pair| pair.as_rule() != Rule::EOI) {
                Some(pair) if is_too_deep(&pair) => {
                    return Err(too_deep_at(pair.as_span().start()));
                }
                pair => return Ok(pair),
            },
            Err(error) => error,
        };
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        Err(match error.variant {
            ErrorVariant::ParsingError { positives, negatives }
                if !negatives.contains(&Rule::too_deep) =>
            {
                ParseError::Unexpected { at: self.offset + position, expected: positives }
            }
            // Pest's only other error is that the native stack runs low.
            _ => too_deep_at(position),
        })
    }
}
