//! Refuses a text that would exhaust the stack or the memory.
//!
//! [`check`] finds the very token at which a limit is passed, which takes a pass over the text.
//! It is needed only where one of the two quick tests here gives cause, or parsing has failed.

use itertools::Itertools;

use super::grammar::{Pair, Rule};
use super::lexer::Lexer;
use super::segmenter::Segmenter;
use crate::base::budget::Budget;
use crate::base::limits::{NESTING, STATEMENT_TOKENS, STATEMENTS};
use crate::base::room::has_room;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};

/// The words and signs that one statement of this text may have. Pest can't be halted within a
/// statement, so that is fewer where memory is short.
fn most_tokens(text: &str) -> usize {
    const BYTES_A_TOKEN: usize = 640;
    const FEW: usize = 20_000;
    let mut most = STATEMENT_TOKENS;
    while most.min(text.len()) > FEW && !has_room(most.min(text.len()) * BYTES_A_TOKEN) {
        most = most.min(text.len()) * 3 / 4;
    }
    most
}

/// Whether the whole text has more words, signs and line breaks than one statement may. If not,
/// it can't have too many statements either, since each takes at least two.
pub(super) fn may_be_too_long(text: &str) -> bool {
    const { assert!(STATEMENT_TOKENS <= 2 * STATEMENTS) };
    let most = most_tokens(text);
    let pieces =
        text.bytes().dedup_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    text.len() > most && pieces.filter(|&byte| byte != b' ').count() > most
}

/// Whether blocks, or brackets, lie too deep within one another.
pub(super) fn is_too_deep(pair: &Pair) -> bool {
    let (mut blocks, mut brackets) = (0, 0);
    pair.as_str().len() > 2 * NESTING
        && pair.clone().tokens().any(|token| {
            let (rule, step) = match token {
                pest::Token::Start { rule, .. } => (rule, 1),
                pest::Token::End { rule, .. } => (rule, -1),
            };
            match rule {
                Rule::block => blocks += step,
                Rule::group | Rule::list | Rule::index | Rule::inserted => brackets += step,
                Rule::arguments | Rule::parameters => brackets += step,
                _ => {}
            }
            blocks.max(brackets) > NESTING as isize
        })
}

pub(super) fn check(text: &str, file: FileId, budget: &Budget) -> Result<(), Diagnostic> {
    let mut segmenter = Segmenter::default();
    let (mut statements, mut tokens, most) = (0, 0, most_tokens(text));
    let mut lexer = Lexer::new(text, 0);
    while budget.spend(1).is_none()
        && let Some(token) = lexer.next()
    {
        let is_begun = segmenter.first.is_some();
        let ends = segmenter.ends_at(token);
        statements += usize::from(ends && is_begun);
        tokens = if ends && segmenter.blocks == 0 {
            0
        } else {
            tokens + usize::from(token.text != "\n")
        };
        let span = Span::new(file, token.start..token.end());
        if segmenter.blocks.max(segmenter.brackets) > NESTING {
            return Err(too_deep(span));
        } else if tokens > most {
            let message = if most < STATEMENT_TOKENS {
                "this statement is too long for the memory that the system allows".to_owned()
            } else {
                format!("this statement has more than {most} words and signs")
            };
            return Err(too_large(message, span)
                .help("split it up, or keep the cards in a file for `deck from`"));
        } else if statements > STATEMENTS {
            let message = format!("this script has more than {STATEMENTS} statements");
            return Err(
                too_large(message, span).help("use `repeat` or `for` for what is done many times")
            );
        } else if segmenter.brackets > 0 {
            tokens += lexer.skip_entries(most - tokens);
        }
    }
    Ok(())
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    too_large(format!("this is nested more than {NESTING} deep"), span)
        .help("give the inner parts names of their own, with `let`, `function` or `move`")
}

fn too_large(message: String, span: Span) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, message).label(span, "the limit is passed here")
}
