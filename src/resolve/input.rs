//! The parsed texts that make up a script.

use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};

use crate::base::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{Expr, Statement, Tree};

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    /// The script first, then the files that it uses.
    pub(crate) units: &'a [Unit],
    pub(crate) library: &'a [Deferred],
    pub(crate) settings: &'a IndexMap<String, Setting>,
    /// Names that are piles whether or not cards are sent there.
    pub(crate) piles: &'a [String],
    pub(crate) budget: &'a Budget,
}

/// One parsed file.
#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) tree: Tree,
    /// The units that it names with `use`.
    pub(crate) uses: Vec<usize>,
    /// It belongs to the library, and sees the library's private names.
    pub(crate) in_library: bool,
}

/// A constant, function or move that is not parsed until it is named.
pub(crate) struct Deferred {
    pub(crate) name: String,
    pub(crate) is_constant: bool,
    pub(crate) statement: LazyLock<Statement, Box<dyn FnOnce() -> Statement + Send>>,
}

/// The value of a `--set`.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) text: String,
    pub(crate) parsed: Result<Expr, Vec<Diagnostic>>,
}

/// A unit and all that it uses, however indirectly: the nearest first, and of those the last named.
pub(super) fn visible_units(unit: usize, units: &[Unit]) -> IndexSet<usize> {
    let mut visible = IndexSet::from([unit]);
    let mut next = 0;
    while let Some(&unit) = visible.get_index(next) {
        visible.extend(units[unit].uses.iter().rev());
        next += 1;
    }
    visible
}
