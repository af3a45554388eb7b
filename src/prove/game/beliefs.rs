//! A game in which every strategy keeps its value, but the bound of `mdp` is tighter: the
//! belief-state construction, which is the subset construction with weights.
//!
//! The search may have looked at a card that the performer hasn't, and so made a node for red and
//! one for black. Here the two are one *belief*: the nodes of a row that the same decisions lead
//! to, with their chances. If the clues hold all that is worth remembering, the best position at
//! each belief is then the best rule, and nothing is left to search.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::arena::{Action, END, Game, GameNode, LOST, START, Way, allowed};
use super::mdp::Values;
use crate::base::fuel::Fuel;
use crate::prove::query::Attempt;

/// A piece of a game that shares no row with the others, so that it can be solved by itself, and
/// for each of its rows that of the whole game. Its rewards are the weights of the ways to its end.
type Subgame = (Game, Vec<usize>);

/// The game of beliefs, split into independent parts. `game` must have no cycle, and `values` are
/// those of the open strategy.
pub(super) fn parts(game: &Game, values: &Values, fuel: &Fuel) -> Attempt<Vec<Subgame>> {
    let (unsettled, beliefs) = (game.unsettled(), IndexSet::default());
    let mut builder = BeliefBuilder { game, values, unsettled, beliefs, fuel };
    let start = builder.spread([(START, RBig::ONE)])?;
    // Belief `i` is node `START + 1 + i`, and the chance nodes come after them all.
    let (mut decisions, mut outcomes) = (Vec::new(), Vec::new());
    while let Some(belief) = builder.beliefs.get_index(decisions.len()).cloned() {
        let GameNode::Decision { row, moves } = &game.nodes[belief[0].0] else {
            unreachable!("a belief is of decisions")
        };
        let mut viable = Vec::new();
        for &Action { position, .. } in moves {
            let after = belief.iter().map(|(node, weight)| {
                let to = allowed(game.moves(*node), Some(position)).first()?.to;
                values.at(to).map(|_| (to, weight.clone()))
            });
            if let Some(after) = after.collect::<Option<Vec<_>>>() {
                viable.push(Action { position, to: outcomes.len() });
                outcomes.push(GameNode::Chance(builder.spread(after)?));
            }
        }
        decisions.push(GameNode::Decision { row: *row, moves: viable });
    }
    let first_outcome = START + 1 + decisions.len();
    decisions.iter_mut().for_each(|node| node.renumber(|outcome| first_outcome + outcome));
    let nodes = [GameNode::Mark(0), GameNode::Lost, GameNode::Lost]
        .into_iter()
        .chain(decisions)
        .chain(outcomes);
    Ok(split(nodes.collect(), start, game))
}

/// Nodes of one row, with weights that add up to 1.
type Belief = Vec<(usize, RBig)>;

struct BeliefBuilder<'a> {
    game: &'a Game,
    values: &'a Values,
    unsettled: FixedBitSet,
    beliefs: IndexSet<Belief, FxBuildHasher>,
    fuel: &'a Fuel<'a>,
}

impl BeliefBuilder<'_> {
    /// Lets weight flow as far as the next decisions, and gives the ways to their beliefs.
    fn spread(&mut self, weights: impl IntoIterator<Item = (usize, RBig)>) -> Attempt<Vec<Way>> {
        let game = self.game;
        let (mut flowing, mut reward) = (BTreeMap::<usize, RBig>::new(), RBig::ZERO);
        let mut by_row = BTreeMap::<usize, Belief>::new();
        weights.into_iter().for_each(|(to, it)| *flowing.entry(game.ranks[to]).or_default() += it);
        while let Some((rank, weight)) = flowing.pop_last() {
            let node = game.components[rank][0];
            self.fuel.spend(1)?;
            match &game.nodes[node] {
                GameNode::Decision { row, .. } => {
                    by_row.entry(*row).or_default().push((node, weight))
                }
                GameNode::Chance(ways) if self.unsettled[node] => {
                    self.fuel.spend(ways.len())?;
                    for way in ways {
                        *flowing.entry(game.ranks[way.to]).or_default() += &weight * &way.weight;
                    }
                }
                _ => reward += weight * self.values.at(node).expect("no lost node is entered"),
            }
        }
        let way_to = |mut belief: Belief| {
            let total = belief.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
            belief.iter_mut().for_each(|(_, weight)| *weight /= &total);
            Way::new(START + 1 + self.beliefs.insert_full(belief).0, total)
        };
        let to_the_end = (!reward.is_zero()).then(|| Way::new(END, reward));
        Ok(by_row.into_values().map(way_to).chain(to_the_end).collect())
    }
}

/// The connected components of what comes after the start, where a row connects its nodes.
fn split(mut nodes: Vec<GameNode>, start: Vec<Way>, whole: &Game) -> Vec<Subgame> {
    let mut connected = UnionFind::new(nodes.len() + whole.rows.len());
    for (index, node) in nodes.iter().enumerate() {
        node.successors().filter(|&to| to != END).for_each(|to| _ = connected.union(index, to));
        if let GameNode::Decision { row, .. } = node {
            connected.union(index, nodes.len() + row);
        }
    }
    let mut starts = BTreeMap::<usize, Vec<Way>>::new();
    for way in start.into_iter().filter(|way| way.to != END) {
        starts.entry(connected.find(way.to)).or_default().push(way);
    }
    let part = |ways| {
        nodes[START] = GameNode::Chance(ways);
        let (mut numbers, mut rows) = (IndexSet::from([END, LOST, START]), IndexSet::new());
        let mut own = Vec::new();
        while let Some(&next) = numbers.get_index(own.len()) {
            let mut node = nodes[next].clone();
            node.renumber(|to| numbers.insert_full(to).0);
            if let GameNode::Decision { row, .. } = &mut node {
                *row = rows.insert_full(*row).0;
            }
            own.push(node);
        }
        (Game::new(own, rows.len(), whole.tuning), rows.into_iter().collect())
    };
    starts.into_values().map(part).collect()
}
