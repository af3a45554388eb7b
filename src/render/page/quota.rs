//! Keeps a page under 5 MB. Each part has a quota of bytes, and is charged an upper bound for
//! whatever it adds.

use super::picture::Picture;
use super::text::{clip, weight};
use crate::cards::TableView;

/// For the steps of all the page's performances together.
pub(super) const STEP_BYTES: usize = 2_400_000;
pub(super) const LISTING_BYTES: usize = 700_000;
pub(super) const CLAIM_BYTES: usize = 50_000;
/// For each of the five kinds of finding.
pub(super) const FINDING_BYTES: usize = 250_000;

const LONGEST_LIST: usize = 400;
/// The markup around one entry of a list.
const ENTRY_BYTES: usize = 300;

/// The beginning of a list.
pub(super) struct Truncated<T> {
    pub(super) kept: Vec<T>,
    pub(super) left_out: usize,
}

impl<T> Default for Truncated<T> {
    fn default() -> Self {
        Self { kept: Vec::new(), left_out: 0 }
    }
}

/// The bytes that are left of a share.
pub(super) struct Quota(pub(super) usize);

impl Quota {
    /// As many entries as there is room for. `show` takes what each needs from the room.
    pub(super) fn fit<S, T>(
        &mut self,
        entries: &[S],
        mut show: impl FnMut(&mut Self, &S) -> T,
    ) -> Truncated<T> {
        let mut kept = Vec::new();
        for entry in entries.iter().take(LONGEST_LIST) {
            if !self.spend(ENTRY_BYTES) {
                break;
            }
            kept.push(show(self, entry));
        }
        Truncated { left_out: entries.len() - kept.len(), kept }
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
