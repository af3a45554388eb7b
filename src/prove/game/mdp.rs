//! The value of each node to a performer who may decide afresh at every node of an open row.
//!
//! That is a Markov decision process. It is solved backwards, and where there are cycles by
//! Howard's policy iteration. No strategy does better, since a strategy is one way to decide.

use dashu_ratio::RBig;

use super::arena::{END, Game, GameNode, allowed};
use crate::base::fuel::Fuel;
use crate::prove::claims::LinearSystem;
use crate::prove::query::Attempt;

pub(super) struct Values {
    /// `None` where some performance fails or never ends, whatever is decided.
    values: Vec<Option<RBig>>,
    /// For each decision, a position that gives its value.
    pub(super) positions: Vec<usize>,
}

struct Mdp<'a> {
    game: &'a Game,
    strategy: &'a [Option<usize>],
    fuel: &'a Fuel<'a>,
}

impl Values {
    /// No cycle may pass a mark that has a reward.
    pub(super) fn of(
        game: &Game,
        strategy: &[Option<usize>],
        rewards: &[RBig],
        fuel: &Fuel,
    ) -> Attempt<Self> {
        fuel.spend(game.size)?;
        let (nodes, mdp) = (game.nodes.len(), &Mdp { game, strategy, fuel });
        let mut own = Self { values: vec![None; nodes], positions: vec![0; nodes] };
        for component in &game.components {
            if game.has_a_cycle && game.is_cycle(component) {
                own.find_ways_out(mdp, component)?;
                // The ways of a `repeat any` have no chances, but no reward comes after one.
                let mut onward = component.iter().flat_map(|&it| game.nodes[it].successors());
                if onward.any(|to| own.at(to).is_some_and(|value| !value.is_zero())) {
                    own.iterate(mdp, component)?;
                }
                continue;
            }
            let node = component[0];
            own.values[node] = match &game.nodes[node] {
                GameNode::Mark(mark) => Some(rewards.get(*mark).cloned().unwrap_or_default()),
                GameNode::Lost => None,
                GameNode::Chance(ways) => ways.iter().try_fold(RBig::ZERO, |sum, way| {
                    let value = own.at(way.to)?;
                    Some(if value.is_zero() { sum } else { sum + value * &way.weight })
                }),
                GameNode::Decision { .. } => own.best_move(mdp, node).map(|(position, value)| {
                    own.positions[node] = position;
                    value
                }),
            };
        }
        Ok(own)
    }

    pub(super) fn at(&self, node: usize) -> Option<&RBig> {
        self.values[node].as_ref()
    }

    /// The first of the best positions at a decision, and its value.
    fn best_move(&self, Mdp { game, strategy, .. }: &Mdp, node: usize) -> Option<(usize, RBig)> {
        let GameNode::Decision { row, moves } = &game.nodes[node] else { return None };
        let moves = allowed(moves, strategy[*row]).iter().rev();
        let values = moves.filter_map(|it| Some((it.position, self.at(it.to)?)));
        values.max_by_key(|&(_, value)| value).map(|(position, value)| (position, value.clone()))
    }

    /// Almost-sure reachability: gives the value 0 to each node of a cycle from which it can be
    /// left with chance 1, and to each such decision a position that leads towards a way out.
    fn find_ways_out(&mut self, mdp: &Mdp, component: &[usize]) -> Attempt<()> {
        let Mdp { game, strategy, fuel } = *mdp;
        let rank = game.ranks[component[0]];
        let mut hopeful = component.to_vec();
        hopeful.iter().for_each(|&node| self.values[node] = Some(RBig::ZERO));
        loop {
            let (mut stuck, mut leaving) = (hopeful.clone(), rustc_hash::FxHashSet::default());
            loop {
                fuel.spend(stuck.len())?;
                let before = stuck.len();
                stuck.retain(|&node| {
                    let leads_out = |to: usize| match game.nodes[to] {
                        GameNode::Mark(_) => to == END,
                        _ if game.ranks[to] == rank => leaving.contains(&to),
                        _ => self.values[to].is_some(),
                    };
                    let leaves = match &game.nodes[node] {
                        GameNode::Decision { row, moves } => {
                            let way_out =
                                allowed(moves, strategy[*row]).iter().find(|it| leads_out(it.to));
                            way_out.map(|it| self.positions[node] = it.position).is_some()
                        }
                        other => {
                            other.successors().any(leads_out)
                                && other.successors().all(|to| self.values[to].is_some())
                        }
                    };
                    !(leaves && leaving.insert(node))
                });
                if stuck.len() == before {
                    break;
                }
                // Whichever way the nodes happen to be listed, every other pass runs with it.
                stuck.reverse();
            }
            if stuck.is_empty() {
                return Ok(());
            }
            stuck.iter().for_each(|&node| self.values[node] = None);
            hopeful.retain(|node| leaving.contains(node));
        }
    }

    /// Policy iteration. A position changes only for a strictly better one, so the cycle is still
    /// left with chance 1.
    fn iterate(&mut self, mdp: &Mdp, component: &[usize]) -> Attempt<()> {
        let members: Vec<_> =
            component.iter().copied().filter(|&it| self.at(it).is_some()).collect();
        loop {
            for (node, value) in self.equations(mdp.game, &members).solve(mdp.fuel)? {
                self.values[node] = Some(value);
            }
            let better = members.iter().filter_map(|&node| {
                let (position, value) = self.best_move(mdp, node)?;
                (Some(&value) > self.at(node)).then_some((node, position))
            });
            let better: Vec<_> = better.collect();
            if better.is_empty() {
                return Ok(());
            }
            better.into_iter().for_each(|(node, position)| self.positions[node] = position);
        }
    }

    /// Policy evaluation: the values of a cycle's nodes if each decision keeps its position.
    fn equations(&self, game: &Game, members: &[usize]) -> LinearSystem<usize> {
        let mut system = LinearSystem::of(members.iter().copied());
        for &node in members {
            let mut add = |to: usize, weight: RBig| match self.at(to) {
                Some(value) if game.ranks[to] != game.ranks[node] => {
                    system.add_constant(node, weight * value)
                }
                _ => system.add_term(node, to, weight),
            };
            match &game.nodes[node] {
                GameNode::Chance(ways) => {
                    ways.iter().for_each(|way| add(way.to, way.weight.clone()))
                }
                _ => add(allowed(game.moves(node), Some(self.positions[node]))[0].to, RBig::ONE),
            }
        }
        system
    }
}
