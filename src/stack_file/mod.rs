//! Stacks in files, as people keep them.
//!
//! Each form of file has a reader that yields a `CardList`. The listing then answers for what the
//! forms share: the numbering, the lines passed over as titles, and the misprints that published
//! stacks are known for.

mod delimited;
mod foreign;
mod format;
mod json;
mod list;
mod listing;
mod names;
mod numbering;
mod piece;
mod prose;
mod runs;
mod sections;
mod signs;
mod spelling;
mod stackview;
mod suspects;
mod table;

use std::path::Path;

pub(crate) use format::{Format, write};
pub(crate) use listing::Stack;
use piece::Piece;

use crate::diagnostic::{Code, Diagnostic, FileId, Source};

/// Reads the file's one stack, or the one called `name`. Every label lies in `file`.
pub(crate) fn read_named(
    source: &Source,
    file: FileId,
    name: Option<&str>,
) -> Result<Stack, Diagnostic> {
    let (whole, path) = (Piece::whole(source.text(), file), Path::new(&source.name));
    listing(whole, Format::of(path), name).map_err(|error| foreign::explain(error, whole, path))
}

fn listing(whole: Piece, format: Option<Format>, name: Option<&str>) -> Result<Stack, Diagnostic> {
    let is_table = matches!(format, Some(Format::Csv | Format::Tsv));
    let text = |part| {
        delimited::read(part, is_table, None).unwrap_or_else(|| list::read(part))?.into_stack(part)
    };
    if name.is_none() && (format == Some(Format::StackView) || stackview::is_signed(whole)) {
        stackview::read(whole)?.into_stack(whole)
    } else if format == Some(Format::Json) || json::is_json(whole) {
        json::read(whole, name)?.into_stack(whole)
    } else if name.is_none() {
        // Headings are looked for last, as a title or two above one stack are no names.
        text(whole).map_err(|error| {
            let found = (error.code == Code::BadStackFile).then(|| sections::find(whole, None));
            let several = found.filter(|found| found.len() > 1);
            several.and_then(|several| names::choose(&several, None, whole).err()).unwrap_or(error)
        })
    } else if let Some(table) = delimited::read(whole, is_table, name) {
        table?.into_stack(whole)
    } else {
        let mut stack = text(names::choose(&sections::find(whole, name), name, whole)?)?;
        let title = whole.lines().next().map(prose::without_remark);
        stack.warnings.extend(title.and_then(suspects::upside_down));
        Ok(stack)
    }
}

#[cfg(test)]
mod tests;
