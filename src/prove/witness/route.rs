//! The route to a node with the fewest choices, and of those the earliest options.
//!
//! Shuffles and looks at cards count for nothing, so one list of options leads to a set of states.
//! A depth-first search goes through those lists in order, and only where the graph says that a
//! goal can still be reached in time.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::abstraction::Encoder;
use crate::base::budget::Budget;
use crate::base::fuel::Steps;
use crate::machine::{Event, Machine, Mode};
use crate::prove::explore::{
    END, Exploration, FAILURE, KeyHash, Milestone, NodeId, Stepper, Transition, is_pause,
};
use crate::prove::query::{Attempt, Query, Stop};

const NO_ROUTE: &str = "no route leads there";

#[derive(Debug, Default)]
pub(super) struct Route {
    pub(super) options: Vec<u64>,
    /// The states that it passes, from the start.
    pub(super) keys: Vec<Box<[u8]>>,
}

/// The earliest route of `length` choices to any of the goals. `None` if the search for it is
/// halted, or if none comes before the options in `bound`.
pub(super) fn earliest_route(
    exploration: &Exploration,
    goals: &FixedBitSet,
    length: u32,
    bound: Option<&[u64]>,
) -> Attempt<Option<Route>> {
    let graph = exploration.graph;
    let near = goals
        .ones()
        .map(|node| node as NodeId)
        .filter(|&node| graph.depth(node).is_some_and(|depth| depth <= length));
    let open = graph.nodes().filter(|&node| graph.is_open_within(node, length));
    let leading =
        graph.leading_to(near.chain(open), |from, to| graph.depth(from) <= graph.depth(to));
    match RouteSearch::new(exploration, exploration.query, goals, length, leading, true)
        .search(bound)
    {
        Err(Stop::Exhausted) => Ok(None),
        outcome => outcome,
    }
}

/// The route by which a node was first found. It seldom takes long, so it may overdraw the budget.
pub(super) fn known_route(exploration: &Exploration, goal: NodeId) -> Attempt<Route> {
    let (graph, budget) = (exploration.graph, Budget::default());
    let (goals, length) = (graph.set_of([goal]), graph.depth(goal).unwrap_or(0));
    let search = RouteSearch::new(
        exploration,
        Query { budget: &budget, ..exploration.query },
        &goals,
        length,
        graph.set_of(graph.lineage(goal)),
        false,
    );
    search.search(None)?.ok_or(Stop::Bug("a state is not where the search found it"))
}

/// The earliest route to a milestone that passes only these states.
pub(super) fn route_within(
    exploration: &Exploration,
    states: FixedBitSet,
    goal: NodeId,
) -> Attempt<Route> {
    let goals = exploration.graph.set_of([goal]);
    let search = RouteSearch::new(exploration, exploration.query, &goals, u32::MAX, states, false);
    search.search(None)?.ok_or(Stop::GaveUp(NO_ROUTE))
}

/// The earliest route to a node of the graph if there is time to find it, or else one as short.
pub(super) fn route_to(exploration: &Exploration, goals: &FixedBitSet) -> Attempt<Route> {
    let reached = goals
        .ones()
        .filter_map(|node| Some((exploration.graph.depth(node as NodeId)?, node as NodeId)));
    let (length, nearest) = reached.min().ok_or(Stop::GaveUp(NO_ROUTE))?;
    earliest_route(exploration, goals, length, None)?
        .map_or_else(|| known_route(exploration, nearest), Ok)
}

struct RouteSearch<'a> {
    stepper: Stepper<'a>,
    tree: RouteTree<'a>,
}

/// The states that the search has met, each with the one that led to it.
struct RouteTree<'a> {
    exploration: &'a Exploration<'a>,
    goals: &'a FixedBitSet,
    length: u32,
    leading: FixedBitSet,
    /// Whether to go on into states that the graph has not explored.
    ventures: bool,
    encoder: Encoder,
    /// Each state met, with the number of choices before it, and the index of its parent.
    met: IndexMap<(u32, Box<[u8]>), Option<usize>, FxBuildHasher>,
    /// The states whose ways are yet to be tried with the options so far.
    pending: Vec<usize>,
    /// The last state before a goal, or the goal itself if it is a state.
    arrived: Option<Option<usize>>,
    stop: Option<Stop>,
    work: Steps,
    /// The budget that the stepper heeds, which may be other than the check's own.
    budget: &'a Budget,
}

/// The states that the options so far lead to and that stand at a choice, with how many ways.
struct ChoicePoint {
    forks: Vec<(usize, u64)>,
    next_option: u64,
}

impl<'a> RouteSearch<'a> {
    fn new(
        exploration: &'a Exploration,
        query: Query<'a>,
        goals: &'a FixedBitSet,
        length: u32,
        leading: FixedBitSet,
        ventures: bool,
    ) -> Self {
        let tree = RouteTree {
            exploration,
            goals,
            length,
            leading,
            ventures,
            encoder: Encoder::default(),
            met: IndexMap::default(),
            pending: Vec::new(),
            arrived: None,
            stop: None,
            work: 0,
            budget: query.budget,
        };
        Self { stepper: Stepper::new(query, Mode::Lazy), tree }
    }

    fn search(mut self, bound: Option<&[u64]>) -> Attempt<Option<Route>> {
        let (mut options, mut levels) = (Vec::new(), Vec::<ChoicePoint>::new());
        self.stepper.begin(&mut |machine: &Machine, _: &Transition, event| {
            self.tree.note(machine, event, None, 0)
        });
        loop {
            if bound.is_some_and(|bound| *options >= *bound) {
                return Ok(None);
            }
            levels.push(ChoicePoint { forks: self.spread(options.len() as u32)?, next_option: 0 });
            if let Some(last) = self.tree.arrived {
                // Giving real cards to a route takes every way of its forks again. If that was
                // cut short here, it would run far over the budget there.
                if self.tree.budget.exhausted().is_some() {
                    return Err(Stop::Exhausted);
                }
                return Ok(Some(Route { options, keys: self.tree.keys_up_to(last) }));
            }
            while levels
                .last()
                .is_some_and(|level| level.forks.iter().all(|&(_, ways)| ways <= level.next_option))
            {
                levels.pop();
            }
            options.truncate(levels.len().saturating_sub(1));
            let Some(level) = levels.last_mut() else { return Ok(None) };
            options.push(level.next_option);
            for &(state, _) in &level.forks {
                self.take(state, level.next_option..level.next_option + 1, options.len() as u32);
            }
            level.next_option += 1;
        }
    }

    /// Follows every way that is no choice, and gives the choices that this leads to.
    fn spread(&mut self, choices: u32) -> Attempt<Vec<(usize, u64)>> {
        let mut forks = Vec::new();
        while self.tree.arrived.is_none()
            && self.tree.stop.is_none()
            && let Some(state) = self.tree.pending.pop()
        {
            let earlier = self.tree.pending.len();
            forks.extend(
                self.take(state, 0..0, choices)
                    .filter(|_| choices < self.tree.length)
                    .map(|ways| (state, ways)),
            );
            self.tree.pending[earlier..].reverse();
        }
        self.tree.stop.take().map_or(Ok(forks), Err)
    }

    fn take(&mut self, state: usize, ways: std::ops::Range<u64>, choices: u32) -> Option<u64> {
        let ((_, key), _) = self.tree.met.get_index(state)?;
        self.stepper.stand_at(key, self.tree.exploration.abstraction);
        self.stepper.each_way(ways, &mut |machine: &Machine, _: &Transition, event| {
            self.tree.note(machine, event, Some(state), choices)
        })
    }
}

impl RouteTree<'_> {
    fn note(&mut self, machine: &Machine, event: Event, from: Option<usize>, choices: u32) {
        let graph = self.exploration.graph;
        self.work += 32 + machine.state.references() as Steps;
        if self.work > self.exploration.query.tuning.overdraft
            && let Some(reason) = self.exploration.query.budget.exhausted()
        {
            self.budget.exhaust(reason);
        }
        let node = match event {
            _ if self.arrived.is_some() => return,
            _ if self.ventures && self.work > self.exploration.query.shortening() => {
                return self.stop = Some(Stop::Exhausted);
            }
            _ if self.exploration.query.goes_past(&event) => {
                graph.milestones.get(&Milestone::Failure).copied()
            }
            Event::Fault(_) | Event::Refuted => Some(FAILURE),
            Event::End => Some(END),
            Event::Reach(claim) => graph.milestones.get(&Milestone::Reach(claim)).copied(),
            Event::Refine(_) | Event::Exhausted => {
                return self.stop = Some(Stop::at(event, machine));
            }
            _ if is_pause(&event) => {
                return self.meet(
                    machine,
                    matches!(event, Event::Fork(fork) if fork.is_choice()),
                    from,
                    choices,
                );
            }
            _ => None,
        };
        if node.is_some_and(|node| self.goals.contains(node as usize)) {
            self.arrived = Some(from);
        }
    }

    fn meet(&mut self, machine: &Machine, is_choice: bool, from: Option<usize>, choices: u32) {
        let Exploration { graph, query, abstraction, .. } = self.exploration;
        let mut key = Vec::new();
        self.encoder.encode(&machine.state, query.program(), abstraction, &mut key);
        self.work += key.len() as Steps;
        let node = graph.find(&key, KeyHash::of(&key));
        let is_goal = node.is_some_and(|node| self.goals.contains(node as usize));
        let is_worth_following = match node {
            Some(node) if !(self.ventures && graph.is_open_within(node, self.length)) => {
                self.leading.contains(node as usize) && graph.depth(node) == Some(choices)
            }
            _ => (self.ventures || is_choice) && choices + u32::from(is_choice) <= self.length,
        };
        if is_goal || is_worth_following {
            let entry = self.met.entry((choices, key.into()));
            let index = entry.index();
            entry.or_insert_with(|| {
                self.pending.push(index);
                from
            });
            self.arrived = is_goal.then_some(Some(index));
        }
    }

    fn keys_up_to(&self, last: Option<usize>) -> Vec<Box<[u8]>> {
        let lineage = std::iter::successors(last, |&state| self.met[state]);
        let mut keys: Vec<_> = lineage
            .filter_map(|state| self.met.get_index(state))
            .map(|((_, key), _)| key.clone())
            .collect();
        keys.reverse();
        keys
    }
}
