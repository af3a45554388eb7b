//! What the REPL holds between entries.

use super::input::EntryReader;
use super::screen::Screen;
use super::timeline::Timeline;
use crate::outcome::Verdict;

/// A failure has been told by the time that it is returned.
pub(super) type Done<T = ()> = Result<T, Verdict>;

pub(super) struct Repl<'a> {
    pub(super) settings: &'a [(String, String)],
    pub(super) input: EntryReader,
    pub(super) screen: Screen,
    pub(super) timeline: Timeline,
}
