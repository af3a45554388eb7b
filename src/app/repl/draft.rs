//! The entries that stand, and what their performance came to.

use std::cell::OnceCell;
use std::rc::Rc;

use rpds::{HashTrieSet, RedBlackTreeSet, Vector};

use super::transcript::Transcript;
use crate::app::host::Disk;
use crate::base::budget::Budget;
use crate::base::room::has_room;
use crate::cards::TableView;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Span};
use crate::outcome::{Decided, RuleTable, Solution};
use crate::perform::Answer;
use crate::script::{self, Entry, Environment, Prelude};

/// A copy shares all that grows with the number of entries.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) transcript: Transcript,
    pub(super) prelude: Prelude,
    /// The files that the entries have read.
    pub(super) disk: Rc<Disk>,
    /// The choices made.
    pub(super) answers: Vector<Answer>,
    /// How many happenings the performance has.
    pub(super) happenings: usize,
    /// Many times larger than the prelude's cards, so only the present draft keeps it.
    pub(super) view: OnceCell<Rc<TableView>>,
    pub(super) solution: Option<Solution>,
    pub(super) rules: Rc<[RuleTable]>,
    /// What those rules gave in this performance.
    pub(super) decisions: Vector<Decided>,
    /// Its variables, piles, constants, functions and moves.
    pub(super) names: RedBlackTreeSet<String>,
    /// The statements that make a claim or ask a question.
    pub(super) claims: HashTrieSet<Span>,
    /// The line at which a loaded script has failed. Nothing can follow that.
    pub(super) failed_at: Option<usize>,
}

impl Draft {
    pub(super) fn blank() -> Self {
        let (source, budget) = (Source::new("", Role::Script, ""), Budget::default());
        let script = script::load(source, &[], &Disk::default(), &budget)
            .expect("an empty script is well formed");
        Self { names: script.pile_names().iter().cloned().collect(), ..Self::default() }
    }

    pub(super) fn table(&self) -> &Rc<TableView> {
        self.view.get_or_init(|| {
            let (files, budget) = (&Disk::default(), &Budget::default());
            Entry::table_after(&self.prelude, Environment { settings: &[], files, budget }).into()
        })
    }

    /// Whether its performance rests on a search, which a new entry may answer differently.
    pub(super) fn has_sought(&self) -> bool {
        self.solution.is_some() || !self.rules.is_empty()
    }

    /// The table is copied, kept and drawn, none of which can be halted once it has begun.
    pub(super) fn lack_of_room(&self) -> Option<Diagnostic> {
        const BYTES_A_CARD: usize = 200;
        let cards: usize = self.table().piles.iter().map(|pile| pile.cards.len()).sum();
        (!has_room(cards * BYTES_A_CARD)).then(|| {
            Diagnostic::error(Code::Undecided, "memory ran out near the system's cap")
                .note("the table after each entry is kept, for `:undo`")
                .help("`:save` the entries, and `:load` them in a new REPL, or raise the cap")
        })
    }

    pub(super) fn next_line(&self) -> usize {
        self.transcript.lines + 1
    }

    /// Whether this lies in an entry that stands, rather than in the new one or in another file.
    pub(super) fn holds(&self, span: Span) -> bool {
        span.file == FileId::SCRIPT && span.bytes().start < self.transcript.bytes
    }

    /// At a prompt, declaring a name again is how one changes one's mind.
    pub(super) fn is_news(&self, warning: &Diagnostic) -> bool {
        warning.code != Code::DeclaredTwice && !warning.span().is_some_and(|span| self.holds(span))
    }
}
