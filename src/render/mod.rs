//! Outcomes as text for people, and as JSON, CSV and JUnit for programs.
//!
//! Text for people is safe to send to a terminal, and unless it is empty it ends with a line break.

pub(crate) mod brief;
mod cell;
mod chance;
mod choices;
mod columns;
mod diagnostic;
mod drawing;
mod excerpt;
mod figures;
mod findings;
mod joining;
pub(crate) mod json;
#[cfg(feature = "cli")]
mod junit;
mod mean;
#[cfg(feature = "cli")]
mod moments;
mod odds;
#[cfg(any(feature = "cli", feature = "playground"))]
pub(crate) mod page;
mod performance;
mod pooling;
mod proof;
mod rule_card;
#[cfg(any(feature = "cli", feature = "playground"))]
mod spreadsheet;
mod stats;
mod style;
mod test_run;
mod text;
mod verdict;

pub(crate) use chance::percentage;
pub(crate) use choices::in_words;
pub(crate) use columns::columns;
pub(crate) use diagnostic::{diagnostic, diagnostics};
pub(crate) use drawing::{draw_pile, draw_table};
#[cfg(feature = "cli")]
pub(crate) use junit::junit;
#[cfg(feature = "cli")]
pub(crate) use moments::{Telling, is_a_menu, question, ways_in_words};
pub(crate) use performance::{afterword, happening};
pub(crate) use proof::{proof, replays};
#[cfg(any(feature = "cli", feature = "playground"))]
pub(crate) use spreadsheet::spreadsheet;
pub(crate) use stats::stats;
pub(crate) use style::{Ink, Style};
pub(crate) use test_run::{Details, TestResult, overall_verdict, test_line, test_summary};
pub(crate) use text::{grouped, one_line, printable};
pub(crate) use verdict::verdict_sentence;
