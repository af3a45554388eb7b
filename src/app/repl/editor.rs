//! The line editor at the prompt.

use std::io::ErrorKind;

use itertools::Itertools;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config};

use super::assistant::Assistant;
use super::draft::Draft;
use super::history::{self, History};
use crate::app::host;
use crate::assist::words;
use crate::base::limits;

pub(super) struct Editor {
    line: rustyline::Editor<Assistant, FileHistory>,
    /// History is a convenience, so the REPL goes on if it can't be read or written.
    history: Option<History>,
}

impl Editor {
    pub(super) fn open() -> Option<Self> {
        let config = Config::builder()
            .max_history_size(history::ENTRIES)
            .ok()?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .behavior(Behavior::PreferTerm);
        let mut line = rustyline::Editor::with_config(config.build()).ok()?;
        let history = History::find();
        if let Some(history) = &history {
            history.tidy();
            let _ = line.load_history(&history.0);
        }
        // From here on, Ctrl-C never ends the process, even on a terminal that can't edit.
        host::was_interrupted();
        Some(Self { line, history })
    }

    /// The prompt holds the number that the line will have, which is how messages refer to it.
    pub(super) fn entry(&mut self, draft: &Draft) -> Option<String> {
        self.line.set_helper(Some(Assistant::new(draft)));
        match self.line.readline(&format!("{}> ", draft.next_line())) {
            Ok(text) => {
                let text = indented(text);
                self.remember(text.trim_end());
                Some(text)
            }
            Err(ReadlineError::Interrupted) => Some(String::new()),
            // Bytes that are no text spoil the line, but should not cost the routine.
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Some(String::new())
            }
            Err(_) => None,
        }
    }

    pub(super) fn answer(&mut self, question: &str) -> Option<String> {
        self.line.set_helper(None);
        self.line.readline(question).ok()
    }

    fn remember(&mut self, entry: &str) {
        if let (Ok(true), Some(history)) = (self.line.add_history_entry(entry), &self.history) {
            let _ = history.add(entry);
        }
    }
}

/// Few people indent at a prompt, and the saved script should still read well.
fn indented(text: String) -> String {
    if text.lines().any(|line| line.starts_with(char::is_whitespace)) {
        return text;
    }
    let mut depth = 0_usize;
    let indent = |line: &str| {
        let own = depth.saturating_sub(usize::from(line.starts_with('}') || line.is_empty()));
        let count = |brace| words(line).filter(|word| word == brace).count();
        depth = (depth + count("{")).saturating_sub(count("}"));
        "  ".repeat(own.min(limits::NESTING)) + line
    };
    text.lines().map(indent).join("\n")
}
