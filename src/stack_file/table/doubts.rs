//! Reads a sheet, and warns where its spare columns tell another story than those that were read.

use itertools::Itertools;

use super::column::Column;
use super::heading::Heading::{Card, Count, Note, Position, Rank, Stack, Suit, Tally, Value};
use super::sheet::{Cell, Layout, Sheet, cell, entry};
use crate::diagnostic::Diagnostic;
use crate::stack_file::listing::CardList;
use crate::stack_file::spelling::Meaning;

const HELP: &str = "head the column `Position` if it gives the order, `Copies` if it tells how \
                    many of each card there are, and else `Note`";

impl<'a> Sheet<'a> {
    pub(crate) fn read(&self, layout: &Layout) -> Result<CardList<'a>, Diagnostic> {
        let order = self.sorted_by_stranger(layout).or_else(|| self.numbering_passed_over(layout));
        let doubt = order.or_else(|| self.copies_passed_over(layout));
        let warnings = doubt.into_iter().chain(self.disagreement(layout)).collect();
        Ok(CardList { warnings, ..self.cards(layout)? })
    }

    /// The rows are put in order by a column whose name doesn't say that it gives the order.
    fn sorted_by_stranger(&self, layout: &Layout) -> Option<Diagnostic> {
        let &[index] = &layout.positions[..] else { return None };
        let column = &self.columns[index];
        let is_named = matches!(column.heading, Some(Position | Stack | Count));
        let is_stranger =
            column.is(Tally) || column.is_headed && !is_named && !column.numbers().is_sorted();
        let top = self.top(index).filter(|_| is_stranger)?;
        Some(top.warning("these numbers were taken for the cards' positions", "this column", HELP))
    }

    /// The rows have given the order, and a spare column could give another.
    fn numbering_passed_over(&self, layout: &Layout) -> Option<Diagnostic> {
        let is_another_order = |&index: &usize| {
            let column = &self.columns[index];
            let is_named_for_values = column.is(Value) || column.is(Rank);
            let is_explained = column.is(Note)
                || layout.uses(index)
                || (is_named_for_values && self.holds_values(index, layout));
            !is_explained && !column.numbers().is_sorted() && self.numbers_the_rows(index)
        };
        let follows_the_rows =
            layout.positions.iter().all(|&index| self.columns[index].numbers().is_sorted());
        let rival = (0..self.columns.len()).find(is_another_order).filter(|_| follows_the_rows)?;
        let message = "these numbers were not taken for the cards' positions";
        Some(self.top(rival)?.warning(message, "this column", HELP))
    }

    /// A spare column of small numbers, with no name or a doubtful one, could count copies.
    fn copies_passed_over(&self, layout: &Layout) -> Option<Diagnostic> {
        let could_count = |&index: &usize| {
            let column = &self.columns[index];
            let is_small = |meaning: &Meaning| matches!(meaning, Meaning::Number(1..=9));
            let is_unknown = column.heading.is_none() && layout.positions.is_empty();
            (column.is(Tally) || is_unknown && column.meanings.iter().all(is_small))
                && column.numbers().any(|number| number > 1)
                && !layout.uses(index)
                && !self.holds_values(index, layout)
        };
        let top = self.top((0..self.columns.len()).find(could_count)?)?;
        Some(top.warning(
            "each card was laid once, whatever these numbers say",
            "this column",
            HELP,
        ))
    }

    /// What keeps two columns from naming the same cards, if that is a misprint or a single row.
    pub(crate) fn odd_cell(&self) -> Option<Diagnostic> {
        let [first, second, ..] = self.columns_where(Column::holds_cards)[..] else { return None };
        let pairs = self.rows.iter().filter_map(|row| cell(row, first).zip(cell(row, second)));
        let unlike = pairs.filter(|(one, other)| one.meaning != other.meaning).collect_vec();
        let misprint =
            unlike.iter().flat_map(|&(one, other)| [one, other]).find(|it| !it.meaning.is_card());
        match unlike[..] {
            _ if let Some(Cell { at, meaning, .. }) = misprint => Some(meaning.no_card(at)),
            [(one, other)] if self.rows.len() > 2 => {
                let message = format!("{} doesn't fit {}", other.at.quoted(), one.at.quoted());
                let help = "correct one of the two, or head one of the columns `Note`";
                Some(other.at.error(message, "this", help).label(one.at.span(), "and this"))
            }
            _ => None,
        }
    }

    /// A spare column named for the card, its rank or its suit gives another than was read.
    fn disagreement(&self, layout: &Layout) -> Option<Diagnostic> {
        let &[cards] = &layout.cards[..] else { return None };
        let spare = self.columns_where(|column| matches!(column.heading, Some(Card | Rank | Suit)));
        let spare = spare.into_iter().filter(|&index| !layout.uses(index)).collect_vec();
        let (card, other) =
            self.rows.iter().cartesian_product(spare).find_map(|(row, column)| {
                let (card, other) = (entry(row, cards).ok()??, cell(row, column)?);
                let (value, suit) = (card.face.value(), card.face.suit()?);
                let agrees = match other.meaning {
                    Meaning::Number(14) => value == 1,
                    Meaning::Rank(rank) | Meaning::Number(rank) => rank == value,
                    Meaning::Suit(named) => named == suit,
                    Meaning::Card(face) => face == card.face || (other.is_ace() && value == 1),
                    Meaning::Other => true,
                };
                (!agrees).then_some((card, other.at))
            })?;
        let message = format!("{} doesn't fit the {}", other.quoted(), card.face.name());
        let help = "correct one of the two, or head this column `Note`";
        Some(other.warning(message, "passed over", help).label(card.at.span(), "read"))
    }
}
