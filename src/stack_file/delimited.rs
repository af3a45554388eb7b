//! CSV and its kin: finds the separator, the header and the rows.

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::listing::CardList;
use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::Meaning;
use super::table::{Cell, Heading, Layout, Row, Sheet, WIDEST};
use super::{list, names};
use crate::diagnostic::Diagnostic;

/// The rows that are searched for the separator and the header.
const OPENING: usize = 100;

/// There is no result where the text is no table, or has no named stacks and one is `wanted`.
pub(super) fn read<'a>(
    whole: Piece<'a>,
    named_as_table: bool,
    wanted: Option<&str>,
) -> Option<Result<CardList<'a>, Diagnostic>> {
    let separator = separator(whole)?;
    let mut rows = rows(whole, separator).collect_vec();
    if rows.iter().flatten().any(|cell| cell.column >= WIDEST) {
        return None;
    }
    let above = rows.drain(..body_start(&rows)?).collect_vec();
    let header = above.last().filter(|row| is_header(row)).map_or(&[][..], Vec::as_slice);
    let headings = header.iter().map(|cell| (cell.column, heading(cell))).collect_vec();
    let mut table = Sheet::new(&headings, rows);
    let stacks = table.stacks(header, wanted.is_some());
    let several = match names::choose(&stacks, wanted, whole) {
        Ok(part) if wanted.is_some() => {
            table = Sheet::new(&headings, table.rows_of(part, &stacks));
            None
        }
        Err(error) if wanted.is_some() => return stacks.first().map(|_| Err(error)),
        choice => choice.err().filter(|_| stacks.len() > 1),
    };
    let layout = match table.layout()? {
        Ok(layout) => layout,
        Err(error) => return Some(Err(table.odd_cell().or(several).unwrap_or(error))),
    };
    if wanted.is_none() && is_list(&table, &layout, named_as_table) {
        return None;
    }
    if let Some(cell) = table.rows.iter().flatten().find(|cell| swallows_rows(cell, separator)) {
        let message = "a quotation mark takes in the rows below it";
        let help = "close the quotation in its own row, or take the mark out";
        return Some(Err(cell.at.slice(0..1).error(message, "opened here", help)));
    }
    let listing = match table.read(&layout) {
        Ok(listing) => CardList { titles: titles(&above, &layout), ..listing },
        Err(error) if table.has_header() => return Some(Err(error)),
        // Tabs that only line a list up make ragged columns.
        Err(error) => {
            let is_whole = |list: &CardList| list.entries.len() >= table.rows.len();
            return Some(list::read(whole).ok().filter(is_whole).ok_or(error));
        }
    };
    // Rows with different names are one stack only if one numbering runs through them.
    let is_one = listing.positions.iter().unique_by(|at| at.0).count() == listing.entries.len();
    Some(several.filter(|_| stacks[0].1.name.is_some() && !is_one).map_or(Ok(listing), Err))
}

pub(super) fn has_header(whole: Piece) -> bool {
    let Some(separator) = separator(whole) else { return false };
    let rows = rows(whole, separator).take(OPENING).collect_vec();
    let above = body_start(&rows).and_then(|start| rows[..start].last());
    above.is_some_and(is_header) || rows.iter().any(|row| is_header(row) && known_headings(row) > 0)
}

/// The separator that sets the most cards, numbers and column names in cells of their own.
fn separator(whole: Piece) -> Option<u8> {
    const LONGEST_ROW: usize = 1 << 20;
    if whole.lines().any(|line| line.text.len() > LONGEST_ROW) {
        return None;
    }
    let first = whole.text.lines().next()?.trim_matches('"');
    if let Some(&[declared]) = first.strip_prefix("sep=").map(str::as_bytes) {
        return Some(declared);
    }
    let sense = |separator| {
        let cells = rows(whole, separator).take(OPENING).flatten();
        cells.filter(|cell| cell.meaning != Meaning::Other || heading(cell).is_some()).count()
    };
    let scores = [b',', b'|', b';', b'\t'].map(|separator| (sense(separator), separator));
    let (score, best) = scores.into_iter().max_by_key(|&(score, _)| score)?;
    (score > 0).then_some(best)
}

/// The rows that hold something other than a remark.
fn rows(whole: Piece<'_>, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let reader = builder.from_reader(whole.text.as_bytes());
    let rows = whole
        .budgeted(reader.into_records())
        .map_while(Result::ok)
        .map(move |record| row(whole, &record));
    rows.filter(|row| row.split_first().is_some_and(|(first, rest)| !is_remark(first, rest)))
}

fn row<'a>(whole: Piece<'a>, record: &StringRecord) -> Row<'a> {
    let text = whole.text;
    let byte = record.position().map_or(0, |position| position.byte() as usize);
    let mut start =
        text.len() - text[text.floor_char_boundary(byte)..].trim_start_matches('\n').len();
    let cells = record.iter().enumerate().filter_map(|(column, value)| {
        // The reader tells where a row starts but not a cell, so the quotes that it took off are
        // counted back in.
        let quotes =
            if text[start..].starts_with('"') { 2 + value.matches('"').count() } else { 0 };
        let end = text.floor_char_boundary(start + value.len() + quotes);
        let at = whole.slice(start..end).trim();
        start = text.floor_char_boundary(end + 1);
        let is_filled = value.contains(|sign: char| !sign.is_whitespace() && !"-:".contains(sign));
        is_filled.then(|| Cell { column, at, meaning: Meaning::of(value) })
    });
    cells.take(WIDEST + 1).collect()
}

/// A tag or a colour beside a card, such as `#key` or `#FF0000`, is a cell like any other.
fn is_remark(first: &Cell, rest: &[Cell]) -> bool {
    let tag = first.at.text.strip_prefix('#').filter(|tag| tag.starts_with(char::is_alphanumeric));
    let is_tag = tag.is_some() && first.meaning == Meaning::Other && has_card(rest);
    let is_marked = first.column == 0 && without_remark(first.at).text.is_empty();
    is_marked && heading(first).is_none() && !is_tag
}

fn has_card(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.meaning.is_card_or_suit())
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
    let is_unmistakable = |row: &Row| is_header(row) && known_headings(row) > 1;
    if let Some(header) = rows.iter().take(OPENING).position(is_unmistakable) {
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
fn titles<'a>(above: &[Row<'a>], layout: &Layout) -> Vec<Piece<'a>> {
    let Some((last, earlier)) = above.split_last() else { return Vec::new() };
    let over_cards = last.iter().filter(|cell| last.len() == 1 || layout.has_cards_in(cell.column));
    let unknown = over_cards.filter(|cell| heading(cell).is_none()).map(|cell| cell.at);
    earlier.iter().map(|row| row[0].at.through(row[row.len() - 1].at)).chain(unknown).collect()
}

/// Whether the spare cells could be more of the stack: they hold cards, or the numbering goes on in
/// them. With no header and no numbers, a misprinted card is sign enough.
fn is_list(table: &Sheet, layout: &Layout, named_as_table: bool) -> bool {
    let is_numbered = !layout.positions.is_empty();
    let is_bare = !is_numbered && !table.has_header();
    let is_words =
        |text: &str| text.contains(char::is_lowercase) && !text.contains(char::is_numeric);
    let could_be_cards = |cell: &Cell| match likeness(cell.at) {
        Likeness::Cards => true,
        _ if cell.meaning.number() == Some(table.rows.len() as i64 + 1) => is_numbered,
        Likeness::Doubtful => is_bare && cell.meaning == Meaning::Other && !is_words(cell.at.text),
        Likeness::Mention | Likeness::Prose => false,
    };
    let is_spare = |at: &&Cell| !table.columns[at.column].is_headed && !layout.uses(at.column);
    (is_bare && !named_as_table && layout.is_one_column())
        || table.rows.iter().flatten().filter(is_spare).any(could_be_cards)
}

fn swallows_rows(cell: &Cell, separator: u8) -> bool {
    cell.at.lines().skip(1).any(|line| {
        let cells =
            line.text.split(char::from(separator)).take(WIDEST).map(Meaning::of).collect_vec();
        let is_split_card = |cell: &Meaning| cells.len() > 1 && matches!(cell, Meaning::Suit(_));
        cells.iter().any(|cell| cell.is_card() || is_split_card(cell))
    })
}
