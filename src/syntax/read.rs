//! Runs the grammar and the builder over a text, as far as its first mistake.

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::build::Builder;
use super::grammar::{Grammar, Pair, Rule};
use super::size::too_deep;
use super::tree::{Block, Expr};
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

pub(super) enum Stop {
    /// No rule could go on from this byte of the file. Any of `expected` would have.
    Stuck { at: usize, expected: Vec<Rule> },
    /// The grammar matched, but what it matched makes no sense.
    Refused(Box<Diagnostic>),
}

impl<'a> Passage<'a> {
    /// Where these bytes of the passage lie in the file.
    pub(super) fn span(self, bytes: Range<usize>) -> Span {
        Span::new(self.file, self.offset + bytes.start..self.offset + bytes.end)
    }

    pub(super) fn part(self, bytes: Range<usize>) -> Self {
        Self { offset: self.offset + bytes.start, text: &self.text[bytes], ..self }
    }

    /// Adds each statement to `block` until one is wrong, or the work is halted.
    pub(super) fn statements(mut self, block: &mut Block, budget: &Budget) -> Result<(), Stop> {
        while budget.exhausted().is_none()
            && let Some(pair) = self.matched(Rule::step)?
        {
            let length = pair.as_span().end();
            block
                .push(Builder::new(self.file, self.offset).statement(pair).map_err(Stop::Refused)?);
            self = self.part(length..self.text.len());
        }
        Ok(())
    }

    pub(super) fn expression(self) -> Result<Expr, Stop> {
        let pair =
            self.matched(Rule::lone_expression)?.expect("the grammar requires an expression");
        Builder::new(self.file, self.offset).expression(pair).map_err(Stop::Refused)
    }

    fn matched(self, rule: Rule) -> Result<Option<Pair<'a>>, Stop> {
        let error = match Grammar::parse(rule, self.text) {
            Ok(mut pairs) => return Ok(pairs.find(|pair| pair.as_rule() != Rule::EOI)),
            Err(error) => error,
        };
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        Err(match error.variant {
            ErrorVariant::ParsingError { positives, .. } => {
                Stop::Stuck { at: self.offset + position, expected: positives }
            }
            // Pest gives up by itself when the stack runs low.
            ErrorVariant::CustomError { .. } => {
                Stop::Refused(too_deep(self.span(position..position)).into())
            }
        })
    }
}
