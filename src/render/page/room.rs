//! What keeps a page under 5 MB: each part has a share, and counts the most that its content can come to.

use super::picture::Picture;
use crate::base::wording::counted;
use crate::cards::TableView;
use crate::render::printable;

/// For the steps of all the page's performances together.
pub(super) const STEP_BYTES: usize = 2_400_000;
pub(super) const LISTING_BYTES: usize = 700_000;
/// For each of the five kinds of finding.
pub(super) const FINDING_BYTES: usize = 250_000;

const LONGEST_TEXT: usize = 2000;
const LONGEST_LIST: usize = 400;
/// The markup around one entry of a list, and around one text.
const ENTRY_BYTES: usize = 300;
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

/// The beginning of a list.
pub(super) struct Excerpt<T> {
    pub(super) kept: Vec<T>,
    pub(super) left_out: usize,
}

/// The bytes that are left of a share.
pub(super) struct Room(pub(super) usize);

impl Room {
    /// As many entries as there is room for. `show` takes what each needs from the room.
    pub(super) fn fit<S, T>(
        &mut self,
        entries: &[S],
        mut show: impl FnMut(&mut Self, &S) -> T,
    ) -> Excerpt<T> {
        let mut kept = Vec::new();
        for entry in entries.iter().take(LONGEST_LIST) {
            if !self.spend(ENTRY_BYTES) {
                break;
            }
            kept.push(show(self, entry));
        }
        Excerpt { left_out: entries.len() - kept.len(), kept }
    }

    pub(super) fn text(&mut self, text: &str) -> String {
        let text = if self.0 > 0 { clip(text) } else { "…".to_owned() };
        self.spend(weight(&text));
        text
    }

    pub(super) fn picture(&mut self, table: &TableView, marked: &[usize]) -> Picture {
        let picture = Picture::new(table, marked);
        self.spend(picture.weight());
        picture
    }

    /// Whether there was room for so many bytes.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        let enough = bytes <= self.0;
        self.0 = self.0.saturating_sub(bytes);
        enough
    }
}
