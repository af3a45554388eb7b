//! What the `best` comes to after each row, in the game of a rule that leaves nothing open.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::arena::{Game, GameNode, START};
use super::mdp::Values;
use super::reading::{Reading, outcomes};
use crate::base::fuel::Fuel;
use crate::machine::Situation;
use crate::outcome::Prospect;
use crate::prove::claims::LinearSystem;
use crate::prove::explore::Exploration;
use crate::prove::query::{Attempt, require};

pub(in crate::prove) fn prospects(
    exploration: &Exploration,
) -> Attempt<BTreeMap<Situation, Prospect>> {
    let Some(best) = exploration.query.outline.best else { return Ok(BTreeMap::new()) };
    let (Reading { game, situations, .. }, fuel) = (Reading::of(exploration)?, exploration.fuel);
    require((0..game.nodes.len()).all(|it| game.moves(it).len() <= 1), "the rule misses a row")?;
    let reward =
        |it: Option<(_, RBig)>| it.map(|(_, value)| (value, RBig::ONE)).unwrap_or_default();
    let (values, arrivals): (Vec<_>, Vec<_>) =
        outcomes(exploration, best).into_iter().map(reward).unzip();
    let passes = passes(&game, fuel)?;
    let by_row = |rewards: &[RBig]| -> Attempt<Vec<RBig>> {
        let values = Values::of(&game, &game.open_strategy(), rewards, fuel)?;
        let add = |sum, &node: &usize| sum + &passes[node] * values.at(node).unwrap_or(&RBig::ZERO);
        Ok(game.rows.iter().map(|nodes| nodes.iter().fold(RBig::ZERO, add)).collect())
    };
    let rows = situations.into_iter().zip(by_row(&values)?.into_iter().zip(by_row(&arrivals)?));
    let before_the_best = rows.filter(|(_, (_, uses))| !uses.is_zero());
    Ok(before_the_best
        .map(|(it, (sum, uses))| (it, Prospect { value: sum / &uses, uses }))
        .collect())
}

/// How often a performance is expected to pass each node.
fn passes(game: &Game, fuel: &Fuel) -> Attempt<Vec<RBig>> {
    let ways_on = |node: usize| match &game.nodes[node] {
        GameNode::Chance(ways) => ways.iter().map(|way| (way.to, way.weight.clone())).collect(),
        other => Vec::from_iter(other.successors().map(|to| (to, RBig::ONE))),
    };
    let mut passes = vec![RBig::ZERO; game.nodes.len()];
    passes[START] = RBig::ONE;
    for component in game.components.iter().rev() {
        let mut system = LinearSystem::of(component.iter().map(|&node| node as u32));
        for &node in component {
            system.add_constant(node as u32, passes[node].clone());
            ways_on(node)
                .into_iter()
                .for_each(|(to, it)| system.add_term(to as u32, node as u32, it));
        }
        let solved = system.solve(fuel)?;
        for (&node, own) in &solved {
            ways_on(node as usize).into_iter().for_each(|(to, chance)| passes[to] += own * chance);
        }
        solved.into_iter().for_each(|(node, own)| passes[node as usize] = own);
    }
    Ok(passes)
}
