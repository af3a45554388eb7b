//! What a card shows, and the ways to spell and name it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Colour, Suit};
use crate::base::wording::quoted;

const RANK_SIGNS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_NAMES: [&str; 13] = [
    "Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen",
    "King",
];

/// Interns the words on cards, so that a face stays a small number.
static WORDS: LazyLock<RwLock<IndexSet<Arc<str>>>> = LazyLock::new(RwLock::default);

/// What is printed on one side of a card: a rank and a suit, the joker, a bare number, or a word.
///
/// The joker has code 0, the 52 others follow by value and then suit, then come the numbered cards
/// and last the words. A word's code depends on when it was first met, so words are ordered and
/// hashed by their text.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Face(u32);

/// Both sides of a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Printing {
    pub(crate) face: Face,
    /// `None` for the plain back.
    pub(crate) back: Option<Face>,
}

impl Printing {
    pub(crate) const PLAIN_BACK: &str = "plain";

    /// What someone sees who looks at this side.
    pub(crate) fn seen(self, face_up: bool) -> String {
        let side = if face_up { Some(self.face) } else { self.back };
        side.map_or_else(|| Self::PLAIN_BACK.to_owned(), Face::name)
    }

    /// As a script writes it in a list.
    pub(crate) fn as_entry(self) -> String {
        match self.back {
            Some(back) => format!("backed({}, {})", self.face.as_entry(), back.as_entry()),
            None => self.face.as_entry(),
        }
    }
}

impl From<Face> for Printing {
    fn from(face: Face) -> Self {
        Self { face, back: None }
    }
}

impl Face {
    pub(crate) const JOKER: Self = Self(0);
    /// How many faces are playing cards, the joker included. Their codes lie below this.
    pub(crate) const PLAYING: u32 = 53;
    /// A numbered card lies within this distance of zero.
    pub(crate) const LARGEST_NUMBER: i64 = 1_000_000_000;
    /// In characters.
    pub(crate) const LONGEST_WORD: usize = 200;
    const ZERO: u32 = Self::PLAYING + Self::LARGEST_NUMBER as u32;
    const FIRST_WORD: u32 = Self::ZERO + Self::LARGEST_NUMBER as u32 + 1;

    /// The playing card with a value from 1 (ace) to 13 (king).
    pub(crate) fn playing(value: i64, suit: Suit) -> Option<Self> {
        (1..=13).contains(&value).then(|| Self(1 + 4 * (value as u32 - 1) + suit as u32))
    }

    pub(crate) fn numbered(number: i64) -> Option<Self> {
        (-Self::LARGEST_NUMBER..=Self::LARGEST_NUMBER)
            .contains(&number)
            .then(|| Self::at_offset(number))
    }

    /// `None` if the word is too long.
    pub(crate) fn worded(word: &str) -> Option<Self> {
        if word.chars().count() > Self::LONGEST_WORD {
            return None;
        }
        let known = WORDS.read().unwrap_or_else(PoisonError::into_inner).get_index_of(word);
        let index = known.unwrap_or_else(|| {
            WORDS.write().unwrap_or_else(PoisonError::into_inner).insert_full(word.into()).0
        });
        Self::FIRST_WORD.checked_add(index.try_into().ok()?).map(Self)
    }

    pub(crate) fn word(self) -> Option<Arc<str>> {
        let index = self.0.checked_sub(Self::FIRST_WORD)?;
        WORDS.read().unwrap_or_else(PoisonError::into_inner).get_index(index as usize).cloned()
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

    /// Its code less that of the card numbered 0, which is short to store for most numbered cards.
    pub(crate) const fn offset(self) -> i64 {
        self.0 as i64 - Self::ZERO as i64
    }

    pub(crate) const fn at_offset(offset: i64) -> Self {
        Self((Self::ZERO as i64 + offset) as u32)
    }

    /// One of the 52, or the joker.
    pub(crate) const fn is_playing(self) -> bool {
        self.0 < Self::PLAYING
    }

    pub(crate) const fn is_numbered(self) -> bool {
        !self.is_playing() && !self.is_word()
    }

    pub(crate) const fn is_word(self) -> bool {
        self.0 >= Self::FIRST_WORD
    }

    pub(crate) const fn is_court(self) -> bool {
        self.is_playing() && self.value() > 10
    }

    /// Ace 1 to king 13, the joker 0, and a numbered card its number. A word has none to ask for.
    pub(crate) const fn value(self) -> i64 {
        debug_assert!(!self.is_word());
        if self.is_playing() { self.0.div_ceil(4) as i64 } else { self.offset() }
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

    /// "Queen of Hearts", "Joker", or else the card's number or word.
    pub(crate) fn name(self) -> String {
        match self.suit() {
            Some(suit) => format!("{} of {}", RANK_NAMES[self.value() as usize - 1], suit.title()),
            _ if self == Self::JOKER => "Joker".to_owned(),
            _ => self.to_string(),
        }
    }

    /// As people like to read it: `Q♥`.
    pub(crate) fn with_symbol(self) -> String {
        self.spelled(Suit::symbol)
    }

    /// As an entry of a script's list, where a word has quotes.
    pub(crate) fn as_entry(self) -> String {
        self.word().map_or_else(|| self.to_string(), |word| quoted(&word))
    }

    fn spelled(self, suit_sign: fn(Suit) -> char) -> String {
        match (self.rank_sign(), self.suit()) {
            (Some(rank), Some(suit)) => format!("{rank}{}", suit_sign(suit)),
            _ if self == Self::JOKER => "joker".to_owned(),
            _ if let Some(word) = self.word() => word.to_string(),
            _ => self.value().to_string(),
        }
    }
}

impl Ord for Face {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_word() && other.is_word() && self != other {
            self.word().cmp(&other.word())
        } else {
            self.0.cmp(&other.0)
        }
    }
}

impl PartialOrd for Face {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Face {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.is_word() { self.word().hash(state) } else { self.0.hash(state) }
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
    fn words_come_last_in_their_own_order_whichever_was_met_first() {
        let [late, early] = ["zebra", "aardvark"].map(|word| Face::worded(word).unwrap());
        let highest = Face::numbered(Face::LARGEST_NUMBER).unwrap();
        assert!(highest < early && early < late && highest.is_numbered() && !late.is_numbered());
        assert_eq!((late.name(), late.as_entry()), ("zebra".to_owned(), "\"zebra\"".to_owned()));
        assert_eq!(Face::at_offset(late.offset()), late);
    }

    #[test]
    fn a_numbered_card_has_a_value_and_no_suit() {
        let face = Face::numbered(-7).unwrap();
        assert_eq!((face.value(), face.suit(), face.name()), (-7, None, "-7".to_owned()));
    }
}
