//! Bytes of a text as the protocol counts them: lines, and UTF-16 units within a line.

use std::ops::Range as Bytes;
use std::sync::Arc;

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};

use crate::diagnostic::Source;

/// A source ends each line in `\n`, whatever the client has. That changes no line and no column.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) source: Arc<Source>,
    lines: Arc<LineIndex>,
}

impl Text {
    pub(super) fn new(source: impl Into<Arc<Source>>) -> Self {
        let source = source.into();
        Self { lines: LineIndex::new(source.text()).into(), source }
    }

    pub(super) fn as_str(&self) -> &str {
        self.source.text()
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub(super) fn byte(&self, Position { line, character }: Position) -> usize {
        let text = self.as_str();
        let Some(whole) = self.lines.line(line) else { return text.len() };
        let length = text[whole].trim_end_matches('\n').len();
        let wide = WideLineCol { line, col: character.min(length as u32) };
        let column =
            self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(length, |it| it.col as usize);
        text.floor_char_boundary(usize::from(whole.start()) + column.min(length))
    }

    /// What stands for half of a character, if the position lies within one.
    pub(super) fn half_at(&self, position: Position) -> &'static str {
        let byte = self.byte(position);
        let is_pair = self.as_str()[byte..].starts_with(|sign: char| sign.len_utf16() == 2);
        if is_pair && self.position(byte) != position { "\u{fffd}" } else { "" }
    }

    pub(super) fn bytes(&self, range: Range) -> Bytes<usize> {
        let (start, end) = (self.byte(range.start), self.byte(range.end));
        start.min(end)..start.max(end)
    }

    pub(super) fn position(&self, byte: usize) -> Position {
        let byte = TextSize::new(self.as_str().floor_char_boundary(byte) as u32);
        let wide = self.lines.to_wide(WideEncoding::Utf16, self.lines.line_col(byte));
        wide.map(|it| Position { line: it.line, character: it.col }).unwrap_or_default()
    }

    pub(super) fn range(&self, bytes: Bytes<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub(super) fn end_of_line(&self, byte: usize) -> Position {
        self.position(self.byte(Position { character: u32::MAX, ..self.position(byte) }))
    }

    pub(super) fn replaced(&self, text: &str) -> Self {
        Self::new(Source::new(&self.source.name, self.source.role, text))
    }
}

pub(super) fn units(text: &str) -> u32 {
    WideEncoding::Utf16.measure(text) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Role;

    #[test]
    fn any_position_is_some_byte_and_each_byte_has_its_own() {
        let text = Text::new(Source::new("", Role::Script, "A♠ 🃏x\r\n\ré"));
        let at = |line, character| text.byte(Position { line, character });
        assert_eq!([0, 2, 3, 5, 6, 99, u32::MAX].map(|it| at(0, it)), [0, 4, 5, 9, 10, 10, 10]);
        assert_eq!([at(1, 5), at(2, 1), at(3, 0), at(u32::MAX, 1)], [11, 14, 14, 14]);
        assert!(text.as_str().is_char_boundary(at(0, 4)));
        for (byte, _) in text.as_str().char_indices() {
            assert_eq!(text.byte(text.position(byte)), byte);
        }
    }
}
