//! Building the graph, nearest states first.
//!
//! Threads follow batches of ways, while one of them adds the findings of earlier batches in the order in which those
//! were made. So the graph, and all that is read from it, is the same for any number of threads.

use std::collections::VecDeque;
use std::mem;

use fixedbitset::FixedBitSet;

use super::batch::{Batch, Findings, Pause, Tally, Target};
use super::crew::Crew;
use super::graph::{Graph, Milestone, NodeId, START, TROUBLE};
use super::queue::{Queue, Rank};
use super::sampler::{Mishap, probe};
use super::stepper::Forks;
use super::{Case, Setback};
use crate::abstraction::Abstraction;
use crate::compile::{ClaimId, ClaimKind};

/// Between two looks at whether it can end, a search grows by an eighth, within these numbers of ways.
const STRETCH: (u64, u64) = (4096, 1 << 20);
const WAYS_IN_A_BATCH: (u64, u64) = (64, 1024);
const BATCHES_UNDER_WAY: usize = 32;
/// A search that gets this large tries some random performances, which may go where it never will.
const WAYS_BEFORE_PROBING: u64 = 50_000;
/// A choice that is too wide to finish is searched this far for a failure.
const WAYS_BEFORE_GIVING_UP: u64 = 10_000_000;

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
    pub(super) abstraction: &'a Abstraction,
    pub(super) graph: Graph,
    pub(super) ending: Ending,
    pub(super) tally: Tally,
    /// The states that stand at a `deduce`.
    pub(super) deductions: Vec<(ClaimId, NodeId)>,
    /// A failure that was found by chance.
    pub(super) mishap: Option<Mishap>,
    pub(super) visited: FixedBitSet,
    pub(super) forks: Forks,
    queue: Queue,
    ways_taken: u64,
}

impl<'a> Exploration<'a> {
    /// `goes_on` is asked now and then, and told how many ways have been taken.
    pub(super) fn of(
        case: Case<'a>,
        abstraction: &'a Abstraction,
        thoroughness: Thoroughness,
        goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Self, Setback> {
        let mut exploration = Self {
            case,
            abstraction,
            graph: Graph::new(),
            ending: Ending::Complete,
            tally: Tally::default(),
            deductions: Vec::new(),
            mishap: None,
            visited: FixedBitSet::new(),
            forks: Forks::default(),
            queue: Queue::default(),
            ways_taken: 0,
        };
        exploration.queue.push(START, 0, Pause::Other);
        let crew = Crew::new(case, abstraction);
        exploration.ending = exploration.search(&crew, thoroughness, goes_on)?;
        for stepper in crew.into_steppers() {
            exploration.visited.union_with(&stepper.machine.visited);
            for (pc, (kind, ways)) in stepper.forks {
                let (_, usual) = exploration.forks.entry(pc).or_insert((kind, ways));
                *usual = usual.filter(|_| *usual == ways);
            }
        }
        Ok(exploration)
    }

    fn search(
        &mut self,
        crew: &Crew,
        thoroughness: Thoroughness,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Ending, Setback> {
        let (mut spare_batches, mut has_probed) = (Vec::new(), false);
        loop {
            if let Some(ending) = self.early_ending(thoroughness) {
                return Ok(ending);
            }
            let Some(rank) = self.queue.first() else { return Ok(Ending::Complete) };
            if !goes_on(self.ways_taken) {
                return Ok(Ending::Halted);
            }
            self.follow(rank, crew, &mut spare_batches);
            if !self.tally.refinements.is_empty() {
                return Err(Setback::Forgot(mem::take(&mut self.tally.refinements)));
            }
            if !has_probed
                && self.ways_taken > WAYS_BEFORE_PROBING
                && self.graph.depth(TROUBLE).is_none()
            {
                has_probed = true;
                self.mishap = probe(self.case);
                self.tally.trouble =
                    self.mishap.as_ref().map(|mishap| (mishap.is_error, mishap.got_to));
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
            || (self.ways_taken > WAYS_BEFORE_GIVING_UP && self.queue.is_hopeless())
            || (self.case.budget.exhausted().is_some() && self.queue.first().is_some())
        {
            return Some(Ending::Halted);
        }
        // Nothing that is still to be found has fewer choices than this.
        let floor = self.queue.first().map(|rank| rank.floor);
        if let Some(depth) = self.trouble_depth() {
            return (thoroughness == Thoroughness::AnyFailure
                || floor.is_none_or(|floor| depth <= floor))
            .then_some(Ending::Trouble);
        }
        let (claims, floor) = (&self.case.outline.claims, floor?);
        let is_witnessed = |&claim: &ClaimId| {
            let witness =
                || self.graph.depth(*self.graph.milestones.get(&Milestone::Reach(claim))?);
            matches!(self.case.program().claims[claim as usize].kind, ClaimKind::Reach)
                && witness().is_some_and(|depth| depth <= floor)
        };
        (!claims.is_empty() && claims.keys().all(is_witnessed)).then_some(Ending::Witnessed)
    }

    /// Follows a stretch of the first rank. What a batch finds is of no earlier rank, so the next needn't wait for it.
    fn follow(&mut self, rank: Rank, crew: &Crew, spare: &mut Vec<Batch>) {
        let stretch = (self.ways_taken / 8).clamp(STRETCH.0, STRETCH.1);
        let (enough, ways) =
            (self.ways_taken + stretch, (stretch / 64).clamp(WAYS_IN_A_BATCH.0, WAYS_IN_A_BATCH.1));
        let mut under_way = VecDeque::new();
        rayon::in_place_scope_fifo(|scope| {
            loop {
                let wants_more = self.ways_taken < enough
                    && self.queue.first() == Some(rank)
                    && !self.tally.is_cut_short();
                let mut followed = if wants_more && under_way.len() < BATCHES_UNDER_WAY {
                    let mut batch = spare.pop().unwrap_or_default();
                    self.queue.fill(&mut batch, ways, &self.graph);
                    self.ways_taken += batch.ways;
                    if !under_way.is_empty() || self.queue.first() == Some(rank) {
                        under_way.push_back(crew.send(batch, scope));
                        continue;
                    }
                    crew.follow(batch)
                } else if let Some(oldest) = under_way.pop_front() {
                    oldest.wait()
                } else {
                    return;
                };
                self.add(&mut followed);
                spare.push(followed);
            }
        });
    }

    fn add(&mut self, batch: &mut Batch) {
        let states_before = self.graph.len();
        self.add_findings(&mut batch.findings);
        if self.tally.halted_at.is_none() {
            batch.tasks.iter().for_each(|(task, _)| self.graph.leave(task.node, task.left));
        }
        self.case.budget.advance(self.graph.len() - states_before);
    }

    fn add_findings(&mut self, Findings { edges, keys, tally }: &mut Findings) {
        self.tally.absorb(tally);
        let mut unread = keys.as_slice();
        for edges in edges.chunks(Graph::WARMED_AT_ONCE) {
            self.graph.warm(edges.iter().filter_map(|edge| edge.target.hash()));
            for edge in edges {
                let (node, pause) = match edge.target {
                    Target::Ending(node) => (node, None),
                    Target::Milestone(ref milestone) => (self.graph.milestone(milestone), None),
                    Target::State { length, hash, pause } => {
                        let key = unread.split_off(..length).unwrap_or_default();
                        let node = self.graph.find(key, hash).unwrap_or_else(|| {
                            let node = self.graph.add_state(key, hash, pause.fewest_choices());
                            if let Pause::Deduce(claim) = pause {
                                self.deductions.push((claim, node));
                            }
                            node
                        });
                        (node, Some(pause))
                    }
                };
                self.graph.add_edge(edge.from, node, edge.chance.as_ref());
                if let (true, Some(pause)) = (self.graph.reach(node, edge.from, edge.depth), pause)
                {
                    self.queue.push(node, edge.depth, pause);
                }
            }
        }
        edges.clear();
        keys.clear();
    }
}
