//! An upper bound by the pigeonhole principle, which a SAT solver is very slow to rediscover.
//!
//! Credit each reward to the last decision before it, and suppose that every node gets as many
//! performances as any strategy could send there. A row still has only one position to serve them
//! with. If 25 cards are signalled by the order of four others, each of the 24 rows names one card,
//! so the bound is 24/25.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::arena::{Game, GameNode, START};
use crate::base::fuel::Fuel;
use crate::base::tuning::Mechanisms;
use crate::prove::query::Attempt;

/// No strategy expects more of these rewards, counting nothing for a performance that is lost.
/// `None` for a game with a cycle.
pub(super) fn ceiling(game: &Game, rewards: &[RBig], fuel: &Fuel) -> Attempt<Option<RBig>> {
    if game.has_a_cycle || !fuel.uses(Mechanisms::PIGEONHOLE, game.tuning.mechanisms) {
        return Ok(None);
    }
    fuel.spend(3 * game.size)?;
    // What is expected before the next decision.
    let mut gains = vec![RBig::ZERO; game.nodes.len()];
    for node in game.backwards() {
        gains[node] = match &game.nodes[node] {
            GameNode::Mark(mark) => rewards.get(*mark).cloned().unwrap_or_default(),
            GameNode::Chance(ways) => {
                ways.iter().fold(RBig::ZERO, |sum, way| sum + &gains[way.to] * &way.weight)
            }
            GameNode::Lost | GameNode::Decision { .. } => continue,
        };
    }
    let inflows = greatest_inflows(game);
    let best_of = |row: &Vec<usize>| {
        let mut by_position = BTreeMap::<usize, RBig>::new();
        for &node in row {
            for it in game.moves(node).iter().filter(|it| gains[it.to] > RBig::ZERO) {
                *by_position.entry(it.position).or_default() += &inflows[node] * &gains[it.to];
            }
        }
        by_position.into_values().max()
    };
    Ok(Some(game.rows.iter().filter_map(best_of).fold(gains[START].clone(), |sum, it| sum + it)))
}

/// For each node, a bound on its chance under any strategy.
fn greatest_inflows(game: &Game) -> Vec<RBig> {
    let mut inflows = vec![RBig::ZERO; game.nodes.len()];
    inflows[START] = RBig::ONE;
    for node in game.backwards().rev() {
        let inflow = inflows[node].clone();
        match &game.nodes[node] {
            GameNode::Chance(ways) => {
                ways.iter().for_each(|way| inflows[way.to] += &inflow * &way.weight)
            }
            other => other.successors().unique().for_each(|to| inflows[to] += &inflow),
        }
    }
    inflows
}
