//! Unknown cards, and the questions that split them. Nothing here knows of instructions.
//!
//! A shuffle puts its cards in an [`Urn`] and leaves *draws* from it on the table. A draw stays
//! unknown until something is asked of it. The question sorts the urn's entries by their answer,
//! and each answer is one way of a [`Reveal`], with an exact probability.
//!
//! Shuffle A♠ A♥ 2♠ 2♥ and ask whether the top card is an ace. There are two ways, each 2 in 4.
//! In the first, the top card becomes a draw from an inner urn {A♠, A♥}, and the other three are
//! draws from {2♠, 2♥, one draw of the inner urn}. Nobody has said which ace it is, and unless the
//! script asks, nobody will.
//!
//! A value that depends on unknown cards is *lazy*: a [`Term`] is an *attribute* of one card,
//! and a [`Sum`] adds terms up. The [`Inquirer`] answers what it can without a fork, and otherwise
//! gives the [`Question`] that a driver must settle first.

mod algebra;
mod attribute;
mod cases;
mod census;
mod classes;
mod count_fork;
mod face_set;
mod forcing;
mod inquirer;
mod invariants;
mod lumping;
mod mixing;
mod pack;
mod plain;
mod plan;
mod probability;
mod question;
mod refinement;
mod reveal;
mod riffle;
mod seeking;
mod selection;
mod sides;
mod stretches;
mod sum;
mod tabulation;
mod tally;
#[cfg(test)]
mod tests;
mod whole_pools;

pub(crate) use attribute::{AttributeId, Attributes, Tabulated};
pub(crate) use cases::CaseAnalysis;
pub(crate) use census::Extreme;
pub(crate) use classes::UrnClass;
pub(crate) use face_set::FaceSet;
pub(crate) use inquirer::Inquirer;
pub(crate) use pack::{Knowledge, Member, NO_HOME, Pack, Stretch, Urn, UrnEntry};
pub(crate) use plain::Plain;
pub(crate) use plan::{CaseSplit, Members, PartialStack, Pick, Wanted};
pub(crate) use probability::Probability;
pub(crate) use question::{Lookup, Question};
pub(crate) use refinement::{Counter, Loss, Refinement};
pub(crate) use reveal::Reveal;
pub(crate) use seeking::Sought;
pub(crate) use sum::{Joint, Sum, Term};
pub(crate) use tabulation::Tabulation;
pub(crate) use tally::{LARGEST_STEP, Reward, Tally};
