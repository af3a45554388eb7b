//! Checking a script as it grows, each new piece by itself.

use rpds::{HashTrieMap, HashTrieSet};

use super::checker::Checker;
use super::knowledge::{Knowledge, Piles};
use super::report::Errors;
use super::state::State;
use crate::base::budget::Budget;
use crate::diagnostic::{Sources, Span};
use crate::outcome::Staging;
use crate::resolve::{Body, Resolution};

/// What the performer knows at the end of the script so far. It is cheap to copy.
#[derive(Clone, Default)]
pub(crate) struct Resumption {
    /// Without the variables.
    state: State,
    own_piles: Piles,
    variables: HashTrieMap<Span, Knowledge>,
    /// The variables that a shuffle may make secret, though it doesn't name them.
    tracked: HashTrieSet<Span>,
}

impl Resumption {
    /// Goes on through the body from its statement `first`. `named` are the definitions of the
    /// earlier variables that it uses, and the piles must be numbered as before. `None` if the
    /// performer needs to know more.
    pub(crate) fn after(
        &self,
        resolution: &Resolution,
        first: usize,
        named: impl Iterator<Item = Span>,
        sources: &Sources,
        budget: &Budget,
    ) -> Option<(Self, Staging)> {
        let Body::Script(body) = resolution.routines[0].body else { return None };
        let variables = named.map(|it| Some((it, self.variables.get(&it)?.clone())));
        let start = State { variables: variables.collect::<Option<_>>()?, ..self.state.clone() };
        let mut errors = Errors::default();
        let mut checker = Checker::new(resolution, sources, budget, &mut errors);
        checker.own_piles.clone_from(&self.own_piles);
        checker.entry(0, &start, &body[first..]);
        let Checker { mut state, own_piles, staging, .. } = checker;
        errors.finish().ok().filter(|()| budget.exhausted().is_none())?;

        let (mut variables, mut tracked) = (self.variables.clone(), self.tracked.clone());
        if let Some(why) = state.lost.take() {
            for &lost in &std::mem::take(&mut tracked) {
                variables.insert_mut(lost, self.variables[&lost].clone().tainted(Some(why)));
            }
        }
        for (defined, value) in std::mem::take(&mut state.variables) {
            match value.has_cards {
                true => tracked.insert_mut(defined),
                false => _ = tracked.remove_mut(&defined),
            }
            variables.insert_mut(defined, value);
        }
        Some((Self { state, own_piles, variables, tracked }, staging))
    }
}
