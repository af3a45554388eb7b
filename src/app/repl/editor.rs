//! The line editor and its history.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use directories::ProjectDirs;
use itertools::Itertools;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config};

use super::assistant::Assistant;
use super::draft::Draft;
use super::screen::Screen;
use crate::app::host;
use crate::assist::words;
use crate::base::limits;

const HISTORY_ENTRIES: usize = 10_000;

pub(super) struct Editor {
    line: rustyline::Editor<Assistant, FileHistory>,
    /// History is a convenience, so the REPL goes on if it can't be read or written.
    history: Option<PathBuf>,
}

impl Editor {
    pub(super) fn open() -> Option<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY_ENTRIES)
            .ok()?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .behavior(Behavior::PreferTerm);
        let mut line = rustyline::Editor::with_config(config.build()).ok()?;
        let history = history_file();
        if let Some(path) = &history {
            // Appending takes a lock, but making the file doesn't, so make it before there is
            // anything to lose.
            let _ = fs::create_dir_all(host::folder_of(path));
            let _ = fs::File::create_new(path);
            if line.load_history(path).is_err() && mend(path).is_some() {
                let _ = line.clear_history();
                let _ = line.load_history(path);
            }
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
                self.remember(&text);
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

    /// Appending at once keeps the entries of two REPLs, and those of one that is killed.
    fn remember(&mut self, text: &str) {
        if let (Ok(true), Some(path)) =
            (self.line.add_history_entry(text.trim_end()), &self.history)
        {
            let _ = self.line.append_history(path);
        }
    }
}

/// The editor stops reading its history at a byte that is no UTF-8, and then won't add to it. This
/// puts a mark in the place of each such byte, and keeps the file as it was beside it.
fn mend(history: &Path) -> Option<()> {
    let damaged = String::from_utf8(fs::read(history).ok()?).err()?;
    let copy = history.with_added_extension("damaged");
    fs::copy(history, &copy).ok()?;
    host::write_file(history, &*String::from_utf8_lossy(damaged.as_bytes())).ok()?;
    let remark = format!(
        "The history held bytes that are no text, which now show as \u{fffd}. The old file is {}.",
        copy.display()
    );
    Screen::default().remark(&remark);
    Some(())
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

fn history_file() -> Option<PathBuf> {
    let usual = || Some(ProjectDirs::from("", "", "patter")?.data_dir().join("history"));
    env::var_os("PATTER_HISTORY").map(PathBuf::from).or_else(usual)
}
