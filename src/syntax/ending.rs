//! What is still open at the end of a text that is being typed.

use std::ops::Range;

use super::lexer::{Bracket, Effect, Lexer, Token, TokenKind};
use super::segmenter::Segmenter;

#[derive(Debug)]
pub(crate) struct Ending {
    /// Where the last statement begins, after the words that say who does it.
    pub(crate) statement: usize,
    /// The text ends in a comment, or among the words of a string.
    pub(crate) is_prose: bool,
    /// The name of the innermost open call, and how many of its arguments are complete.
    pub(crate) call: Option<(Range<usize>, usize)>,
}

struct Open {
    bracket: Bracket,
    callee: Option<Range<usize>>,
    commas: usize,
}

pub(crate) fn ending(text: &str) -> Ending {
    let (mut segmenter, mut statement) = (Segmenter::default(), 0);
    let (mut open, mut last): (Vec<Open>, Option<Token>) = (Vec::new(), None);
    for token in Lexer::new(text, 0) {
        match token.effect {
            _ if segmenter.ends_at(token) => (statement, open) = (token.end(), Vec::new()),
            Effect::Opens(bracket) => {
                let name = last.filter(|it| it.kind == TokenKind::Name && it.end() == token.start);
                let callee = name.filter(|_| bracket == Bracket::Round);
                open.push(Open { bracket, callee: callee.map(|it| it.start..it.end()), commas: 0 });
            }
            Effect::Closes(_) => _ = open.pop(),
            _ if token.is(",") => open.last_mut().into_iter().for_each(|it| it.commas += 1),
            _ => {}
        }
        last = Some(token);
    }
    let is_between_words = last.is_some_and(|last| last.end() < text.len());
    Ending {
        statement: match segmenter.first {
            Some(_) if segmenter.awaits_statement && is_between_words => text.len(),
            first => first.map_or(statement, |first| first.start),
        },
        is_prose: last.is_some_and(|last| last.kind == TokenKind::Comment)
            || open.last().is_some_and(|innermost| innermost.bracket == Bracket::Quote),
        call: open.into_iter().rev().find_map(|it| Some((it.callee?, it.commas))),
    }
}
