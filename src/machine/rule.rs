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

/// What a `decide` does where the rule has no row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Otherwise {
    /// It takes the first entry.
    #[default]
    First,
    /// It stops the machine, since the rule is only partial.
    Stop,
    /// It is a fork with a way for each entry, and the rule is *open*. Where there is a row, it is
    /// a fork with one way.
    Fork,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    /// The index in the statement's list, from 0.
    pub(crate) rows: BTreeMap<Situation, usize>,
    pub(crate) otherwise: Otherwise,
}

impl Rule {
    pub(crate) const EMPTY: &Self = &Self { rows: BTreeMap::new(), otherwise: Otherwise::First };

    /// One that stops at every `decide`.
    pub(crate) const PARTIAL: &Self = &Self { rows: BTreeMap::new(), otherwise: Otherwise::Stop };

    pub(crate) fn with(&self, otherwise: Otherwise) -> Self {
        Self { rows: self.rows.clone(), otherwise }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.otherwise == Otherwise::Fork
    }

    /// The index that a way of a situation's fork stands for. A closed rule's only way is 0.
    pub(crate) fn index(&self, situation: &Situation, way: usize) -> usize {
        self.rows.get(situation).copied().unwrap_or(way)
    }
}
