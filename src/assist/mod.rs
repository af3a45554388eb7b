//! Help for someone who is typing, at the REPL or in an editor. Places are bytes of the text.
//!
//! Some questions need only the text before the cursor, however broken: [`completions`],
//! [`signature`] and [`highlights`]. An [`Analysis`] of a whole script answers those with the
//! script's own names too, and tells where each name is declared and used. [`judge`] and
//! [`table_after`] run the script, so they take a budget.

mod analysis;
mod clause;
mod completion;
mod extents;
mod help;
mod highlight;
mod hover;
mod index;
mod preview;
mod signature;
#[cfg(test)]
mod tests;
mod verdicts;

pub(crate) use analysis::{Analysis, Heading};
pub(crate) use clause::{first_word, words};
pub(crate) use completion::{Completions, Setting, completions};
pub(crate) use help::{Help, Kind, Paragraph};
pub(crate) use highlight::{Highlight, highlights};
pub(crate) use hover::Hover;
pub(crate) use index::{Mention, Origin, Symbol};
pub(crate) use preview::table_after;
#[cfg(feature = "playground")]
pub(crate) use preview::{Preview, preview};
pub(crate) use signature::{Signature, signature};
pub(crate) use verdicts::{Remark, Verdicts, judge};
