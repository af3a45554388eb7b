//! Performances in a graph whose rule is open. Their decisions are among their choices.

use fixedbitset::FixedBitSet;

use super::concrete::Destination;
use super::explanation::replay;
use super::route::{known_route, route_to, route_within};
use crate::outcome::Performance;
use crate::prove::case::Inconclusive;
use crate::prove::explore::{Exploration, FAILURE, Milestone, NodeId};

type Found = Result<Performance, Inconclusive>;

/// As far as a state.
pub(in crate::prove) fn performance_to(exploration: &Exploration, node: NodeId) -> Found {
    let route = route_to(exploration, &exploration.graph.set_of([node]))?;
    Ok(replay(exploration, &route, &Destination::LastState)?.performance)
}

/// One that fails, and passes only these states.
pub(in crate::prove) fn failure_within(exploration: &Exploration, states: FixedBitSet) -> Found {
    let goal = exploration.graph.milestones.get(&Milestone::Failure).ok_or(Inconclusive::Halted)?;
    let route = route_within(exploration, states, *goal)?;
    Ok(replay(exploration, &route, &Destination::Failure)?.performance)
}

/// The one by which the search came to an error.
pub(in crate::prove) fn performance_with_error(exploration: &Exploration) -> Found {
    Ok(replay(exploration, &known_route(exploration, FAILURE)?, &Destination::Error)?.performance)
}
