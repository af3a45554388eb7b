//! The performer's decisions on the spot: the answers to `decide`.

use std::collections::BTreeMap;

use crate::compile::Pc;
use crate::symbolic::Plain;

/// All that the performer knows at a `decide`: which statement it is, and its clues' values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Situation {
    pub(crate) decide: Pc,
    pub(crate) clues: Box<[Plain]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    /// The index in the statement's list, from 0.
    pub(crate) rows: BTreeMap<Situation, usize>,
    /// It is still being sought, so each `decide` is a fork: one way where the rule has a row, and
    /// else a way for each entry. A closed rule never forks, and without a row takes the first.
    pub(crate) is_open: bool,
}

impl Rule {
    pub(crate) fn empty() -> &'static Self {
        static EMPTY: Rule = Rule { rows: BTreeMap::new(), is_open: false };
        &EMPTY
    }

    pub(crate) fn opened(&self) -> Self {
        Self { rows: self.rows.clone(), is_open: true }
    }

    /// The index that a way of a situation's fork stands for. A closed rule's only way is 0.
    pub(crate) fn index(&self, situation: &Situation, way: usize) -> usize {
        self.rows.get(situation).copied().unwrap_or(way)
    }
}
