//! The graph that a game is played on.

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;
use itertools::{Either, Itertools};

use crate::base::fuel::Steps;
use crate::base::tuning::Tuning;
use crate::prove::graphs::{components, reachable};

/// The nodes of a good end, a failure and the start, numbered as in a search's graph.
pub(super) const END: usize = 0;
pub(super) const LOST: usize = 1;
pub(super) const START: usize = 2;

/// For each row its position, from 0, or `None` while that is open.
pub(super) type Strategy = Vec<Option<usize>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum GameNode {
    /// A leaf that records an event: a value of an `odds`, a `reach`, or the end. It has its number
    /// among the marks, and [`END`] is mark 0.
    Mark(usize),
    Lost,
    /// Each way is taken by some performance. A way to a mark other than the end is a side branch:
    /// the performance also goes on by another way, so the weights may add up to over 1.
    Chance(Vec<Way>),
    /// The moves are in the order of their positions. A position that has none loses.
    Decision {
        row: usize,
        moves: Vec<Action>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Way {
    pub(super) to: usize,
    pub(super) weight: RBig,
    /// The weight as the bits of an `f64`, which unlike the float itself can be hashed.
    roughly: u64,
}

impl Way {
    pub(super) fn new(to: usize, weight: RBig) -> Self {
        Self { to, roughly: weight.to_f64_fast().to_bits(), weight }
    }

    /// One way to each of these nodes, with the sum of its weights.
    pub(super) fn joined(weights: impl Iterator<Item = (usize, RBig)>) -> Vec<Self> {
        let weights = weights.sorted_by_key(|&(to, _)| to).coalesce(|one, next| {
            if one.0 == next.0 { Ok((one.0, one.1 + next.1)) } else { Err((one, next)) }
        });
        weights.map(|(to, weight)| Self::new(to, weight)).collect()
    }

    pub(super) fn roughly(&self) -> f64 {
        f64::from_bits(self.roughly)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Action {
    pub(super) position: usize,
    pub(super) to: usize,
}

/// The moves that a row's position leaves: all if it is open, and else at most one.
pub(super) fn allowed(moves: &[Action], position: Option<usize>) -> &[Action] {
    let Some(position) = position else { return moves };
    moves.binary_search_by_key(&position, |it| it.position).map_or(&[], |at| &moves[at..=at])
}

impl GameNode {
    pub(super) fn successors(&self) -> impl Iterator<Item = usize> {
        self.successors_under(&[])
    }

    /// Rows beyond the strategy's end are open.
    pub(super) fn successors_under(
        &self,
        strategy: &[Option<usize>],
    ) -> impl Iterator<Item = usize> + use<'_> {
        let moves = match self {
            Self::Chance(ways) => return Either::Left(ways.iter().map(|way| way.to)),
            Self::Decision { row, moves } => allowed(moves, strategy.get(*row).copied().flatten()),
            Self::Mark(_) | Self::Lost => &[],
        };
        Either::Right(moves.iter().map(|it| it.to))
    }

    pub(super) fn renumber(&mut self, mut number: impl FnMut(usize) -> usize) {
        match self {
            Self::Chance(ways) => ways.iter_mut().for_each(|way| way.to = number(way.to)),
            Self::Decision { moves, .. } => moves.iter_mut().for_each(|it| it.to = number(it.to)),
            Self::Mark(_) | Self::Lost => {}
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Game {
    /// Which solvers may be used on it, and for how long.
    pub(super) tuning: Tuning,
    pub(super) nodes: Vec<GameNode>,
    /// The nodes of each row.
    pub(super) rows: Vec<Vec<usize>>,
    /// The strongly connected components, each after those that it leads to.
    pub(super) components: Vec<Vec<usize>>,
    /// For each node, the index of its component.
    pub(super) ranks: Vec<usize>,
    pub(super) has_a_cycle: bool,
    /// Its nodes and edges together, which is the work of one pass.
    pub(super) size: usize,
}

impl Game {
    pub(super) fn new(nodes: Vec<GameNode>, rows: usize, tuning: Tuning) -> Self {
        let components =
            components(&(0..nodes.len()).collect_vec(), |node| nodes[node].successors());
        let mut ranks = vec![0; nodes.len()];
        for (rank, component) in components.iter().enumerate() {
            component.iter().for_each(|&node| ranks[node] = rank);
        }
        let size = nodes.iter().map(|node| 1 + node.successors().count()).sum();
        let mut game =
            Self { tuning, nodes, rows: Vec::new(), components, ranks, has_a_cycle: false, size };
        game.has_a_cycle = game.components.iter().any(|component| game.is_cycle(component));
        game.regroup(rows, |row| row);
        game
    }

    /// Moves the nodes of each row to the row that `new_row` gives, of so many.
    pub(super) fn regroup(&mut self, rows: usize, new_row: impl Fn(usize) -> usize) {
        self.rows = vec![Vec::new(); rows];
        for (index, node) in self.nodes.iter_mut().enumerate() {
            if let GameNode::Decision { row, .. } = node {
                *row = new_row(*row);
                self.rows[*row].push(index);
            }
        }
    }

    pub(super) fn is_cycle(&self, component: &[usize]) -> bool {
        component.len() > 1 || self.nodes[component[0]].successors().any(|to| to == component[0])
    }

    pub(super) fn open_strategy(&self) -> Strategy {
        vec![None; self.rows.len()]
    }

    /// Every node, each after those that it leads to unless they lie on one cycle.
    pub(super) fn backwards(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.components.iter().flatten().copied()
    }

    pub(super) fn moves(&self, node: usize) -> &[Action] {
        if let GameNode::Decision { moves, .. } = &self.nodes[node] { moves } else { &[] }
    }

    /// The positions that some node of a row has a move for, in order.
    pub(super) fn positions(&self, row: usize) -> Vec<usize> {
        let moves = self.rows[row].iter().flat_map(|&node| self.moves(node));
        moves.map(|it| it.position).sorted_unstable().dedup().collect()
    }

    /// The nodes that a strategy can reach.
    pub(super) fn reached(&self, strategy: &[Option<usize>]) -> FixedBitSet {
        reachable([START], |node| self.nodes[node].successors_under(strategy))
    }

    /// For a step of solving that may be abandoned: a few passes over the game.
    pub(super) fn allowance(&self) -> Steps {
        self.tuning.game_attempt + 16 * self.size as Steps
    }

    /// The nodes from which one that is `wanted` can be reached, under some strategy.
    pub(super) fn leading_to(&self, wanted: impl Fn(&GameNode) -> bool) -> FixedBitSet {
        let mut leading = FixedBitSet::with_capacity(self.nodes.len());
        for component in &self.components {
            let leads = |node: &GameNode| wanted(node) || node.successors().any(|to| leading[to]);
            if component.iter().any(|&node| leads(&self.nodes[node])) {
                leading.extend(component.iter().copied());
            }
        }
        leading
    }

    /// The nodes whose outcome still depends on the strategy.
    pub(super) fn unsettled(&self) -> FixedBitSet {
        self.leading_to(|node| matches!(node, GameNode::Decision { .. }))
    }
}
