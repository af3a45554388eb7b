//! From the graph of a search that forks at each `decide` to a game and its goals.
//!
//! A `deduce` becomes a decision too: its row is that of its clues, and its only move is to name
//! the target. So two performances that look alike and have different targets can't both be won.

use dashu_ratio::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::arena::{Action, END, Game, GameNode, START, Way};
use super::goals::{Constraint, Goals, RatedStrategy};
use super::mdp::Values;
use crate::abstraction::call_stack_in;
use crate::compile::{ClaimId, ClaimKind, Instruction};
use crate::machine::{Event, Machine, Mode, Plain, Situation};
use crate::prove::claims::{Interval, may_recur};
use crate::prove::explore::{Exploration, Milestone, NodeId, clues, readings};
use crate::prove::query::{Attempt, Need, Stop};

/// Each line of a claimed `odds` table is a constraint of its own, with a reward for every mark.
const MOST_LINES: usize = 256;

/// A game and its goals, with what is needed to turn a strategy back into a rule.
pub(in crate::prove) struct Reading {
    pub(super) game: Game,
    pub(super) goals: Goals,
    /// What each row stands for. That of a `deduce` has the claim's instruction.
    pub(super) situations: IndexSet<Situation, FxBuildHasher>,
    /// For each row of a `decide`, the size of its longest list, and 0 for that of a `deduce`.
    pub(super) widths: Vec<usize>,
    /// What has been taken off each value of the `best`, so that no reward is negative.
    pub(super) offset: RBig,
    /// The goals say all that the claims do. Otherwise they are a relaxation, and a strategy that
    /// meets them must still be checked.
    pub(super) is_exact: bool,
}

/// If a node is at a `decide`, makes the machine stand there, and gives its situation and its
/// number of ways.
pub(in crate::prove) fn decision_at(
    exploration: &Exploration,
    machine: &mut Machine,
    node: NodeId,
) -> Option<(Situation, usize)> {
    let key = Some(exploration.graph.key(node)).filter(|key| !key.is_empty())?;
    let Instruction::Decide(_) = machine.program().instruction(call_stack_in(key).last()?) else {
        return None;
    };
    exploration.stand_at(node, machine);
    let Some(Event::Fork(fork)) = machine.step() else { return None };
    Some((machine.situation()?, fork.listed_ways() as usize))
}

impl Reading {
    /// The game's first nodes are those of the graph. A state that is yet to be explored is lost.
    pub(in crate::prove) fn of(exploration: &Exploration) -> Attempt<Self> {
        let graph = exploration.graph;
        let mut reader = GameBuilder {
            exploration,
            machine: exploration.query.machine(Mode::Lazy),
            nodes: vec![GameNode::Lost; graph.len()],
            situations: IndexSet::default(),
            widths: Vec::new(),
            is_exact: exploration.split.is_none(),
        };
        reader.nodes[END] = GameNode::Mark(0);
        for (mark, (milestone, &node)) in (1..).zip(&graph.milestones) {
            if *milestone != Milestone::Failure {
                reader.nodes[node as usize] = GameNode::Mark(mark);
            }
        }
        for node in graph.nodes().filter(|&it| it as usize == START || !graph.key(it).is_empty()) {
            reader.nodes[node as usize] = reader.state(node)?;
        }
        let mut targets = IndexSet::default();
        for &(_, node) in &graph.deductions {
            reader.deduction(node, &mut targets)?;
        }
        let GameBuilder { nodes, situations, widths, is_exact, .. } = reader;
        let (game, goals) =
            (Game::new(nodes, situations.len(), *exploration.query.tuning), Goals::default());
        let mut reading = Self { game, goals, situations, widths, offset: RBig::ZERO, is_exact };
        // While some performances are suspended at an undecided place of a `find stack`, the graph
        // shows failures but not odds.
        if exploration.split.is_none() {
            exploration
                .query
                .outline
                .claims
                .keys()
                .for_each(|&it| reading.add_goal(exploration, it));
        }
        Ok(reading)
    }

    fn add_goal(&mut self, exploration: &Exploration, id: ClaimId) {
        let (goals, outcomes) = (&mut self.goals, outcomes(exploration, id));
        let rewards = |line: &[Plain], reward: &dyn Fn(&RBig) -> RBig| {
            let own = outcomes.iter().map(|it| it.as_ref().filter(|(keys, _)| *keys == line));
            own.map(|it| it.map_or(RBig::ZERO, |(_, value)| reward(value))).collect()
        };
        let marks = outcomes.iter().positions(Option::is_some).collect();
        match exploration.query.kind_of(id) {
            ClaimKind::Reach => goals.reaches.push(marks),
            ClaimKind::Odds { is_best: true, .. } => {
                self.offset = outcomes
                    .iter()
                    .flatten()
                    .map(|(_, value)| value)
                    .min()
                    .cloned()
                    .unwrap_or_default();
                goals.best = Some(rewards(&[], &|value| value - &self.offset));
            }
            ClaimKind::Odds { claim: Some(claim), .. } => {
                goals.reaches.push(marks);
                let lines = outcomes.iter().flatten().map(|(keys, _)| *keys).unique().collect_vec();
                // A cycle could gather rewards without end.
                if self.game.has_a_cycle && may_recur(exploration.query, id)
                    || lines.len() > MOST_LINES
                {
                    return self.is_exact = false;
                }
                let Interval { least, most, is_open } = Interval::of(claim);
                for line in lines {
                    // A rule may avoid a line of a table, whose sum is then 0.
                    let is_strict = is_open && line.is_empty();
                    self.is_exact &= is_strict == is_open;
                    goals.constraints.extend(least.iter().map(|least| Constraint {
                        rewards: rewards(line, &|value| value - least),
                        is_strict: false,
                    }));
                    goals.constraints.extend(most.iter().map(|most| Constraint {
                        rewards: rewards(line, &|value| most - value),
                        is_strict,
                    }));
                }
            }
            _ => {}
        }
    }

    /// How many rules there are, as far as the graph shows.
    pub(in crate::prove) fn rules(&self) -> usize {
        self.widths.iter().fold(1, |rules, &width| rules.saturating_mul(width.max(1)))
    }

    pub(in crate::prove) fn has_decisions(&self) -> bool {
        self.widths.iter().any(|&width| width > 0)
    }

    /// The rows of `decide` statements that some performance uses.
    pub(super) fn used_rows(&self, solution: &RatedStrategy) -> Vec<usize> {
        let reached = self.game.reached(&solution.strategy);
        let rows = self.game.rows.iter().positions(|row| row.iter().any(|&node| reached[node]));
        rows.filter(|&row| self.widths[row] > 0).collect()
    }

    /// An upper bound on a `best odds`. It counts only the misses, so it holds even where some
    /// performances are suspended at an undecided place of a `find stack`.
    pub(in crate::prove) fn ceiling(&self, exploration: &Exploration) -> Attempt<Option<RBig>> {
        let query = exploration.query;
        let Some(best) = query.outline.best.filter(|&it| !query.kind_of(it).is_average()) else {
            return Ok(None);
        };
        let outcomes = outcomes(exploration, best).into_iter();
        let misses =
            outcomes.map(|it| it.map_or(RBig::ZERO, |(_, hit)| hit - RBig::ONE)).collect_vec();
        let values = Values::of(&self.game, &self.game.open_strategy(), &misses, exploration.fuel)?;
        Ok(Some(values.at(START).map_or(RBig::ZERO, |missed| missed + RBig::ONE)))
    }

    /// Which of these situations is worth settling before the search goes on: the searches for its
    /// positions would together be far smaller than this one. That is so where performances meet it
    /// again and again, and deciding afresh each time multiplies the states. Where any rule
    /// will do, a lone situation need only make them little larger, as the first may be enough.
    pub(in crate::prove) fn bottleneck<'a>(
        &self,
        situations: impl Iterator<Item = &'a Situation> + Clone,
        is_any_enough: bool,
    ) -> Option<usize> {
        let game = &self.game;
        const LEAST_PART: usize = 8;
        let is_lone = situations.clone().count() == 1;
        let rows = situations.enumerate();
        let rows = rows.filter_map(|(index, it)| Some((index, self.situations.get_index_of(it)?)));
        let (index, row) = rows.max_by_key(|&(_, row)| game.rows[row].len())?;
        let mut strategy = game.open_strategy();
        let mut size_with = |position| {
            strategy[row] = position;
            game.reached(&strategy).count_ones(..)
        };
        // Only what comes after the row counts, and that must be a good part of the game.
        let (whole, before) = (size_with(None), size_with(Some(usize::MAX)));
        let after = Some(whole - before).filter(|after| after * LEAST_PART >= whole)?;
        let most = if is_any_enough && is_lone { after + after / 4 } else { after / 2 };
        let total = (0..self.widths[row]).try_fold(0, |total, position| {
            Some(total + size_with(Some(position)) - before).filter(|&total| total < most)
        });
        total.map(|_| index)
    }
}

/// By mark, the keys and the value that it gives this claim, or `None` if it is another's. `true`
/// counts as 1.
pub(super) fn outcomes<'a>(
    exploration: &Exploration<'a>,
    id: ClaimId,
) -> Vec<Option<(&'a [Plain], RBig)>> {
    let outcome = |milestone: &'a Milestone| match *milestone {
        Milestone::Odds(claim, ref outcome) if claim == id => {
            let (keys, value) = outcome.split_keys(exploration.query.kind_of(id).keys().len());
            Some((keys, value.number().unwrap_or((*value == Plain::Bool(true)).into()).into()))
        }
        Milestone::Reach(claim) if claim == id => Some((&[][..], RBig::ONE)),
        _ => None,
    };
    [None].into_iter().chain(exploration.graph.milestones.keys().map(outcome)).collect()
}

struct GameBuilder<'a> {
    exploration: &'a Exploration<'a>,
    machine: Machine<'a>,
    nodes: Vec<GameNode>,
    situations: IndexSet<Situation, FxBuildHasher>,
    widths: Vec<usize>,
    is_exact: bool,
}

impl GameBuilder<'_> {
    fn push(&mut self, node: GameNode) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn row(&mut self, situation: Situation, width: usize) -> usize {
        let (row, _) = self.situations.insert_full(situation);
        self.widths.resize(self.situations.len(), 0);
        self.widths[row] = self.widths[row].max(width);
        row
    }

    fn state(&mut self, node: NodeId) -> Attempt<GameNode> {
        let Exploration { graph, query, fuel, .. } = *self.exploration;
        fuel.spend(1 + graph.successors(node).len())?;
        if graph.is_open_within(node, u32::MAX) {
            return Ok(GameNode::Lost);
        }
        let Some((situation, ways)) = decision_at(self.exploration, &mut self.machine, node) else {
            let ways = graph.ways_on(node).map(|(to, chance)| (to as usize, chance.fraction()));
            return Ok(GameNode::Chance(Way::joined(ways)));
        };
        // The edges of each way are the marks that it passes, and then where it ends.
        let (mut moves, mut passed) = (Vec::new(), Vec::new());
        for to in graph.successors(node).iter().map(|&to| to as usize) {
            passed.push(to);
            if to == END || !matches!(self.nodes[to], GameNode::Mark(_)) {
                let to = match passed.len() {
                    1 => to,
                    _ => self.push(GameNode::Chance(
                        passed.iter().map(|&to| Way::new(to, RBig::ONE)).collect(),
                    )),
                };
                moves.push(Action { position: query.rule.index(&situation, moves.len()), to });
                passed.clear();
            }
        }
        Ok(GameNode::Decision { row: self.row(situation, ways), moves })
    }

    /// Models the `deduce` at a node: before its own ways comes a decision for each observation.
    fn deduction(
        &mut self,
        node: NodeId,
        targets: &mut IndexSet<Plain, FxBuildHasher>,
    ) -> Attempt<()> {
        let observations = self.observations(node)?;
        if observations.is_empty() {
            return Ok(());
        }
        let (to, decide) = (self.push(self.nodes[node as usize].clone()), self.machine.state.pc);
        // All go on alike, so any shares will do.
        let share = RBig::from_parts(1.into(), observations.len().into());
        let way = |mut clues: Vec<Plain>| {
            let (position, _) = targets.insert_full(clues.pop().expect("a `deduce` has a target"));
            let row = self.row(Situation { decide, clues: clues.into() }, 0);
            Way::new(
                self.push(GameNode::Decision { row, moves: vec![Action { position, to }] }),
                share.clone(),
            )
        };
        self.nodes[node as usize] = GameNode::Chance(observations.into_iter().map(way).collect());
        Ok(())
    }

    /// For each way that the unknown cards can fall, the values of the clues and then the target.
    /// If there are too many, some are left out, and the reading is not exact.
    fn observations(&mut self, node: NodeId) -> Attempt<Vec<Vec<Plain>>> {
        let Exploration { query, fuel, .. } = *self.exploration;
        self.exploration.stand_at(node, &mut self.machine);
        let mut readings = readings(&mut self.machine, fuel, |it| clues::clues_then_target(it));
        let mut observations = Vec::new();
        for reading in readings.by_ref().take(query.tuning.most_observations) {
            match reading {
                Err(Stop::Needs(Need::Place { .. })) => self.is_exact = false,
                values => observations.push(values?),
            }
        }
        self.is_exact &= readings.next().is_none();
        Ok(observations)
    }
}
