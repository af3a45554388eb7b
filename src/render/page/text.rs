//! A user's text cut to a length that a page can hold, and the bytes that it takes there.

use crate::base::wording::counted;
use crate::render::printable;

const LONGEST_TEXT: usize = 2000;
/// The markup around one text.
const TEXT_BYTES: usize = 40;

/// The text as a page can hold it, saying how much of it is left out.
pub(super) fn clip(text: &str) -> String {
    match split(text, LONGEST_TEXT) {
        (kept, "") => kept,
        (kept, rest) => {
            format!("{kept}… ({} left out)", counted(rest.chars().count(), "character"))
        }
    }
}

/// The first characters of a text, with a stand-in for each control character, and the rest of it.
pub(super) fn split(text: &str, characters: usize) -> (String, &str) {
    let (kept, rest) =
        text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at));
    (printable(kept).into_owned(), rest)
}

/// The bytes that a text takes once it is escaped and marked up.
pub(super) fn weight(text: &str) -> usize {
    let escaped = text.bytes().filter(|byte| b"<>&'\"`".contains(byte)).count();
    TEXT_BYTES + text.len() + escaped * "<code>".len()
}
