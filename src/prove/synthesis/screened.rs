//! What the screening of a candidate can come to.

use dashu_ratio::RBig;

use crate::compile::Pc;
use crate::machine::{Rule, Situation};
use crate::outcome::Proof;
use crate::prove::game::Solved;
use crate::prove::query::Need;

pub(super) enum Screening {
    Holds(Success),
    /// Some claim or move fails. `got_to` is the instruction of the routine's body at the failure.
    Broken {
        is_error: bool,
        got_to: Pc,
    },
    /// The plan has no answer for a `find`, or leaves open a place of a stack that matters.
    Needs(Need),
    /// Each position of this row is to be tried in a candidate of its own.
    Branches(OpenRow),
    /// The search can't go on: it is undecided, or has met an error.
    Stopped(Box<Proof>),
}

/// A row of the rule that has no position yet, and that some performance reaches under every rule.
/// `positions` is the length of the `decide`'s list there.
#[derive(Clone)]
pub(super) struct OpenRow {
    pub(super) situation: Situation,
    pub(super) positions: usize,
}

#[derive(Default)]
pub(super) struct Success {
    pub(super) rule: Rule,
    /// The value of the `best`, if there is one.
    pub(super) value: Option<RBig>,
    /// The game that the rule was found in, where a simpler one may be sought.
    pub(super) game: Option<Box<Solved>>,
}

impl Screening {
    /// With no failure to point at.
    pub(super) const BROKEN: Self = Self::Broken { is_error: false, got_to: Pc::MAX };
}
