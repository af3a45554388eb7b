//! The texts that were read, and spans of bytes in them.

use std::ops::{Index, Range};
use std::sync::Arc;

use crate::base::encoding::{Decoded, NotUnicode};

/// A text among the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

impl FileId {
    /// The script itself is always added first.
    pub(crate) const SCRIPT: Self = Self(0);
}

/// A stretch of one source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub(crate) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Script,
    /// A file that `use` names.
    Used,
    /// Built into the binary.
    Library,
    /// A file that `deck from` names.
    Stack,
    /// The value of a `--set`.
    Setting,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// What people call it; for a file, its path.
    pub(crate) name: String,
    pub(crate) role: Role,
    text: String,
    line_starts: Vec<u32>,
    pub(crate) not_unicode: Option<NotUnicode>,
}

impl Source {
    /// Makes every line end in `\n`, so that nothing later need care.
    pub(crate) fn new(name: impl Into<String>, role: Role, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Self { name: name.into(), role, text, line_starts, not_unicode: None }
    }

    pub(crate) fn decoded(name: impl Into<String>, role: Role, decoded: &Decoded) -> Self {
        let Decoded { ref text, mut not_unicode } = *decoded;
        if let Some(NotUnicode { at, .. }) = &mut not_unicode {
            *at -= text[..*at].matches("\r\n").count();
        }
        Self { not_unicode, ..Self::new(name, role, text) }
    }

    /// Puts another text in place of all from this byte on, in time that only those two take.
    pub(crate) fn replace_from(&mut self, byte: usize, text: &str) {
        let tail = Self::new("", self.role, text);
        self.line_starts.truncate(self.line(byte));
        self.line_starts.extend(tail.line_starts[1..].iter().map(|start| start + byte as u32));
        self.text.replace_range(byte.., &tail.text);
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The line, from 1, that holds this byte.
    pub(crate) fn line(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= byte)
    }

    /// The column of this byte, from 1, in characters.
    pub(crate) fn column(&self, byte: usize) -> usize {
        let start = self.line_starts[self.line(byte) - 1] as usize;
        self.text[start..byte].chars().count() + 1
    }
}

/// Every text that a script's spans point into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub(crate) fn add(&mut self, source: impl Into<Arc<Source>>) -> FileId {
        self.0.push(source.into());
        FileId(self.0.len() as u32 - 1)
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.bytes()]
    }

    pub(crate) fn line(&self, span: Span) -> usize {
        self[span.file].line(span.bytes().start)
    }

    pub(crate) fn column(&self, span: Span) -> usize {
        self[span.file].column(span.bytes().start)
    }
}

impl From<Source> for Sources {
    fn from(script: Source) -> Self {
        Self(vec![script.into()])
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}
