//! `find stack` as a constraint problem.
//!
//! Each *visit* of an `assert`, one time that a performance passes it, is a constraint of its own,
//! so neither their order nor the loops around them matter. Out come partly decided stacks that
//! none rules out. An ordinary check then judges each, with its shuffles, decisions and odds.
//!
//! | part | job |
//! | --- | --- |
//! | `matching` | Whether real cards fit a partly decided stack |
//! | `constraints` | The constraints as a decision diagram, unfolded on demand |
//! | `clauses` | What is known of that diagram, for a SAT solver to learn from |
//! | `search` | Depth first through the diagram, and the solver at each restart |

mod clauses;
mod constraints;
mod matching;
mod search;

pub(super) use matching::{arrangement, assignment, completed};
pub(super) use search::StackSearch;
