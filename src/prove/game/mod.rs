//! Finding a rule for `decide`, without listing rules.
//!
//! One search, in which each `decide` is a fork, gives a graph that holds the performances of all
//! rules. That is a *game* of imperfect information: chance and the spectator move at some nodes,
//! and the performer at the others. The performer's nodes fall into *rows* (information sets), one
//! for each statement and values of its clues. A *position* is an index into the list that a
//! `decide` picks from, and a *strategy* takes one in each row. A row with none yet is *open*, and
//! so is the strategy that has none at all.
//!
//! Take `choose n in 1..3; decide k in 1..2 from n > 1; assert n != k`. The nodes for `n = 2` and
//! `n = 3` share a row. The first must take `k = 1` and the second may, so the row does.
//!
//! | part | job |
//! | --- | --- |
//! | `arena`, `goals`, `reading` | The game and what is asked of it, as read off a search's graph |
//! | `hash_consing` | The same game with fewer nodes |
//! | `mdp` | What a performer who saw everything could do, which no strategy beats |
//! | `pigeonhole` | A second bound, from how few cases the clues tell apart |
//! | `sat` | Whether any strategy always wins, as a question for a SAT solver |
//! | `beliefs`, `local_search`, `branch_and_bound` | The best strategy, and the proof of that |
//! | `solving`, `simplifying` | Those in order, and then a strategy that is easier to learn |
//! | `solved` | The entry points, and from a strategy back to a rule |
//! | `no_rule_reason`, `prospects` | Why no strategy wins; what each row of a rule is worth |
//!
//! Every value that is compared is an exact fraction. Floating point only says what to try first.

mod arena;
mod beliefs;
mod branch_and_bound;
mod goals;
mod hash_consing;
mod local_search;
mod mdp;
mod no_rule_reason;
mod pigeonhole;
mod prospects;
mod reading;
mod sat;
mod simplifying;
mod solved;
mod solving;

pub(super) use no_rule_reason::NoRuleReason;
pub(super) use prospects::prospects;
pub(super) use reading::{Reading, decision_at};
pub(super) use solved::Solved;
