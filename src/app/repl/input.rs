//! Lines, typed or piped, gathered into entries.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use super::command::has_colon;
use super::draft::Draft;
use super::editor::Editor;
use super::pipe::Pipe;
use crate::app::classify::{declared_moves, is_only_comments, is_value};
use crate::app::host::Stream;
use crate::assist::{first_word, words};
use crate::diagnostic::{Role, Source};
use crate::render::printable;
use crate::syntax::Continuation;

pub(super) struct EntryReader {
    origin: Origin,
    /// Read, but not yet part of an entry.
    lines: VecDeque<String>,
    /// Gathered, but not yet obeyed.
    entries: VecDeque<String>,
}

enum Origin {
    Terminal(Box<Editor>),
    Pipe(Pipe),
}

impl EntryReader {
    pub(super) fn open() -> Self {
        let editor = io::stdin().is_terminal().then(Editor::open).flatten();
        let origin = editor
            .map_or_else(|| Origin::Pipe(Pipe::open()), |editor| Origin::Terminal(editor.into()));
        Self { origin, lines: VecDeque::new(), entries: VecDeque::new() }
    }

    pub(super) fn is_typed(&self) -> bool {
        matches!(self.origin, Origin::Terminal(_))
    }

    pub(super) fn next(&mut self, draft: &Draft) -> Option<String> {
        while self.entries.is_empty() {
            if self.lines.is_empty() {
                let text = match &mut self.origin {
                    Origin::Terminal(editor) => editor.entry(draft),
                    Origin::Pipe(pipe) => pipe.line(),
                };
                self.take_in(&text?);
            }
            if self.is_typed() { self.gather_paste(draft) } else { self.gather() }
        }
        self.entries.pop_front()
    }

    /// An entry after the current one, if it is there already.
    pub(super) fn waiting(&mut self, index: usize) -> Option<&str> {
        const MOST: usize = 10_000;
        while self.entries.len() <= index && index < MOST && self.peek(0).is_some() {
            self.gather();
        }
        self.entries.get(index).map(String::as_str)
    }

    pub(super) fn skip(&mut self, entries: usize) {
        self.entries.drain(..entries);
    }

    /// Only a plain yes is one. In a pipe, a line that is no answer stays an entry.
    pub(super) fn confirms(&mut self, question: &str) -> bool {
        let meaning = |answer: &str| match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(true),
            "n" | "no" => Some(false),
            _ => None,
        };
        if let Origin::Terminal(editor) = &mut self.origin {
            return editor
                .answer(&printable(question))
                .is_some_and(|answer| meaning(&answer) == Some(true));
        }
        Stream::Err.print(&format!("{}\n", printable(question.trim_end())));
        if self.entries.is_empty() {
            self.await_line();
        }
        let answer = self.waiting(0).and_then(meaning);
        self.skip(usize::from(answer.is_some()));
        answer == Some(true)
    }

    fn take_in(&mut self, text: &str) {
        self.lines.extend(Source::new("", Role::Script, text).text().lines().map(str::to_owned));
    }

    fn await_line(&mut self) {
        if let Origin::Pipe(pipe) = &self.origin
            && self.lines.is_empty()
            && let Some(line) = pipe.line()
        {
            self.take_in(&line);
        }
    }

    fn peek(&mut self, index: usize) -> Option<&str> {
        while let Origin::Pipe(pipe) = &self.origin
            && self.lines.len() <= index
        {
            self.take_in(&pipe.line_if_ready()?);
        }
        self.lines.get(index).map(String::as_str)
    }

    /// A pasted script is one entry. Lines with commands or values among them are taken one by one.
    fn gather_paste(&mut self, draft: &Draft) {
        let whole = self.lines.make_contiguous().join("\n");
        while !self.lines.is_empty() {
            self.gather();
        }
        if self.entries.len() < 2 {
            return;
        }
        let moves: Vec<_> = draft.prelude.move_names().chain(declared_moves(&whole)).collect();
        let is_statement = |entry: &String| !has_colon(entry) && !is_value(entry, &moves);
        if self.entries.iter().all(is_statement) {
            self.entries = [whole.trim_matches('\n').to_owned()].into();
        }
    }

    /// Makes an entry of the next line and those that belong to it.
    fn gather(&mut self) {
        let Some(mut entry) = self.lines.pop_front().filter(|line| !line.trim().is_empty()) else {
            return;
        };
        let (mut continuation, mut may_branch, mut read) = (Continuation::default(), false, 0);
        while !has_colon(&entry) {
            continuation.add(&entry[read..]);
            may_branch |= words(&entry[read..]).any(|word| word == "if" || word == "either");
            let wanted = match continuation.is_due() {
                true => Some(1),
                false => may_branch.then(|| self.lines_to_a_branch()).flatten(),
            };
            let Some(wanted) = wanted else { break };
            self.await_line();
            if self.lines.is_empty() {
                break;
            }
            read = entry.len() + 1;
            self.lines.drain(..wanted).for_each(|line| entry.extend(["\n", &line]));
        }
        self.entries.push_back(entry);
    }

    /// If an `else` or an `or` comes next, how many lines that is with the comments before it.
    fn lines_to_a_branch(&mut self) -> Option<usize> {
        let ahead = (0..).map_while(|index| self.peek(index).map(str::to_owned));
        let (line, count) = ahead.zip(1..).find(|(line, _)| !is_only_comments(line))?;
        ["else", "or"].contains(&&*first_word(&line)).then_some(count)
    }
}
