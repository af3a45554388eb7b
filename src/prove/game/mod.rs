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
//! | `reducing` | The same game with fewer nodes |
//! | `values` | What a performer who saw everything could do, which no strategy beats |
//! | `counting` | A second bound, from how few cases the clues tell apart |
//! | `clauses` | Whether any strategy always wins, as a question for a SAT solver |
//! | `beliefs`, `climbing`, `branching` | The best strategy: a tighter bound, local search, proof |
//! | `solving`, `simplifying` | Those in order, and then a strategy that is easier to learn |
//! | `solved` | The entry points, and from a strategy back to a rule |
//! | `effort` | The limit on a solver's work |
//! | `obstacle` | A short reason why no strategy wins |
//!
//! Every value that is compared is an exact fraction. Floating point only says what to try first.

mod arena;
mod beliefs;
mod branching;
mod clauses;
mod climbing;
mod counting;
mod effort;
mod goals;
mod obstacle;
mod reading;
mod reducing;
mod simplifying;
mod solved;
mod solving;
mod values;

pub(super) use obstacle::Obstacle;
pub(super) use reading::{Reading, decision_at};
pub(super) use solved::Solved;
