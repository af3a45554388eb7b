//! `find`, `decide` and `best`, as a search over candidates that checks each one.
//!
//! A *plan* answers each `find` that a performance meets, and a *rule* each `decide`. A *candidate*
//! is a plan and a rule, as far as they are settled. Each is *screened*: it holds, is broken, or
//! shows what to settle next. The first that holds, or the best, is then checked in full. Every
//! check, run and sample enters here, and one that seeks nothing skips the search.

mod candidates;
mod entry;
mod no_answer;
mod no_rule;
mod rule_search;
mod rule_tables;
mod screening;
mod solution;

pub(crate) use entry::{Options, check, run, sample};
