//! Following the ways of a batch without the graph, so that any thread can do it.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fixedbitset::FixedBitSet;

use super::batch::{Batch, Edge, FailureSite, Pause, Successors, Target, Task};
use super::clues;
use super::graph::{END, FAILURE, KeyHash, Milestone, START};
use super::log::InstructionLog;
use super::stepper::{Forks, Stepper, Transition, is_at_a_head, repeats_either};
use crate::abstraction::{Abstraction, Encoder};
use crate::base::reductions::Reductions;
use crate::machine::{Event, Machine};
use crate::prove::case::{Case, STEPS_PER_WORK, Work};

/// The instructions that a batch may take, where the answer is optional.
const OPTIONAL_STEPS: u64 = 500_000;

/// What the ways to large states cost, beyond the one unit of any way.
pub(in crate::prove) fn work_of(keys: &[u8]) -> Work {
    const BYTES_PER_WORK: usize = 32;
    (keys.len() / BYTES_PER_WORK) as Work
}

/// A pool takes few bytes of a key, but much work to put in canonical form.
const WORK_PER_POOL: Work = 3;
const ENTRIES_PER_WORK: u64 = 8;

/// The workers that are idle. One is made whenever a thread finds none.
pub(super) struct WorkerPool<'a> {
    pub(super) case: Case<'a>,
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a> WorkerPool<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        Self { case, idle: Mutex::default() }
    }

    /// Fills in a batch's successors on this thread.
    pub(super) fn follow(&self, mut batch: Batch, abstraction: &Abstraction) -> Batch {
        let at_hand = self.idle().pop();
        let mut worker = at_hand.unwrap_or_else(|| Worker::new(self.case, abstraction));
        worker.follow(&mut batch, self.case, abstraction);
        self.idle().push(worker);
        batch
    }

    pub(super) fn visited(&self) -> FixedBitSet {
        let mut visited = FixedBitSet::new();
        self.idle().iter().for_each(|worker| visited.union_with(&worker.stepper.machine.visited));
        visited
    }

    pub(super) fn log(&self) -> InstructionLog {
        let mut log = InstructionLog::default();
        self.idle().iter().for_each(|worker| log.absorb(&worker.stepper.log));
        log
    }

    pub(super) fn forks(&self) -> Forks {
        let mut forks = Forks::default();
        for (&pc, &(kind, ways)) in self.idle().iter().flat_map(|worker| &worker.stepper.forks) {
            let (_, usual) = forks.entry(pc).or_insert((kind, ways));
            *usual = usual.filter(|_| *usual == ways);
        }
        forks
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker<'a>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Worker<'a> {
    stepper: Stepper<'a>,
    encoder: Encoder,
}

impl<'a> Worker<'a> {
    fn new(case: Case<'a>, abstraction: &Abstraction) -> Self {
        let mut stepper = Stepper::searching(case, abstraction);
        stepper.machine.stops_at =
            abstraction.merges_at.iter().map(|&head| head as usize).collect();
        Self { stepper, encoder: Encoder::default() }
    }

    fn follow(&mut self, batch: &mut Batch, case: Case, abstraction: &Abstraction) {
        let Self { stepper, encoder } = self;
        let found = mem::take(&mut batch.successors);
        let mut collector = EdgeCollector { found, case, abstraction, encoder };
        let ways_before = stepper.ways_taken;
        stepper.steps_left = case.is_optional.then_some(OPTIONAL_STEPS);
        for (task, key) in &batch.tasks {
            let visit = &mut |machine: &Machine, transition: &Transition, event| {
                collector.note(task, machine, transition, event)
            };
            if task.node == START {
                stepper.begin(visit);
            } else {
                stepper.stand_at(&batch.keys[key.clone()], abstraction);
                stepper.each_way(task.ways.clone(), visit);
            }
        }
        batch.successors = collector.found;
        let Successors { keys, tally, .. } = &mut batch.successors;
        let (stats, steps) =
            (&mut tally.stats, stepper.steps_left.map(|left| OPTIONAL_STEPS - left));
        stats.ways = stepper.ways_taken - ways_before;
        stats.work += stats.ways + work_of(keys) + steps.unwrap_or(0) / STEPS_PER_WORK;
        stats.work += stepper.machine.take_entries_bounded() / ENTRIES_PER_WORK;
        stats.reveals = mem::take(&mut stepper.reveals_taken);
        stats.reductions |= stepper.machine.reductions_used();
        if abstraction.puts_back {
            stats.reductions |= Reductions::REPLACEMENT;
        }
    }
}

/// Turns the events that end ways into edges.
struct EdgeCollector<'a> {
    found: Successors,
    case: Case<'a>,
    abstraction: &'a Abstraction,
    encoder: &'a mut Encoder,
}

impl EdgeCollector<'_> {
    #[inline]
    fn note(&mut self, task: &Task, machine: &Machine, transition: &Transition, event: Event) {
        if let Some(target) = self.target(machine, event) {
            let (depth, chance) = (task.depth + transition.choices, transition.chance.clone());
            self.found.edges.push(Edge { from: task.node, depth, target, chance });
        }
    }

    #[inline]
    fn target(&mut self, machine: &Machine, event: Event) -> Option<Target> {
        // Only a game and the search for endless loops care who gets to the end.
        let end = (self.case.outline.has_while || self.case.may_be_a_game())
            .then_some(Target::Terminal(END));
        let tally = &mut self.found.tally;
        let mut failure = |is_error| {
            tally.failure.get_or_insert_with(|| FailureSite::of(machine, is_error));
            Some(Target::Terminal(FAILURE))
        };
        let pause = match event {
            Event::End => return end,
            _ if self.case.goes_past(&event) => return Some(Target::Milestone(Milestone::Failure)),
            Event::Fault(fault) => return failure(fault.is_error()),
            Event::Refuted => return failure(false),
            Event::Odds(claim, value) => {
                return Some(Target::Milestone(Milestone::Odds(claim, value)));
            }
            Event::Reach(claim) => return Some(Target::Milestone(Milestone::Reach(claim))),
            Event::Fork(_) if repeats_either(machine) => Pause::RepeatEither,
            Event::Fork(fork) if fork.is_choice() => Pause::Choice { ways: fork.listed_ways() },
            Event::Round if is_at_a_head(machine) => {
                tally.stats.reductions |= Reductions::LOOP_MERGING;
                Pause::Other
            }
            Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round => Pause::Other,
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                clues::forgotten(machine).for_each(|refinement| tally.refine(refinement, machine));
                Pause::Deduce(claim)
            }
            Event::CaseSplit(split) => {
                tally.suspend(machine.open_places_held(), *split);
                return end;
            }
            Event::Refine(refinement) => {
                tally.refine(refinement, machine);
                return None;
            }
            Event::Find(wanted) => {
                tally.wanted = Some(*wanted);
                return None;
            }
            Event::Exhausted => {
                tally.halted_at.get_or_insert_with(|| machine.state.position().collect());
                return None;
            }
            Event::Say(_) | Event::Show(_) | Event::Explain => {
                unreachable!("a proof jumps over what is for the audience")
            }
        };
        Some(self.state(machine, pause))
    }

    fn state(&mut self, machine: &Machine, pause: Pause) -> Target {
        let (keys, program) = (&mut self.found.keys, self.case.program());
        let start = keys.len();
        self.encoder.encode(&machine.state, program, self.abstraction, keys);
        let key = &keys[start..];
        self.found.tally.stats.work += WORK_PER_POOL * machine.state.pack.pools() as Work;
        Target::State { length: key.len(), hash: KeyHash::of(key), pause }
    }
}
