//! One performance as a numbered sheet of steps, in which loops nest.

use std::sync::Arc;

use super::fold::{loops, rounds};
use super::listing::Place;
use super::moment::{Kind, Moment};
use super::picture::Picture;
use super::recorder::Recorder;
use crate::base::wording::counted;
use crate::diagnostic::{FileId, Sources};
use crate::render::grouped;

/// On paper, later rounds of a loop have words only, but for the loop's last step.
const ROUNDS_PICTURED: u64 = 2;

pub(super) struct Reel {
    pub(super) title: String,
    pub(super) rows: Vec<Row>,
    /// The steps after the set-up, and how many of them the page doesn't hold.
    pub(super) steps: u64,
    pub(super) left_out: u64,
}

pub(super) enum Row {
    LoopBegins(String),
    LoopEnds,
    LeftOut(usize),
    Step(Entry),
}

pub(super) struct Entry {
    pub(super) number: u64,
    pub(super) kind: Kind,
    pub(super) place: Option<Place>,
    pub(super) words: String,
    pub(super) detail: Option<String>,
    /// Where it differs from that of the step before.
    pub(super) picture: Option<Arc<Picture>>,
    pub(super) deck: u64,
    /// "Round 3 of 8", of the innermost loop.
    pub(super) round: Option<String>,
    /// Whether it has a diagram on paper.
    pub(super) pictured: bool,
}

impl Reel {
    pub(super) fn new(title: &str, recorder: Recorder, sources: &Sources) -> Self {
        let moments = recorder.finish();
        let mut sheet = Sheet { sources, rows: Vec::new(), previous: None };
        sheet.write(&moments, 0, None);
        let steps = moments.last().map_or(0, |last| last.number);
        let left_out = steps - moments.iter().filter(|moment| moment.number > 0).count() as u64;
        Self { title: title.to_owned(), rows: sheet.rows, steps, left_out }
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.rows
            .iter()
            .filter_map(|row| if let Row::Step(entry) = row { Some(entry) } else { None })
    }
}

struct Sheet<'a> {
    sources: &'a Sources,
    rows: Vec<Row>,
    previous: Option<&'a Moment>,
}

impl<'a> Sheet<'a> {
    fn write(&mut self, moments: &'a [Moment], depth: usize, round: Option<&str>) {
        for (run, last) in loops(moments, depth) {
            match last {
                None => run.iter().for_each(|moment| self.step(moment, round)),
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
                    self.rows.push(Row::LoopBegins(format!(
                        "A loop{line}: {}",
                        counted(grouped(last.number), "round")
                    )));
                    self.write_rounds(run, depth, last.number);
                    self.rows.push(Row::LoopEnds);
                }
            }
        }
    }

    fn write_rounds(&mut self, run: &'a [Moment], depth: usize, count: u64) {
        for steps in rounds(run, depth) {
            let round =
                format!("Round {} of {}", grouped(steps[0].rounds[depth].number), grouped(count));
            self.write(steps, depth + 1, Some(&round));
        }
        let last = self.rows.iter_mut().rev().find_map(|row| match row {
            Row::Step(entry) if entry.picture.is_some() => Some(entry),
            _ => None,
        });
        if let Some(last) = last.filter(|_| depth == 0) {
            last.pictured = true;
        }
    }

    fn step(&mut self, moment: &'a Moment, round: Option<&str>) {
        let previous = self.previous.replace(moment);
        let left_out = previous.map_or(0, |previous| moment.number - previous.number - 1);
        if left_out > 0 {
            self.rows.push(Row::LeftOut(left_out as usize));
        }
        let moved =
            previous.is_none_or(|previous| !Arc::ptr_eq(&previous.picture, &moment.picture));
        self.rows.push(Row::Step(Entry {
            number: moment.number,
            kind: moment.kind,
            place: moment.span.and_then(|span| Place::of(span, self.sources)),
            words: moment.words.clone(),
            detail: moment.detail.clone(),
            picture: moved.then(|| Arc::clone(&moment.picture)),
            deck: moment.deck,
            round: round.map(str::to_owned),
            pictured: moved && moment.rounds.iter().all(|round| round.number <= ROUNDS_PICTURED),
        }));
    }
}
