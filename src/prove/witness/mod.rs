//! From a path in the graph to a performance that a person can give with real cards.
//!
//! `route` finds the options that lead to a node, and `concrete` finds real orders for the shuffles
//! on the way. Together they are a [`Path`], which is what every engine hands in. `replay` performs
//! it on the plain machine. Nothing is shown as a counterexample or a witness unless it has got
//! there in that performance.

mod concrete;
mod explanation;
mod replay;
mod route;

pub(super) use concrete::{Destination, Path};
pub(super) use explanation::{earlier_failure, explain, failure, witness};
pub(super) use replay::{Refutation, confusion, way_there};
pub(super) use route::{known_route, route_to, route_within};
