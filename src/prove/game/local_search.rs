//! A good strategy by local search, which lets branch and bound cut off more, or stop at once.
//!
//! Again and again, about half of the rows each take the position that is best while the others
//! stay as they are. Ties are broken at random, so the search wanders where it can't climb. The
//! random numbers are seeded, and nothing that is found here counts until it is judged exactly.

use dashu_ratio::RBig;
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::arena::{Game, GameNode, START, Strategy, allowed};
use crate::base::fuel::Fuel;
use crate::prove::query::Attempt;

/// The value of a lost node, meant to outweigh any reward.
const LOSS: f64 = -1e6;
/// So that a row which nobody comes to still takes a position that would serve.
const LEAST_INFLOW: f64 = 1e-12;
const TOLERANCE: f64 = 1e-9;

const ROUNDS_PER_ROW: usize = 40;
/// A step in floating point is this much cheaper than an exact one.
const STEPS_PER_UNIT: usize = 8;

/// Begins with the given strategy, and stops once it has one that is worth `enough`. The game must
/// have no cycle.
pub(super) fn climb(
    game: &Game,
    rewards: &[RBig],
    strategy: Strategy,
    enough: &RBig,
    fuel: &Fuel,
) -> Attempt<Strategy> {
    let mut climber = Climber {
        game,
        rewards: rewards.iter().map(RBig::to_f64_fast).collect(),
        positions: (0..game.rows.len()).map(|row| game.positions(row)).collect(),
        strategy: strategy.into_iter().map(|position| position.or(Some(0))).collect(),
        values: vec![0.0; game.nodes.len()],
        inflows: vec![0.0; game.nodes.len()],
        random: ChaCha8Rng::from_seed([0; 32]),
    };
    let (mut best, enough) = ((f64::MIN, climber.strategy.clone()), enough.to_f64_fast());
    for round in
        1..=(ROUNDS_PER_ROW * game.rows.len()).min(8 + game.tuning.local_search / game.size)
    {
        fuel.spend(game.size / STEPS_PER_UNIT)?;
        let value = climber.evaluate();
        if value > best.0 {
            best = (value, climber.strategy.clone());
        }
        if value >= enough - TOLERANCE * enough.abs() {
            break;
        }
        // Each fresh start gets twice as long as the one before.
        climber.climb(round >= 16 && round.is_power_of_two());
    }
    Ok(best.1)
}

struct Climber<'a> {
    game: &'a Game,
    rewards: Vec<f64>,
    /// For each row, those that some node of it can take.
    positions: Vec<Vec<usize>>,
    strategy: Strategy,
    values: Vec<f64>,
    /// For each node, the chance of reaching it under the strategy.
    inflows: Vec<f64>,
    random: ChaCha8Rng,
}

impl Climber<'_> {
    fn value_after(&self, node: usize, position: Option<usize>) -> f64 {
        allowed(self.game.moves(node), position).first().map_or(LOSS, |it| self.values[it.to])
    }

    /// Works out each node's value and chance under the strategy, and gives the start's value.
    fn evaluate(&mut self) -> f64 {
        let game = self.game;
        for node in game.backwards() {
            self.values[node] = match &game.nodes[node] {
                GameNode::Mark(mark) => self.rewards.get(*mark).copied().unwrap_or_default(),
                GameNode::Lost => LOSS,
                GameNode::Chance(ways) => {
                    ways.iter().map(|it| it.roughly() * self.values[it.to]).sum()
                }
                GameNode::Decision { row, .. } => self.value_after(node, self.strategy[*row]),
            };
        }
        self.inflows.fill(0.0);
        self.inflows[START] = 1.0;
        for node in game.backwards().rev() {
            let inflow = self.inflows[node];
            match &game.nodes[node] {
                GameNode::Chance(ways) => {
                    ways.iter().for_each(|way| self.inflows[way.to] += inflow * way.roughly())
                }
                other => {
                    other.successors_under(&self.strategy).for_each(|to| self.inflows[to] += inflow)
                }
            }
        }
        self.values[START]
    }

    fn climb(&mut self, starts_afresh: bool) {
        for row in 0..self.strategy.len() {
            let mut candidates = if starts_afresh {
                self.positions[row].clone()
            } else if self.random.next_u32().is_multiple_of(2) {
                self.best_positions(row)
            } else {
                continue;
            };
            if !candidates.is_empty() {
                let chosen = self.random.next_u32() as usize % candidates.len();
                self.strategy[row] = Some(candidates.swap_remove(chosen));
            }
        }
    }

    fn best_positions(&self, row: usize) -> Vec<usize> {
        let worth = |&position: &usize| {
            let at = |&node: &usize| {
                self.inflows[node].max(LEAST_INFLOW) * self.value_after(node, Some(position))
            };
            (position, self.game.rows[row].iter().map(at).sum::<f64>())
        };
        let worths = self.positions[row].iter().map(worth).collect_vec();
        let most = worths.iter().map(|&(_, worth)| worth).fold(f64::MIN, f64::max);
        let best = worths.into_iter().filter(|&(_, worth)| worth >= most - TOLERANCE * most.abs());
        best.map(|(position, _)| position).collect()
    }
}
