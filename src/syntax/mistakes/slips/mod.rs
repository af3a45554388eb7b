//! What people write when they mean something else. The tables beside this file list these slips,
//! likeliest first.
//!
//! A paragraph is a message, perhaps a line of help, and its patterns. In the message, `$0` is what
//! was written. A pattern must reach to where the grammar stopped. What follows its `→` replaces
//! it, with `$1` for the pattern's first item and so on, and `$1~` for a range around that count.
//! The help may use these too. The slip is passed over unless the statement then reads further.
//!
//! ```text
//! deal:                      only in this statement
//! START, END                 of the statement
//! NAME, NUMBER, CARD, QUOTE  any such token
//! N                          a name or a number
//! SOME                       one token or more, up to the pattern's next item
//! REST                       all that is left
//! a|b, a?                    either, perhaps
//! ```

use std::ops::Range;
use std::sync::LazyLock;

use super::failure::{Failure, StartSymbol};
use crate::syntax::lexer::{Token, TokenKind};

const TABLES: [&str; 4] = [
    include_str!("staging.txt"),
    include_str!("moves.txt"),
    include_str!("claims.txt"),
    include_str!("habits.txt"),
];

static SLIPS: LazyLock<Vec<Slip>> =
    LazyLock::new(|| TABLES.iter().flat_map(|table| read_table(table)).collect());

pub(super) struct Slip {
    pub(super) message: &'static str,
    help: Option<&'static str>,
    /// The first word of the only statement that it applies to.
    statement: Option<&'static str>,
    at_start: bool,
    pattern: Vec<&'static str>,
    fix: Option<&'static str>,
}

/// A slip as someone made it.
pub(super) struct SlipMatch {
    pub(super) slip: &'static Slip,
    pub(super) bytes: Range<usize>,
    pub(super) fix: Option<String>,
    pub(super) help: Option<String>,
    /// Whether the grammar balked at the slip itself, and not only at what follows it.
    pub(super) is_at_fault: bool,
}

fn read_table(table: &'static str) -> Vec<Slip> {
    let lines: Vec<_> = table.lines().filter(|line| !line.starts_with('#')).collect();
    lines.split(|line| line.is_empty()).flat_map(read_paragraph).collect()
}

fn read_paragraph(lines: &[&'static str]) -> impl Iterator<Item = Slip> {
    let mut lines = lines.iter().copied().peekable();
    let message = lines.next().unwrap_or_default();
    let help = lines.next_if(|line| line.starts_with("help: ")).map(|line| &line["help: ".len()..]);
    lines.map(move |line| {
        let (pattern, fix) = line
            .split_once(" →")
            .map_or((line, None), |(pattern, fix)| (pattern, Some(fix.trim())));
        let mut items = pattern.split_whitespace().peekable();
        let statement = items
            .next_if(|item| item.len() > 1 && item.ends_with(':'))
            .map(|item| item.trim_end_matches(':'));
        let at_start = items.next_if_eq(&"START").is_some();
        Slip { message, help, statement, at_start, pattern: items.collect(), fix }
    })
}

/// The slips that reach to the token where the grammar stopped, in the table's order.
pub(super) fn matching_slips(failure: &Failure) -> impl Iterator<Item = SlipMatch> {
    SLIPS.iter().filter(|slip| slip.applies_to(failure)).filter_map(|slip| {
        let mut starts = if slip.at_start {
            0..=0
        } else {
            failure.read.saturating_sub(slip.pattern.len())..=failure.read
        };
        starts.find_map(|start| slip.matched_at(failure, start))
    })
}

impl Slip {
    /// Whether it concerns how a statement is laid out, and not a value within one.
    pub(super) fn is_of_statement(&self) -> bool {
        self.at_start || self.statement.is_some()
    }

    fn applies_to(&self, failure: &Failure) -> bool {
        (failure.symbol == StartSymbol::Statement || !self.is_of_statement())
            && self
                .statement
                .is_none_or(|word| failure.form().is_some_and(|form| form.word == word))
    }

    fn matched_at(&'static self, failure: &Failure, start: usize) -> Option<SlipMatch> {
        let mut end = start;
        let mut captures = Vec::new();
        for index in 0..self.pattern.len() {
            let taken = end..end + tokens_taken(&self.pattern[index..], &failure.tokens[end..])?;
            end = taken.end;
            captures.push(if taken.is_empty() {
                ""
            } else {
                &failure.passage.text[failure.bytes(taken)]
            });
        }
        (end >= failure.read && end > start).then(|| SlipMatch {
            slip: self,
            bytes: failure.bytes(start..end),
            fix: self.fix.map(|fix| filled(fix, &captures)),
            help: self.help.map(|help| filled(help, &captures)),
            is_at_fault: end > failure.read || end == failure.tokens.len() || self.at_start,
        })
    }
}

/// How many tokens the first of these items stands for.
fn tokens_taken(items: &[&str], tokens: &[Token]) -> Option<usize> {
    let item = items[0];
    let first_is = |item| tokens.first().is_some_and(|token| fits(item, token));
    match (item, item.strip_suffix('?').filter(|item| !item.is_empty())) {
        ("END", _) => tokens.is_empty().then_some(0),
        ("SOME", _) => {
            (1..=tokens.len()).find(|&end| tokens_taken(&items[1..], &tokens[end..]).is_some())
        }
        ("REST", _) => Some(tokens.len()).filter(|&length| length > 0),
        (_, Some(optional)) => Some(usize::from(first_is(optional))),
        _ => first_is(item).then_some(1),
    }
}

fn fits(item: &str, token: &Token) -> bool {
    if item.starts_with('|') {
        return token.is(item);
    }
    item.split('|').any(|choice| match choice {
        "NAME" => token.kind == TokenKind::Name,
        "NUMBER" => token.kind == TokenKind::Number,
        "CARD" => token.kind == TokenKind::Card,
        "QUOTE" => token.kind == TokenKind::Text,
        "N" => matches!(token.kind, TokenKind::Number | TokenKind::Name),
        _ => token.is(choice),
    })
}

fn filled(fix: &str, captures: &[&str]) -> String {
    let mut pieces = fix.split('$');
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |text, piece| {
        let captured = captures[usize::from(piece.as_bytes()[0] - b'1')];
        match piece[1..].strip_prefix('~') {
            Some(rest) => text + &range_around(captured) + rest,
            None => text + captured + &piece[1..],
        }
    })
}

/// `24..28` for 26.
fn range_around(count: &str) -> String {
    match count.parse::<u64>() {
        Ok(count) => format!("{}..{}", count.saturating_sub(2).max(1), count.saturating_add(2)),
        Err(_) => format!("{count} - 2..{count} + 2"),
    }
}

#[cfg(test)]
pub(in crate::syntax) fn slip_texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    SLIPS.iter().map(|slip| (slip.message, slip.help.unwrap_or_default()))
}
