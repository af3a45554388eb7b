//! What a `find` or a `decide` has found.

use dashu_ratio::RBig;

use super::Column;
use crate::cards::Printing;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Solutions {
    pub(crate) found: Vec<Solution>,
    /// Whether every candidate was tried, so that there are no others.
    pub(crate) complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Solution {
    /// Each `find`'s name, or `stack`, with its value as text. No name stands twice.
    pub(crate) values: Vec<(String, String)>,
    /// One for each `find stack`.
    pub(crate) stacks: Vec<SoughtStack>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SoughtStack {
    /// Its name among the solution's values.
    pub(crate) name: String,
    pub(crate) cards: Vec<Printing>,
    /// The places, from 1, whose cards may be exchanged at will.
    pub(crate) free: Vec<usize>,
}

/// The rule of one `decide`, as far as some performance uses it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RuleTable {
    pub(crate) span: Span,
    /// The statement's variable.
    pub(crate) name: String,
    /// They list the values of all the rules whose clues are written alike.
    pub(crate) clues: Vec<Column>,
    /// In the order of the clues' values.
    pub(crate) rows: Vec<RuleRow>,
    /// The script's `best` is of an average, and not of odds.
    pub(crate) is_for_an_average: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RuleRow {
    /// For each clue, an index into its values.
    pub(crate) values: Vec<usize>,
    /// In the statement's list, from 1.
    pub(crate) position: usize,
    /// What stands there, unless that differs from one performance to another.
    pub(crate) entry: Option<String>,
    /// If a `best` comes after it, and the search for this got through.
    pub(crate) prospect: Option<Prospect>,
}

/// What the script's `best` comes to in the performances that use a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prospect {
    /// A chance or a mean.
    pub(crate) value: RBig,
    /// How often a performance is expected to use the row.
    pub(crate) uses: RBig,
}
