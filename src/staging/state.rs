//! What the performer knows at one point of a routine.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::knowledge::{Knowledge, Pile, Piles, Secret};
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    /// No performance gets here.
    pub(super) is_unreachable: bool,
    /// Those in scope, by the spans of their definitions, the oldest first.
    pub(super) variables: IndexMap<Span, Knowledge, FxBuildHasher>,
    pub(super) table: Table,
    /// Since the routine was called, the tracked cards may have been lost.
    pub(super) lost: Option<Secret>,
    /// Whether the innermost loop has been left by now is a secret, and the same of the routine.
    pub(super) may_have_broken: Option<Secret>,
    pub(super) may_have_returned: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Table {
    /// The piles whose sizes are secret.
    pub(super) hidden: BTreeMap<Pile, Secret>,
    /// How many numbered piles there are.
    pub(super) pile_count: Option<Secret>,
    /// Where a `pickup` may put the cards.
    pub(super) gathering: Piles,
    /// The spectator has moved cards in the latest stretch of `spectator secretly`.
    pub(super) unseen: Option<Secret>,
}

impl Default for Table {
    fn default() -> Self {
        let (hidden, pile_count, unseen) = Default::default();
        Self { hidden, pile_count, gathering: [Pile::DECK].into(), unseen }
    }
}

impl Table {
    pub(super) fn hidden_size(&self, piles: &Piles) -> Option<Secret> {
        piles.iter().find_map(|pile| self.hidden.get(pile).copied())
    }

    fn join(&mut self, other: &Self) {
        for (&pile, &secret) in &other.hidden {
            self.hidden.entry(pile).or_insert(secret);
        }
        self.pile_count = self.pile_count.or(other.pile_count);
        self.gathering.extend(&other.gathering);
        self.unseen = self.unseen.or(other.unseen);
    }
}

impl State {
    pub(super) fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    /// Where two ways meet. One that has left early still tells of the secret that it left by.
    pub(super) fn join(&mut self, other: &Self) {
        let may_have_broken = self.may_have_broken.or(other.may_have_broken);
        let may_have_returned = self.may_have_returned.or(other.may_have_returned);
        if self.is_unreachable {
            self.clone_from(other);
        } else if !other.is_unreachable {
            self.variables.truncate(other.variables.len());
            for (own, other) in self.variables.values_mut().zip(other.variables.values()) {
                *own = std::mem::take(own).join(other);
            }
            self.table.join(&other.table);
            self.lost = self.lost.or(other.lost);
        }
        (self.may_have_broken, self.may_have_returned) = (may_have_broken, may_have_returned);
    }

    pub(super) fn lose_tracked_cards(&mut self, why: Secret) {
        self.lost.get_or_insert(why);
        for value in self.variables.values_mut().filter(|value| value.has_cards) {
            value.secret.get_or_insert(why);
        }
    }
}
