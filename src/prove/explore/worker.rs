//! Following ways and writing down where they lead, which any thread can do.

use std::mem;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::clues;
use super::graph::{END, FAILURE, Graph, KeyHash, Milestone, NodeId};
use super::queue::Task;
use super::stepper::{Stepper, Transition, is_pause};
use super::successors::{Edge, FailureSite, Pause, Successors, Target};
use super::visits::Visits;
use crate::abstraction::{Abstraction, Encoder};
use crate::base::fuel::Steps;
use crate::base::tuning::Mechanisms;
use crate::compile::Instruction;
use crate::machine::{Event, Fork, Machine, Mode};
use crate::prove::query::{Goal, Need, Query};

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

    /// Gives the successors of a batch, the tasks that were done, and those that must wait.
    pub(super) fn follow(
        &self,
        tasks: Vec<Task>,
        graph: &Graph,
        abstraction: &Abstraction,
        allowance: Steps,
    ) -> (Successors, Vec<Task>, Vec<Task>) {
        let at_hand = self.idle().pop();
        let mut worker = at_hand.unwrap_or_else(|| Worker::new(self.query, abstraction));
        worker.stepper.machine.fuel().allow(allowance);
        let mut found = Successors::default();
        let (done, undone) = tasks.into_iter().partition(|task| {
            // A reveal may have thousands of ways, which nobody knew when the batch was filled.
            let is_due = task.ways.is_some() || found.sightings.stats.ways <= MOST_WAYS;
            if is_due {
                let (key, ways) = (graph.key(task.node), task.ways.clone().unwrap_or(0..u64::MAX));
                worker.follow((task.node, task.depth), key, |_| ways, abstraction, &mut found);
            }
            is_due
        });
        self.idle().push(worker);
        (found, done, undone)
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

pub(in crate::prove) struct Worker<'a> {
    query: Query<'a>,
    pub(in crate::prove) stepper: Stepper<'a>,
    encoder: Encoder,
}

impl<'a> Worker<'a> {
    pub(in crate::prove) fn new(query: Query<'a>, abstraction: &Abstraction) -> Self {
        Self {
            query,
            stepper: Stepper::new(query, abstraction, Mode::Lazy),
            encoder: Encoder::default(),
        }
    }

    /// Follows ways of the node at this depth and with this key. That of the start is empty.
    pub(in crate::prove) fn follow(
        &mut self,
        (from, depth): (NodeId, u32),
        key: &[u8],
        wanted: impl FnOnce(Fork) -> Range<u64>,
        abstraction: &Abstraction,
        found: &mut Successors,
    ) {
        let Self { query, stepper, encoder } = self;
        let before = stepper.machine.fuel().spent();
        let mut collector = EdgeCollector { found, query, abstraction, encoder };
        let visit =
            &mut |machine: &Machine, Transition { is_choice, chance }: &Transition, event| {
                let rewards = match &event {
                    Event::Tallied(.., tally) => {
                        [tally.reward].into_iter().chain(tally.addend).collect()
                    }
                    other if is_pause(other) => machine.rewards(),
                    _ => Box::default(),
                };
                if let Some(target) = collector.target(machine, event) {
                    let (depth, chance) = (depth + u32::from(*is_choice), chance.clone());
                    collector.found.edges.push(Edge { from, depth, target, chance, rewards });
                }
            };
        if key.is_empty() {
            stepper.begin(visit);
        } else {
            abstraction.decode(key, &mut stepper.machine);
            stepper.each_way(wanted, visit);
        }
        let (sightings, machine) = (&mut found.sightings, &mut stepper.machine);
        sightings.stats.ways += mem::take(&mut stepper.ways_taken);
        sightings.long_runs += mem::take(&mut machine.long_runs);
        sightings.stats.reductions |= machine.fuel().used() | encoder.used;
        sightings.steps += machine.fuel().spent() - before;
    }
}

/// Turns the events that end ways into the targets of edges.
struct EdgeCollector<'a> {
    found: &'a mut Successors,
    query: &'a Query<'a>,
    abstraction: &'a Abstraction,
    encoder: &'a mut Encoder,
}

impl EdgeCollector<'_> {
    #[inline]
    fn target(&mut self, machine: &Machine, event: Event) -> Option<Target> {
        // Edges to the end are many, and most queries have no use for them.
        let Query { outline, goal, .. } = *self.query;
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
            Event::Round
                if let Instruction::Next { .. } = machine.instruction()
                    && machine.merges =>
            {
                sightings.stats.reductions |= Mechanisms::LOOP_MERGING;
                Pause::Head
            }
            Event::Unknown | Event::Reveal(_) | Event::Round => Pause::Other,
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                clues::forgotten(machine)
                    .for_each(|refinement| sightings.refine(refinement, machine));
                Pause::Deduce(claim)
            }
            Event::CaseSplit(split) => {
                sightings.split.get_or_insert(*split);
                return end;
            }
            Event::Refine(refinement) => {
                sightings.refine(refinement, machine);
                return None;
            }
            Event::Find(_) | Event::MissingRow => {
                sightings.need = Need::at(event);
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
        let pools = machine.state.pack.urns.len() + machine.state.pack.riffles.len();
        self.found.sightings.steps += (key.len() + STEPS_PER_POOL * pools) as Steps;
        Target::State { key: start..keys.len(), hash: KeyHash::of(key), pause }
    }
}
