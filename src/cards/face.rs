//! What a card shows, and the ways to spell and name it.

use std::fmt;

use super::{Colour, Suit};

const RANK_SIGNS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_NAMES: [&str; 13] = [
    "Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen",
    "King",
];

/// What is printed on a card: a rank and a suit, the joker, or a bare number.
///
/// The joker has code 0, the 52 others follow by value and then suit, and numbered cards come last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Face(u32);

impl Face {
    pub(crate) const JOKER: Self = Self(0);
    /// How many faces are playing cards, the joker included. Their codes lie below this.
    pub(crate) const PLAYING: u32 = 53;
    /// A numbered card lies within this distance of zero.
    pub(crate) const LARGEST_NUMBER: i64 = 1_000_000_000;

    /// The playing card with a value from 1 (ace) to 13 (king).
    pub(crate) fn playing(value: i64, suit: Suit) -> Option<Self> {
        (1..=13).contains(&value).then(|| Self(1 + 4 * (value as u32 - 1) + suit as u32))
    }

    pub(crate) fn numbered(number: i64) -> Option<Self> {
        (-Self::LARGEST_NUMBER..=Self::LARGEST_NUMBER)
            .contains(&number)
            .then(|| Self(Self::PLAYING + (number + Self::LARGEST_NUMBER) as u32))
    }

    /// Reads a card as scripts spell it: `10H`, `tc`, `Q♠`, `joker`.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        if word.eq_ignore_ascii_case("joker") {
            return Some(Self::JOKER);
        }
        let mut rank = word.trim_end_matches(['\u{fe0e}', '\u{fe0f}']).chars();
        let suit = Suit::from_char(rank.next_back()?)?;
        Self::playing(Self::parse_rank(rank.as_str())?, suit)
    }

    /// The value of `A`, `2` to `10`, `T`, `J`, `Q` or `K`, in either case.
    pub(crate) fn parse_rank(sign: &str) -> Option<i64> {
        let sign = if sign.eq_ignore_ascii_case("t") { "10" } else { sign };
        (1..)
            .zip(RANK_SIGNS)
            .find_map(|(value, known)| known.eq_ignore_ascii_case(sign).then_some(value))
    }

    pub(crate) const fn from_code(code: u32) -> Self {
        Self(code)
    }

    pub(crate) const fn code(self) -> u32 {
        self.0
    }

    pub(crate) const fn is_numbered(self) -> bool {
        self.0 >= Self::PLAYING
    }

    /// Ace 1 to king 13, the joker 0, and a numbered card its number.
    pub(crate) const fn value(self) -> i64 {
        if self.is_numbered() {
            (self.0 - Self::PLAYING) as i64 - Self::LARGEST_NUMBER
        } else {
            self.0.div_ceil(4) as i64
        }
    }

    pub(crate) fn suit(self) -> Option<Suit> {
        (1..Self::PLAYING).contains(&self.0).then(|| Suit::ALL[(self.0 as usize - 1) % 4])
    }

    pub(crate) fn colour(self) -> Option<Colour> {
        self.suit().map(Suit::colour)
    }

    /// The index in a playing card's corner: `A`, `10`, `Q`.
    pub(crate) fn rank_sign(self) -> Option<&'static str> {
        self.suit().map(|_| RANK_SIGNS[self.value() as usize - 1])
    }

    /// "Queen of Hearts", "Joker", or a numbered card's number.
    pub(crate) fn name(self) -> String {
        match (rank_name(self.value()), self.suit()) {
            (Some(rank), Some(suit)) => format!("{rank} of {}", suit.title()),
            _ if self == Self::JOKER => "Joker".to_owned(),
            _ => self.to_string(),
        }
    }

    /// As people like to read it: `Q♥`.
    pub(crate) fn with_symbol(self) -> String {
        self.spelled(Suit::symbol)
    }

    fn spelled(self, suit_sign: fn(Suit) -> char) -> String {
        match (self.rank_sign(), self.suit()) {
            (Some(rank), Some(suit)) => format!("{rank}{}", suit_sign(suit)),
            _ if self == Self::JOKER => "joker".to_owned(),
            _ => self.value().to_string(),
        }
    }
}

/// "Ace" for 1 up to "King" for 13.
pub(crate) fn rank_name(value: i64) -> Option<&'static str> {
    RANK_NAMES.get(usize::try_from(value).ok()?.checked_sub(1)?).copied()
}

/// As a script writes it: `QH`.
impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(Suit::letter))
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_playing_card_reads_back_from_both_spellings() {
        for face in (0..Face::PLAYING).map(Face::from_code) {
            assert_eq!(Face::parse(&face.to_string().to_lowercase()), Some(face));
            assert_eq!(Face::parse(&face.with_symbol()), Some(face));
        }
    }

    #[test]
    fn near_misses_are_no_cards() {
        for word in ["", "S", "1S", "11H", "IOS", "AX", "♠"] {
            assert_eq!(Face::parse(word), None, "{word}");
        }
    }

    #[test]
    fn a_numbered_card_has_a_value_and_no_suit() {
        let face = Face::numbered(-7).unwrap();
        assert_eq!((face.value(), face.suit(), face.name()), (-7, None, "-7".to_owned()));
    }
}
