//! The columns of a sheet.

use itertools::Itertools;

use super::heading::Heading;
use crate::stack_file::spelling::Meaning;

/// A column's name and its filled cells. Most cells decide what it holds, so that a misprint is
/// blamed on its own.
#[derive(Default)]
pub(crate) struct Column {
    pub(crate) is_headed: bool,
    pub(super) heading: Option<Heading>,
    pub(super) meanings: Vec<Meaning>,
}

impl Column {
    pub(super) fn is(&self, heading: Heading) -> bool {
        self.heading == Some(heading) && !self.meanings.is_empty()
    }

    fn mostly(&self, holds: impl Fn(Meaning) -> bool) -> bool {
        let count = self.meanings.iter().filter(|&&meaning| holds(meaning)).count();
        self.heading != Some(Heading::Note) && count > 0 && count * 2 >= self.meanings.len()
    }

    pub(super) fn holds_cards(&self) -> bool {
        self.mostly(Meaning::is_card)
    }

    pub(super) fn holds_suits(&self) -> bool {
        self.mostly(|meaning| matches!(meaning, Meaning::Suit(_)))
    }

    pub(super) fn holds_ranks(&self) -> bool {
        self.mostly(|meaning| matches!(meaning, Meaning::Rank(_) | Meaning::Number(1..=13)))
    }

    pub(super) fn has_lettered_ranks(&self) -> bool {
        self.meanings.iter().any(|meaning| matches!(meaning, Meaning::Rank(_)))
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> + Clone {
        self.meanings.iter().filter_map(|meaning| meaning.number())
    }

    /// Whether the cells are mostly different numbers, none above `highest`.
    pub(super) fn counts_up_to(&self, highest: usize) -> bool {
        let fits = |&number: &i64| usize::try_from(number).is_ok_and(|number| number <= highest);
        let different = self.numbers().filter(fits).unique().count();
        self.mostly(Meaning::is_number) && different * 3 >= self.meanings.len() * 2
    }
}
