//! One performance as a numbered sheet of steps, in which loops nest.

use std::sync::Arc;

use super::fold::{loops, rounds};
use super::listing::SourceRange;
use super::notes::{effect, set_up_length};
use super::picture::Picture;
use super::public::PublicStep;
use super::recorder::Recorder;
use super::step::{RecordedStep, StepKind};
use crate::base::wording::counted;
use crate::diagnostic::{FileId, Sources};
use crate::render::grouped;

/// On paper, later rounds of a loop have words only, but for the loop's last step.
const ROUNDS_PICTURED: u64 = 2;

pub(super) struct StepList {
    pub(super) title: String,
    pub(super) rows: Vec<ListItem>,
    /// The steps after the set-up, and how many of them the page doesn't hold.
    pub(super) steps: u64,
    pub(super) left_out: u64,
    /// Of a staged routine, whose sheet reads as a book's entry.
    pub(super) effect: Option<String>,
}

pub(super) enum ListItem {
    Heading(&'static str),
    LoopBegins(String),
    LoopEnds,
    LeftOut(usize),
    Step(StepRow),
}

pub(super) struct StepRow {
    pub(super) number: u64,
    pub(super) kind: StepKind,
    pub(super) place: Option<SourceRange>,
    pub(super) words: String,
    pub(super) public: Option<PublicStep>,
    pub(super) detail: Option<String>,
    /// Where it differs from that of the step before.
    pub(super) picture: Option<Arc<Picture>>,
    pub(super) deck: u64,
    /// "Round 3 of 8", of the innermost loop.
    pub(super) round: Option<String>,
    /// Whether it has a diagram on paper.
    pub(super) pictured: bool,
}

impl StepList {
    pub(super) fn new(title: &str, recorder: Recorder, is_staged: bool, sources: &Sources) -> Self {
        let recording = recorder.finish();
        let mut writer = ListWriter { sources, rows: Vec::new(), previous: None };
        if is_staged {
            let (set_up, method) = recording.split_at(set_up_length(&recording));
            for (heading, steps) in [("Set-up", set_up), ("Method", method)] {
                writer.rows.push(ListItem::Heading(heading));
                writer.write(steps, 0, None);
            }
        } else {
            writer.write(&recording, 0, None);
        }
        let effect = is_staged.then(|| effect(&recording, &sources[FileId::SCRIPT]));
        let steps = recording.last().map_or(0, |last| last.number);
        let left_out =
            steps - recording.iter().filter(|recorded| recorded.number > 0).count() as u64;
        Self { title: title.to_owned(), rows: writer.rows, steps, left_out, effect }
    }

    pub(super) fn step_rows(&self) -> impl DoubleEndedIterator<Item = &StepRow> {
        self.rows
            .iter()
            .filter_map(|row| if let ListItem::Step(row) = row { Some(row) } else { None })
    }
}

struct ListWriter<'a> {
    sources: &'a Sources,
    rows: Vec<ListItem>,
    previous: Option<&'a RecordedStep>,
}

impl<'a> ListWriter<'a> {
    fn write(&mut self, recording: &'a [RecordedStep], depth: usize, round: Option<&str>) {
        for (run, last) in loops(recording, depth) {
            match last {
                None => run.iter().for_each(|recorded| self.write_step(recorded, round)),
                Some(last) if last.number == 1 => self.write(run, depth + 1, round),
                Some(last) => {
                    let head = if last.span.file == FileId::SCRIPT {
                        Some(last.span)
                    } else {
                        run[0].span
                    };
                    let line = head
                        .map(|head| format!(" at line {}", self.sources.line(head)))
                        .unwrap_or_default();
                    self.rows.push(ListItem::LoopBegins(format!(
                        "A loop{line}: {}",
                        counted(grouped(last.number), "round")
                    )));
                    self.write_rounds(run, depth, last.number);
                    self.rows.push(ListItem::LoopEnds);
                }
            }
        }
    }

    fn write_rounds(&mut self, run: &'a [RecordedStep], depth: usize, count: u64) {
        for steps in rounds(run, depth) {
            let round =
                format!("Round {} of {}", grouped(steps[0].rounds[depth].number), grouped(count));
            self.write(steps, depth + 1, Some(&round));
        }
        let last = self.rows.iter_mut().rev().find_map(|row| match row {
            ListItem::Step(row) if row.picture.is_some() => Some(row),
            _ => None,
        });
        if let Some(last) = last.filter(|_| depth == 0) {
            last.pictured = true;
        }
    }

    fn write_step(&mut self, recorded: &'a RecordedStep, round: Option<&str>) {
        let previous = self.previous.replace(recorded);
        let left_out = previous.map_or(0, |previous| recorded.number - previous.number - 1);
        if left_out > 0 {
            self.rows.push(ListItem::LeftOut(left_out as usize));
        }
        let moved =
            previous.is_none_or(|previous| !Arc::ptr_eq(&previous.picture, &recorded.picture));
        self.rows.push(ListItem::Step(StepRow {
            number: recorded.number,
            kind: recorded.kind,
            place: recorded.span.and_then(|span| SourceRange::of(span, self.sources)),
            words: recorded.words.clone(),
            public: recorded.public.clone(),
            detail: recorded.detail.clone(),
            picture: moved.then(|| Arc::clone(&recorded.picture)),
            deck: recorded.deck,
            round: round.map(str::to_owned),
            pictured: moved && recorded.rounds.iter().all(|round| round.number <= ROUNDS_PICTURED),
        }));
    }
}
