//! The best strategy, by branch and bound.
//!
//! A performer who sees everything gives the bound. If the nodes of each row agree on what that
//! performer would do, a strategy attains it. Otherwise the row that loses most by having to agree
//! is given each of its positions in turn.

use std::collections::BinaryHeap;

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use super::arena::{Game, GameNode, START, Strategy, allowed};
use super::goals::{Goals, RatedStrategy};
use super::local_search::climb;
use super::mdp::Values;
use super::pigeonhole::ceiling;
use crate::base::fuel::Fuel;
use crate::base::tuning::Mechanisms;
use crate::prove::query::Attempt;

/// The best strategy that meets the goals, or without a `best` the first that is found. `known` is
/// any strategy to start from.
pub(super) fn branch_and_bound(
    game: &Game,
    goals: &Goals,
    known: &Strategy,
    fuel: &Fuel,
) -> Attempt<Option<RatedStrategy>> {
    let mut search = BranchAndBound { game, goals, fuel, best: None, ceiling: None };
    let (mut strategy, mut levels) = (game.open_strategy(), Vec::<Branching>::new());
    levels.extend(search.visit(&strategy)?);
    if !levels.is_empty() {
        search.warm_up(known)?;
    }
    let until = fuel.spent().saturating_add(game.tuning.branching);
    while !search.is_finished()
        && fuel.spent() < until
        && let Some((row, positions)) = levels.last_mut()
    {
        strategy[*row] = positions.pop();
        match strategy[*row] {
            Some(_) => levels.extend(search.visit(&strategy)?),
            None => _ = levels.pop(),
        }
    }
    Ok(search.best)
}

/// What a performer who sees everything would do, if that is the same at all the nodes of each row.
/// `values` are those of the open strategy.
pub(super) fn unanimous_strategy(game: &Game, values: &Values) -> Option<Strategy> {
    let play = Play::of(game, &game.open_strategy(), values);
    play.most_torn_row().is_none().then_some(play.strategy)
}

/// A row, and its positions that are yet to be tried, the next one last.
type Branching = (usize, Vec<usize>);

struct BranchAndBound<'a> {
    game: &'a Game,
    goals: &'a Goals,
    fuel: &'a Fuel<'a>,
    best: Option<RatedStrategy>,
    /// No strategy is worth more.
    ceiling: Option<RBig>,
}

impl BranchAndBound<'_> {
    fn is_finished(&self) -> bool {
        self.best.is_some() && self.goals.best.is_none() || self.has_as_good(self.ceiling.as_ref())
    }

    fn has_as_good(&self, bound: Option<&RBig>) -> bool {
        self.best.as_ref().zip(bound).is_some_and(|(best, bound)| best.value >= *bound)
    }

    fn consider(&mut self, strategy: &Strategy) -> Attempt<()> {
        let solution = self.goals.judge(self.game, strategy, self.fuel)?;
        if let Some(solution) = solution.filter(|it| !self.has_as_good(Some(&it.value))) {
            self.best = Some(solution);
        }
        Ok(())
    }

    /// Finds a good strategy to beat, and how good one could be.
    fn warm_up(&mut self, known: &Strategy) -> Attempt<()> {
        let Self { game, goals, fuel, .. } = *self;
        self.consider(known)?;
        let Some(rewards) = &goals.best else { return Ok(()) };
        let values = Values::of(game, &game.open_strategy(), rewards, fuel)?;
        let by_counting = ceiling(game, rewards, fuel)?;
        self.ceiling = values.at(START).into_iter().chain(&by_counting).min().cloned();
        let may_climb =
            !game.has_a_cycle && fuel.uses(Mechanisms::LOCAL_SEARCH, game.tuning.mechanisms);
        if let Some(ceiling) = self.ceiling.as_ref().filter(|_| may_climb) {
            let guess = Play::of(game, &game.open_strategy(), &values).strategy;
            self.consider(&climb(game, rewards, guess, ceiling, fuel)?)?;
        }
        Ok(())
    }

    /// Prunes or solves all the completions of a strategy, or else gives the row to branch on.
    fn visit(&mut self, strategy: &Strategy) -> Attempt<Option<Branching>> {
        let game = self.game;
        let Some(values) = self.goals.bounds(game, strategy, self.fuel)? else { return Ok(None) };
        if self.has_as_good(values.at(START)) {
            return Ok(None);
        }
        let play = Play::of(game, strategy, &values);
        let mut row = play.most_torn_row();
        if row.is_none() {
            self.consider(&play.strategy)?;
            if self.is_finished() || self.has_as_good(values.at(START)) {
                return Ok(None);
            }
            // The strategy that attains the bound never ends, or it fails some other goal.
            row = (0..strategy.len()).find(|&row| strategy[row] != play.strategy[row]);
        }
        Ok(row.map(|row| (row, game.positions(row).into_iter().rev().collect())))
    }
}

/// What happens if each open row takes the position that is best at its first node.
struct Play {
    strategy: Strategy,
    /// For each row, roughly the value that its position loses at its other nodes. `None` if it
    /// loses none, which is decided exactly.
    regrets: Vec<Option<f64>>,
}

impl Play {
    fn of(game: &Game, strategy: &Strategy, values: &Values) -> Self {
        let mut play = Self { strategy: strategy.clone(), regrets: vec![None; strategy.len()] };
        // For each node, roughly the chance of reaching it.
        let mut inflows = vec![0.0; game.nodes.len()];
        let mut pending = BinaryHeap::from([(game.ranks[START], START)]);
        let mut is_met = FixedBitSet::with_capacity(game.nodes.len());
        inflows[START] = 1.0;
        while let Some((_, node)) = pending.pop() {
            let inflow = inflows[node];
            let mut pass_on = |to: usize, share: f64| {
                inflows[to] += inflow * share;
                pending.extend((!is_met.put(to)).then_some((game.ranks[to], to)));
            };
            match &game.nodes[node] {
                GameNode::Chance(ways) => {
                    ways.iter().for_each(|way| pass_on(way.to, way.roughly()))
                }
                GameNode::Decision { row, moves } => {
                    let own = values.positions[node];
                    let position = *play.strategy[*row].get_or_insert(own);
                    let to = |position| allowed(moves, Some(position)).first().map(|it| it.to);
                    let value = to(position).and_then(|to| values.at(to));
                    let agrees = value == values.at(node);
                    if !agrees {
                        let regret = roughly(values.at(node)) - roughly(value);
                        *play.regrets[*row].get_or_insert(0.0) += inflow * regret;
                    }
                    to(if agrees { position } else { own })
                        .into_iter()
                        .for_each(|to| pass_on(to, 1.0));
                }
                GameNode::Mark(_) | GameNode::Lost => {}
            }
        }
        play
    }

    /// The row with the greatest regret. `None` if no row has any.
    fn most_torn_row(&self) -> Option<usize> {
        let torn =
            self.regrets.iter().enumerate().rev().filter_map(|(row, it)| Some((row, (*it)?)));
        torn.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(row, _)| row)
    }
}

fn roughly(value: Option<&RBig>) -> f64 {
    const LOSS: f64 = -1e30;
    value.map_or(LOSS, RBig::to_f64_fast)
}
