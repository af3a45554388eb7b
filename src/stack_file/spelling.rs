//! What the words of a stack file mean, as `grammar/spellings.pest` reads them.

use std::ops::Range;

use itertools::Itertools;
use pest::Parser;
use pest::iterators::Pair;

use super::piece::Piece;
use super::signs::signs;
use crate::cards::{Face, Suit};
use crate::diagnostic::Diagnostic;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/spellings.pest"]
struct Spellings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Card(Face),
    Number(i64),
    /// A rank in letters, with no suit.
    Rank(i64),
    /// A suit with no rank.
    Suit(Suit),
    Other,
}

/// A word, or the words of one card, and what it means.
pub(super) type Token<'a> = (Piece<'a>, Meaning);

impl Meaning {
    /// What a whole cell or string says, if it says one thing.
    pub(super) fn of(text: &str) -> Self {
        const LONGEST: usize = 200;
        let text = text.trim();
        if let Some(face) = Face::parse(text) {
            return Self::Card(face);
        }
        let grouped = grouped_number(text).map(|number| number as f64);
        match grouped.or(text.replace(',', ".").parse().ok()) {
            Some(number) if number.fract() == 0.0 => Self::Number(number as i64),
            None if text.len() <= LONGEST => match &words(text)[..] {
                [(_, meaning)] => *meaning,
                [(no, _), (_, Self::Number(number))]
                    if text[no.clone()].eq_ignore_ascii_case("no") =>
                {
                    Self::Number(*number)
                }
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }

    fn of_match(pair: Pair<Rule>) -> Option<Self> {
        let text = pair.as_str();
        match pair.as_rule() {
            Rule::joker => Some(Self::Card(Face::JOKER)),
            Rule::rank => Face::parse_rank(text).or(text.parse().ok()).map(Self::Rank),
            Rule::suit => Suit::from_char(text.parse().ok()?).map(Self::Suit),
            Rule::digits => text.parse().ok().map(Self::Number),
            _ => match pair.into_inner().filter_map(Self::of_match).collect_vec()[..] {
                [rank, Self::Suit(suit)] | [Self::Suit(suit), rank] => {
                    rank.of_suit(suit).map(Self::Card)
                }
                [number] => Some(number),
                _ => None,
            },
        }
    }

    pub(super) fn is_card(self) -> bool {
        matches!(self, Self::Card(_))
    }

    pub(super) fn is_card_or_suit(self) -> bool {
        matches!(self, Self::Card(_) | Self::Suit(_))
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
        let (Self::Rank(value) | Self::Number(value)) = self else { return None };
        Face::playing(value, suit)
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
        // A scanner makes `IOS` of `10S`.
        let digits = at.text.replace(['I', 'l'], "1").replace(['O', 'o'], "0");
        let help = match Face::parse(digits.trim_matches(['"', ' '])) {
            Some(face) => &format!("did you mean `{face}`?"),
            None => "write a card as `4C`, `4♣` or `Four of Clubs`, and put `#` before a remark",
        };
        at.error(format!("{} {fault}", at.quoted()), "a card belongs here", help)
    }
}

/// The cards, numbers and other words of a text, without the punctuation between them. It is read a
/// window at a time, as one line may be the whole of a large file.
pub(super) fn tokens(mut rest: Piece<'_>) -> impl Iterator<Item = Token<'_>> {
    const WINDOW: usize = 8000;
    /// A word that ends this close to the window's edge may go on beyond it.
    const MARGIN: usize = 200;
    let whole = rest;
    let next_window = move || {
        let window = rest.slice(0..rest.text.floor_char_boundary(WINDOW));
        let mut found = words(Some(window.text).filter(|text| !text.is_empty())?);
        let mut read = window.text.len();
        if read < rest.text.len() {
            found.truncate(found.partition_point(|it| it.0.end < read - MARGIN).max(1));
            read = found
                .last()
                .map_or(read, |(last, _)| last.end.max(rest.text.ceil_char_boundary(1)));
        }
        rest = rest.slice(read..rest.text.len());
        Some(found.into_iter().map(move |(bytes, meaning)| (window.slice(bytes), meaning)))
    };
    whole.budgeted(std::iter::from_fn(next_window)).flatten()
}

fn words(text: &str) -> Vec<(Range<usize>, Meaning)> {
    let ((signs, origins), mut start, mut words) = (signs(text), 0, Vec::new());
    while let Ok(pairs) = Spellings::parse(Rule::token, &signs[start..]) {
        let from = start;
        for pair in pairs.filter(|pair| pair.as_rule() != Rule::EOI) {
            start = from + pair.as_span().end();
            let bytes = origins[from + pair.as_span().start()]..origins[start];
            words.push((bytes, Meaning::of_match(pair).unwrap_or(Meaning::Other)));
        }
    }
    words
}

/// `1S` and `13 of Hearts`, as programs count the ace and the court cards.
pub(super) fn has_counted_rank((at, meaning): Token) -> bool {
    matches!(meaning, Meaning::Card(face) if !(2..=10).contains(&face.value()))
        && at.text.contains(|sign: char| sign.is_ascii_digit())
}

pub(super) fn is_counted_card(text: Piece) -> bool {
    tokens(text).exactly_one().is_ok_and(has_counted_rank)
}

/// A number with commas between its thousands.
pub(super) fn grouped_number(text: &str) -> Option<i64> {
    let (first, rest) = text.trim_start_matches('-').split_once(',')?;
    let is_grouped = first.len() <= 3 && rest.split(',').all(|three| three.len() == 3);
    text.replace(',', "").parse().ok().filter(|_| is_grouped && !first.is_empty())
}
