//! Suits and their colours.

use std::fmt;

use serde::{Deserialize, Serialize};

/// In the order that `sort` uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Colour {
    Red,
    Black,
}

impl Suit {
    pub(crate) const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];

    /// Reads a suit's letter, in either case, or its filled or outlined symbol.
    pub(crate) fn from_char(sign: char) -> Option<Self> {
        match sign.to_ascii_uppercase() {
            'C' | '♣' | '♧' => Some(Self::Clubs),
            'D' | '♦' | '♢' => Some(Self::Diamonds),
            'H' | '♥' | '♡' => Some(Self::Hearts),
            'S' | '♠' | '♤' => Some(Self::Spades),
            _ => None,
        }
    }

    pub(crate) fn letter(self) -> char {
        ['C', 'D', 'H', 'S'][self as usize]
    }

    pub(crate) fn symbol(self) -> char {
        ['♣', '♦', '♥', '♠'][self as usize]
    }

    /// As in a card's name: "Hearts".
    pub(crate) fn title(self) -> &'static str {
        ["Clubs", "Diamonds", "Hearts", "Spades"][self as usize]
    }

    pub(crate) fn colour(self) -> Colour {
        match self {
            Self::Diamonds | Self::Hearts => Colour::Red,
            Self::Clubs | Self::Spades => Colour::Black,
        }
    }
}

impl Colour {
    pub(crate) const ALL: [Self; 2] = [Self::Red, Self::Black];
}

impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.title().to_lowercase())
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["red", "black"][*self as usize])
    }
}
