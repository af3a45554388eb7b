//! A smaller game with the same rows, in which every strategy has the same outcome.
//!
//! The search keeps states apart for as long as a variable does, as after two different guesses
//! that are both wrong. Here nodes are rebuilt from the end backwards, and those that come out
//! alike are one (hash-consing). A decision that makes no difference is passed over. The nodes of a
//! cycle stay as they are.

use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arena::{END, Game, GameNode, LOST, START, Strategy, Way};

pub(super) fn reduced(whole: &Game) -> Game {
    let positions = (0..whole.rows.len()).map(|row| whole.positions(row)).collect_vec();
    let mut nodes = vec![GameNode::Mark(0), GameNode::Lost, GameNode::Lost];
    let (mut numbers, mut known) = (vec![END; whole.nodes.len()], FxHashMap::default());
    for component in whole.components.iter().filter(|it| it[0] != END) {
        let is_cycle = whole.has_a_cycle && whole.is_cycle(component);
        (nodes.len()..).zip(component).for_each(|(number, &node)| numbers[node] = number);
        for &old in component {
            let mut node = whole.nodes[old].clone();
            node.renumber(|to| numbers[to]);
            if is_cycle {
                nodes.push(node);
                continue;
            }
            tidy(&mut node);
            numbers[old] = stands_for(&node, &positions).unwrap_or_else(|| {
                *known.entry(node).or_insert_with_key(|node| {
                    nodes.push(node.clone());
                    nodes.len() - 1
                })
            });
        }
    }
    nodes[START] = GameNode::Chance(vec![Way::new(numbers[START], RBig::ONE)]);
    Game::new(nodes, whole.rows.len(), whole.tuning)
}

/// Gives a real position to each row whose decisions were all passed over.
pub(super) fn restore(whole: &Game, strategy: &mut Strategy) {
    for (row, position) in strategy.iter_mut().enumerate() {
        let real = whole.positions(row);
        *position = position.filter(|it| real.contains(it)).or(real.first().copied());
    }
}

/// Drops the moves that lose, and joins the ways that meet.
fn tidy(node: &mut GameNode) {
    match node {
        GameNode::Decision { moves, .. } => moves.retain(|it| it.to != LOST),
        GameNode::Chance(ways) => {
            *ways = Way::joined(ways.drain(..).map(|way| (way.to, way.weight)))
        }
        GameNode::Mark(_) | GameNode::Lost => {}
    }
}

/// Another node that has the same outcome under every strategy.
fn stands_for(node: &GameNode, positions: &[Vec<usize>]) -> Option<usize> {
    match node {
        GameNode::Lost => Some(LOST),
        GameNode::Mark(_) => None,
        GameNode::Chance(ways) => match ways.as_slice() {
            [only] if only.weight.is_one() => Some(only.to),
            _ => ways.iter().any(|way| way.to == LOST).then_some(LOST),
        },
        GameNode::Decision { moves, .. } if moves.is_empty() => Some(LOST),
        GameNode::Decision { row, moves } => {
            let to = node.successors().all_equal_value().ok();
            to.filter(|_| moves.len() == positions[*row].len())
        }
    }
}
