//! Passes through a shuffled pack, counted on a multi-valued decision diagram (Srinivasan and
//! others, 1990).
//!
//! A loop that goes through the pack with a small running state has few states of its own, but the
//! exact search must also remember which cards are left. This engine takes the two apart. First it
//! runs the script on cards that are put back, which gives the outcome of every sequence of draws,
//! possible or not, as a diagram. Then it counts the real shuffles that lead to each outcome, with
//! no evaluator, and in whatever order of the draws is cheapest.
//!
//! A *class* is the cards of a shuffle that the script doesn't tell apart. Each *layer* of the
//! diagram is one draw, and each of its nodes has one edge for each class.
//!
//! Shuffle A♠ 2♠ 3♠ and ask whether no card is in its own place. Each of the three layers has one
//! node for "none so far", which sends one card to `false`. Counting "not the ace" as "any card"
//! less "the ace", and so on, gives 1 − 3·(1/3) + 3·(1/6) − 1/6 = 1/3.
//!
//! | part | job |
//! | --- | --- |
//! | `mdd` | The diagram, and what can be done to it without changing what it says |
//! | `unfolding` | From the script to a diagram |
//! | `ordering`, `model_counting`, `remainder` | The exact chance of each outcome |
//! | `importance_sampling`, `realizing` | A rare failure, and a real shuffle that shows it |
//! | `engine` | The engine, which goes through these in turn |

mod engine;
mod importance_sampling;
mod mdd;
mod model_counting;
mod ordering;
mod realizing;
mod remainder;
mod unfolding;

pub(super) use engine::DiagramEngine;
