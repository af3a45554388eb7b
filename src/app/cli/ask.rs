//! `patter run --ask`: a rehearsal, in which the user plays the spectator.

use std::io::{self, IsTerminal};

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::errors::bad_option;
use crate::app::host::Stream;
use crate::base::budget::{Budget, Reason};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::outcome::ChoiceKind;
use crate::perform::{Answer, Prompt};
use crate::render::{Ink, one_line};

pub(super) struct Asker<'a> {
    sources: &'a Sources,
    budget: &'a Budget,
    /// `None` where the answers come through a pipe.
    editor: Option<DefaultEditor>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(sources: &'a Sources, budget: &'a Budget) -> Self {
        let editor = || {
            DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build())
                .ok()
        };
        Self { sources, budget, editor: io::stdin().is_terminal().then(editor).flatten() }
    }

    /// `None` leaves the choice to chance.
    pub(super) fn ask(&mut self, prompt: &Prompt) -> Result<Option<Answer>, Diagnostic> {
        use ChoiceKind::{Choose, Cut, Deal, Either, Take};
        if !matches!(prompt.kind, Choose | Either | Cut | Take | Deal) {
            return Ok(None);
        }
        let style = Stream::Err.style();
        let question = self.question(prompt);
        Stream::Err.print(&style.hang(&style.paint(Ink::Accent, "? "), &question));
        loop {
            let line = self.read_line().map_err(|error| self.unanswered(&error, prompt))?;
            let line = line.trim();
            if line.is_empty() {
                return Ok(None);
            }
            if let Some(answer) = prompt.answer_for(line)? {
                return Ok(Some(answer));
            }
            let complaint = format!("`{}` is not one of the ways", one_line(line));
            // Going on would give the next answer in the pipe to the wrong question.
            if self.editor.is_none() {
                return Err(bad_option(complaint)
                    .label(prompt.span, "")
                    .help(format!("answer {}", one_line(&prompt.ways_in_words()))));
            }
            Stream::Err.print(
                &style.hang(
                    "  ",
                    &format!("{complaint}. Try again, or press Enter for a random one."),
                ),
            );
        }
    }

    fn question(&self, prompt: &Prompt) -> String {
        let (line, ways) = (self.sources.line(prompt.span), one_line(&prompt.ways_in_words()));
        match prompt.kind {
            ChoiceKind::Either => format!("Which branch of the `either` at line {line}? ({ways})"),
            ChoiceKind::Cut if prompt.is_of_packets() => {
                format!("How many cards has each packet, from the top? ({ways})")
            }
            ChoiceKind::Cut | ChoiceKind::Take | ChoiceKind::Deal => {
                format!("How many cards do you {}? ({ways})", prompt.name)
            }
            _ => format!("Choose {} ({ways})", one_line(&prompt.name)),
        }
    }

    fn read_line(&mut self) -> Result<String, ReadlineError> {
        match &mut self.editor {
            Some(editor) => editor.readline("> "),
            None => Ok(io::stdin().lines().next().ok_or(ReadlineError::Eof)??),
        }
    }

    fn unanswered(&self, error: &ReadlineError, prompt: &Prompt) -> Diagnostic {
        if matches!(error, ReadlineError::Interrupted) {
            self.budget.exhaust(Reason::Interrupted);
            return Diagnostic::error(Code::Undecided, "the rehearsal was interrupted")
                .label(prompt.span, "");
        }
        bad_option("the answers ended before the performance did")
            .label(prompt.span, "this choice is still open")
            .help("give a line for each choice; an empty one leaves it to chance")
    }
}
