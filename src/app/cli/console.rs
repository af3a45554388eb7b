//! A person at the terminal who takes part in a performance, for `--ask` and `--rehearse`.

use std::io::{self, IsTerminal};

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::errors::bad_option;
use crate::app::host::Stream;
use crate::base::budget::{Budget, Reason};
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::{Moment, Viewer};
use crate::perform::{Question, Reply};
use crate::render::{self, Ink, Telling};

pub(super) struct Console<'a> {
    budget: &'a Budget,
    /// Where the moments go. The questions go to standard error.
    stream: Stream,
    telling: Telling,
    /// `None` where the replies come through a pipe.
    editor: Option<DefaultEditor>,
}

impl<'a> Console<'a> {
    pub(super) fn new(viewer: Viewer, stream: Stream, budget: &'a Budget) -> Self {
        let editor = || {
            DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build())
                .ok()
        };
        let editor = io::stdin().is_terminal().then(editor).flatten();
        Self { budget, stream, telling: Telling::new(viewer), editor }
    }

    pub(super) fn is_piped(&self) -> bool {
        self.editor.is_none()
    }

    pub(super) fn tell(&mut self, moment: &Moment) {
        self.stream.print(&self.telling.moment(moment, self.stream.style()));
    }

    /// Draws the faces that are in sight, unless they have just been drawn.
    pub(super) fn draw(&mut self, moment: &Moment) {
        self.stream.print(&self.telling.table(moment, self.stream.style()));
    }

    pub(super) fn remark(&self, words: &str) {
        let style = Stream::Err.style();
        Stream::Err.print(&style.hang("", &style.paint(Ink::Faint, words)));
    }

    /// An empty line passes.
    pub(super) fn ask(&mut self, question: &Question) -> Result<Reply, Diagnostic> {
        if question.complaint.is_none() {
            Stream::Err.print(&render::question(question, Stream::Err.style()));
        }
        let line = match &mut self.editor {
            Some(editor) => editor.readline("> "),
            None => io::stdin().lines().next().ok_or(ReadlineError::Eof).and_then(|it| Ok(it?)),
        };
        match line.as_deref().map(str::trim) {
            Ok("") => Ok(Reply::Pass),
            Ok(text)
                if let Ok(place) = text.parse::<usize>()
                    && (1..=question.ways.len()).contains(&place)
                    && render::is_a_menu(question) =>
            {
                Ok(Reply::Way(place - 1))
            }
            Ok(text) => Ok(Reply::Typed(text.to_owned())),
            Err(ReadlineError::Interrupted) => {
                self.budget.exhaust(Reason::Interrupted);
                let error = Diagnostic::error(Code::Undecided, "the performance was interrupted");
                Err(error.label(question.span, ""))
            }
            Err(_) => Err(bad_option("the answers ended before the performance did")
                .label(question.span, "this is still open")
                .help("give a line for each question; an empty one leaves it to chance")),
        }
    }
}
