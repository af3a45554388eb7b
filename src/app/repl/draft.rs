//! The entries that stand, and what their performance came to.

use std::collections::BTreeSet;

use crate::app::host::Disk;
use crate::base::budget::Budget;
use crate::cards::TableView;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Span};
use crate::outcome::{Performance, Solution};
use crate::perform::{Nobody, Random};
use crate::prove;
use crate::script::{self, EntryPoint, Script};

/// Being no path, it makes the files that entries name relative to the current folder.
const SOURCE_NAME: &str = "<entries>";

pub(super) struct Draft {
    /// A script, each line of which has ended.
    pub(super) text: String,
    /// The choices made.
    pub(super) replay: String,
    /// How many happenings the performance has.
    pub(super) happenings: usize,
    pub(super) table: TableView,
    pub(super) solution: Option<Solution>,
    /// Its variables, piles, constants, functions and moves.
    pub(super) names: BTreeSet<String>,
    /// The statements that make a claim or ask a question.
    pub(super) claims: Vec<Span>,
    /// A `pile` statement outside any block still holds cards, which a script may not end with.
    pub(super) has_cards_left_over: bool,
    warned: Vec<(Code, Option<Span>)>,
}

impl Draft {
    pub(super) fn blank() -> Self {
        let budget = Budget::default();
        let script = script::load(
            Source::new(SOURCE_NAME, Role::Script, ""),
            &[],
            &Disk::default(),
            &budget,
        )
        .expect("an empty script is well formed");
        Self::new(
            &script,
            prove::run(&script, EntryPoint::MAIN, &mut Random::seeded(0), &mut Nobody, &budget),
            0,
        )
    }

    pub(super) fn new(script: &Script, performance: Performance, happenings: usize) -> Self {
        let variables = performance.variables.into_iter().map(|(name, _)| name);
        Self {
            text: script.sources()[FileId::SCRIPT].text().to_owned(),
            replay: performance.replay,
            happenings,
            table: performance.table,
            solution: performance.solution,
            names: variables
                .chain(script.pile_names().iter().chain(script.declared_names()).cloned())
                .collect(),
            claims: script
                .outline(EntryPoint::MAIN)
                .claims
                .values()
                .map(|&(_, span)| span)
                .collect(),
            has_cards_left_over: performance
                .diagnostics
                .iter()
                .any(|error| error.code == Code::PileLeftOver),
            warned: script.warnings().iter().map(identity).collect(),
        }
    }

    pub(super) fn with(&self, entry: &str) -> Source {
        Source::new(SOURCE_NAME, Role::Script, &format!("{}{entry}\n", self.text))
    }

    pub(super) fn next_line(&self) -> usize {
        self.text.lines().count() + 1
    }

    /// Whether this lies in an entry that stands, rather than in the new one or in another file.
    pub(super) fn holds(&self, span: Span) -> bool {
        span.file == FileId::SCRIPT && span.bytes().start < self.text.len()
    }

    /// At a prompt, declaring a name again is how one changes one's mind.
    pub(super) fn is_news(&self, warning: &Diagnostic) -> bool {
        warning.code != Code::DeclaredTwice && !self.warned.contains(&identity(warning))
    }
}

fn identity(warning: &Diagnostic) -> (Code, Option<Span>) {
    (warning.code, warning.span())
}
