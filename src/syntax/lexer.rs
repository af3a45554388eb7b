//! Any text as words and signs, however broken. The grammar decides what is valid; this serves what must work without it.

use pest::unicode::{SPACE_SEPARATOR, XID_CONTINUE, XID_START};

use super::words::RESERVED;
use crate::cards::{Face, Suit};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];
/// Patter's own, and those of other languages that deserve a hint. Longest first.
const LONG_SYMBOLS: &[&str] = &[
    "===", "!==", "...", "..=", "..<", "==", "!=", "<=", ">=", "..", "&&", "||", "**", "++", "+=",
    "-=", "*=", "/=", ":=", "=>", "=<", "->", "<>",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Comment,
    Keyword,
    Name,
    Number,
    Card,
    /// A string's quotes and words, but not the values in it.
    Text,
    Symbol,
    /// Something that no script may hold.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Block,
    Quote,
    /// The braces around a value in a string.
    Insert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Opens(Bracket),
    Closes(Bracket),
    /// A `;`, or a line break within a string.
    Ends,
    BreaksLine,
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) kind: TokenKind,
    pub(super) effect: Effect,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.kind != TokenKind::Text && self.text.eq_ignore_ascii_case(word)
    }

    pub(super) fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    /// Whether a value must follow, so that the line goes on.
    pub(super) fn is_joint(&self) -> bool {
        match self.kind {
            TokenKind::Keyword => self.is_any(&["and", "by", "else", "in", "mod", "or", "then"]),
            TokenKind::Symbol => {
                matches!(
                    self.text,
                    "," | "="
                        | "+"
                        | "*"
                        | "/"
                        | "^"
                        | ".."
                        | "=="
                        | "!="
                        | "<"
                        | "<="
                        | ">"
                        | ">="
                ) || self.text.chars().all(is_dash)
            }
            _ => false,
        }
    }
}

#[derive(Clone, Copy)]
enum Mode {
    Words { straight: bool },
    Insert,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The strings, and the values within them, that are open.
    modes: Vec<Mode>,
}

type Lexeme = (usize, TokenKind, Effect);

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, modes: Vec::new() }
    }

    fn in_string(&mut self, rest: &str, first: char, straight: bool) -> Lexeme {
        let closes = |sign: char| if straight { sign == '"' } else { QUOTES.contains(&sign) };
        match first {
            '{' => self.open(Mode::Insert, first),
            '}' => (1, TokenKind::Stray, Effect::Nothing),
            '\\' => {
                let sign = rest[1..].chars().next().filter(|&sign| sign != '\n');
                let known =
                    sign.is_some_and(|sign| QUOTES.contains(&sign) || "\\{}n".contains(sign));
                let kind = if known { TokenKind::Text } else { TokenKind::Stray };
                (1 + sign.map_or(0, char::len_utf8), kind, Effect::Nothing)
            }
            _ if closes(first) => {
                self.modes.pop();
                (first.len_utf8(), TokenKind::Text, Effect::Closes(Bracket::Quote))
            }
            _ => (
                run(rest, |sign| !closes(sign) && !"\\{}\n".contains(sign)),
                TokenKind::Text,
                Effect::Nothing,
            ),
        }
    }

    fn in_code(&mut self, rest: &str, first: char) -> Lexeme {
        let in_string = !self.modes.is_empty();
        let effect = match first {
            '#' => return (line_length(rest), TokenKind::Comment, Effect::Nothing),
            _ if QUOTES.contains(&first) => {
                let straight = first == '"' && rest[1..].matches(['"', '\n']).next() == Some("\"");
                return self.open(Mode::Words { straight }, first);
            }
            '{' if in_string => return self.open(Mode::Insert, first),
            '}' if self.modes.pop().is_some() => Effect::Closes(Bracket::Insert),
            ';' if !in_string => Effect::Ends,
            '(' => Effect::Opens(Bracket::Round),
            '[' => Effect::Opens(Bracket::Square),
            '{' => Effect::Opens(Bracket::Block),
            ')' => Effect::Closes(Bracket::Round),
            ']' => Effect::Closes(Bracket::Square),
            '}' => Effect::Closes(Bracket::Block),
            _ => {
                let (length, kind) =
                    if XID_CONTINUE(first) { word(rest, first) } else { sign(rest, first) };
                return (length, kind, Effect::Nothing);
            }
        };
        (1, TokenKind::Symbol, effect)
    }

    fn open(&mut self, mode: Mode, sign: char) -> Lexeme {
        self.modes.push(mode);
        match mode {
            Mode::Words { .. } => (sign.len_utf8(), TokenKind::Text, Effect::Opens(Bracket::Quote)),
            Mode::Insert => (1, TokenKind::Symbol, Effect::Opens(Bracket::Insert)),
        }
    }

    fn line_break(&mut self) -> Lexeme {
        let effect = if self.modes.is_empty() { Effect::BreaksLine } else { Effect::Ends };
        self.modes.clear();
        (1, TokenKind::Symbol, effect)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let mode = self.modes.last().copied();
        if !matches!(mode, Some(Mode::Words { .. })) {
            self.at += run(&self.text[self.at..], is_space);
        }
        let (start, rest) = (self.at, &self.text[self.at..]);
        let (length, kind, effect) = match (rest.chars().next()?, mode) {
            ('\n', _) => self.line_break(),
            (first, Some(Mode::Words { straight })) => self.in_string(rest, first, straight),
            (first, _) => self.in_code(rest, first),
        };
        self.at += length;
        Some(Token { text: &rest[..length], start, kind, effect })
    }
}

fn word(rest: &str, first: char) -> (usize, TokenKind) {
    let length = run(rest, XID_CONTINUE);
    let (word, after) = rest.split_at(length);
    if let Some(suit) = after.chars().next().filter(|&sign| Suit::from_char(sign).is_some()) {
        let selector = after[suit.len_utf8()..]
            .chars()
            .next()
            .filter(|sign| matches!(sign, '\u{fe0e}' | '\u{fe0f}'));
        let length = length + suit.len_utf8() + selector.map_or(0, char::len_utf8);
        return (
            length,
            if Face::parse(&rest[..length]).is_some() { TokenKind::Card } else { TokenKind::Stray },
        );
    }
    let kind = if word.bytes().all(|byte| byte.is_ascii_digit()) {
        TokenKind::Number
    } else if Face::parse(word).is_some() {
        TokenKind::Card
    } else if RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(word)) {
        TokenKind::Keyword
    } else if XID_START(first) || first == '_' {
        TokenKind::Name
    } else {
        TokenKind::Stray
    };
    (length, kind)
}

/// Another language's comment is one token, so that its words are not taken for more mistakes.
fn sign(rest: &str, first: char) -> (usize, TokenKind) {
    if rest.starts_with("//") {
        (line_length(rest), TokenKind::Stray)
    } else if rest.starts_with("/*") {
        (rest.split_inclusive("*/").next().map_or(0, str::len), TokenKind::Stray)
    } else if let Some(symbol) = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        (symbol.len(), TokenKind::Symbol)
    } else if "+*/^=<>,.%".contains(first) || is_dash(first) {
        (first.len_utf8(), TokenKind::Symbol)
    } else {
        (first.len_utf8(), TokenKind::Stray)
    }
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|sign| !belongs(sign)).unwrap_or(text.len())
}

pub(super) fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

pub(super) fn is_space(sign: char) -> bool {
    SPACE_SEPARATOR(sign)
        || matches!(sign, '\t' | '\r' | '\u{c}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '\u{2212}' | '\u{2010}'..='\u{2014}')
}
