use super::explained;
use super::failure::{Goal, significant};
use crate::diagnostic::Diagnostic;
use crate::syntax::forms::form_of;
use crate::syntax::layout::Layout;
use crate::syntax::lexer::{Bracket, Effect, Lexer, Token, TokenKind};
use crate::syntax::read::{Passage, Stop};

/// A simple statement, or a block's head with its `{`. It may be empty.
pub(super) struct Clause<'a> {
    script: Passage<'a>,
    /// The `else` or `or` that ties it to the block before.
    pub(super) link: Option<Token<'a>>,
    /// Its first token after that, which may be its `{`.
    pub(super) first: Option<Token<'a>>,
    /// The `{`, `}`, `;` or line break that ends it.
    pub(super) ending: Option<Token<'a>>,
    /// Where its last token ends.
    end: usize,
    /// Where the next clause begins.
    pub(super) next: usize,
    later_lines: Vec<Line<'a>>,
    pub(super) is_unclosed: bool,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    first: Token<'a>,
    /// Where the line before it ends.
    after: usize,
    in_brackets: bool,
}

impl<'a> Clause<'a> {
    pub(super) fn read(script: Passage<'a>, start: usize) -> Self {
        let next = script.text.len();
        let mut clause = Self {
            script,
            link: None,
            first: None,
            ending: None,
            end: start,
            next,
            later_lines: vec![],
            is_unclosed: false,
        };
        let mut layout = Layout::default();
        let (mut is_new_line, mut has_then) = (false, false);
        for token in Lexer::new(script.text, start).filter(|token| token.kind != TokenKind::Comment)
        {
            let ends = layout.ends_at(token);
            if token.effect == Effect::BreaksLine
                && (!ends || is_new_line || has_then && clause.is_else_next(token))
            {
                is_new_line = true;
                continue;
            }
            if !ends || token.effect == Effect::Opens(Bracket::Block) {
                clause.add(token, std::mem::take(&mut is_new_line));
            }
            if ends {
                (clause.ending, clause.next) = (Some(token), token.end());
                break;
            }
            has_then |= token.is("then");
            clause.is_unclosed = layout.brackets > 0;
        }
        clause
    }

    fn add(&mut self, token: Token<'a>, is_new_line: bool) {
        match self.first {
            None if self.link.is_none() && token.is_any(&["else", "or"]) => self.link = Some(token),
            None => self.first = Some(token),
            Some(_) if is_new_line => {
                self.later_lines.push(Line {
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

    /// What is wrong within the clause. One that has run on into the next statement is cut short first.
    pub(super) fn mistake(&mut self) -> Option<Diagnostic> {
        let passage = self.passage().filter(|passage| passage.text != "{")?;
        let stop = Goal::Statement.stop(passage)?;
        if let Stop::Stuck { at, .. } = stop
            && let Some(line) = self.swallowed_statement(at)
        {
            (self.end, self.next, self.ending) = (line.after, line.first.start, None);
            self.later_lines.clear();
            return self.mistake();
        }
        Some(explained(passage, Goal::Statement, stop))
    }

    fn swallowed_statement(&self, stuck_at: usize) -> Option<Line<'a>> {
        let ends = self.later_lines.iter().skip(1).map(|line| line.after).chain([self.end]);
        self.later_lines.iter().zip(ends).find_map(|(&line, end)| {
            let Line { first, .. } = line;
            let stands_alone =
                || Goal::Statement.stop(self.script.part(first.start..end)).is_none();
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
