//! What the rows of a table are looked up by.

use std::fmt::Display;

use itertools::Itertools;

/// A clue of a rule, or a key of a table of odds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Column {
    /// Its source text.
    pub(crate) words: String,
    /// The values that it takes, in their order.
    pub(crate) values: Vec<String>,
}

impl Column {
    /// One column for each of the words, and each row as indexes into their values.
    pub(crate) fn index<'a, T: Ord + Display>(
        words: impl Iterator<Item = &'a str>,
        rows: &[&[T]],
    ) -> (Vec<Self>, Vec<Vec<usize>>) {
        let mut indexes = vec![Vec::new(); rows.len()];
        let column = |(place, words): (usize, &str)| {
            let values = rows.iter().map(|row| &row[place]).sorted().dedup().collect_vec();
            for (row, indexes) in rows.iter().zip(&mut indexes) {
                indexes.push(values.partition_point(|&value| *value < row[place]));
            }
            Self {
                words: words.to_owned(),
                values: values.iter().map(|it| it.to_string()).collect(),
            }
        };
        (words.enumerate().map(column).collect(), indexes)
    }

    pub(crate) fn value(&self, index: usize) -> &str {
        &self.values[index]
    }
}
