//! Pile inference: which of the free names, those that nothing declares, are piles.
//!
//! A name is a pile if cards are sent there, or if it is passed to a parameter that cards are sent
//! to. That is reachability in a graph with an edge from each parameter to its arguments. In
//!
//! ```text
//! move steal(where) { take 1 to where }
//! steal(pocket)
//! ```
//!
//! `where` is a destination and has an edge to `pocket`, so `pocket` is a pile.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::resolution::RoutineId;
use crate::diagnostic::Span;
use crate::syntax::tree::StatementKind;

/// Something that a move may send cards to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Receiver<'a> {
    Name(&'a str),
    Parameter(RoutineId, usize),
}

#[derive(Default)]
pub(super) struct PileGraph<'a> {
    destinations: Vec<Receiver<'a>>,
    /// What each parameter is given.
    arguments: FxHashMap<Receiver<'a>, Vec<Receiver<'a>>>,
}

/// How one free name is used, for lints and for guessing what an unknown name was meant to be.
pub(super) struct Mentions<'a> {
    pub(super) first: Span,
    /// The statement whose last word the first mention is, if there is one.
    pub(super) ends: Option<&'a StatementKind>,
    /// Its first statement takes `for each` to be a loop over it.
    pub(super) is_walked_by_a_key: bool,
    pub(super) count: usize,
    pub(super) as_destination: usize,
    /// The variables that it could be a misspelling of.
    pub(super) neighbours: Vec<&'a str>,
}

impl<'a> PileGraph<'a> {
    pub(super) fn with_piles(names: &'a [String]) -> Self {
        let destinations = names.iter().map(|name| Receiver::Name(name)).collect();
        Self { destinations, ..Self::default() }
    }

    pub(super) fn add_destination(&mut self, destination: Receiver<'a>) {
        self.destinations.push(destination);
    }

    pub(super) fn add_argument(&mut self, parameter: Receiver<'a>, argument: Receiver<'a>) {
        self.arguments.entry(parameter).or_default().push(argument);
    }

    /// `deck`, then the others by name.
    pub(super) fn piles(mut self) -> IndexSet<&'a str> {
        let named = |receiver: &Receiver<'a>| match *receiver {
            Receiver::Name(name) => Some(name),
            Receiver::Parameter(..) => None,
        };
        let mut piles: IndexSet<&str> = self.destinations.iter().filter_map(named).collect();
        while let Some(receiver) = self.destinations.pop() {
            let arguments = self.arguments.remove(&receiver).unwrap_or_default();
            piles.extend(arguments.iter().filter_map(named));
            self.destinations.extend(arguments);
        }
        piles.sort_unstable();
        piles.shift_insert(0, "deck");
        piles
    }
}
