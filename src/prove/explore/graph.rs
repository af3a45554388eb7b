//! The states at which a routine forks, and the ways between them.
//!
//! A state is stored as its *key*: the bytes of what the abstraction keeps of it. Its *depth* is
//! the fewest choices that lead to it, where shuffles and looks at cards count for nothing.

use std::hash::BuildHasher;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use hashbrown::HashTable;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::compile::ClaimId;
use crate::machine::{Plain, Probability, Reward};
use crate::prove::graphs::{components, reachable};

pub(in crate::prove) type NodeId = u32;

/// The performances that end well, or that wait for `find` to decide more.
pub(in crate::prove) const END: NodeId = 0;
/// The performances that fail or meet an error.
pub(in crate::prove) const FAILURE: NodeId = 1;
pub(in crate::prove) const START: NodeId = 2;

const UNREACHED: u32 = u32::MAX;

/// Something that a performance passes on its way. It is a node with no way on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::prove) enum Milestone {
    Odds(ClaimId, Plain),
    /// The same with a tally for its value. It has the keys of a row, and the fields of the tally.
    Tallied {
        claim: ClaimId,
        keys: Vec<Plain>,
        least: Option<i64>,
        counter: usize,
    },
    Reach(ClaimId),
    /// It fails while a rule is sought. Another rule may do better, so the search goes on.
    Failure,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Its key begins where the last node's ends.
    key_end: usize,
    /// The fewest choices that lead here.
    depth: u32,
    /// The node before it on one such way.
    parent: NodeId,
    first_edge: u32,
    edges: u32,
}

/// An edge, for one tally of its target.
pub(in crate::prove) struct RewardEdge {
    pub(in crate::prove) from: NodeId,
    /// With the index of the tally.
    pub(in crate::prove) to: (NodeId, usize),
    pub(in crate::prove) chance: Probability,
    pub(in crate::prove) reward: Reward,
}

#[derive(Default)]
pub(in crate::prove) struct Graph {
    pub(in crate::prove) rewards: Vec<RewardEdge>,
    /// The states that stand at a `deduce`.
    pub(in crate::prove) deductions: Vec<(ClaimId, NodeId)>,
    nodes: Vec<Node>,
    keys: Vec<u8>,
    /// Each entry has its key's hash, so that growing and missing need no look at the keys.
    index: HashTable<(KeyHash, NodeId)>,
    targets: Vec<NodeId>,
    /// An index into `chances` for each edge, if the script asks for odds.
    edge_chances: Vec<u32>,
    chances: IndexSet<Probability, FxBuildHasher>,
    /// For each state that has ways yet to be followed, the fewest choices that those make.
    open: Vec<Option<u8>>,
    pub(in crate::prove) milestones: IndexMap<Milestone, NodeId, FxBuildHasher>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) struct KeyHash(u32);

impl KeyHash {
    pub(in crate::prove) fn of(key: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(key) as u32)
    }

    /// A hash table reads both the highest bits and the lowest.
    fn spread(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

impl Graph {
    pub(super) fn new() -> Self {
        let mut graph = Self::default();
        (END..=START).for_each(|_| _ = graph.push());
        graph.nodes[START as usize].depth = 0;
        graph.leave(START, Some(0));
        graph
    }

    pub(in crate::prove) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether nodes and edges can still be numbered after one more batch.
    pub(super) fn has_room(&self) -> bool {
        self.nodes.len().max(self.targets.len()) < (u32::MAX / 2) as usize
    }

    /// Empty for a node that is no stored state.
    #[inline]
    pub(in crate::prove) fn key(&self, node: NodeId) -> &[u8] {
        let start = (node as usize).checked_sub(1).map_or(0, |before| self.nodes[before].key_end);
        &self.keys[start..self.nodes[node as usize].key_end]
    }

    /// Whole keys are compared: to trust a hash could prove a false trick.
    #[inline]
    pub(in crate::prove) fn find(&self, key: &[u8], hash: KeyHash) -> Option<NodeId> {
        let is_it = |&(own, node): &(KeyHash, NodeId)| own == hash && self.key(node) == key;
        self.index.find(hash.spread(), is_it).map(|&(_, node)| node)
    }

    pub(super) fn add_state(&mut self, key: &[u8], hash: KeyHash, fewest_choices: u8) -> NodeId {
        self.keys.extend_from_slice(key);
        let node = self.push();
        self.index.insert_unique(hash.spread(), (hash, node), |(own, _)| own.spread());
        self.leave(node, Some(fewest_choices));
        node
    }

    pub(super) fn milestone(&mut self, milestone: &Milestone) -> NodeId {
        self.milestones.get(milestone).copied().unwrap_or_else(|| {
            let node = self.push();
            self.milestones.insert(milestone.clone(), node);
            node
        })
    }

    fn push(&mut self) -> NodeId {
        self.nodes.push(Node {
            key_end: self.keys.len(),
            depth: UNREACHED,
            parent: START,
            first_edge: 0,
            edges: 0,
        });
        self.open.push(None);
        self.nodes.len() as NodeId - 1
    }

    #[inline]
    pub(in crate::prove) fn depth(&self, node: NodeId) -> Option<u32> {
        Some(self.nodes[node as usize].depth).filter(|&depth| depth != UNREACHED)
    }

    /// Gives whether this is the shortest way there so far.
    pub(super) fn reach(&mut self, node: NodeId, parent: NodeId, depth: u32) -> bool {
        let node = &mut self.nodes[node as usize];
        let is_shorter = depth < node.depth;
        if is_shorter {
            (node.depth, node.parent) = (depth, parent);
        }
        is_shorter
    }

    #[inline]
    pub(super) fn add_edge(&mut self, from: NodeId, to: NodeId, chance: Option<&Probability>) {
        // A node's edges lie together, so those of an earlier batch move to the end.
        let (earlier, node) = (self.edges(from), &mut self.nodes[from as usize]);
        if earlier.end != self.targets.len() {
            node.first_edge = self.targets.len() as u32;
            if !earlier.is_empty() {
                self.targets.extend_from_within(earlier.clone());
                self.edge_chances.extend_from_within(if chance.is_some() { earlier } else { 0..0 });
            }
        }
        node.edges += 1;
        self.targets.push(to);
        if let Some(chance) = chance {
            let index = self
                .chances
                .get_index_of(chance)
                .unwrap_or_else(|| self.chances.insert_full(chance.clone()).0);
            self.edge_chances.push(index as u32);
        }
    }

    /// Notes the fewest choices of those ways of a state that are yet to be followed.
    pub(super) fn leave(&mut self, node: NodeId, fewest_choices: Option<u8>) {
        self.open[node as usize] = fewest_choices;
    }

    /// Whether a state has ways yet to be followed that arrive within so many choices.
    pub(in crate::prove) fn is_open_within(&self, node: NodeId, choices: u32) -> bool {
        self.open[node as usize]
            .is_some_and(|more| self.nodes[node as usize].depth + u32::from(more) <= choices)
    }

    fn edges(&self, node: NodeId) -> Range<usize> {
        let Node { first_edge, edges, .. } = self.nodes[node as usize];
        first_edge as usize..(first_edge + edges) as usize
    }

    pub(in crate::prove) fn successors(&self, node: NodeId) -> &[NodeId] {
        &self.targets[self.edges(node)]
    }

    pub(in crate::prove) fn ways_on(
        &self,
        node: NodeId,
    ) -> impl Iterator<Item = (NodeId, &Probability)> {
        self.edges(node)
            .map(|edge| (self.targets[edge], &self.chances[self.edge_chances[edge] as usize]))
    }

    pub(in crate::prove) fn nodes(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub(in crate::prove) fn set_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.len());
        set.extend(nodes.into_iter().map(|node| node as usize));
        set
    }

    /// One shortest way to a node, from it back to the start.
    pub(in crate::prove) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| {
            (node != START).then(|| self.nodes[node as usize].parent)
        })
    }

    /// The nodes from which one of the goals can be reached, by edges that count.
    pub(in crate::prove) fn leading_to(
        &self,
        goals: impl IntoIterator<Item = NodeId>,
        counts: impl Fn(NodeId, NodeId) -> bool,
    ) -> FixedBitSet {
        let edges = || {
            self.nodes().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
        };
        let mut ends = vec![0u32; self.len() + 1];
        edges().for_each(|(_, to)| ends[to as usize] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let (mut starts, mut sources) = (ends, vec![0; self.targets.len()]);
        for (from, to) in edges() {
            starts[to as usize] -= 1;
            sources[starts[to as usize] as usize] = from;
        }
        reachable(goals, |to| {
            let before = &sources[starts[to as usize] as usize..starts[to as usize + 1] as usize];
            let counts = &counts;
            before.iter().copied().filter(move |&from| counts(from, to))
        })
    }

    pub(in crate::prove) fn has_a_cycle(&self, among: &[NodeId]) -> bool {
        let is_cycle =
            |own: &Vec<NodeId>| own.len() > 1 || self.successors(own[0]).contains(&own[0]);
        components(among, |node| self.successors(node).iter().copied()).iter().any(is_cycle)
    }
}
