//! Algorithms on any directed graph, which is given by the successors of each node.

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, IndexType};

/// The nodes that can be reached from the first ones, those included.
pub(super) fn reachable<N: IndexType, I: Iterator<Item = N>>(
    firsts: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> I,
) -> FixedBitSet {
    let (mut reached, mut pending) = (FixedBitSet::new(), Vec::from_iter(firsts));
    while let Some(node) = pending.pop() {
        if !reached.contains(node.index()) {
            reached.grow_and_insert(node.index());
            pending.extend(successors(node));
        }
    }
    reached
}

/// The strongly connected components among some sorted nodes, each after those that it leads to.
pub(super) fn components<N: IndexType, I: Iterator<Item = N>>(
    nodes: &[N],
    successors: impl Fn(N) -> I,
) -> Vec<Vec<N>> {
    let mut graph = DiGraph::<N, ()>::new();
    let indexes = Vec::from_iter(nodes.iter().map(|&node| graph.add_node(node)));
    for (&node, &from) in nodes.iter().zip(&indexes) {
        let inside = successors(node).filter_map(|to| nodes.binary_search(&to).ok());
        graph.extend_with_edges(inside.map(|to| (from, indexes[to])));
    }
    kosaraju_scc(&graph).iter().map(|own| own.iter().map(|&it| graph[it]).collect()).collect()
}

/// Those of the components that are cycles with no way out, each sorted.
pub(super) fn traps<N: IndexType, I: Iterator<Item = N>>(
    nodes: &[N],
    successors: impl Fn(N) -> I,
) -> Vec<Vec<N>> {
    let mut traps = components(nodes, &successors);
    traps.retain_mut(|own| {
        own.sort_unstable();
        let mut onward = own.iter().flat_map(|&node| successors(node)).peekable();
        onward.peek().is_some() && onward.all(|to| own.binary_search(&to).is_ok())
    });
    traps
}
