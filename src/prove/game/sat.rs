//! Whether some strategy never loses, always ends and meets each `reach`, as Boolean clauses.
//!
//! There is a variable for "this node is reached" and one for "this row takes this position". The
//! start is reached; so are all ways of a chance node that is, and the chosen move of a decision
//! that is. Cycles are dealt with lazily: where a model goes round without getting out, a clause
//! says that some row on the way must lead elsewhere, and the solver goes on.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::arena::{Action, END, Game, GameNode, START, Strategy};
use super::mdp::Values;
use crate::base::fuel::Fuel;
use crate::prove::cnf::{Cnf, Lit};
use crate::prove::graphs::traps;
use crate::prove::query::Attempt;

/// A strategy that meets those goals, if there is one. `values` are those of the open strategy, and
/// must not have the start as lost.
pub(super) fn winning_strategy(
    game: &Game,
    values: &Values,
    reaches: &[Vec<usize>],
    fuel: &Fuel,
) -> Attempt<Option<Strategy>> {
    fuel.spend(game.size * (1 + reaches.len()))?;
    let mut formula = Formula::new(game, values, fuel);
    formula.require_safety();
    let goals = reaches.iter().map(|marks| formula.require_a_way_to(marks)).collect_vec();
    loop {
        let Some(strategy) = formula.model()? else { return Ok(None) };
        if !game.has_a_cycle {
            return Ok(Some(strategy));
        }
        fuel.spend(game.size)?;
        let reached = game.reached(&strategy);
        let goes_on = |&to: &usize| to == END || !matches!(game.nodes[to], GameNode::Mark(_));
        let onward = |node: usize| game.nodes[node].successors_under(&strategy).filter(goes_on);
        let mut dead_ends = traps(&(0..game.nodes.len()).collect_vec(), onward);
        dead_ends.retain(|nodes| reached[nodes[0]]);
        if goals.iter().any(|goal| goal.is_disjoint(&reached)) {
            dead_ends.push([START].into_iter().chain(reached.ones()).collect());
        }
        if dead_ends.is_empty() {
            return Ok(Some(strategy));
        }
        dead_ends.iter().for_each(|nodes| formula.require_a_way_out(nodes));
    }
}

struct Formula<'a> {
    game: &'a Game,
    values: &'a Values,
    cnf: Cnf<'a>,
    /// By node. A lost node has no variable, nor has one after which nothing is left to decide.
    is_reached: Vec<Option<Lit>>,
    /// By row and position.
    takes: Vec<BTreeMap<usize, Lit>>,
}

impl<'a> Formula<'a> {
    fn new(game: &'a Game, values: &'a Values, fuel: &'a Fuel) -> Self {
        let mut own =
            Self { game, values, cnf: Cnf::new(fuel), is_reached: Vec::new(), takes: Vec::new() };
        for row in &game.rows {
            let moves = row.iter().flat_map(|&node| own.viable_moves(node));
            let positions = moves.map(|it| it.position).sorted().dedup();
            let takes: BTreeMap<_, _> =
                positions.map(|position| (position, own.cnf.fresh())).collect();
            own.cnf.at_most_one(takes.values().copied());
            own.takes.push(takes);
        }
        own.is_reached = own.variables_for(&game.unsettled());
        own
    }

    fn variables_for(&mut self, nodes: &FixedBitSet) -> Vec<Option<Lit>> {
        let variable =
            |node| (nodes[node] && self.values.at(node).is_some()).then(|| self.cnf.fresh());
        (0..nodes.len()).map(variable).collect()
    }

    /// Those that don't lose for a performer who sees everything. No strategy can use the others.
    fn viable_moves(&self, node: usize) -> impl Iterator<Item = Action> + use<'a> {
        let values = self.values;
        self.game.moves(node).iter().copied().filter(|it| values.at(it.to).is_some())
    }

    /// Each viable move of a decision: that it is taken, and where it leads.
    fn choices(&self, node: usize) -> Vec<(Lit, usize)> {
        let GameNode::Decision { row, .. } = self.game.nodes[node] else { return Vec::new() };
        self.viable_moves(node).map(|it| (self.takes[row][&it.position], it.to)).collect()
    }

    fn require_safety(&mut self) {
        self.is_reached[START].into_iter().for_each(|start| self.cnf.add([start]));
        for (index, node) in self.game.nodes.iter().enumerate() {
            let Some(here) = self.is_reached[index] else { continue };
            if let GameNode::Chance(ways) = node {
                for way in ways {
                    self.is_reached[way.to]
                        .into_iter()
                        .for_each(|there| self.cnf.add([!here, there]));
                }
                continue;
            }
            let choices = self.choices(index);
            self.cnf.add(choices.iter().map(|&(taken, _)| taken).chain([!here]));
            for (taken, to) in choices {
                self.is_reached[to]
                    .into_iter()
                    .for_each(|there| self.cnf.add([!here, !taken, there]));
            }
        }
    }

    /// Asks for a path to one of these marks, and gives their nodes.
    fn require_a_way_to(&mut self, marks: &[usize]) -> FixedBitSet {
        let game = self.game;
        let is_goal =
            |node: &GameNode| matches!(node, GameNode::Mark(mark) if marks.contains(mark));
        let is_on_path = self.variables_for(&game.leading_to(is_goal));
        self.cnf.add(is_on_path[START]);
        for (index, node) in game.nodes.iter().enumerate() {
            let Some(here) = is_on_path[index].filter(|_| !is_goal(node)) else { continue };
            self.cnf.add(node.successors().filter_map(|to| is_on_path[to]).chain([!here]));
            self.is_reached[index].into_iter().for_each(|reached| self.cnf.add([!here, reached]));
            for (taken, to) in self.choices(index) {
                self.cnf.add([!here, !taken].into_iter().chain(is_on_path[to]));
            }
        }
        game.nodes.iter().positions(is_goal).collect()
    }

    /// If the first of these nodes is reached, some decision among them must lead outside them.
    fn require_a_way_out(&mut self, nodes: &[usize]) {
        let inside: FixedBitSet = nodes.iter().copied().collect();
        let choices = nodes.iter().flat_map(|&node| self.choices(node));
        let ways_out = choices.filter(|&(_, to)| !inside.contains(to)).map(|(taken, _)| taken);
        let clause = ways_out.chain(self.is_reached[nodes[0]].map(|it| !it)).collect_vec();
        self.cnf.add(clause);
    }

    fn model(&mut self) -> Attempt<Option<Strategy>> {
        let is_satisfied = self.cnf.solve(u64::MAX)?;
        let position = |takes: &BTreeMap<usize, Lit>| {
            let is_taken = |&(_, &it): &(&usize, &Lit)| self.cnf.holds(it);
            Some(takes.iter().find(is_taken).map_or(0, |(&position, _)| position))
        };
        Ok(is_satisfied.then(|| self.takes.iter().map(position).collect()))
    }
}
