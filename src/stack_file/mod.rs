//! Stacks in files, as people keep them.

mod write;

pub(crate) use write::{Format, write};

use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic, FileId, Source, Span};

/// The cards of a file, top first, and what looks like a misprint among them.
#[derive(Debug)]
pub(crate) struct Stack {
    pub(crate) faces: Vec<Face>,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) fn read(source: &Source, file: FileId) -> Result<Stack, Diagnostic> {
    let text = source.text();
    let face = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Face::parse(word).ok_or_else(|| {
            Diagnostic::error(Code::BadStackFile, format!("`{word}` is not a card"))
                .label(Span::new(file, start..start + word.len()), "among the cards")
        })
    };
    let words = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    Ok(Stack { faces: words.map(face).collect::<Result<_, _>>()?, warnings: Vec::new() })
}
