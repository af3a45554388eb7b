//! A multi-valued decision diagram, in which every path goes through every layer.
//!
//! Each layer is one draw, without replacement, from one urn. A free choice is a draw from an urn
//! of its own, which holds each way once.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::base::fuel::Fuel;
use crate::prove::query::Attempt;

/// A node by its index in its layer, or below the last layer an outcome.
pub(super) type Vertex = u32;

pub(super) type Interner<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Default)]
pub(super) struct Mdd {
    /// For each urn, the size of each class.
    pub(super) urns: Vec<Vec<u32>>,
    pub(super) layers: Vec<Layer>,
    pub(super) root: Vertex,
    pub(super) outcomes: usize,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) urn: usize,
    pub(super) classes: usize,
    /// For each node in turn, the child for each class.
    pub(super) edges: Vec<Vertex>,
}

impl Layer {
    pub(super) fn width(&self) -> usize {
        self.edges.len() / self.classes
    }

    pub(super) fn children(&self, node: Vertex) -> &[Vertex] {
        &self.edges[node as usize * self.classes..][..self.classes]
    }

    pub(super) fn all_children(&self) -> impl Iterator<Item = &[Vertex]> {
        self.edges.chunks(self.classes)
    }

    fn redirect(&mut self, renamed: &[Vertex]) {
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
            layer.edges = children.map(|child| next.insert_full(child).0 as Vertex).collect();
            reached = next;
        }
        let mut renamed = Vec::from_iter(reached);
        for layer in self.layers.iter_mut().rev() {
            layer.redirect(&renamed);
            let mut rows = Interner::default();
            renamed = layer.all_children().map(|row| rows.insert_full(row).0 as Vertex).collect();
            layer.edges = rows.into_iter().flatten().copied().collect();
        }
        self.root = renamed[0];
    }

    /// Drops each draw that nothing depends on, which doesn't change the chances of the others.
    pub(super) fn drop_idle_layers(&mut self) {
        for at in (0..self.layers.len()).rev() {
            if self.layers[at].all_children().all(|row| row.iter().all_equal()) {
                let children =
                    self.layers.remove(at).all_children().map(|row| row[0]).collect_vec();
                match at.checked_sub(1) {
                    Some(above) => self.layers[above].redirect(&children),
                    None => self.root = children[self.root as usize],
                }
            }
        }
    }

    /// Makes the draw after this one come before it. A reduced diagram stays so.
    pub(super) fn swap(&mut self, at: usize, fuel: &Fuel) -> Attempt<()> {
        let (upper, lower) = (&self.layers[at], &self.layers[at + 1]);
        fuel.spend(upper.width() * lower.classes * (16 + 2 * upper.classes))?;
        let (mut rows, mut edges) = (Interner::default(), Vec::new());
        for (row, class) in upper.all_children().cartesian_product(0..lower.classes) {
            let grandchildren = row.iter().map(|&child| lower.children(child)[class]).collect_vec();
            edges.push(rows.insert_full(grandchildren).0 as Vertex);
        }
        (self.layers[at], self.layers[at + 1]) = (
            Layer { edges, ..*lower },
            Layer { edges: rows.into_iter().flatten().collect(), ..*upper },
        );
        Ok(())
    }

    /// Whether the segment of `size` draws from `start` on can trade its cards with the next one,
    /// whatever they are, and the outcome stays the same. The diagram must be reduced.
    pub(super) fn commutes(&self, start: usize, size: usize, fuel: &Fuel) -> Attempt<bool> {
        let Some(both) = self.layers.get(start..start + 2 * size) else { return Ok(false) };
        let (first, second) = both.split_at(size);
        if first.iter().zip(second).any(|(one, other)| one.urn != other.urn) {
            return Ok(false);
        }
        // For each way to fill a segment, where it takes every node as the first and as the second.
        let every_node = |layer: &Layer| (0..layer.width() as Vertex).collect_vec();
        let mut effects = Interner::from_iter([(every_node(&first[0]), every_node(&second[0]))]);
        let nodes = first[0].width() + second[0].width();
        for (one, other) in first.iter().zip(second) {
            fuel.spend(effects.len() * one.classes * (16 + nodes))?;
            let after = |layer: &Layer, nodes: &[Vertex], class: usize| {
                nodes.iter().map(|&node| layer.children(node)[class]).collect_vec()
            };
            effects = (effects.iter().cartesian_product(0..one.classes))
                .map(|((early, late), class)| (after(one, early, class), after(other, late, class)))
                .collect();
        }
        for (index, (early, late)) in effects.iter().enumerate() {
            fuel.spend(index * first[0].width())?;
            let agrees = |(other_early, other_late): &(Vec<Vertex>, Vec<Vertex>)| {
                let mut middles = early.iter().zip(other_early);
                middles.all(|(&one, &other)| other_late[one as usize] == late[other as usize])
            };
            if !effects.iter().take(index).all(agrees) {
                return Ok(false);
            }
        }
        Ok(true)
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
