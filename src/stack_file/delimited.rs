//! CSV and its kin: finds the separator, the header and the rows.

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::list;
use super::listing::CardList;
use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::Meaning;
use super::table::{Cell, Heading, Layout, Row, Sheet, WIDEST};
use crate::diagnostic::Diagnostic;

/// The rows that are searched for the separator and the header.
const OPENING: usize = 100;

/// There is no result where the text is no table, and is better read as a list.
pub(super) fn read(
    whole: Piece<'_>,
    named_as_table: bool,
) -> Option<Result<CardList<'_>, Diagnostic>> {
    let separator = separator(whole)?;
    let mut rows = rows(whole, separator).collect_vec();
    if rows.iter().any(|row| row.last().is_some_and(|cell| cell.column >= WIDEST)) {
        return None;
    }
    let start = body_start(&rows)?;
    let above = rows.drain(..start).collect_vec();
    let header = above.last().filter(|row| is_header(row));
    let headings = header.into_iter().flatten().map(|cell| (cell.column, heading(cell)));
    let table = Sheet::new(headings, rows);
    let layout = match table.layout()? {
        Ok(layout) => layout,
        Err(error) => return Some(Err(error)),
    };
    if is_list(&table, &layout, named_as_table) {
        return None;
    }
    if let Some(cell) = table.cells().find(|cell| swallows_rows(cell, separator)) {
        let error =
            cell.at.slice(0..1).error("a quotation mark takes in the rows below it", "opened here");
        return Some(Err(error.help("close the quotation in its own row, or take the mark out")));
    }
    let titles = titles(whole, &above, &layout);
    Some(match table.read(&layout) {
        Ok(listing) => Ok(CardList { titles, ..listing }),
        // Tabs that only line a list up make ragged columns.
        Err(error) if !table.has_header() => {
            list::read(whole).ok().filter(|list| list.entries.len() >= table.height()).ok_or(error)
        }
        Err(error) => Err(error),
    })
}

/// The separator that sets the most cards, numbers and column names in cells of their own.
fn separator(whole: Piece) -> Option<u8> {
    if let Some(&[declared]) =
        whole.text.lines().next()?.trim_matches('"').strip_prefix("sep=").map(str::as_bytes)
    {
        return Some(declared);
    }
    let sense = |separator| {
        let cells = rows(whole, separator).take(OPENING).flatten();
        cells.filter(|cell| cell.meaning != Meaning::Other || heading(cell).is_some()).count()
    };
    let scores = [b',', b'|', b';', b'\t'].map(|separator| (sense(separator), separator));
    scores
        .into_iter()
        .filter(|&(score, _)| score > 0)
        .max_by_key(|&(score, _)| score)
        .map(|(_, separator)| separator)
}

/// The rows that hold something other than a remark.
fn rows(whole: Piece<'_>, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = ReaderBuilder::new();
    let reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(whole.text.as_bytes());
    let rows = reader.into_records().map_while(Result::ok).map(move |record| row(whole, &record));
    rows.filter(|row| row.split_first().is_some_and(|(first, rest)| !is_remark(first, rest)))
}

fn row<'a>(whole: Piece<'a>, record: &StringRecord) -> Row<'a> {
    let text = whole.text;
    let after_last =
        text.floor_char_boundary(record.position().map_or(0, |position| position.byte() as usize));
    let mut start = text.len() - text[after_last..].trim_start_matches('\n').len();
    let cells = record.iter().enumerate().filter_map(|(column, value)| {
        // The reader tells where a row starts but not a cell, so the quotes that it took off are
        // counted back in.
        let quotes =
            if text[start..].starts_with('"') { 2 + value.matches('"').count() } else { 0 };
        let end = text.floor_char_boundary(start + value.len() + quotes);
        let at = whole.slice(start..end).trim();
        start = text.floor_char_boundary(end + 1);
        let is_blank =
            value.trim_matches(|sign: char| sign.is_whitespace() || "-:".contains(sign)).is_empty();
        (!is_blank).then(|| Cell { column, at, meaning: Meaning::of(value) })
    });
    cells.take(WIDEST + 1).collect()
}

/// A tag or a colour beside a card, such as `#key` or `#FF0000`, is a cell like any other.
fn is_remark(first: &Cell, rest: &[Cell]) -> bool {
    let is_tag = first.meaning == Meaning::Other
        && first
            .at
            .text
            .strip_prefix('#')
            .is_some_and(|tag| tag.starts_with(char::is_alphanumeric))
        && has_card(rest);
    first.column == 0
        && without_remark(first.at).text.is_empty()
        && heading(first).is_none()
        && !is_tag
}

fn has_card(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| matches!(cell.meaning, Meaning::Card(_) | Meaning::Suit(_)))
}

fn heading(cell: &Cell) -> Option<Heading> {
    Heading::of(cell.at.text)
}

fn known_headings(row: &Row) -> usize {
    row.iter().filter_map(heading).count()
}

fn is_header(row: &Row) -> bool {
    (row.len() > 1 || known_headings(row) > 0)
        && row.iter().all(|cell| cell.meaning == Meaning::Other)
}

/// Just below an unmistakable header, or else at the first row with a card, or one numbered as that
/// is.
fn body_start(rows: &[Row]) -> Option<usize> {
    if let Some(header) =
        rows.iter().take(OPENING).position(|row| is_header(row) && known_headings(row) > 1)
    {
        return Some(header + 1);
    }

    let numbered_in =
        |row: &Row| row.iter().find(|cell| cell.meaning.is_number()).map(|cell| cell.column);
    let first = rows.iter().position(|row| row.len() > 1 && has_card(row))?;
    let numbers = numbered_in(&rows[first]);
    let belongs = |row: &&Row| {
        has_card(row) || (row.len() > 1 && numbers.is_some() && numbered_in(row) == numbers)
    };
    Some(first - rows[..first].iter().rev().take_while(belongs).count())
}

/// The rows above the body. Of the last, only what stands over the cards could be a misprinted one.
fn titles<'a>(whole: Piece<'a>, above: &[Row<'a>], layout: &Layout) -> Vec<Piece<'a>> {
    let Some((last, earlier)) = above.split_last() else { return Vec::new() };
    let text =
        |row: &Row| whole.slice(row[0].at.span().through(row[row.len() - 1].at.span()).bytes());
    let over_cards = last.iter().filter(|cell| last.len() == 1 || layout.has_cards_in(cell.column));
    earlier
        .iter()
        .map(text)
        .chain(over_cards.filter(|cell| heading(cell).is_none()).map(|cell| cell.at))
        .collect()
}

/// Whether the spare cells could be more of the stack: they hold cards, or the numbering goes on in
/// them. With no header and no numbers, a misprinted card is sign enough.
fn is_list(table: &Sheet, layout: &Layout, named_as_table: bool) -> bool {
    let is_bare = !layout.is_numbered() && !table.has_header();
    let is_words =
        |text: &str| text.contains(char::is_lowercase) && !text.contains(char::is_numeric);
    let could_be_cards = |cell: &Cell| match likeness(cell.at.text) {
        Likeness::Cards => true,
        _ if cell.meaning.number() == Some(table.height() as i64 + 1) => layout.is_numbered(),
        Likeness::Doubtful => is_bare && cell.meaning == Meaning::Other && !is_words(cell.at.text),
        Likeness::Mention | Likeness::Prose => false,
    };
    (is_bare && !named_as_table && layout.is_one_column())
        || table.unheaded_spare_cells(layout).any(could_be_cards)
}

fn swallows_rows(cell: &Cell, separator: u8) -> bool {
    cell.at.text.lines().skip(1).any(|line| {
        let meanings = line.split(char::from(separator)).map(Meaning::of).collect_vec();
        meanings.iter().any(|meaning| {
            meaning.is_card() || (meanings.len() > 1 && matches!(meaning, Meaning::Suit(_)))
        })
    })
}
