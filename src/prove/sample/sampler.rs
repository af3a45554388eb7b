//! One random performance after another.

use super::record::SampleRecord;
use crate::base::tuning::Mechanisms;
use crate::machine::{Answer, Event, Machine, Mode, State};
use crate::outcome::Stats;
use crate::perform::{Bookmark, LoopWatch, Random};
use crate::prove::explore::{FailureSite, clues};
use crate::prove::query::Query;

/// How a random performance has ended.
pub(in crate::prove) enum SampleEnd {
    Passed,
    Failed(FailureSite),
    Endless,
    /// It met a `find` or a `decide` that is still open.
    Abandoned,
}

pub(in crate::prove) struct Sampler<'a> {
    pub(in crate::prove) query: Query<'a>,
    pub(in crate::prove) machine: Machine<'a>,
    pub(in crate::prove) record: SampleRecord,
    /// Where the latest performance took its first random number.
    pub(in crate::prove) began_at: Bookmark,
    /// The options that the latest performance has taken.
    pub(in crate::prove) options: Vec<u64>,
    /// Where each performance begins: at the first fork, if nothing is recorded before that.
    opening: State,
    may_move_opening: bool,
    random: Random,
    watch: LoopWatch,
    is_under_way: bool,
    finished: u64,
}

impl<'a> Sampler<'a> {
    pub(in crate::prove) fn new(query: Query<'a>, random: Random) -> Self {
        let machine = query.machine(Mode::Plain);
        Self {
            query,
            opening: machine.state.clone(),
            may_move_opening: query.tuning.allows(Mechanisms::OPTIMISING),
            machine,
            record: SampleRecord::default(),
            began_at: random.bookmark(),
            options: Vec::new(),
            random,
            watch: LoopWatch::default(),
            is_under_way: false,
            finished: 0,
        }
    }

    pub(in crate::prove) fn stats(&self) -> Stats {
        let reductions = self.machine.fuel().used();
        Stats { samples: self.finished, reductions, ..Stats::default() }
    }

    /// Whether the latest performance took no random number, so that there is no other.
    pub(in crate::prove) fn is_deterministic(&self) -> bool {
        self.random.bookmark() == self.began_at
    }

    /// Gives the next performance. `None` if the machine's fuel runs out; the next call goes on.
    pub(in crate::prove) fn perform(&mut self) -> Option<SampleEnd> {
        if !self.is_under_way {
            (self.began_at, self.watch) = (self.random.bookmark(), LoopWatch::default());
            self.options.clear();
            self.machine.resume_from(&self.opening);
            self.is_under_way = true;
        }
        let end = loop {
            let machine = &mut self.machine;
            // A mix, a look at a loop and a fresh start each cost as much as the pack is large.
            machine.fuel().spend(1 + machine.laid() / 2).ok()?;
            match machine.run() {
                Event::Fork(fork) => {
                    if std::mem::take(&mut self.may_move_opening) && self.record.is_empty() {
                        machine.save_in(&mut self.opening);
                    }
                    let answer = self.random.pick(fork.ways);
                    if fork.is_choice() {
                        self.options.push(if let Answer::Way(it) = answer { it } else { u64::MAX });
                    }
                    machine.answer(answer);
                    self.watch = LoopWatch::default();
                }
                Event::Odds(claim, value) => self.record.note_outcome(self.query, claim, value),
                Event::Reach(claim) => self.record.note_visits(claim, 1),
                Event::Deduce(claim) => {
                    let Some(mut clues) = clues::plain(machine) else { break SampleEnd::Abandoned };
                    let target = clues.remove(0);
                    self.record.note_visits(claim, 1);
                    self.record.note_target((claim, clues), (target, self.began_at));
                    machine.pass();
                }
                Event::Round if self.watch.repeats(machine, self.query.program()).is_none() => {}
                Event::Round => break SampleEnd::Endless,
                Event::End => break SampleEnd::Passed,
                Event::Fault(it) => {
                    break SampleEnd::Failed(FailureSite::of(machine, it.is_error()));
                }
                Event::Refuted => break SampleEnd::Failed(FailureSite::of(machine, false)),
                Event::Exhausted => return None,
                _ => break SampleEnd::Abandoned,
            }
        };
        self.finished += u64::from(!matches!(end, SampleEnd::Abandoned));
        self.record.end_performance();
        self.is_under_way = false;
        Some(end)
    }
}
