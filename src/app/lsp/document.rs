//! An open script, and what is known of its present text.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, TextEdit, Uri};

use super::background::Job;
use super::paths::{identity, path_of};
use super::text::Text;
use super::unsaved::Unsaved;
use crate::assist::{Analysis, Verdicts};
use crate::base::line_end::LineEnd;
use crate::diagnostic::{Role, Source, Sources};

pub(super) struct Document {
    pub(super) uri: Uri,
    pub(super) identity: PathBuf,
    pub(super) version: i32,
    pub(super) text: Text,
    pub(super) line_end: Option<LineEnd>,
    /// Both are dropped when the text changes, or a file that it reads.
    pub(super) analysed: OnceCell<Analysed>,
    pub(super) check: Option<Check>,
}

pub(super) struct Analysed {
    pub(super) analysis: Analysis,
    pub(super) files: Arc<Unsaved>,
}

/// The check in the background, as far as it has come.
pub(super) struct Check {
    /// Tells its reports from those of a check that was cancelled.
    pub(super) number: u64,
    /// `None` once it is over.
    pub(super) job: Option<Job>,
    pub(super) verdicts: Verdicts,
    /// What the spans of the verdicts point into.
    pub(super) sources: Sources,
    /// The client has yet to be told.
    pub(super) has_news: bool,
}

impl Document {
    pub(super) fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        // What is no file names files as if it lay in the current folder.
        let path = path_of(&uri).unwrap_or_else(|| uri.as_ref().replace(['/', '\\'], " ").into());
        Self {
            uri,
            identity: identity(&path),
            version,
            line_end: LineEnd::of(&text),
            text: Text::new(Source::new(path.to_string_lossy(), Role::Script, &text)),
            analysed: OnceCell::new(),
            check: None,
        }
    }

    pub(super) fn edit(&mut self, change: Change) {
        self.text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => {
                self.line_end = LineEnd::of(&whole.text);
                self.text.replaced(&whole.text)
            }
            Change::TextDocumentContentChangePartial(part) => {
                self.line_end = self.line_end.or_else(|| LineEnd::of(&part.text));
                let (old, bytes) = (self.text.as_str(), self.text.bytes(part.range));
                // An edit that parts a surrogate pair leaves half of it.
                let [before, after] =
                    [part.range.start, part.range.end].map(|at| self.text.half_at(at));
                let end = if after.is_empty() {
                    bytes.end
                } else {
                    old.ceil_char_boundary(bytes.end + 1)
                };
                let new = Source::new("", Role::Script, &part.text);
                self.text.replaced(
                    &[&old[..bytes.start], before, new.text(), after, &old[end..]].concat(),
                )
            }
        };
    }

    /// The edits that put `new` in place of these bytes. They pass over each U+FFFD that stays,
    /// since the client may have something else there.
    pub(super) fn edits(&self, bytes: Range<usize>, new: &str) -> Vec<TextEdit> {
        let old = &self.text.as_str()[bytes.clone()];
        let [olds, news] = [old, new].map(|it| it.split(char::REPLACEMENT_CHARACTER).collect_vec());
        let pairs = if olds.len() == news.len() {
            olds.into_iter().zip(news).collect()
        } else {
            vec![(old, new)]
        };
        let mut start = bytes.start;
        let edits = pairs.into_iter().filter_map(|(old, new)| {
            let range = self.text.range(start..start + old.len());
            start += old.len() + char::REPLACEMENT_CHARACTER.len_utf8();
            let new_text = self.line_end.unwrap_or_default().applied_to(new);
            (old != new).then_some(TextEdit { range, new_text })
        });
        edits.collect()
    }

    pub(super) fn forget(&mut self) {
        (self.analysed, self.check) = Default::default();
    }

    pub(super) fn is_being_checked(&self) -> bool {
        self.check.as_ref().is_none_or(|check| check.job.is_some())
    }
}
