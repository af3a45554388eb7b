//! How often each node is passed, exactly: the expected visits of a Markov chain.
//!
//! Weight flows forward through the graph as whole numbers over a shared denominator. Only where
//! the graph has cycles are linear equations solved.

use std::mem;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::linear::LinearSystem;
use crate::base::fuel::Fuel;
use crate::machine::Probability;
use crate::prove::explore::{Graph, NodeId, START};
use crate::prove::graphs::components;
use crate::prove::query::Attempt;

const STEPS_PER_NODE: usize = 32;

/// The expected number of times that a performance passes each of the wanted nodes.
pub(in crate::prove) fn passes(
    graph: &Graph,
    wanted: &[NodeId],
    fuel: &Fuel,
) -> Attempt<Vec<RBig>> {
    let (mut weights, mut waiting) =
        (vec![Probability::default(); graph.len()], vec![0_u32; graph.len()]);
    weights[START as usize] = Probability::CERTAIN;
    graph.nodes().flat_map(|node| graph.successors(node)).for_each(|&to| waiting[to as usize] += 1);
    let kept = graph.set_of(wanted.iter().copied());
    let pass_on = |weights: &mut [Probability], node: NodeId| {
        let weight = mem::take(&mut weights[node as usize]);
        share_out(graph, node, &weight, weights);
        if kept[node as usize] {
            weights[node as usize] = weight;
        }
        fuel.spend(STEPS_PER_NODE)
    };
    // Going through the nodes in their own order, where possible, keeps memory near at hand.
    let mut late = Vec::new();
    for next in graph.nodes() {
        late.extend((waiting[next as usize] == 0).then_some(next));
        while let Some(node) = late.pop() {
            pass_on(&mut weights, node)?;
            for &to in graph.successors(node) {
                waiting[to as usize] -= 1;
                late.extend((waiting[to as usize] == 0 && to < next).then_some(to));
            }
        }
    }
    let is_behind_a_cycle = |node: NodeId| waiting[node as usize] > 0;
    let goals = wanted.iter().copied().filter(|&node| is_behind_a_cycle(node)).collect_vec();
    if !goals.is_empty() {
        let mattering = graph.leading_to(goals, |from, _| is_behind_a_cycle(from));
        let mattering = mattering.ones().map(|node| node as NodeId).collect_vec();
        for own in components(&mattering, |it| graph.successors(it).iter().copied()).iter().rev() {
            match own[..] {
                [node] if !graph.successors(node).contains(&node) => pass_on(&mut weights, node)?,
                _ => through_a_cycle(graph, own, &mut weights, fuel)?,
            }
        }
    }
    Ok(wanted.iter().map(|&node| weights[node as usize].fraction()).collect())
}

fn share_out(graph: &Graph, node: NodeId, weight: &Probability, weights: &mut [Probability]) {
    // The ways of a fork mostly have one denominator.
    let mut last = (&UBig::ONE, weight.all.clone());
    for (to, Probability { cases, all }) in graph.ways_on(node) {
        if last.0 != all {
            last = (all, &weight.all * all);
        }
        weights[to as usize].add(&weight.cases * cases, &last.1);
    }
}

/// Solves `passes(v) = inflow(v) + Σ chance(u → v) · passes(u)`.
fn through_a_cycle(
    graph: &Graph,
    cycle: &[NodeId],
    weights: &mut [Probability],
    fuel: &Fuel,
) -> Attempt<()> {
    let mut system = LinearSystem::of(cycle.iter().copied());
    for &from in cycle {
        system.add_constant(from, weights[from as usize].fraction());
        graph.ways_on(from).for_each(|(to, it)| system.add_term(to, from, it.fraction()));
    }
    let weight =
        |it: RBig| Probability::new(it.numerator().unsigned_abs(), it.denominator().clone());
    let solved = system.solve(fuel)?.into_iter().map(|(at, it)| (at, weight(it))).collect_vec();
    solved.iter().for_each(|(node, passes)| share_out(graph, *node, passes, weights));
    solved.into_iter().for_each(|(node, passes)| weights[node as usize] = passes);
    Ok(())
}
