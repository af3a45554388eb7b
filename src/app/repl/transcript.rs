//! The text of the entries that stand, kept so that a new entry never copies the earlier ones.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rpds::Vector;

use crate::diagnostic::{Role, Source};

/// Being no path, it makes the files that entries name relative to the current folder.
const SOURCE_NAME: &str = "<entries>";

/// A script, each line of which has ended. It is cheap to copy.
#[derive(Clone, Default)]
pub(super) struct Transcript {
    entries: Vector<Rc<str>>,
    pub(super) bytes: usize,
    pub(super) lines: usize,
    buffer: Rc<RefCell<Buffer>>,
}

/// The text in one piece, of whichever copy of the transcript asked last.
struct Buffer {
    source: Arc<Source>,
    /// Each with the byte at which it ends.
    entries: Vec<(Rc<str>, usize)>,
}

impl Default for Buffer {
    fn default() -> Self {
        Self { source: Source::new(SOURCE_NAME, Role::Script, "").into(), entries: Vec::new() }
    }
}

impl Transcript {
    pub(super) fn push(&mut self, lines: &str) {
        self.entries.push_back_mut(lines.into());
        self.bytes += lines.len();
        self.lines += lines.lines().count();
    }

    pub(super) fn text(&self) -> String {
        self.entries.iter().map(AsRef::as_ref).collect::<Vec<&str>>().concat()
    }

    /// The text with one more entry. It is copied only if the last one given is still in use.
    pub(super) fn with(&self, entry: &str) -> Arc<Source> {
        let Buffer { source, entries } = &mut *self.buffer.borrow_mut();
        // Transcripts that share an entry share all those before it.
        let is_shared = |&at: &usize| Rc::ptr_eq(&entries[at].0, &self.entries[at]);
        let shared = (0..entries.len().min(self.entries.len())).rfind(is_shared);
        entries.truncate(shared.map_or(0, |last| last + 1));
        let start = entries.last().map_or(0, |&(_, end)| end);
        let mut rest = String::new();
        for at in entries.len()..self.entries.len() {
            rest += &self.entries[at];
            entries.push((self.entries[at].clone(), start + rest.len()));
        }
        Arc::make_mut(source).replace_from(start, &format!("{rest}{entry}\n"));
        source.clone()
    }
}
