//! A short reason why no strategy wins, where there is one.

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::arena::{Game, GameNode, START};
use super::mdp::Values;
use super::pigeonhole::ceiling;
use super::reading::Reading;
use crate::base::fuel::Fuel;
use crate::machine::Situation;
use crate::prove::explore::NodeId;
use crate::prove::graphs::reachable;
use crate::prove::query::Attempt;

pub(in crate::prove) enum NoRuleReason {
    /// Even a performer who saw everything would lose. These are the nodes from which that is so.
    Hopeless(FixedBitSet),
    /// Every rule comes to both nodes, which look alike. Each has its positions that don't lose,
    /// and they have none in common.
    LookAlikes(Situation, [(NodeId, Vec<usize>); 2]),
    /// No rule gets a greater share of the performances to their end.
    TooFewCases(RBig),
}

impl Reading {
    pub(in crate::prove) fn why_no_rule(&self, fuel: &Fuel) -> Attempt<Option<NoRuleReason>> {
        let game = &self.game;
        let values = Values::of(game, &game.open_strategy(), &[], fuel)?;
        if values.at(START).is_none() {
            let lost = (0..game.nodes.len()).filter(|&node| values.at(node).is_none());
            return Ok(Some(NoRuleReason::Hopeless(lost.collect())));
        }
        let certain = inevitable(game, &values);
        for (row, nodes) in game.rows.iter().enumerate().filter(|&(row, _)| self.widths[row] > 0) {
            let needs = nodes.iter().filter(|&&node| certain[node]).map(|&node| {
                let moves = game.moves(node).iter().filter(|it| values.at(it.to).is_some());
                (node as NodeId, moves.map(|it| it.position).collect_vec())
            });
            let needs = needs.unique_by(|(_, positions)| positions.clone()).collect_vec();
            for [one, other] in needs.iter().array_combinations() {
                fuel.spend(one.1.len())?;
                if one.1.iter().all(|position| other.1.binary_search(position).is_err()) {
                    let situation = self.situations[row].clone();
                    return Ok(Some(NoRuleReason::LookAlikes(
                        situation,
                        [one.clone(), other.clone()],
                    )));
                }
            }
        }
        // The shares of a `deduce` are no real chances.
        let are_real = self.widths.iter().all(|&width| width > 0);
        let most = ceiling(game, &[RBig::ONE], fuel)?.filter(|most| are_real && *most < RBig::ONE);
        Ok(most.map(NoRuleReason::TooFewCases))
    }
}

/// The nodes that a performer who doesn't lose can't avoid.
fn inevitable(game: &Game, values: &Values) -> FixedBitSet {
    reachable([START], |node| {
        let viable = || game.nodes[node].successors().filter(|&to| values.at(to).is_some());
        let is_certain = matches!(game.nodes[node], GameNode::Chance(_)) || viable().all_equal();
        viable().filter(move |_| is_certain)
    })
}
