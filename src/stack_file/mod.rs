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

pub(crate) use format::{Format, lost_backs, write};
pub(crate) use listing::Stack;
use names::LISTED;
use piece::{File, Piece};

use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, FileId, Source};

/// Reads the file's one stack, or the one called `name`. Every label lies in that file. If the
/// budget is exhausted, the result means nothing.
pub(crate) fn read_named(
    source: &Source,
    id: FileId,
    name: Option<&str>,
    budget: &Budget,
) -> Result<Stack, Diagnostic> {
    let file = File { text: source.text(), id, budget };
    let (whole, path) = (Piece::whole(&file), Path::new(&source.name));
    let is_json_lines = path.extension().is_some_and(|it| it == "jsonl" || it == "ndjson")
        && whole.trim().text.starts_with('{');
    let format = if is_json_lines { Some(Format::Json) } else { Format::of(path) };
    listing(whole, format, name).map_err(|error| foreign::explain(error, whole, path))
}

fn listing(whole: Piece, format: Option<Format>, name: Option<&str>) -> Result<Stack, Diagnostic> {
    let is_table = matches!(format, Some(Format::Csv | Format::Tsv));
    if name.is_none() && (format == Some(Format::StackView) || stackview::is_signed(whole)) {
        stackview::read(whole)?.into_stack(whole)
    } else if format == Some(Format::Json) || json::is_json(whole) {
        json::read(whole, name)?.into_stack(whole)
    } else if name.is_none() {
        text(whole, is_table)
            .map_err(|error| several_stacks(whole, is_table, &error).unwrap_or(error))
    } else if let Some(table) = delimited::read(whole, is_table, name) {
        table?.into_stack(whole)
    } else {
        let mut stack = text(names::choose(&sections::find(whole, name), name, whole)?, is_table)?;
        let title = whole.lines().next().map(prose::without_remark);
        stack.warnings.extend(title.and_then(suspects::upside_down));
        Ok(stack)
    }
}

fn text(part: Piece, is_table: bool) -> Result<Stack, Diagnostic> {
    delimited::read(part, is_table, None).unwrap_or_else(|| list::read(part))?.into_stack(part)
}

/// Headings are looked for last, as a title or two above one stack are no names. A bad cell looks
/// like one too, but what lies under it is no stack, or lacks the table's header.
fn several_stacks(whole: Piece, is_table: bool, as_one: &Diagnostic) -> Option<Diagnostic> {
    let found = (as_one.code == Code::BadStackFile).then(|| sections::find(whole, None))?;
    let needs_header = delimited::has_header(whole);
    let is_stack = |&(_, part): &(_, Piece)| {
        (!needs_header || delimited::has_header(part)) && text(part, is_table).is_ok()
    };
    let are_stacks = found.len() > 1 && found.iter().take(LISTED).all(is_stack);
    let error = names::choose(&found, None, whole).err().filter(|_| are_stacks)?;
    Some(error.note(format!("if it is one stack, {}", as_one.message)))
}

#[cfg(test)]
mod tests;
