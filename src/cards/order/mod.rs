//! The mathematics of a pack's order.
//!
//! An order is a permutation of 1..=n: place `i` holds the card that was at place `order[i - 1]`.

mod explain;
mod pattern;
mod permutation;

pub(crate) use explain::explain;
pub(crate) use pattern::recognise;
pub(crate) use permutation::{inverse, period, relative};
