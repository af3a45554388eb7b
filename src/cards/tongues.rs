//! Cards' names in six languages, from the words in `tongues.txt`.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::Face;

/// Each row's label, and its cell for each tongue.
static TABLE: LazyLock<IndexMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("tongues.txt").lines().filter(|line| !line.starts_with('#'));
    rows.filter_map(|row| row.split_once(' '))
        .map(|(label, cells)| (label, cells.split_whitespace().collect()))
        .collect()
});

/// In the order of the table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Tongue {
    English,
    Spanish,
    French,
    German,
    Italian,
    Portuguese,
}

impl Tongue {
    pub(crate) const ALL: [Self; 6] =
        [Self::English, Self::Spanish, Self::French, Self::German, Self::Italian, Self::Portuguese];

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tongue| tongue.code() == code)
    }

    /// As scripts write it: `"es"`.
    pub(crate) fn code(self) -> &'static str {
        self.word("code")
    }

    /// "Siete de Corazones", "Herz Sieben". A card that is no playing card has one name in all.
    pub(crate) fn name(self, face: Face) -> String {
        let (Some(rank), Some(suit)) = (face.rank_sign(), face.suit()) else {
            return if face == Face::JOKER { self.word("joker").to_owned() } else { face.name() };
        };
        let rank = self.word(if rank == "10" { "T" } else { rank });
        let suit = self.word(&suit.symbol().to_string());
        if self.puts_suit_first() {
            format!("{suit} {rank}")
        } else {
            format!("{rank} {} {suit}", self.word("of"))
        }
    }

    pub(crate) fn puts_suit_first(self) -> bool {
        self.word("of") == "-"
    }

    /// Every word of the tongue, with its row's label: `joker`, `of`, a rank's sign or a suit's.
    pub(crate) fn words(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let rows = TABLE.iter().filter(|(label, _)| **label != "code");
        rows.flat_map(move |(label, cells)| cells[self as usize].split('/').map(|w| (w, *label)))
            .filter(|(word, _)| *word != "-")
    }

    fn word(self, label: &str) -> &'static str {
        let cell = TABLE[label][self as usize];
        cell.split_once('/').map_or(cell, |(first, _)| first)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn each_tongue_names_a_card_in_its_own_way() {
        for (code, card, name) in [
            ("es", "7H", "Siete de Corazones"),
            ("fr", "QS", "Dame de Pique"),
            ("de", "7H", "Herz Sieben"),
            ("it", "7H", "Sette di Cuori"),
            ("pt", "7H", "Sete de Copas"),
            ("es", "joker", "Comodín"),
        ] {
            assert_eq!(Tongue::from_code(code).unwrap().name(Face::parse(card).unwrap()), name);
        }
    }

    #[test]
    fn english_is_the_plain_name() {
        for face in (0..Face::PLAYING).map(Face::from_code).chain(Face::numbered(12)) {
            assert_eq!(Tongue::English.name(face), face.name());
        }
    }

    #[test]
    fn no_word_has_two_meanings() {
        let words = Tongue::ALL.into_iter().flat_map(Tongue::words).unique();
        assert!(words.map(|(word, _)| word).all_unique());
    }
}
