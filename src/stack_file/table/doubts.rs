//! Reads a sheet, and warns where its spare columns tell another story than those that were read.

use itertools::Itertools;

use super::heading::Heading::{Card, Count, Note, Position, Rank, Stack, Suit, Value};
use super::sheet::{Layout, Sheet, cell, entry};
use crate::diagnostic::Diagnostic;
use crate::stack_file::listing::CardList;
use crate::stack_file::spelling::Meaning;

const HELP: &str = "head the column `Position` if it gives the order, and `Note` if the rows do";

impl<'a> Sheet<'a> {
    pub(crate) fn read(&self, layout: &Layout) -> Result<CardList<'a>, Diagnostic> {
        let order = self.sorted_by_stranger(layout).or_else(|| self.numbering_passed_over(layout));
        let warnings = order.into_iter().chain(self.disagreement(layout)).collect();
        Ok(CardList { warnings, ..self.cards(layout)? })
    }

    /// The rows are put in order by a column whose name doesn't say that it gives the order.
    fn sorted_by_stranger(&self, layout: &Layout) -> Option<Diagnostic> {
        let &[index] = &layout.positions[..] else { return None };
        let column = &self.columns[index];
        let is_named = matches!(column.heading, Some(Position | Stack | Count));
        let is_stranger = column.is_headed && !is_named && !column.numbers().is_sorted();
        let top = self.top(index).filter(|_| is_stranger)?;
        Some(top.warning("these numbers were taken for the cards' positions", "this column", HELP))
    }

    /// The rows have given the order, and a spare column could give another.
    fn numbering_passed_over(&self, layout: &Layout) -> Option<Diagnostic> {
        let is_another_order = |&index: &usize| {
            let (column, numbers) = (&self.columns[index], self.columns[index].numbers());
            let sorted = numbers.clone().sorted().collect_vec();
            let is_named_for_values = column.is(Value) || column.is(Rank);
            let is_explained = column.is(Note)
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
        let message = "these numbers were not taken for the cards' positions";
        Some(self.top(rival)?.warning(message, "this column", HELP))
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
