//! `find`, as a search around the other drivers.
//!
//! A *plan* answers each `find` that a performance meets. Each candidate plan is screened by a
//! search of its own, and the first that holds is then checked in full. A script without `find`
//! has one plan, the empty one, so every check, run and sample enters here.

mod candidates;
mod entry;
mod matching;
mod screening;
mod solution;

#[cfg(test)]
pub(crate) use entry::check_with;
pub(crate) use entry::{check, run, sample};
