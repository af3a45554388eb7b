//! How often each node is passed, exactly: the expected visits of a Markov chain.
//!
//! Weight flows forward through the graph as whole numbers over a shared denominator. Only where
//! the graph has cycles are linear equations solved.

use std::collections::BTreeMap;
use std::mem;

use dashu_int::UBig;
use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use super::linear::LinearSystem;
use crate::base::fuel::Fuel;
use crate::machine::Probability;
use crate::prove::explore::{Graph, NodeId, START};
use crate::prove::query::Attempt;

const STEPS_PER_NODE: usize = 32;

/// The expected number of times that a performance passes each of the wanted nodes.
pub(in crate::prove) fn passes(
    graph: &Graph,
    wanted: &[NodeId],
    fuel: &Fuel,
) -> Attempt<Vec<RBig>> {
    let (weights, waiting) = up_to_the_cycles(graph, &graph.set_of(wanted.iter().copied()), fuel)?;
    let behind_cycles: Vec<NodeId> =
        wanted.iter().copied().filter(|&node| waiting[node as usize] > 0).collect();
    let mut solved = BTreeMap::new();
    if !behind_cycles.is_empty() {
        let mattering = graph.leading_to(behind_cycles, |from, _| waiting[from as usize] > 0);
        // `passes(v) = inflow(v) + Σ chance(u → v) · passes(u)`
        let mut system = LinearSystem::of(mattering.ones().map(|node| node as NodeId));
        for from in mattering.ones().map(|node| node as NodeId) {
            system.add_constant(from, weights[from as usize].fraction());
            graph.ways_on(from).for_each(|(to, it)| system.add_term(to, from, it.fraction()));
        }
        solved = system.solve(fuel)?;
    }
    let passes = |node| solved.remove(node).unwrap_or_else(|| weights[*node as usize].fraction());
    Ok(wanted.iter().map(passes).collect())
}

/// Passes on the weight of every node that no cycle leads to, of which only the `kept` keep theirs.
/// Also gives how many edges each node still waits for.
fn up_to_the_cycles(
    graph: &Graph,
    kept: &FixedBitSet,
    fuel: &Fuel,
) -> Attempt<(Vec<Probability>, Vec<u32>)> {
    let (mut weights, mut waiting) =
        (vec![Probability::default(); graph.len()], vec![0; graph.len()]);
    weights[START as usize] = Probability::CERTAIN;
    graph.nodes().flat_map(|node| graph.successors(node)).for_each(|&to| waiting[to as usize] += 1);
    // Going through the nodes in their own order, where possible, keeps memory near at hand.
    let mut late = Vec::new();
    for next in graph.nodes() {
        fuel.spend(STEPS_PER_NODE)?;
        late.extend((waiting[next as usize] == 0).then_some(next));
        while let Some(node) = late.pop() {
            let weight = mem::take(&mut weights[node as usize]);
            // The ways of a fork mostly have one denominator.
            let mut last = (&UBig::ONE, weight.all.clone());
            for (to, Probability { cases, all }) in graph.ways_on(node) {
                if last.0 != all {
                    last = (all, &weight.all * all);
                }
                weights[to as usize].add(&weight.cases * cases, &last.1);
                waiting[to as usize] -= 1;
                late.extend((waiting[to as usize] == 0 && to < next).then_some(to));
            }
            if kept[node as usize] {
                weights[node as usize] = weight;
            }
        }
    }
    Ok((weights, waiting))
}
