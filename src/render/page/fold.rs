//! Which steps of a long performance to leave out: the middle rounds of its longest loops, then its
//! own middle.

use std::sync::Arc;

use super::public::PublicStep;
use super::quota::STEP_BYTES;
use super::step::RecordedStep;
use crate::outcome::Round;

const MOST_STEPS: usize = 1000;
/// The rounds that a loop may have and stay whole, as room grows short.
const LOOP_LENGTHS: [u64; 3] = [100, 20, 5];
/// The rounds that a folded loop keeps at each end.
const END_ROUNDS: usize = 2;

/// A list of steps that drops some whenever it passes its quota, but never the first or the latest.
pub(super) struct Folding {
    recording: Vec<RecordedStep>,
    bytes: usize,
    quota: usize,
    /// Loops with more rounds than this are folded.
    longest_loop: u64,
}

impl Default for Folding {
    fn default() -> Self {
        Self::within(STEP_BYTES)
    }
}

impl Folding {
    pub(super) fn within(quota: usize) -> Self {
        Self { recording: Vec::new(), bytes: 0, quota, longest_loop: u64::MAX }
    }

    /// Makes this the first step, and its table that of the words that were said before it.
    /// It takes the place of an earlier set-up.
    pub(super) fn set_up(&mut self, set_up: RecordedStep) {
        self.recording.retain(|recorded| recorded.number > 0);
        for recorded in &mut self.recording {
            (recorded.picture, recorded.deck) = (Arc::clone(&set_up.picture), set_up.deck);
            if let (Some(own), Some(opening)) = (&mut recorded.public, &set_up.public) {
                own.picture = Arc::clone(&opening.picture);
            }
        }
        self.recording.insert(0, set_up);
        self.weigh();
    }

    /// The audience first sees the table as the latest step has left it.
    pub(super) fn open(&mut self, opening: PublicStep) {
        if let Some(latest) = self.recording.last_mut() {
            latest.public = Some(opening);
            self.weigh();
        }
    }

    pub(super) fn push(&mut self, recorded: RecordedStep) {
        self.bytes += recorded.weight();
        self.recording.push(recorded);
        if self.percent_full() > 100 {
            self.make_room();
        }
    }

    pub(super) fn finish(mut self) -> Vec<RecordedStep> {
        self.fold_loops();
        if self.percent_full() > 100 {
            self.make_room();
        }
        self.recording
    }

    /// Frees a quarter at least, so that adding a step takes amortised constant time.
    fn make_room(&mut self) {
        for length in LOOP_LENGTHS {
            self.longest_loop = self.longest_loop.min(length);
            self.fold_loops();
            if self.percent_full() <= 75 {
                return;
            }
        }
        self.cut_middle();
    }

    fn fold_loops(&mut self) {
        let mut dropped = Vec::new();
        middle_rounds(&self.recording, 0, self.longest_loop, &mut dropped);
        dropped.sort_unstable();
        self.recording.retain(|recorded| dropped.binary_search(&recorded.number).is_err());
        self.weigh();
    }

    fn cut_middle(&mut self) {
        let head = self.third(self.recording.iter());
        let tail = self.recording.len() - self.third(self.recording.iter().rev());
        self.recording.drain(head..tail.max(head));
        self.weigh();
    }

    /// How many of these steps fill a third of the room; one at least.
    fn third<'a>(&self, recording: impl Iterator<Item = &'a RecordedStep>) -> usize {
        let totals = recording.take(MOST_STEPS / 3).scan(0, |bytes, recorded| {
            *bytes += recorded.weight();
            Some(*bytes)
        });
        totals.take_while(|bytes| *bytes <= self.quota / 3).count().max(1)
    }

    fn weigh(&mut self) {
        self.bytes = self.recording.iter().map(RecordedStep::weight).sum();
    }

    fn percent_full(&self) -> usize {
        (100 * self.bytes / self.quota).max(100 * self.recording.len() / MOST_STEPS)
    }
}

/// The stretches of steps that lie in one run of one loop at this depth, each with its last round,
/// or in none.
pub(super) fn loops(
    recording: &[RecordedStep],
    depth: usize,
) -> impl Iterator<Item = (&[RecordedStep], Option<Round>)> {
    let goes_on = move |before: &RecordedStep, after: &RecordedStep| match (
        before.rounds.get(depth),
        after.rounds.get(depth),
    ) {
        (Some(before), Some(after)) => before.span == after.span && before.number <= after.number,
        (before, after) => before == after,
    };
    recording
        .chunk_by(goes_on)
        .map(move |run| (run, run.last().and_then(|last| last.rounds.get(depth)).copied()))
}

/// The rounds of one run of a loop.
pub(super) fn rounds(run: &[RecordedStep], depth: usize) -> impl Iterator<Item = &[RecordedStep]> {
    run.chunk_by(move |before, after| before.rounds[depth] == after.rounds[depth])
}

fn middle_rounds(recording: &[RecordedStep], depth: usize, longest: u64, dropped: &mut Vec<u64>) {
    for (run, last) in loops(recording, depth) {
        let Some(last) = last else { continue };
        let middle = END_ROUNDS..rounds(run, depth).count().saturating_sub(END_ROUNDS);
        for (at, round) in rounds(run, depth).enumerate() {
            if last.number > longest && middle.contains(&at) {
                dropped.extend(round.iter().map(|recorded| recorded.number));
            } else {
                middle_rounds(round, depth + 1, longest, dropped);
            }
        }
    }
}
