//! The route to a node with the fewest choices, and of those the earliest options.
//!
//! Shuffles and looks at cards count for nothing, so one list of options leads to a set of states.
//! A depth-first search goes through those lists in order, and only where the graph says that a
//! goal can still be reached in time.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::budget::Budget;
use crate::base::fuel::Steps;
use crate::machine::Fork;
use crate::prove::explore::{
    Exploration, Milestone, NodeId, START, Sightings, Successors, Target, Worker,
};
use crate::prove::query::{Attempt, Query, Stop};

const NO_ROUTE: &str = "no route leads there";

pub(in crate::prove) struct Route<'a> {
    pub(super) exploration: &'a Exploration<'a>,
    pub(super) options: Vec<u64>,
    /// The states that it passes, from the start.
    pub(super) keys: Vec<Box<[u8]>>,
}

/// The earliest route of `length` choices to any of the goals. `None` if the search for it is
/// halted, or if none comes before the options in `bound`.
pub(super) fn earliest_route<'a>(
    exploration: &'a Exploration,
    goals: &FixedBitSet,
    length: u32,
    bound: Option<&[u64]>,
) -> Attempt<Option<Route<'a>>> {
    let graph = exploration.graph;
    let near = goals
        .ones()
        .map(|node| node as NodeId)
        .filter(|&node| graph.depth(node).is_some_and(|depth| depth <= length));
    let open = graph.nodes().filter(|&node| graph.is_open_within(node, length));
    let leading =
        graph.leading_to(near.chain(open), |from, to| graph.depth(from) <= graph.depth(to));
    let terms = Terms { goals, length, leading: &leading, ventures: true, bound };
    match terms.search(exploration, exploration.query, exploration.query.shortening()) {
        Err(Stop::Exhausted) => Ok(None),
        outcome => outcome,
    }
}

/// The route by which a node was first found. It seldom takes long, so it may overdraw the budget.
pub(in crate::prove) fn known_route<'a>(
    exploration: &'a Exploration,
    goal: NodeId,
) -> Attempt<Route<'a>> {
    let Exploration { graph, query, .. } = *exploration;
    let (goals, leading) = (&graph.set_of([goal]), &graph.set_of(graph.lineage(goal)));
    let length = graph.depth(goal).unwrap_or(0);
    let terms = Terms { goals, length, leading, ventures: false, bound: None };
    let route = match terms.search(exploration, query, Steps::MAX) {
        Err(Stop::Exhausted) => terms.search(
            exploration,
            Query { budget: &Budget::default(), ..query },
            query.tuning.overdraft,
        ),
        outcome => outcome,
    };
    route?.ok_or(Stop::Bug("a state is not where the search found it"))
}

/// Where the rule is open, the earliest route to a failure that passes only these states.
pub(in crate::prove) fn route_within<'a>(
    exploration: &'a Exploration,
    states: &FixedBitSet,
) -> Attempt<Route<'a>> {
    let goals =
        &exploration.graph.set_of(exploration.graph.milestones.get(&Milestone::Failure).copied());
    let terms = Terms { goals, length: u32::MAX, leading: states, ventures: false, bound: None };
    terms.search(exploration, exploration.query, Steps::MAX)?.ok_or(Stop::GaveUp(NO_ROUTE))
}

/// The earliest route to one of these nodes if there is time to find it, or else one as short.
pub(in crate::prove) fn route_to<'a>(
    exploration: &'a Exploration,
    goals: impl IntoIterator<Item = NodeId>,
) -> Attempt<Route<'a>> {
    let (graph, goals) = (exploration.graph, exploration.graph.set_of(goals));
    let reached =
        goals.ones().filter_map(|node| Some((graph.depth(node as NodeId)?, node as NodeId)));
    let (length, nearest) = reached.min().ok_or(Stop::GaveUp(NO_ROUTE))?;
    earliest_route(exploration, &goals, length, None)?
        .map_or_else(|| known_route(exploration, nearest), Ok)
}

/// What route is sought.
#[derive(Clone, Copy)]
struct Terms<'a> {
    goals: &'a FixedBitSet,
    /// The most choices that it may have.
    length: u32,
    /// The nodes that it may pass.
    leading: &'a FixedBitSet,
    /// It may also go on into states that the graph has not explored.
    ventures: bool,
    /// It must come before these options.
    bound: Option<&'a [u64]>,
}

struct RouteSearch<'a> {
    exploration: &'a Exploration<'a>,
    terms: Terms<'a>,
    worker: Worker<'a>,
    allowance: Steps,
    /// Each state met, with the number of choices before it, and the index of its parent. The first
    /// is the start.
    met: IndexMap<(u32, Box<[u8]>), usize, FxBuildHasher>,
    /// The states that the options so far lead to, and whose ways are yet to be tried.
    pending: Vec<usize>,
    /// The last state before a goal, or the goal itself if it is a state.
    arrived: Option<usize>,
}

/// The states that the options so far lead to and that stand at a choice, with how many ways.
struct ChoicePoint {
    forks: Vec<(usize, u64)>,
    next_option: u64,
}

impl Terms<'_> {
    fn search<'a>(
        self,
        exploration: &'a Exploration,
        query: Query,
        allowance: Steps,
    ) -> Attempt<Option<Route<'a>>> {
        let worker = Worker::new(query, exploration.abstraction);
        let (met, pending) = (IndexMap::from_iter([((0, Box::default()), 0)]), vec![0]);
        let mut search = RouteSearch {
            exploration,
            terms: self,
            worker,
            allowance,
            met,
            pending,
            arrived: None,
        };
        let (mut options, mut levels) = (Vec::new(), Vec::<ChoicePoint>::new());
        while self.bound.is_none_or(|bound| *options < *bound) {
            levels
                .push(ChoicePoint { forks: search.spread(options.len() as u32)?, next_option: 0 });
            if let Some(last) = search.arrived {
                return Ok(Some(Route { exploration, options, keys: search.keys_up_to(last) }));
            }
            let is_spent =
                |it: &mut ChoicePoint| it.forks.iter().all(|&(_, ways)| ways <= it.next_option);
            while levels.pop_if(is_spent).is_some() {}
            options.truncate(levels.len().saturating_sub(1));
            let Some(ChoicePoint { forks, next_option }) = levels.last_mut() else { break };
            options.push(*next_option);
            for &(state, _) in forks.iter() {
                search.take(state, |_| *next_option..*next_option + 1, options.len() as u32)?;
            }
            *next_option += 1;
        }
        Ok(None)
    }
}

impl RouteSearch<'_> {
    /// Follows every way that is no choice, and gives the choices that this leads to.
    fn spread(&mut self, choices: u32) -> Attempt<Vec<(usize, u64)>> {
        let mut forks = Vec::new();
        while let Some(state) = self.pending.pop().filter(|_| self.arrived.is_none()) {
            let earlier = self.pending.len();
            // A state that was stored for a reveal may need none now, and come to a choice.
            let length = self.terms.length;
            let unless_a_choice = |fork: Fork| {
                forks.extend(
                    (fork.is_choice() && choices < length).then_some((state, fork.listed_ways())),
                );
                if fork.is_choice() { 0..0 } else { 0..u64::MAX }
            };
            self.take(state, unless_a_choice, choices)?;
            self.pending[earlier..].reverse();
        }
        Ok(forks)
    }

    /// Follows some ways of a state, after which so many choices have been made.
    fn take(
        &mut self,
        from: usize,
        wanted: impl FnOnce(Fork) -> Range<u64>,
        choices: u32,
    ) -> Attempt<()> {
        let Exploration { graph, abstraction, .. } = *self.exploration;
        let Terms { goals, length, leading, ventures, .. } = self.terms;
        let (mut found, (_, key)) = (Successors::default(), &self.met.keys()[from]);
        self.worker.stepper.machine.fuel().allow(self.allowance);
        self.worker.follow((START, 0), key, wanted, abstraction, &mut found);
        self.allowance = self.allowance.saturating_sub(found.sightings.steps);
        let is_goal = |node: Option<NodeId>| node.is_some_and(|it| goals.contains(it as usize));
        for edge in found.edges {
            let node = match edge.target {
                _ if self.arrived.is_some() => break,
                Target::Terminal(node) => Some(node),
                Target::Milestone(milestone) => graph.milestones.get(&milestone).copied(),
                Target::State { key, hash, pause } => {
                    let node = graph.find(&found.keys[key.clone()], hash);
                    let ahead = u32::from(pause.fewest_choices());
                    let is_worth_following = match node {
                        Some(node) if !(ventures && graph.is_open_within(node, length)) => {
                            leading.contains(node as usize) && graph.depth(node) == Some(choices)
                        }
                        _ => (ventures || ahead > 0) && choices + ahead <= length,
                    };
                    if is_goal(node) || is_worth_following {
                        let entry = self.met.entry((choices, found.keys[key].into()));
                        let index = entry.index();
                        entry.or_insert_with(|| {
                            self.pending.push(index);
                            from
                        });
                        self.arrived = is_goal(node).then_some(index);
                    }
                    continue;
                }
            };
            self.arrived = is_goal(node).then_some(from);
        }
        match found.sightings {
            // Giving real cards to the route would take every way of this fork again.
            Sightings { halted_at: Some(_), .. } => Err(Stop::Exhausted),
            Sightings { refinements, .. } if self.arrived.is_none() && !refinements.is_empty() => {
                Err(Stop::Refine(refinements))
            }
            _ => Ok(()),
        }
    }

    fn keys_up_to(&self, last: usize) -> Vec<Box<[u8]>> {
        let lineage = std::iter::successors(Some(last), |&state| Some(self.met[state]));
        let keys =
            lineage.take_while(|&state| state > 0).map(|state| self.met.keys()[state].1.clone());
        Vec::from_iter(keys).into_iter().rev().collect()
    }
}
