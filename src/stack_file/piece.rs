//! Stretches of a stack file that know where they lie.

use std::ops::Range;

use crate::base::budget::Budget;
use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ListedCard<'a> {
    pub(super) face: Face,
    pub(super) at: Piece<'a>,
    pub(super) copies: usize,
}

/// Once the budget is exhausted, the file seems to have no more lines, words or rows.
#[derive(Debug)]
pub(super) struct File<'a> {
    pub(super) text: &'a str,
    pub(super) id: FileId,
    pub(super) budget: &'a Budget,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub(super) text: &'a str,
    /// What `text` is borrowed from.
    file: &'a File<'a>,
}

impl<'a> ListedCard<'a> {
    pub(super) fn new(face: Face, at: Piece<'a>) -> Self {
        Self { face, at, copies: 1 }
    }
}

impl<'a> Piece<'a> {
    pub(super) fn whole(file: &'a File) -> Self {
        Self { text: file.text, file }
    }

    /// The items, for as long as the budget lasts.
    pub(super) fn budgeted<I: Iterator>(self, mut items: I) -> impl Iterator<Item = I::Item> {
        std::iter::from_fn(move || self.file.budget.exhausted().is_none().then(|| items.next())?)
    }

    /// The piece for `text`, which must be borrowed from the same file.
    pub(super) fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub(super) fn slice(self, bytes: Range<usize>) -> Self {
        self.part(&self.text[bytes])
    }

    /// From the start of this to the end of `last`.
    pub(super) fn through(self, last: Self) -> Self {
        self.part(&self.file.text[self.bytes().start..last.bytes().end])
    }

    /// What lies between this and `next`, if that comes later.
    pub(super) fn gap(self, next: Self) -> &'a str {
        self.file.text.get(self.bytes().end..next.bytes().start).unwrap_or(&self.text[..0])
    }

    pub(super) fn end(self) -> Self {
        self.part(&self.text[self.text.len()..])
    }

    pub(super) fn trim(self) -> Self {
        self.part(self.text.trim())
    }

    pub(super) fn lines(self) -> impl Iterator<Item = Self> {
        self.budgeted(self.text.lines()).map(move |line| self.part(line))
    }

    fn bytes(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.file.text.as_ptr().addr();
        start..start + self.text.len()
    }

    pub(super) fn span(self) -> Span {
        Span::new(self.file.id, self.bytes())
    }

    /// The text in backticks, short and on one line, for a message.
    pub(super) fn quoted(self) -> String {
        let text = self.text.trim().trim_matches('"');
        let shown = format!("{text:.40}");
        let more = if shown.len() < text.len() { "…" } else { "" };
        format!("`{}{more}`", shown.replace(char::is_control, "�"))
    }

    pub(super) fn error(self, message: impl Into<String>, label: &str, help: &str) -> Diagnostic {
        Diagnostic::error(Code::BadStackFile, message).label(self.span(), label).help(help)
    }

    pub(super) fn warning(self, message: impl Into<String>, label: &str, help: &str) -> Diagnostic {
        Diagnostic::warning(Code::SuspectStack, message).label(self.span(), label).help(help)
    }
}
