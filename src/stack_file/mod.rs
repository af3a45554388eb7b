//! Stacks in files, as people keep them.
//!
//! Each form of file has a reader that yields a [`CardList`]. The listing then answers for what the
//! forms share: the numbering, the lines passed over as titles, and the misprints that published
//! stacks are known for.

mod delimited;
mod entry;
mod format;
mod json;
mod list;
mod listing;
mod numbering;
mod piece;
mod prose;
mod spelling;
mod stackview;
mod suspects;
mod table;

use std::path::Path;

pub(crate) use format::{Format, write};
use listing::CardList;
pub(crate) use listing::Stack;
use piece::Piece;

use crate::diagnostic::{Diagnostic, FileId, Source};

/// Reads a stack in whichever form its name and content show. Every label lies in `file`.
pub(crate) fn read(source: &Source, file: FileId) -> Result<Stack, Diagnostic> {
    read_named(source, file, None)
}

/// As [`read`], but takes the stack called `name` if one is given.
pub(crate) fn read_named(
    source: &Source,
    file: FileId,
    name: Option<&str>,
) -> Result<Stack, Diagnostic> {
    let mut whole = Piece::whole(source.text(), file);
    if let Some(name) = name {
        whole = json::member(whole, name)?;
    }
    listing(whole, Format::of(Path::new(&source.name)))?.into_stack(whole)
}

fn listing(whole: Piece<'_>, format: Option<Format>) -> Result<CardList<'_>, Diagnostic> {
    if whole.text.chars().take(16).filter(|&sign| sign == '\0').count() > 1 {
        let error = whole.slice(0..0).error("the stack file is not plain text", "this file");
        return Err(error.help("save it as text or CSV, in UTF-8"));
    }
    if format == Some(Format::StackView) || stackview::is_signed(whole) {
        stackview::read(whole)
    } else if format == Some(Format::Json) || json::is_json(whole) {
        json::read(whole)
    } else {
        delimited::read(whole, matches!(format, Some(Format::Csv | Format::Tsv)))
            .unwrap_or_else(|| list::read(whole))
    }
}

#[cfg(test)]
mod tests;
