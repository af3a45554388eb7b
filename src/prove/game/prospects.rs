//! What the `best` comes to after each row, in the game of a rule that leaves nothing open.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::mdp::Values;
use super::reading::{Reading, outcomes};
use crate::machine::Situation;
use crate::outcome::Prospect;
use crate::prove::claims::passes;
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
    let passes = passes(exploration.graph, &Vec::from_iter(exploration.graph.nodes()), fuel)?;
    // The others stand for a `deduce`.
    let is_a_state = |&&node: &&usize| node < passes.len();
    let by_row = |rewards: &[RBig]| -> Attempt<Vec<RBig>> {
        let values = Values::of(&game, &game.open_strategy(), rewards, fuel)?;
        let add = |sum, &node: &usize| sum + &passes[node] * values.at(node).unwrap_or(&RBig::ZERO);
        Ok(game
            .rows
            .iter()
            .map(|nodes| nodes.iter().filter(is_a_state).fold(RBig::ZERO, add))
            .collect())
    };
    let rows = situations.into_iter().zip(by_row(&values)?.into_iter().zip(by_row(&arrivals)?));
    let before_the_best = rows.filter(|(_, (_, uses))| !uses.is_zero());
    Ok(before_the_best
        .map(|(it, (sum, uses))| (it, Prospect { value: sum / &uses, uses }))
        .collect())
}
