//! Several stacks in one sheet: a column of cards for each, or a column that names each row's.

use itertools::Itertools;

use super::heading::Heading;
use super::sheet::{Cell, Row, Sheet, cell};
use crate::stack_file::names::{Named, is_called};

/// A column of cards, or the rows that have a name in a column.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    column: usize,
    pub(crate) name: Option<&'a str>,
}

impl<'a> Sheet<'a> {
    /// `Name` may as well head the names of cards, so it counts only where a stack `is_wanted`.
    pub(crate) fn stacks(&self, header: &[Cell<'a>], is_wanted: bool) -> Vec<Named<'a, Part<'a>>> {
        let part = |cell: &Cell<'a>, name| (vec![cell.at], Part { column: cell.column, name });
        for &Cell { column, at, .. } in header {
            let is_names =
                self.columns[column].is(Heading::Stack) || is_wanted && is_called(at, "name");
            let name = |row| cell(row, column).filter(|cell| is_names && cell.meaning.is_stray());
            if let Some(names) = self.rows.iter().map(name).collect::<Option<Vec<_>>>() {
                let names = names.iter().unique_by(|name| name.at.text);
                return names.map(|name| part(name, Some(name.at.text))).collect();
            }
        }
        let unknown = header.iter().filter(|head| Heading::of(head.at.text).is_none());
        let stacks = unknown.filter(|head| self.columns[head.column].holds_cards());
        stacks.map(|head| part(head, None)).collect()
    }

    pub(crate) fn rows_of(self, Part { column, name }: Part, all: &[Named<Part>]) -> Vec<Row<'a>> {
        let mut rows = self.rows;
        rows.retain(|row| name.is_none() || cell(row, column).map(|cell| cell.at.text) == name);
        // A gap in a column is a fault, but the column may end before the others.
        while rows.pop_if(|row| cell(row, column).is_none()).is_some() {}
        let is_kept = |own| own == column || all.iter().all(|(_, part)| part.column != own);
        rows.iter_mut().for_each(|row| row.retain(|cell| is_kept(cell.column)));
        rows.into_iter().filter(|row| !row.is_empty()).collect()
    }
}
