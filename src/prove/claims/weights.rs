//! How often each node is passed, exactly: the expected visits of a Markov chain.
//!
//! Weight flows forward through the graph as whole numbers over a shared denominator. Only where
//! the graph has cycles are linear equations solved.

use std::mem;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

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
    let weights = vec![Probability::default(); graph.len()];
    let mut flow = Flow { graph, fuel, weights, wanted: graph.set_of(wanted.iter().copied()) };
    flow.weights[START as usize] = Probability::CERTAIN;
    let waiting = flow.up_to_the_cycles()?;
    let behind_cycles: Vec<NodeId> =
        wanted.iter().copied().filter(|&node| waiting[node as usize] > 0).collect();
    if !behind_cycles.is_empty() {
        let mattering = graph.leading_to(behind_cycles, |from, _| waiting[from as usize] > 0);
        let mattering = Vec::from_iter(mattering.ones().map(|node| node as NodeId));
        for component in
            components(&mattering, |it| graph.successors(it).iter().copied()).iter().rev()
        {
            flow.through(component)?;
        }
    }
    Ok(wanted.iter().map(|&node| flow.weights[node as usize].fraction()).collect())
}

struct Flow<'a> {
    graph: &'a Graph,
    fuel: &'a Fuel<'a>,
    weights: Vec<Probability>,
    /// The others let go of their weights once they have passed them on.
    wanted: FixedBitSet,
}

impl Flow<'_> {
    /// Passes on the weight of every node that no cycle leads to. Gives how many edges each node
    /// still waits for.
    fn up_to_the_cycles(&mut self) -> Attempt<Vec<u32>> {
        let graph = self.graph;
        let mut waiting = vec![0u32; graph.len()];
        graph
            .nodes()
            .flat_map(|node| graph.successors(node))
            .for_each(|&to| waiting[to as usize] += 1);
        // Going through the nodes in their own order, where possible, keeps memory near at hand.
        let mut late = Vec::new();
        for next in graph.nodes() {
            self.fuel.spend(STEPS_PER_NODE)?;
            late.extend((waiting[next as usize] == 0).then_some(next));
            while let Some(node) = late.pop() {
                self.pass_on(node);
                for &to in graph.successors(node) {
                    waiting[to as usize] -= 1;
                    late.extend((waiting[to as usize] == 0 && to < next).then_some(to));
                }
            }
        }
        Ok(waiting)
    }

    fn pass_on(&mut self, node: NodeId) {
        if !self.graph.successors(node).is_empty() {
            let weight = mem::take(&mut self.weights[node as usize]);
            self.share_out(node, &weight);
            if self.wanted.contains(node as usize) {
                self.weights[node as usize] = weight;
            }
        }
    }

    fn share_out(&mut self, node: NodeId, weight: &Probability) {
        // The ways of a fork mostly have one denominator.
        let mut last = (&UBig::ONE, weight.all.clone());
        for (to, Probability { cases, all }) in self.graph.ways_on(node) {
            if last.0 != all {
                last = (all, &weight.all * all);
            }
            self.weights[to as usize].add(&weight.cases * cases, &last.1);
        }
    }

    fn through(&mut self, component: &[NodeId]) -> Attempt<()> {
        self.fuel.spend(STEPS_PER_NODE)?;
        if let [node] = *component
            && !self.graph.successors(node).contains(&node)
        {
            self.pass_on(node);
            return Ok(());
        }
        // `passes(v) = inflow(v) + Σ chance(u → v) · passes(u)`
        let mut system = LinearSystem::of(component.iter().copied());
        for &from in component {
            system.add_constant(from, self.weights[from as usize].fraction());
            self.graph.ways_on(from).for_each(|(to, it)| system.add_term(to, from, it.fraction()));
        }
        let unreduced =
            |it: RBig| Probability::new(it.numerator().unsigned_abs(), it.denominator().clone());
        let solved = Vec::from_iter(
            system.solve(self.fuel)?.into_iter().map(|(at, it)| (at, unreduced(it))),
        );
        solved.iter().for_each(|(node, passes)| self.share_out(*node, passes));
        solved.into_iter().for_each(|(node, passes)| self.weights[node as usize] = passes);
        Ok(())
    }
}
