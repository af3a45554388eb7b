//! What the drivers find out, as plain data for the reports.

mod column;
mod moment;
mod odds;
mod performance;
mod proof;
mod solution;
mod staging;
mod stats;

pub(crate) use column::Column;
pub(crate) use moment::{Moment, MomentKind, Viewer};
pub(crate) use odds::{Chance, Mean, Odds, OddsRow, OddsTable, Pooling};
pub(crate) use performance::{
    Choice, ChoiceKind, Decided, Happening, Performance, Round, Shown, Sight, SightKind, Step,
};
pub(crate) use proof::{
    ClaimVerdict, Counterexample, Coverage, Covered, Crib, CribAnswer, CribRow, LookAlike,
    LookAlikes, Proof, Sample, Scope, Witness,
};
pub(crate) use solution::{Prospect, RuleRow, RuleTable, Solution, Solutions, SoughtStack};
pub(crate) use staging::Staging;
pub(crate) use stats::Stats;

/// How a run or a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Every claim holds and every move can be done, in every performance.
    Proved,
    /// The random performances that were tried showed nothing wrong. This is no proof.
    Sampled,
    /// A claim is false, or some performance can't go on.
    Refuted,
    /// The one performance that was run went well.
    Passed,
    /// The one performance that was run met a false claim, or could not go on.
    Failed,
    /// The script or the call is wrong.
    Error,
    /// Time or memory ran out first.
    Undecided,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Sampled => "sampled",
            Self::Refuted => "refuted",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "error",
            Self::Undecided => "undecided",
        }
    }
}
