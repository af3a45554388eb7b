//! The rows under their header, and reading the cards from them once the layout is known.

use itertools::Itertools;

use super::column::Column;
use super::layout::CardColumns;
use super::{Cell, Heading, Layout, Row};
use crate::cards::Face;
use crate::diagnostic::Diagnostic;
use crate::stack_file::entry::{ListedCard, Position};
use crate::stack_file::listing::CardList;
use crate::stack_file::numbering;
use crate::stack_file::piece::Piece;
use crate::stack_file::spelling::Meaning;

/// No table has more columns; a wider row is a list.
pub(in crate::stack_file) const WIDEST: usize = 256;

pub(in crate::stack_file) struct Sheet<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Row<'a>>,
}

impl<'a> Sheet<'a> {
    /// `header` has the columns with a name, and what each name means if that is known.
    pub(in crate::stack_file) fn new(
        header: impl IntoIterator<Item = (usize, Option<Heading>)>,
        rows: Vec<Row<'a>>,
    ) -> Self {
        let mut columns: Vec<Column> = (0..WIDEST).map(|_| Column::default()).collect();
        rows.iter().flatten().for_each(|cell| columns[cell.column].add(cell));
        let header: Vec<_> = header.into_iter().collect();
        // A line that leaves a column of cards unnamed is a title with a comma in it.
        let is_named = |index: usize| header.iter().any(|&(column, _)| column == index);
        if columns
            .iter()
            .enumerate()
            .all(|(index, column)| is_named(index) || !column.holds_cards())
        {
            for (index, heading) in header {
                (columns[index].is_headed, columns[index].heading) = (true, heading);
            }
        }
        Self { columns, rows }
    }

    pub(in crate::stack_file) fn has_header(&self) -> bool {
        self.columns.iter().any(|column| column.is_headed)
    }

    pub(in crate::stack_file) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(in crate::stack_file) fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.rows.iter().flatten()
    }

    /// The cells that `layout` passes over with no column name to say what they are.
    pub(in crate::stack_file) fn unheaded_spare_cells(
        &self,
        layout: &Layout,
    ) -> impl Iterator<Item = &Cell<'a>> {
        let is_used = |column| layout.has_cards_in(column) || layout.positions.contains(&column);
        self.cells()
            .filter(move |cell| !self.columns[cell.column].is_headed && !is_used(cell.column))
    }

    pub(in crate::stack_file) fn read(&self, layout: &Layout) -> Result<CardList<'a>, Diagnostic> {
        let mut listing = CardList::default();
        for row in &self.rows {
            for (group, &cards) in layout.cards.iter().enumerate() {
                let position = layout.positions.get(group).map(|&column| cell(row, column));
                match (entry(row, cards)?, position) {
                    (Some(entry), None) => listing.entries.push(entry),
                    (Some(entry), Some(Some(Cell { at, meaning, .. }))) => {
                        let number = meaning.number().ok_or_else(|| numbering::no_position(at))?;
                        listing.positions.push(Position { number, at });
                        listing.entries.push(entry);
                    }
                    (Some(entry), Some(None)) => return Err(numbering::unnumbered(entry.at)),
                    (None, Some(Some(number))) if number.meaning.is_number() => {
                        return Err(numbering::vacant(number.at));
                    }
                    (None, Some(Some(stray))) => return Err(numbering::no_position(stray.at)),
                    (None, Some(None)) => {}
                    (None, None) => return Err(no_card_in(row[0].at)),
                }
            }
        }
        listing
            .warnings
            .extend(self.sorted_by_stranger(layout).or_else(|| self.numbering_passed_over(layout)));
        Ok(listing)
    }

    /// Warns where the rows are put in order by a column whose name doesn't say that it gives the
    /// order.
    fn sorted_by_stranger(&self, layout: &Layout) -> Option<Diagnostic> {
        let &[index] = &layout.positions[..] else { return None };
        let column = &self.columns[index];
        if !column.is_headed
            || column.is(Heading::Position)
            || column.is(Heading::Count)
            || column.numbers().is_sorted()
        {
            return None;
        }
        let warning = self
            .top(index)?
            .warning("these numbers were taken for the cards' positions", "this column");
        Some(
            warning.help(
                "head the column `Position` if it gives the order, and `Note` if the rows do",
            ),
        )
    }

    /// Warns where the rows have given the order, and a spare column could give another.
    fn numbering_passed_over(&self, layout: &Layout) -> Option<Diagnostic> {
        let is_another_order = |&index: &usize| {
            let (column, numbers) = (&self.columns[index], self.columns[index].numbers());
            let sorted = numbers.clone().sorted().collect_vec();
            let is_named_for_values = column.is(Heading::Value) || column.is(Heading::Rank);
            let is_explained = column.is(Heading::Note)
                || layout.has_cards_in(index)
                || (is_named_for_values && self.holds_values(index, layout));
            !is_explained
                && sorted.len() == self.rows.len()
                && sorted.array_windows().all(|[a, b]| b.abs_diff(*a) == 1)
                && !numbers.is_sorted()
        };
        let follows_the_rows =
            layout.positions.iter().all(|&index| self.columns[index].numbers().is_sorted());
        let rival = (0..self.columns.len()).find(is_another_order).filter(|_| follows_the_rows)?;
        let warning = self
            .top(rival)?
            .warning("these numbers were not taken for the cards' positions", "this column");
        Some(
            warning.help(
                "head the column `Position` if it gives the order, and `Note` if the rows do",
            ),
        )
    }

    pub(super) fn top(&self, column: usize) -> Option<Piece<'a>> {
        self.rows.iter().find_map(|row| cell(row, column)).map(|cell| cell.at)
    }

    pub(super) fn faces(&self, cards: CardColumns) -> Vec<Option<Face>> {
        self.rows.iter().map(|row| Some(entry(row, cards).ok()??.face)).collect()
    }
}

pub(in crate::stack_file) fn no_card_in(row: Piece) -> Diagnostic {
    row.error("a row of the stack has no card", "this row")
        .help("fill in the card, or take the row out")
}

fn cell<'a>(row: &Row<'a>, column: usize) -> Option<Cell<'a>> {
    row.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| row[index])
}

fn entry<'a>(row: &Row<'a>, cards: CardColumns) -> Result<Option<ListedCard<'a>>, Diagnostic> {
    let [first, second] = cards.columns().map(|column| cell(row, column));
    let Some(Cell { at, meaning, .. }) = first.or(second) else { return Ok(None) };
    let face = match (cards, first, second) {
        (CardColumns::Whole(_), ..) => meaning.face(at)?,
        _ if meaning == Meaning::Card(Face::JOKER) => Face::JOKER,
        (_, Some(rank), Some(suit)) => joined(rank, suit)?,
        _ => return Err(meaning.no_card(at)),
    };
    Ok(Some(ListedCard { face, at }))
}

fn joined(rank: Cell, suit: Cell) -> Result<Face, Diagnostic> {
    let misfit = |cell: Cell, kind: &str, help: &str| {
        cell.at
            .error(
                format!("{} is not a {kind}", cell.at.quoted()),
                &format!("a {kind} belongs here"),
            )
            .help(help)
    };
    let Meaning::Suit(named) = suit.meaning else {
        return Err(misfit(suit, "suit", "write a suit as `C`, `♣` or `Clubs`"));
    };
    let value =
        if let Meaning::Rank(value) = rank.meaning { Some(value) } else { rank.meaning.number() };
    let face = value.and_then(|value| Face::playing(value, named));
    face.ok_or_else(|| misfit(rank, "rank", "write a rank as `Q`, `Queen` or `12`"))
}
