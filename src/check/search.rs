//! Building the graph, nearest states first.
//!
//! Threads follow the ways of a batch side by side, and what they find is then added in the batch's order.
//! So the graph, and all that is read from it, is the same for any number of threads.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::graph::{Graph, KeyHash, Milestone, NodeId, START, TROUBLE};
use super::sample::{Mishap, probe};
use super::stepper::Forks;
use super::worker::{Pause, Tally, Target, Task, Worker};
use super::{Case, Setback};
use crate::compile::{ClaimId, ClaimKind};
use crate::machine::Memory;

const WAYS_IN_A_BATCH: u64 = 8192;
const WAYS_IN_A_TASK: u64 = 256;
/// A guess at the ways of a fork that is no choice.
const WAYS_UNKNOWN: u64 = 2;
const WAYS_WORTH_SHARING: u64 = 128;
/// A search that gets this large tries some random performances, which may go where it never will.
const WAYS_BEFORE_PROBING: u64 = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thoroughness {
    AnyFailure,
    /// Goes on until no failure can have fewer choices.
    ShortestFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    Trouble,
    /// The script is a search, and each `reach` has its shortest witness.
    Witnessed,
    Halted,
}

pub(super) struct Exploration<'a> {
    pub(super) case: Case<'a>,
    pub(super) memory: &'a Memory,
    pub(super) graph: Graph,
    pub(super) ending: Ending,
    pub(super) tally: Tally,
    /// The states that stand at a `deduce`.
    pub(super) deductions: Vec<(ClaimId, NodeId)>,
    /// A failure that was found by chance.
    pub(super) mishap: Option<Mishap>,
    pub(super) visited: FixedBitSet,
    pub(super) forks: Forks,
    /// The states yet to be followed, by their depth and then whether they stand at a choice.
    queues: BTreeMap<(u32, bool), VecDeque<Waiting>>,
}

struct Waiting {
    node: NodeId,
    /// Of a choice, the ways that are left.
    ways: Range<u64>,
}

impl<'a> Exploration<'a> {
    pub(super) fn of(case: Case<'a>, memory: &'a Memory, thoroughness: Thoroughness) -> Result<Self, Setback> {
        let mut exploration = Self {
            case,
            memory,
            graph: Graph::new(),
            ending: Ending::Complete,
            tally: Tally::default(),
            deductions: Vec::new(),
            mishap: None,
            visited: FixedBitSet::new(),
            forks: Forks::default(),
            queues: BTreeMap::new(),
        };
        exploration.enqueue(START, 0, Pause::Other);
        let mut workers = vec![Worker::new(case, memory)];
        exploration.ending = exploration.search(&mut workers, thoroughness)?;
        for Worker { stepper, .. } in workers {
            exploration.visited.union_with(&stepper.machine.visited);
            for (pc, (kind, ways)) in stepper.forks {
                let (_, usual) = exploration.forks.entry(pc).or_insert((kind, ways));
                *usual = usual.filter(|_| *usual == ways);
            }
        }
        Ok(exploration)
    }

    fn search(&mut self, workers: &mut Vec<Worker<'a>>, thoroughness: Thoroughness) -> Result<Ending, Setback> {
        let (mut tasks, mut ways_taken, mut has_probed) = (Vec::new(), 0, false);
        loop {
            if let Some(ending) = self.early_ending(thoroughness) {
                return Ok(ending);
            }
            if self.queues.is_empty() {
                return Ok(Ending::Complete);
            }
            let ways = self.next_batch(&mut tasks);
            self.follow(&tasks, ways, workers);
            if !self.tally.needs.is_empty() {
                return Err(Setback::Forgot(std::mem::take(&mut self.tally.needs)));
            }
            ways_taken += ways;
            if !has_probed && ways_taken > WAYS_BEFORE_PROBING && self.graph.depth(TROUBLE).is_none() {
                has_probed = true;
                self.mishap = probe(self.case);
                self.tally.trouble = self.mishap.as_ref().map(|mishap| (mishap.is_error, mishap.got_to));
            }
        }
    }

    /// The fewest choices of any trouble found.
    pub(super) fn trouble_depth(&self) -> Option<u32> {
        self.graph
            .depth(TROUBLE)
            .into_iter()
            .chain(self.mishap.as_ref().map(|mishap| mishap.options.len() as u32))
            .min()
    }

    fn early_ending(&self, thoroughness: Thoroughness) -> Option<Ending> {
        if self.tally.halted_at.is_some()
            || !self.graph.has_room()
            || (self.case.halt.requested().is_some() && !self.queues.is_empty())
        {
            return Some(Ending::Halted);
        }
        // Nothing that is still to be found has fewer choices than this.
        let floor = self.queues.first_key_value().map(|(&(depth, is_choice), _)| depth + u32::from(is_choice));
        if let Some(depth) = self.trouble_depth() {
            return (thoroughness == Thoroughness::AnyFailure || floor.is_none_or(|floor| depth <= floor))
                .then_some(Ending::Trouble);
        }
        let (claims, floor) = (&self.case.outline.claims, floor?);
        let is_witnessed = |&claim: &ClaimId| {
            let witness = || self.graph.depth(*self.graph.milestones.get(&Milestone::Reach(claim))?);
            matches!(self.case.program().claims[claim as usize].kind, ClaimKind::Reach)
                && witness().is_some_and(|depth| depth <= floor)
        };
        (!claims.is_empty() && claims.keys().all(is_witnessed)).then_some(Ending::Witnessed)
    }

    fn enqueue(&mut self, node: NodeId, depth: u32, pause: Pause) {
        let ways = if let Pause::Choice { ways } = pause { Some(ways) } else { None };
        self.queues
            .entry((depth, ways.is_some()))
            .or_default()
            .push_back(Waiting { node, ways: 0..ways.unwrap_or(u64::MAX) });
    }

    /// Gives about how many ways the batch has.
    fn next_batch(&mut self, tasks: &mut Vec<Task>) -> u64 {
        tasks.clear();
        let Some(mut queue) = self.queues.first_entry() else { return 0 };
        let ((depth, is_choice), mut total) = (*queue.key(), 0);
        while total < WAYS_IN_A_BATCH
            && let Some(Waiting { node, ways }) = queue.get_mut().pop_front()
        {
            // A state that has since been found nearer to the start has been followed from there.
            if !self.graph.is_open(node) {
                continue;
            }
            let end = if is_choice { ways.end.min(ways.start + WAYS_IN_A_TASK) } else { ways.end };
            total += if is_choice { end - ways.start } else { WAYS_UNKNOWN };
            tasks.push(Task { node, depth, ways: ways.start..end, is_last: end == ways.end });
            if end < ways.end {
                queue.get_mut().push_front(Waiting { node, ways: end..ways.end });
            }
        }
        if queue.get().is_empty() {
            queue.remove();
        }
        total
    }

    fn follow(&mut self, tasks: &[Task], ways: u64, workers: &mut Vec<Worker<'a>>) {
        const SHARES_A_THREAD: usize = 4;
        let states_before = self.graph.len();
        if ways < WAYS_WORTH_SHARING || rayon::current_num_threads() == 1 {
            workers[0].work(tasks, &self.graph);
        } else {
            workers.resize_with(SHARES_A_THREAD * rayon::current_num_threads(), || Worker::new(self.case, self.memory));
            let shares = tasks.par_chunks(tasks.len().div_ceil(workers.len()));
            workers
                .par_iter_mut()
                .zip(shares)
                .with_max_len(1)
                .for_each(|(worker, share)| worker.work(share, &self.graph));
        }
        workers.iter_mut().for_each(|worker| self.add_findings(worker));
        if self.tally.halted_at.is_none() {
            tasks.iter().filter(|task| task.is_last).for_each(|task| self.graph.close(task.node));
        }
        self.case.halt.advance(self.graph.len() - states_before);
    }

    fn add_findings(&mut self, Worker { found, .. }: &mut Worker) {
        self.tally.absorb(&mut found.tally);
        let mut keys = found.keys.as_slice();
        for edge in found.edges.drain(..) {
            let (node, pause) = match edge.target {
                Target::Settled(node) => {
                    self.graph.add_edge(edge.from, node, edge.chance);
                    continue;
                }
                Target::Ending(node) => (node, None),
                Target::Milestone(milestone) => (self.graph.milestone(*milestone), None),
                Target::State { length, hash, pause } => {
                    let key = keys.split_off(..length).unwrap_or_default();
                    (self.graph.find(key, hash).unwrap_or_else(|| self.add_state(key, hash, pause)), Some(pause))
                }
            };
            self.graph.add_edge(edge.from, node, edge.chance);
            if let (true, Some(pause)) = (self.graph.reach(node, edge.from, edge.depth), pause) {
                self.enqueue(node, edge.depth, pause);
            }
        }
        found.keys.clear();
    }

    fn add_state(&mut self, key: &[u8], hash: KeyHash, pause: Pause) -> NodeId {
        let node = self.graph.add_state(key, hash, matches!(pause, Pause::Choice { .. }));
        if let Pause::Deduce(claim) = pause {
            self.deductions.push((claim, node));
        }
        node
    }
}
