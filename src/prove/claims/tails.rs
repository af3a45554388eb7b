//! The part of an `odds` or `average` that lies past the cap of a tally.
//!
//! Its mean and variance come from the first two moments of each tally of each state. Those follow
//! linear equations, as the chance of the state itself does.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Visitable, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::linear::LinearSystem;
use super::weights;
use crate::compile::ClaimId;
use crate::machine::{Counter, Plain, Reward};
use crate::outcome::{Mean, Odds};
use crate::prove::explore::{Exploration, Milestone, NodeId, RewardEdge};
use crate::prove::query::{Attempt, Stop, require};

/// By the claim and the keys of a row. Those under no keys pool all rows.
pub(super) type Tails = BTreeMap<ClaimId, BTreeMap<Vec<Plain>, Tail>>;

#[derive(Default)]
pub(super) struct Tail {
    /// Over the passes of the claim, the expected sum of the tally to the power of 0, 1 and 2.
    pub(super) moments: [RBig; 3],
    /// Some value is a sum of two tallies, whose square is not known.
    has_a_sum: bool,
    /// Of each of its tallies, the least that it can be and its counter.
    tallies: Vec<(Option<i64>, Counter)>,
}

/// A node, and the index of one of its tallies.
type NodeTally = (NodeId, usize);

pub(super) fn tails(exploration: &Exploration) -> Attempt<Tails> {
    let (mut tails, graph) = (Tails::new(), exploration.graph);
    let is_tallied = |it: &Milestone| matches!(it, Milestone::Tallied { .. });
    if !graph.milestones.keys().any(is_tallied) {
        return Ok(tails);
    }
    let endless = endless_tallies(&graph.rewards);
    // A count that can't grow for ever is cheaper to keep whole.
    let is_bounded = |node| !endless.contains(&(node, 0)) && !endless.contains(&(node, 1));
    let bounded = graph.milestones.iter().find_map(|(milestone, &node)| match *milestone {
        Milestone::Tallied { counter, .. } if is_bounded(node) => Some(counter),
        _ => None,
    });
    if let Some(counter) = bounded {
        return Err(Stop::Refine(vec![(exploration.abstraction.counters[counter].raised(), 0)]));
    }
    let mut moments = moments(exploration)?;
    for (milestone, &node) in &graph.milestones {
        let &Milestone::Tallied { claim, ref keys, least, counter } = milestone else { continue };
        let counter = exploration.abstraction.counters[counter];
        let (own, addend) =
            (moments.remove(&(node, 0)).unwrap_or_default(), moments.get(&(node, 1)));
        for row in [keys.clone(), Vec::new()].into_iter().dedup() {
            let tail = tails.entry(claim).or_default().entry(row).or_default();
            tail.moments.iter_mut().zip(&own).for_each(|(sum, moment)| *sum += moment);
            addend.into_iter().for_each(|it| tail.moments[1] += &it[1]);
            tail.has_a_sum |= addend.is_some();
            tail.tallies.push((least, counter));
        }
    }
    Ok(tails)
}

/// Those that come after a cycle which adds something.
fn endless_tallies(edges: &[RewardEdge]) -> FxHashSet<NodeTally> {
    let carried =
        edges.iter().filter_map(|it| Some(((it.from, it.reward.source?), it.to, it.reward)));
    let tallies: DiGraphMap<NodeTally, (), FxBuildHasher> =
        carried.clone().map(|it| (it.0, it.1)).collect();
    let components = kosaraju_scc(&tallies).into_iter().enumerate();
    let component: FxHashMap<NodeTally, usize> = components
        .flat_map(|(index, tallies)| tallies.into_iter().map(move |it| (it, index)))
        .collect();
    let adding =
        carried.filter(|(from, to, it)| component[from] == component[to] && it.offset != 0);
    Dfs::from_parts(adding.map(|it| it.1).collect(), tallies.visit_map()).iter(&tallies).collect()
}

fn moments(
    Exploration { graph, fuel, .. }: &Exploration,
) -> Attempt<FxHashMap<NodeTally, [RBig; 3]>> {
    let sources = graph.rewards.iter().map(|it| it.from).unique().collect_vec();
    let passes: FxHashMap<_, _> =
        sources.iter().copied().zip(weights::passes(graph, &sources, fuel)?).collect();
    let mut moments = FxHashMap::<NodeTally, [RBig; 3]>::default();
    for edge in &graph.rewards {
        moments.entry(edge.to).or_default()[0] += edge.chance.fraction() * &passes[&edge.from];
    }
    for power in [1, 2] {
        let mut system = LinearSystem::of(moments.keys().copied());
        for RewardEdge { from, to, chance, reward } in &graph.rewards {
            let Reward { source, scale, offset } = *reward;
            // The binomial expansion of `(scale × source + offset) ^ power`.
            let mut constant = &passes[from] * RBig::from(offset.pow(power));
            if let Some(source) = source.map(|index| (*from, index)) {
                system.add_term(*to, source, chance.fraction() * RBig::from(scale.pow(power)));
                constant += &moments[&source][1] * RBig::from(2 * scale * offset);
            }
            system.add_constant(*to, chance.fraction() * constant);
        }
        for (tally, moment) in system.solve(fuel)? {
            moments.entry(tally).or_default()[power as usize] = moment;
        }
    }
    Ok(moments)
}

impl Tail {
    /// Adds itself to the odds of the values below the cap. `total` is the passes of both.
    pub(super) fn complete(&self, odds: &mut Odds, total: &RBig) -> Attempt<()> {
        require(odds.mean.is_some() || odds.outcomes.is_empty(), "some values are no numbers")?;
        let numbers =
            odds.outcomes.iter().filter_map(|(it, chance)| Some((it.parse().ok()?, chance)));
        let numbers: Vec<(i64, RBig)> = numbers.map(|(it, chance)| (it, chance.ratio())).collect();
        let [mean, square] = [1, 2].map(|power| {
            let shares = numbers.iter().map(|(it, chance)| RBig::from(*it).pow(power) * chance);
            shares.fold(&self.moments[power as usize] / total, |sum, share| sum + share)
        });
        odds.variance = (!self.has_a_sum).then(|| square - mean.pow(2));
        odds.mean = Some(Mean::Exact(mean));
        if odds.is_average {
            odds.outcomes.clear();
            return Ok(());
        }
        let least = self.tallies.iter().map(|it| it.0).min().flatten().unwrap_or(i64::MIN);
        let (mut rest, small) = (RBig::ONE, RBig::ONE / RBig::from(1_000_000));
        for (index, (_, chance)) in numbers.iter().take_while(|it| it.0 < least).enumerate() {
            rest -= chance;
            if rest < small {
                odds.outcomes.truncate(index + 1);
                odds.rest = Some(rest);
                return Ok(());
            }
        }
        Err(Stop::Refine(self.tallies.iter().map(|it| (it.1.raised(), 0)).collect()))
    }
}
