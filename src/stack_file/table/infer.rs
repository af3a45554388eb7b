//! Infers the layout of a sheet. The names of its columns decide before their contents do.

use itertools::Itertools;

use super::column::Column;
use super::heading::Heading::{
    Card, Copies, Count, Position, Rank, Row, Stack, Suit, Tally, Value,
};
use super::sheet::{Layout, Pair, Sheet, no_card_in};
use crate::cards::Face;
use crate::diagnostic::Diagnostic;
use crate::stack_file::suspects;

impl Sheet<'_> {
    /// There is none where the rows hold no cards, or are only the lines of a list.
    pub(crate) fn layout(&self) -> Option<Result<Layout, Diagnostic>> {
        let Some(cards) = self.card_columns() else {
            // Read as a list, the positions beside an empty column of cards would be taken for
            // numbered cards.
            let has_no_cards = self.columns.iter().any(|column| column.heading == Some(Card));
            return Some(Err(no_card_in(self.rows.first().filter(|_| has_no_cards)?[0].at)));
        };
        let mut layout = Layout { cards, positions: Vec::new(), copies: Vec::new() };
        layout.positions = self.position_columns(&layout);
        if layout.cards.len() != layout.positions.len() {
            let (cards, positions) = (layout.cards.clone(), layout.positions.into_iter());
            layout.positions = positions.unique_by(|&column| self.steps(column)).collect();
            if self.has_header() {
                layout.cards = cards.into_iter().unique_by(|&cards| self.faces(cards)).collect();
            }
        }
        let is_tally = |it: &Column| it.is(Tally) && layout.positions.is_empty();
        layout.copies = self.columns_where(|column| column.is(Copies) || is_tally(column));
        match (&layout.cards[..], &layout.positions[..]) {
            _ if !self.has_header() && self.rows.len() < 2 => None,
            ([_], []) => Some(Ok(layout)),
            (cards, positions) if cards.len() == positions.len() => Some(Ok(layout)),
            ([_], &[first, second, ..]) => Some(Err(self.rival_numberings(first, second)?)),
            (&[[first, _], [second, _], ..], _) if self.has_header() => {
                Some(Err(suspects::side_by_side(self.top(first)?, self.top(second)?)))
            }
            _ => None,
        }
    }

    pub(super) fn columns_where(&self, test: impl Fn(&Column) -> bool) -> Vec<usize> {
        self.columns.iter().positions(test).collect()
    }

    fn card_columns(&self) -> Option<Vec<Pair>> {
        let whole = |test: fn(&Column) -> bool| {
            self.columns_where(test).into_iter().map(|column| [column; 2]).collect_vec()
        };
        let split = |test: fn(&Column) -> bool| self.with_ranks(&self.columns_where(test));
        let choices = [
            whole(|column| column.is(Card) && column.holds_cards()),
            split(|column| column.is(Suit)),
            whole(Column::holds_cards),
            split(Column::holds_suits),
            whole(|column| column.is(Card)),
        ];
        choices.into_iter().find(|choice| !choice.is_empty())
    }

    /// Pairs each column of suits with its column of ranks.
    fn with_ranks(&self, suits: &[usize]) -> Vec<Pair> {
        if let &[suit] = suits {
            return Vec::from_iter(self.rank_column(suit).map(|rank| [rank, suit]));
        }
        let beside = |suit: usize, side| {
            let rank = suit.checked_add_signed(side)?;
            self.columns.get(rank)?.holds_ranks().then_some([rank, suit])
        };
        let all_beside =
            |side| suits.iter().map(|&suit| beside(suit, side)).collect::<Option<Vec<_>>>();
        all_beside(-1).or_else(|| all_beside(1)).unwrap_or_default()
    }

    fn rank_column(&self, suit: usize) -> Option<usize> {
        let signs = |index: usize| {
            let column = &self.columns[index];
            let is_named = [Rank, Card, Value].map(|heading| column.is(heading));
            let is_neighbour = index.abs_diff(suit) == 1 && !column.is(Position);
            let has_letters = column.has_lettered_ranks();
            let is_likely = has_letters || is_named.contains(&true) || is_neighbour;
            let is_no_numbering = !column.counts_up_to(self.rows.len());
            is_likely.then_some((has_letters, is_named, is_no_numbering, index < suit, index))
        };
        let ranks = self.columns_where(|it| it.holds_ranks() && !it.is(Copies) && !it.is(Tally));
        ranks.into_iter().filter_map(signs).max().map(|(.., index)| index)
    }

    fn position_columns(&self, layout: &Layout) -> Vec<usize> {
        let cards = self.rows.len() * layout.cards.len();
        let tests: [&dyn Fn(&Column) -> bool; 6] = [
            &|column| column.is(Position),
            &|column| column.is(Stack) && column.counts_up_to(cards),
            &|column| column.is(Count),
            &|column| !column.is(Value) && !column.is(Row) && column.counts_up_to(cards),
            &|column| column.is(Row) && column.counts_up_to(cards),
            &|column| !column.is_headed && column.counts_up_to(usize::MAX),
        ];
        let is_free = |&index: &usize| {
            let column = &self.columns[index];
            !layout.has_cards_in(index)
                && !column.is(Copies)
                && (!column.is(Tally)
                    || self.rows.len() > 2
                        && column.numbers().min() <= Some(1)
                        && self.numbers_the_rows(index))
                && (column.is(Position) || !self.holds_values(index, layout))
        };
        let free = |test| self.columns_where(test).into_iter().filter(is_free).collect_vec();
        tests.into_iter().map(free).find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// Whether a column's numbers are the values of the cards beside them, and not also those of
    /// the rows.
    pub(super) fn holds_values(&self, column: usize, layout: &Layout) -> bool {
        let &[cards] = &layout.cards[..] else { return false };
        let numbers = self.columns[column].numbers();
        let values = self.faces(cards).into_iter().map(|face| face.map(Face::value));
        !numbers.clone().is_sorted() && numbers.map(Some).eq(values)
    }

    /// Whether each row has a number of its own, with none left out between them.
    pub(super) fn numbers_the_rows(&self, column: usize) -> bool {
        self.steps(column).into_iter().sorted().eq(0..self.rows.len() as i64)
    }

    /// A numbering, wherever it starts.
    fn steps(&self, column: usize) -> Vec<i64> {
        let numbers = self.columns[column].numbers();
        let lowest = numbers.clone().min().unwrap_or(0);
        numbers.map(|number| number.saturating_sub(lowest)).collect()
    }

    fn rival_numberings(&self, first: usize, second: usize) -> Option<Diagnostic> {
        let help = "head the one that gives the order `Position`";
        let error =
            self.top(second)?.error("two columns number the cards differently", "or this?", help);
        Some(error.label(self.top(first)?.span(), "does this give the order?"))
    }
}
