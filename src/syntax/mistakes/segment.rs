//! The unit of error recovery: a piece of a script that can be parsed alone.

use super::failure::{Failure, StartSymbol, significant};
use crate::diagnostic::Diagnostic;
use crate::syntax::forms::form_of;
use crate::syntax::lexer::{Bracket, Effect, Lexer, Token, TokenKind};
use crate::syntax::passage::{ParseError, Passage};
use crate::syntax::segmenter::Segmenter;
use crate::syntax::tree::Statement;

/// A simple statement, or a block's head with its `{`. It may be empty.
pub(super) struct Segment<'a> {
    script: Passage<'a>,
    /// The `else` or `or` that ties it to the block before.
    pub(super) link: Option<Token<'a>>,
    /// Its first token after that, which may be its `{`.
    pub(super) first: Option<Token<'a>>,
    /// The `{`, `}`, `;` or line break that ends it.
    pub(super) ending: Option<Token<'a>>,
    /// Where its last token ends.
    pub(super) end: usize,
    /// Where the next segment begins.
    pub(super) next: usize,
    later_lines: Vec<ContinuationLine<'a>>,
    pub(super) is_unclosed: bool,
}

#[derive(Clone, Copy)]
struct ContinuationLine<'a> {
    first: Token<'a>,
    /// Where the line before it ends.
    after: usize,
    in_brackets: bool,
}

impl<'a> Segment<'a> {
    pub(super) fn read(script: Passage<'a>, start: usize) -> Self {
        let next = script.text.len();
        let mut segment = Self {
            script,
            link: None,
            first: None,
            ending: None,
            end: start,
            next,
            later_lines: vec![],
            is_unclosed: false,
        };
        let mut segmenter = Segmenter::default();
        let (mut is_new_line, mut has_then) = (false, false);
        for token in Lexer::new(script.text, start).filter(|token| token.kind != TokenKind::Comment)
        {
            let follows_an_actor = segmenter.awaits_statement && segment.link.is_none();
            let ends = segmenter.ends_at(token);
            if token.effect == Effect::BreaksLine
                && (!ends || is_new_line || has_then && segment.is_else_next(token))
            {
                is_new_line = true;
                continue;
            }
            // Who acts has no bearing on a mistake in what they do.
            if follows_an_actor && segmenter.first.is_some_and(|it| it.start == token.start) {
                segment.first = None;
            }
            if !ends || token.effect == Effect::Opens(Bracket::Block) {
                segment.add(token, std::mem::take(&mut is_new_line));
            }
            if ends {
                (segment.ending, segment.next) = (Some(token), token.end());
                break;
            }
            has_then |= token.is("then");
            segment.is_unclosed = segmenter.brackets > 0;
        }
        segment
    }

    fn add(&mut self, token: Token<'a>, is_new_line: bool) {
        match self.first {
            None if self.link.is_none() && token.is_any(&["else", "or"]) => self.link = Some(token),
            None => self.first = Some(token),
            Some(_) if is_new_line => {
                self.later_lines.push(ContinuationLine {
                    first: token,
                    after: self.end,
                    in_brackets: self.is_unclosed,
                });
            }
            Some(_) => {}
        }
        self.end = token.end();
    }

    fn is_else_next(&self, line_break: Token) -> bool {
        significant(Lexer::new(self.script.text, line_break.end()))
            .next()
            .is_some_and(|next| next.is("else"))
    }

    pub(super) fn opens_block(&self) -> bool {
        self.ending.is_some_and(|ending| ending.effect == Effect::Opens(Bracket::Block))
    }

    /// Whether a block follows its `else`, `else if` or `or`, as one should.
    pub(super) fn has_linked_block(&self) -> bool {
        self.link
            .zip(self.first)
            .is_some_and(|(link, first)| first.is("{") || link.is("else") && first.is("if"))
    }

    pub(super) fn text(&self) -> &'a str {
        self.passage().map_or("", |passage| passage.text)
    }

    fn passage(&self) -> Option<Passage<'a>> {
        self.first.map(|first| self.script.part(first.start..self.end))
    }

    /// Its statement, if it has one. One that has run on into the next is cut short first.
    pub(super) fn parse(&mut self) -> Result<Option<Statement>, Box<Diagnostic>> {
        let Some(passage) = self.passage().filter(|passage| passage.text != "{") else {
            return Ok(None);
        };
        let error = match passage.segment() {
            Ok(statement) => return Ok(statement),
            Err(error) => error,
        };
        if let ParseError::Unexpected { at, .. } = error
            && let Some(line) = self.swallowed_statement(at)
        {
            (self.end, self.next, self.ending) = (line.after, line.first.start, None);
            self.later_lines.clear();
            return self.parse();
        }
        Err(Failure::explained(passage, StartSymbol::Statement, error).into())
    }

    fn swallowed_statement(&self, stuck_at: usize) -> Option<ContinuationLine<'a>> {
        let ends = self.later_lines.iter().skip(1).map(|line| line.after).chain([self.end]);
        self.later_lines.iter().zip(ends).find_map(|(&line, end)| {
            let ContinuationLine { first, .. } = line;
            let stands_alone = || self.script.part(first.start..end).segment().is_ok();
            let is_swallowed = if self.is_unclosed {
                first.kind == TokenKind::Name
                    && (first.start == stuck_at || form_of(first.text).is_some())
                    || stands_alone()
            } else {
                !line.in_brackets && (first.start..=end).contains(&stuck_at) && stands_alone()
            };
            is_swallowed.then_some(line)
        })
    }
}
