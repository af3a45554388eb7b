//! Following the ways of a batch without the graph, so that any thread can do it.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::batch::{Batch, Edge, FailureSite, Pause, Successors, Target, Task};
use super::clues;
use super::graph::{END, FAILURE, KeyHash, Milestone, START};
use super::stepper::{Stepper, Transition, is_at_a_head, is_pause};
use super::visits::Visits;
use crate::abstraction::{Abstraction, Encoder};
use crate::base::fuel::Steps;
use crate::base::tuning::Mechanisms;
use crate::machine::{Event, Machine};
use crate::prove::query::{Goal, Query};

/// A pool takes few bytes of a key, but much work to put in canonical form.
const STEPS_PER_POOL: usize = 96;

/// Of one batch.
const MOST_WAYS: u64 = 4096;

/// The workers that are idle. One is made whenever a thread finds none.
pub(super) struct WorkerPool<'a> {
    pub(super) query: Query<'a>,
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a> WorkerPool<'a> {
    pub(super) fn new(query: Query<'a>) -> Self {
        Self { query, idle: Mutex::default() }
    }

    /// Fills in a batch's successors on this thread.
    pub(super) fn follow(&self, mut batch: Batch, abstraction: &Abstraction) -> Batch {
        let at_hand = self.idle().pop();
        let mut worker = at_hand.unwrap_or_else(|| Worker::new(self.query, abstraction));
        worker.follow(&mut batch, self.query, abstraction);
        self.idle().push(worker);
        batch
    }

    pub(super) fn visits(&self) -> Visits {
        let mut visits = Visits::default();
        self.idle().iter().for_each(|worker| visits.absorb(&worker.stepper.visits()));
        visits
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
    fn new(query: Query<'a>, abstraction: &Abstraction) -> Self {
        let mut stepper = Stepper::searching(query, &abstraction.merges_at);
        stepper.machine.counters.clone_from(&abstraction.counters);
        Self { stepper, encoder: Encoder::default() }
    }

    fn follow(&mut self, batch: &mut Batch, query: Query, abstraction: &Abstraction) {
        let Self { stepper, encoder } = self;
        let found = mem::take(&mut batch.successors);
        let mut collector = EdgeCollector { found, query, abstraction, encoder };
        let (ways_before, steps_before) = (stepper.ways_taken, stepper.machine.fuel().spent());
        stepper.machine.fuel().allow(batch.allowance);
        for (task, key) in &batch.tasks {
            // A reveal may have thousands of ways, which nobody knew when the batch was filled.
            if stepper.ways_taken - ways_before > MOST_WAYS {
                break;
            }
            batch.done += 1;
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
        let Successors { keys, sightings, .. } = &mut batch.successors;
        sightings.stats.ways = stepper.ways_taken - ways_before;
        sightings.stats.reductions |= stepper.machine.fuel().used() | encoder.reductions_used();
        sightings.steps += stepper.machine.fuel().spent() - steps_before + keys.len() as Steps;
    }
}

/// Turns the events that end ways into edges.
struct EdgeCollector<'a> {
    found: Successors,
    query: Query<'a>,
    abstraction: &'a Abstraction,
    encoder: &'a mut Encoder,
}

impl EdgeCollector<'_> {
    #[inline]
    fn note(&mut self, task: &Task, machine: &Machine, transition: &Transition, event: Event) {
        let rewards = match &event {
            Event::Tallied(.., tally) => [tally.reward].into_iter().chain(tally.addend).collect(),
            other if is_pause(other) => machine.rewards(),
            _ => Box::default(),
        };
        if let Some(target) = self.target(machine, event) {
            let (depth, chance) =
                (task.depth + u32::from(transition.is_choice), transition.chance.clone());
            self.found.edges.push(Edge { from: task.node, depth, target, chance, rewards });
        }
    }

    #[inline]
    fn target(&mut self, machine: &Machine, event: Event) -> Option<Target> {
        // Edges to the end are many, and most queries have no use for them.
        let Query { outline, goal, .. } = self.query;
        let end = (outline.has_while || goal == Goal::Ending || self.query.may_be_a_game())
            .then_some(Target::Terminal(END));
        let sightings = &mut self.found.sightings;
        let mut failure = |is_error| {
            sightings.failure.get_or_insert_with(|| FailureSite::of(machine, is_error));
            Some(Target::Terminal(FAILURE))
        };
        let pause = match event {
            Event::End => return end,
            _ if self.query.goes_past(&event) => {
                return Some(Target::Milestone(Milestone::Failure));
            }
            Event::Fault(fault) => return failure(fault.is_error()),
            Event::Refuted => return failure(false),
            Event::Odds(claim, value) => {
                return Some(Target::Milestone(Milestone::Odds(claim, value)));
            }
            Event::Tallied(claim, keys, tally) => {
                let (least, counter) = (tally.least(), tally.counter);
                return Some(Target::Milestone(Milestone::Tallied { claim, keys, least, counter }));
            }
            Event::Reach(claim) => return Some(Target::Milestone(Milestone::Reach(claim))),
            Event::Fork(fork) => Pause::Fork(fork),
            Event::Round if is_at_a_head(machine) => {
                sightings.stats.reductions |= Mechanisms::LOOP_MERGING;
                Pause::Other
            }
            Event::Unknown | Event::Reveal(_) | Event::Round => Pause::Other,
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                clues::forgotten(machine)
                    .for_each(|refinement| sightings.refine(refinement, machine));
                Pause::Deduce(claim)
            }
            Event::CaseSplit(split) => {
                sightings.suspend(machine.open_places_held(), *split);
                return end;
            }
            Event::Refine(refinement) => {
                sightings.refine(refinement, machine);
                return None;
            }
            Event::Find(wanted) => {
                sightings.wanted = Some(*wanted);
                return None;
            }
            Event::MissingRow => {
                sightings.misses_a_row = true;
                return None;
            }
            Event::Exhausted => {
                sightings.halted_at.get_or_insert_with(|| machine.state.call_stack().collect());
                return None;
            }
            Event::Say(_) | Event::Show(_) | Event::Explain => {
                unreachable!("a proof jumps over what is for the audience")
            }
        };
        Some(self.state(machine, pause))
    }

    fn state(&mut self, machine: &Machine, pause: Pause) -> Target {
        let (keys, program) = (&mut self.found.keys, self.query.program());
        let start = keys.len();
        self.encoder.encode(&machine.state, program, self.abstraction, keys);
        let key = &keys[start..];
        self.found.sightings.steps += (STEPS_PER_POOL * machine.state.pack.pools()) as Steps;
        Target::State { length: key.len(), hash: KeyHash::of(key), pause }
    }
}
