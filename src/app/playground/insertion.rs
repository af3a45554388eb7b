//! The script with statements put in under a line, so that they see its names and its cards. A
//! `show` follows them, so that there is a statement to stop at even under a comment.

use std::ops::Range;

use super::routine::Routine;
use super::tried::Tried;
use crate::base::budget::Budget;
use crate::diagnostic::{FileId, Span};
use crate::script::{EntryPoint, Rejected, Script};

const STOP: &str = "show";
/// How far down a place is sought where a statement may stand.
const MOST_LINES_PASSED: usize = 60;

pub(super) struct Insertion {
    pub(super) script: Script,
    /// The one that they stand under.
    pub(super) line: usize,
    /// Where each statement starts, and then the `show`.
    pub(super) starts: Vec<usize>,
}

impl Insertion {
    /// Of no statements. They go under a later line than the one asked for if none can stand
    /// there, as in the middle of a list.
    pub(super) fn under(line: usize, routine: &Routine, budget: &Budget) -> Result<Self, Rejected> {
        let text = &routine.text;
        let ends = (1..).zip(text.match_indices('\n').map(|(at, _)| at).chain([text.len()]));
        let last = ends.clone().last().unwrap_or_default();
        let mut near = ends.skip(line.saturating_sub(1)).take(MOST_LINES_PASSED);
        let insert = |(line, at)| Self::at(line, at, &[], routine, budget);
        near.find_map(|end| insert(end).ok()).map_or_else(|| insert(last), Ok)
    }

    /// Of these statements, in the same place.
    pub(super) fn with(
        &self,
        tried: &[Tried],
        routine: &Routine,
        budget: &Budget,
    ) -> Result<Self, Rejected> {
        Self::at(self.line, self.bytes().start - 1, tried, routine, budget)
    }

    fn at(
        line: usize,
        end: usize,
        tried: &[Tried],
        routine: &Routine,
        budget: &Budget,
    ) -> Result<Self, Rejected> {
        let (mut text, mut starts) = (routine.text[..end].to_owned(), Vec::new());
        for statement in tried.iter().map(Tried::statement).chain([STOP.to_owned()]) {
            text.push('\n');
            starts.push(text.len());
            text += &statement;
        }
        Ok(Self { script: routine.load_as(&(text + &routine.text[end..]), budget)?, line, starts })
    }

    /// Whether the body or test leads to it.
    pub(super) fn is_in(&self, entry: EntryPoint) -> bool {
        let is_stop = |span: Span| span.file == FileId::SCRIPT && span.bytes().start == self.stop();
        self.script.outline(entry).instructions.iter().any(|&(_, span)| is_stop(span))
    }

    /// Whether only tests that are marked `fails` lead to it.
    pub(super) fn is_meant_to_fail(&self) -> bool {
        let mut tests = self.script.tests().iter().filter(|test| self.is_in(test.entry)).peekable();
        !self.is_in(EntryPoint::MAIN) && tests.peek().is_some() && tests.all(|test| test.fails)
    }

    /// The line that something has in the script as it is written.
    pub(super) fn line_as_written(&self, span: Span) -> usize {
        let line = self.script.sources().line(span);
        if line <= self.line { line } else { line.saturating_sub(self.starts.len()).max(self.line) }
    }

    pub(super) fn stop(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.starts[0]..self.stop() + STOP.len()
    }
}
