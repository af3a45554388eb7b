//! The names that the entries have made, and the help on them.

use std::cell::OnceCell;

use rpds::RedBlackTreeSet;

use super::draft::Draft;
use super::transcript::Transcript;
use crate::app::host::Disk;
use crate::assist::{Analysis, Help, Kind};
use crate::base::budget::Budget;
use crate::diagnostic::{Role, Source};
use crate::syntax::fold_name;

pub(super) struct Vocabulary {
    names: RedBlackTreeSet<String>,
    transcript: Transcript,
    /// It reads every entry, so it waits until one of the names is asked about.
    analysis: OnceCell<Analysis>,
}

impl Vocabulary {
    pub(super) fn of(draft: &Draft) -> Self {
        let (names, transcript) = (draft.names.clone(), draft.transcript.clone());
        Self { names, transcript, analysis: OnceCell::new() }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn help_on(&self, name: &str, wanted: fn(Kind) -> bool) -> Option<Help> {
        if !self.names.contains(&fold_name(name)) {
            return None;
        }
        let analysis = self.analysis.get_or_init(|| {
            let source = Source::new("", Role::Script, &self.transcript.text());
            Analysis::of(source.into(), &Disk::default(), &Budget::default())
        });
        analysis.help_on(name, analysis.text().len(), wanted)
    }
}
