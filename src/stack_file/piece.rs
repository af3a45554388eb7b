use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, FileId, Span};

/// A stretch of a stack file that knows where it lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    start: u32,
    file: FileId,
}

impl<'a> Piece<'a> {
    pub(super) fn whole(text: &'a str, file: FileId) -> Self {
        Self { text, start: 0, file }
    }

    pub(super) fn slice(self, bytes: Range<usize>) -> Self {
        Self { start: self.start + bytes.start as u32, text: &self.text[bytes], file: self.file }
    }

    /// The piece for `inner`, which must be borrowed from this one's text.
    pub(super) fn part(self, inner: &str) -> Self {
        let start = inner.as_ptr().addr() - self.text.as_ptr().addr();
        self.slice(start..start + inner.len())
    }

    pub(super) fn trim(self) -> Self {
        self.part(self.text.trim())
    }

    pub(super) fn lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(move |line| self.part(line))
    }

    pub(super) fn span(self) -> Span {
        let start = self.start as usize;
        Span::new(self.file, start..start + self.text.len())
    }

    /// The text in backticks, short and on one line, for a message.
    pub(super) fn quoted(self) -> String {
        const LONGEST: usize = 40;
        let text = self.text.trim().trim_matches('"');
        let shown: String = text
            .chars()
            .take(LONGEST)
            .map(|sign| if sign.is_control() { '�' } else { sign })
            .collect();
        format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
    }

    pub(super) fn error(self, message: impl Into<String>, label: &str) -> Diagnostic {
        Diagnostic::error(Code::BadStackFile, message).label(self.span(), label)
    }

    pub(super) fn warning(self, message: impl Into<String>, label: &str) -> Diagnostic {
        Diagnostic::warning(Code::SuspectStack, message).label(self.span(), label)
    }
}
