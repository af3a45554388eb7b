//! What is typed at Try a move, as statements. A value is shown, as at the REPL.

use itertools::Itertools;

use super::routine::Routine;
use crate::app::classify::{declared_moves, is_value, parts, with_looks_shown};

#[derive(Clone)]
pub(super) struct Tried {
    pub(super) text: String,
    /// It is a value, and so no part of the routine.
    pub(super) only_looks: bool,
}

impl Tried {
    /// The statements and values of each entry.
    pub(super) fn of(entries: &[String], routine: &Routine) -> Vec<Vec<Self>> {
        let texts = routine.files.values().chain([&routine.text]).chain(entries);
        let moves = texts.flat_map(|text| declared_moves(text)).collect_vec();
        let read = |part: &str| match is_value(part, &moves) {
            true => Self { text: part.to_owned(), only_looks: true },
            false => Self { text: with_looks_shown(part), only_looks: false },
        };
        entries.iter().map(|entry| parts(entry).map(read).collect()).collect()
    }

    pub(super) fn statement(&self) -> String {
        if self.only_looks { format!("show {}", self.text) } else { self.text.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statements(entry: &str) -> Vec<String> {
        let tried = Tried::of(&[entry.to_owned()], &Routine::default());
        tried.concat().iter().map(Tried::statement).collect()
    }

    #[test]
    fn each_part_of_an_entry_is_a_move_or_a_value() {
        assert_eq!(statements("cut 5; deck[1]; 1 + 1;"), ["cut 5", "show deck[1]", "show 1 + 1"]);
        assert_eq!(statements("deck [AS]; flip"), ["deck [AS]", "flip"]);
    }

    #[test]
    fn a_look_within_a_block_is_shown_and_a_string_is_left_alone() {
        assert_eq!(
            statements("repeat 2 { deck[1]; cut 1; deck[2] }"),
            ["repeat 2 { show deck[1]; cut 1; show deck[2] }"]
        );
        assert_eq!(statements("say \"a; {deck[1]}\"; flip"), ["say \"a; {deck[1]}\"", "flip"]);
    }
}
