//! The ways of deciding a case.
//!
//! No one method suits every routine, and which will work can't be told beforehand. So several
//! *engines* take turns, each with a share of the work, until one has an answer. All but the exact
//! search are *auxiliary*. To add one, give it a file that implements `Engine`, and a line in
//! `auxiliary_engines`.
//!
//! Some files serve an engine and are none themselves: `blind_loop` and `meeting` serve
//! `both_ends`, and `rounds` and `twist` serve `loop_invariant`.

mod blind_loop;
mod both_ends;
mod claim_by_claim;
mod diagram;
mod engine;
mod exact;
mod lazy_sizes;
mod loop_invariant;
mod meeting;
mod other_claims;
mod over_approximation;
mod portfolio;
mod rounds;
mod sampling;
mod schedule;
#[cfg(test)]
pub(crate) mod trials;
mod twist;

pub(super) use other_claims::list_every_claim;
pub(super) use portfolio::decide;
