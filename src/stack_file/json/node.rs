//! JSON's values, where they lie in the file.

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use crate::cards::Face;
use crate::stack_file::format::WORD_CARD;
use crate::stack_file::piece::Piece;
use crate::stack_file::spelling::Meaning;

/// A value, with its key if it has one.
pub(super) type Record<'a> = (Option<Node<'a>>, Node<'a>);

/// Values, each with the name of its column.
pub(super) type Fields<'a> = Vec<(String, Node<'a>)>;

/// A well-formed value as it stands in the file. A parsed one would lose its place, and a key given
/// twice.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub(super) Piece<'a>, pub(super) Shape);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    Object,
    Scalar,
}

impl<'a> Node<'a> {
    pub(super) fn new(text: Piece<'a>) -> Self {
        match text.text.as_bytes().first() {
            Some(b'[') => Self(text, Shape::List),
            Some(b'{') => Self(text, Shape::Object),
            _ => Self(text, Shape::Scalar),
        }
    }

    pub(super) fn is_list(self) -> bool {
        self.1 == Shape::List
    }

    pub(super) fn is_object(self) -> bool {
        self.1 == Shape::Object
    }

    pub(super) fn is_container(self) -> bool {
        self.1 != Shape::Scalar
    }

    /// A list's entries, or an object's keys and values by turns.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = match self.1 {
            Shape::List => self.0.text.strip_prefix('[').unwrap_or(self.0.text),
            Shape::Object => &self.0.text[1..],
            Shape::Scalar => "",
        };
        self.0.budgeted(std::iter::from_fn(move || {
            let text = rest.trim_start_matches([',', ':', ' ', '\t', '\n']);
            let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            let child;
            (child, rest) = text.split_at(values.byte_offset());
            Some(Self::new(self.0.part(child)))
        }))
    }

    pub(super) fn records(self) -> impl Iterator<Item = Record<'a>> {
        let entries =
            self.children().take_while(move |_| self.is_list()).map(|value| (None, value));
        entries.chain(self.members().map(|(key, value)| (Some(key), value)))
    }

    /// Whether it could be a column of which most cells are so: a list, or an object keyed by row.
    pub(super) fn holds(self, test: fn(Meaning) -> bool) -> bool {
        let first = self.records().take(20).collect_vec();
        let is_cell = |(key, value): &Record| {
            !value.is_container() && key.is_none_or(|key| key.meaning().is_number())
        };
        first.iter().all(is_cell)
            && first.iter().filter(|it| test(it.1.meaning())).count() * 2 > first.len()
    }

    pub(super) fn members(self) -> impl Iterator<Item = (Self, Self)> {
        self.children().take_while(move |_| self.is_object()).tuples()
    }

    /// A string's contents, or the text of any other value.
    pub(super) fn string(self) -> String {
        serde_json::from_str(self.0.text).unwrap_or_else(|_| self.0.text.to_owned())
    }

    pub(super) fn meaning(self) -> Meaning {
        if self.is_container() { Meaning::Other } else { Meaning::of(&self.string()) }
    }

    pub(super) fn word_card(self) -> Option<Face> {
        let (key, word) = self.members().exactly_one().ok()?;
        Face::worded(&word.string()).filter(|_| key.is_among(&[WORD_CARD]) && !word.is_container())
    }

    pub(super) fn is_among(self, keys: &[&str]) -> bool {
        keys.contains(&self.string().to_lowercase().as_str())
    }
}
