//! The ways that people write a card or a position.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use unicode_normalization::UnicodeNormalization;

use super::piece::Piece;
use crate::cards::{Face, Suit, rank_name};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Card(Face),
    Number(i64),
    /// A rank in letters, with no suit.
    Rank(i64),
    /// A suit with no rank.
    Suit(Suit),
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) bytes: Range<usize>,
    pub(super) meaning: Meaning,
}

impl Meaning {
    /// What a whole cell or string says, if it says one thing.
    pub(super) fn of(text: &str) -> Self {
        match text.trim().replace(',', ".").parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => Self::Number(number as i64),
            Ok(_) => Self::Other,
            Err(_) => match tokens(text)[..] {
                [Token { meaning, .. }] => meaning,
                [Token { ref bytes, .. }, Token { meaning: number @ Self::Number(_), .. }]
                    if text[bytes.clone()].eq_ignore_ascii_case("no") =>
                {
                    number
                }
                _ => Self::Other,
            },
        }
    }

    fn of_word(word: &str) -> Self {
        let word = plain(word);
        (Face::parse(&word)
            .or_else(|| symbol_first(&word))
            .or_else(|| run_together(&word))
            .map(Self::Card))
        .or_else(|| word.eq_ignore_ascii_case("jkr").then_some(Self::Card(Face::JOKER)))
        .or_else(|| number(&word).map(Self::Number))
        .or_else(|| rank(&word).map(Self::Rank))
        .or_else(|| suit(&word).map(Self::Suit))
        .unwrap_or(Self::Other)
    }

    pub(super) fn is_card(self) -> bool {
        matches!(self, Self::Card(_))
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// Whether this has no place in a list of cards, numbered or not.
    pub(super) fn is_stray(self) -> bool {
        !self.is_card() && !self.is_number()
    }

    pub(super) fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The card that this is the rank of.
    pub(super) fn of_suit(self, suit: Suit) -> Option<Face> {
        if let Self::Rank(value) | Self::Number(value @ 2..=10) = self {
            Face::playing(value, suit)
        } else {
            None
        }
    }

    /// The face meant where nothing but a card may stand, so that a number is a numbered card.
    pub(super) fn face(self, at: Piece) -> Result<Face, Diagnostic> {
        match self {
            Self::Card(face) => Ok(face),
            _ => self.number().and_then(Face::numbered).ok_or_else(|| self.no_card(at)),
        }
    }

    /// The error for finding this where a card should be.
    pub(super) fn no_card(self, at: Piece) -> Diagnostic {
        let fault = match self {
            Self::Rank(_) | Self::Number(1..=13) => "is a rank with no suit",
            Self::Suit(_) => "is a suit with no rank",
            _ => "is not a card",
        };
        let help = match misread_digits(at.text) {
            Some(face) => format!("did you mean `{face}`?"),
            None => "write a card as `4C`, `4♣` or `Four of Clubs`, and put `#` before a remark"
                .to_owned(),
        };
        at.error(format!("{} {fault}", at.quoted()), "a card belongs here").help(help)
    }
}

/// The cards, numbers and other words of a line, without the punctuation between them.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for bytes in words(text).filter(|bytes| !is_zero_fraction(text, bytes)) {
        let mut token = Token { meaning: Meaning::of_word(&text[bytes.clone()]), bytes };
        if let Meaning::Suit(suit) = token.meaning {
            let of = tokens
                .last()
                .is_some_and(|last| text[last.bytes.clone()].eq_ignore_ascii_case("of"));
            if let Some(at) = tokens.len().checked_sub(1 + usize::from(of))
                && let Some(face) = tokens[at].meaning.of_suit(suit)
            {
                token = Token {
                    bytes: tokens[at].bytes.start..token.bytes.end,
                    meaning: Meaning::Card(face),
                };
                tokens.truncate(at);
            }
        }
        tokens.push(token);
    }
    tokens
}

/// A word ends at punctuation, or at the symbol that closes it, as in `4♣2♥`.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut signs = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, _) = signs.find(|&(_, sign)| !is_separator(sign) && !is_invisible(sign))?;
        while let Some((_, sign)) = signs.next_if(|&(_, sign)| !is_separator(sign)) {
            if suit_symbol(sign).is_some() {
                break;
            }
        }
        Some(start..signs.peek().map_or(text.len(), |&(end, _)| end))
    })
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || ",;|-.:()[]{}\"'`=/*_>#+‐‑‒–—―−•·→“”‘’，、；：\u{1a}".contains(sign)
}

/// Emoji selectors, and the marks that pasting from a web page leaves.
fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{fe0e}' | '\u{fe0f}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The `0` of `12.0`.
fn is_zero_fraction(text: &str, word: &Range<usize>) -> bool {
    let whole_part = text[..word.start].strip_suffix('.');
    whole_part.is_some_and(|before| before.ends_with(|sign: char| sign.is_ascii_digit()))
        && text[word.clone()].bytes().all(|byte| byte == b'0')
}

fn suit_symbol(sign: char) -> Option<Suit> {
    Suit::from_char(sign).filter(|_| !sign.is_ascii())
}

/// Without full-width forms and invisible marks, and with the suit for the heart that phones offer
/// first.
fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    word.nfkc()
        .filter(|&sign| !is_invisible(sign))
        .map(|sign| if sign == '❤' { '♥' } else { sign })
        .collect()
}

/// `♣4`, as bridge players write.
fn symbol_first(word: &str) -> Option<Face> {
    let mut signs = word.chars();
    let suit = suit_symbol(signs.next()?)?;
    Face::playing(Face::parse_rank(signs.as_str())?, suit)
}

/// `FourOfClubs`, `4clubs`.
fn run_together(word: &str) -> Option<Face> {
    const SUIT_NAME_LENGTHS: RangeInclusive<usize> = "club".len()..="diamonds".len();
    SUIT_NAME_LENGTHS.into_iter().find_map(|length| {
        let (front, back) = word.split_at_checked(word.len().checked_sub(length)?)?;
        let suit = suit(back)?;
        Face::playing(rank(front.to_ascii_lowercase().trim_end_matches("of"))?, suit)
    })
}

fn number(word: &str) -> Option<i64> {
    ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word)
        .parse()
        .ok()
}

fn rank(word: &str) -> Option<i64> {
    let names = (1..=13).filter_map(|value| Some((rank_name(value)?, value)));
    let mut names = names.chain([("deuce", 2), ("trey", 3), ("knave", 11)]);
    Face::parse_rank(word).or_else(|| {
        names.find_map(|(name, value)| name.eq_ignore_ascii_case(word).then_some(value))
    })
}

fn suit(word: &str) -> Option<Suit> {
    if let Ok(sign) = word.parse::<char>() {
        return Suit::from_char(sign);
    }
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    Suit::ALL
        .into_iter()
        .find(|suit| suit.title().trim_end_matches('s').eq_ignore_ascii_case(singular))
}

/// The card behind a scanner's `IOS`.
fn misread_digits(word: &str) -> Option<Face> {
    Face::parse(&word.trim_matches(['"', ' ']).replace(['I', 'l'], "1").replace(['O', 'o'], "0"))
}
