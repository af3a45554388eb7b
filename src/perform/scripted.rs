//! `--choose NAME=VALUE`.

use itertools::Itertools;

use super::{Participant, Prompt, Spectator};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::Answer;
use crate::syntax::fold_name;

/// Makes each listed choice once, in order, and leaves the others to another spectator.
pub(crate) struct Scripted<S> {
    unused: Vec<(String, String)>,
    next: S,
}

impl<S> Scripted<S> {
    pub(crate) fn new(choices: Vec<(String, String)>, next: S) -> Self {
        Self { unused: choices, next }
    }

    pub(crate) fn unused(&self) -> &[(String, String)] {
        &self.unused
    }
}

impl<S: Spectator> Spectator for Scripted<S> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        let Some(index) = self.unused.iter().position(|(name, _)| fold_name(name) == prompt.name)
        else {
            return self.next.answer(prompt);
        };
        let (name, value) = self.unused.remove(index);
        prompt.answer_for(&value)?.ok_or_else(|| {
            Diagnostic::error(
                Code::BadOption,
                format!("`--choose {name}={value}` is not one of the ways"),
            )
            .label(prompt.span, "this choice")
            .help(format!("give {}", prompt.ways_in_words()))
        })
    }

    fn participant(&mut self) -> Option<&mut dyn Participant> {
        self.next.participant()
    }

    fn has_answer_for(&self, prompt: &Prompt) -> bool {
        self.unused.iter().any(|(name, _)| fold_name(name) == prompt.name)
    }
}

impl Prompt<'_> {
    /// "1, 2, 3 … 51".
    fn ways_in_words(&self) -> String {
        const FEW: u64 = 12;
        let first = |count| (0..count).map(|way| self.describe(way)).join(", ");
        match self.ways() {
            Some(count) if count <= FEW => first(count),
            Some(count) => format!("{} … {}", first(3), self.describe(count - 1)),
            None => "a list of the whole result, from the top down".to_owned(),
        }
    }
}
