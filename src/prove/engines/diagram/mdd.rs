//! A multi-valued decision diagram, in which every path goes through every layer.
//!
//! Each layer is one draw, without replacement, from one urn. A free choice is a draw from an urn
//! of its own, which holds each way once.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::prove::case::{STEPS_PER_WORK, Work};

/// A node by its index in its layer, or below the last layer an outcome.
pub(super) type Node = u32;

pub(super) type Interner<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Default)]
pub(super) struct Mdd {
    /// For each urn, the size of each class.
    pub(super) urns: Vec<Vec<u32>>,
    pub(super) layers: Vec<Layer>,
    pub(super) root: Node,
    pub(super) outcomes: usize,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) urn: usize,
    pub(super) classes: usize,
    /// Node after node, the child for each class.
    pub(super) edges: Vec<Node>,
}

/// Counts steps, each about as long as an instruction, against an allowance.
pub(super) struct Meter {
    steps: u64,
    allowed: u64,
}

impl Meter {
    pub(super) fn allowing(work: Work) -> Self {
        Self { steps: 0, allowed: work.saturating_mul(STEPS_PER_WORK) }
    }

    /// `None` once the allowance is spent.
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps as u64;
        (self.steps <= self.allowed).then_some(())
    }

    pub(super) fn work(&self) -> Work {
        self.steps.div_ceil(STEPS_PER_WORK)
    }
}

impl Layer {
    pub(super) fn width(&self) -> usize {
        self.edges.len() / self.classes
    }

    pub(super) fn children(&self, node: Node) -> &[Node] {
        &self.edges[node as usize * self.classes..][..self.classes]
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Node]> {
        self.edges.chunks(self.classes)
    }

    fn redirect(&mut self, renamed: &[Node]) {
        self.edges.iter_mut().for_each(|child| *child = renamed[*child as usize]);
    }
}

impl Mdd {
    pub(super) fn edges(&self) -> usize {
        self.layers.iter().map(|layer| layer.edges.len()).sum()
    }

    /// Afterwards each node can be reached, and no two of a layer stand for the same function.
    pub(super) fn reduce(&mut self) {
        let mut reached = Interner::from_iter([self.root]);
        for layer in &mut self.layers {
            let children = reached.iter().flat_map(|&node| layer.children(node)).copied();
            let mut next = Interner::default();
            layer.edges = children.map(|child| next.insert_full(child).0 as Node).collect();
            reached = next;
        }
        let mut renamed = Vec::from_iter(reached);
        for layer in self.layers.iter_mut().rev() {
            layer.redirect(&renamed);
            let mut rows = Interner::default();
            renamed = layer.rows().map(|row| rows.insert_full(row).0 as Node).collect();
            layer.edges = rows.into_iter().flatten().copied().collect();
        }
        self.root = renamed[0];
    }

    /// Drops each draw that nothing depends on, which doesn't change the chances of the others.
    pub(super) fn drop_idle_layers(&mut self) {
        for at in (0..self.layers.len()).rev() {
            if self.layers[at].rows().all(|row| row.iter().all_equal()) {
                let children = self.layers.remove(at).rows().map(|row| row[0]).collect_vec();
                match at.checked_sub(1) {
                    Some(above) => self.layers[above].redirect(&children),
                    None => self.root = children[self.root as usize],
                }
            }
        }
    }

    /// Makes the draw after this one come before it. A reduced diagram stays so.
    pub(super) fn swap(&mut self, at: usize, meter: &mut Meter) -> Option<()> {
        let (upper, lower) = (&self.layers[at], &self.layers[at + 1]);
        meter.spend(upper.width() * lower.classes * (16 + 2 * upper.classes))?;
        let (mut rows, mut edges) = (Interner::default(), Vec::new());
        for (row, class) in upper.rows().cartesian_product(0..lower.classes) {
            let grandchildren = row.iter().map(|&child| lower.children(child)[class]).collect_vec();
            edges.push(rows.insert_full(grandchildren).0 as Node);
        }
        (self.layers[at], self.layers[at + 1]) = (
            Layer { edges, ..*lower },
            Layer { edges: rows.into_iter().flatten().collect(), ..*upper },
        );
        Some(())
    }

    /// Whether the block of so many draws from `start` on can trade its cards with the block after
    /// it, whatever they are, and the outcome stays the same. The diagram must be reduced.
    pub(super) fn commutes(&self, start: usize, size: usize, meter: &mut Meter) -> Option<bool> {
        let Some(both) = self.layers.get(start..start + 2 * size) else { return Some(false) };
        let (first, second) = both.split_at(size);
        if first.iter().zip(second).any(|(one, other)| one.urn != other.urn) {
            return Some(false);
        }
        // For each way to fill a block, where it takes every node as the first and as the second.
        let every_node = |layer: &Layer| (0..layer.width() as Node).collect_vec();
        let mut effects = Interner::from_iter([(every_node(&first[0]), every_node(&second[0]))]);
        let nodes = first[0].width() + second[0].width();
        for (one, other) in first.iter().zip(second) {
            meter.spend(effects.len() * one.classes * (16 + nodes))?;
            let after = |layer: &Layer, nodes: &[Node], class: usize| {
                nodes.iter().map(|&node| layer.children(node)[class]).collect_vec()
            };
            effects = (effects.iter().cartesian_product(0..one.classes))
                .map(|((early, late), class)| (after(one, early, class), after(other, late, class)))
                .collect();
        }
        for (index, (early, late)) in effects.iter().enumerate() {
            meter.spend(index * first[0].width())?;
            let agrees = |(other_early, other_late): &(Vec<Node>, Vec<Node>)| {
                let mut middles = early.iter().zip(other_early);
                middles.all(|(&one, &other)| other_late[one as usize] == late[other as usize])
            };
            if !effects.iter().take(index).all(agrees) {
                return Some(false);
            }
        }
        Some(true)
    }
}

/// A partition of classes into *blocks*: for each class, the first one of its block.
pub(super) type Partition = Vec<usize>;

/// Splits the blocks wherever classes have different keys.
pub(super) fn split<K: PartialEq>(blocks: &[usize], keys: &[K]) -> Partition {
    let first_like = |class: usize| {
        let is_like = |&other: &usize| blocks[other] == blocks[class] && keys[other] == keys[class];
        (blocks[class]..class).find(is_like).unwrap_or(class)
    };
    (0..blocks.len()).map(first_like).collect()
}
