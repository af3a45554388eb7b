//! Weighted model counting: the exact chance of each outcome, when no card is put back.
//!
//! Weight flows down the diagram, and with it goes how many cards of each class are left. Three
//! things keep those counts few.
//!
//! - Classes that nothing below a node tells apart are one *block* there, with one count.
//! - A node that treats most blocks alike counts them by inclusion and exclusion: "any card but an
//!   ace" is "not drawn at all" less "an ace". Such a weight is negative, and only totals mean
//!   anything.
//! - Where the order of the last draws makes no difference, they are taken class by class.
//!
//! Only two layers of weights are kept at a time, and the count can pause between any two nodes.

use std::mem;
use std::ops::Range;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::mdd::{Interner, Mdd, Partition, Vertex, split};
use super::ordering::symmetric_run;
use super::remainder::{Field, Remainder, fields_for};
use crate::base::fuel::Fuel;
use crate::prove::query::{Attempt, require};

/// The steps that it takes to add a weight to a table, apart from reading the counts.
const STEPS_PER_WEIGHT: usize = 9;

/// One node's weights, by the cards that are left. A weight counts sequences of real cards, one for
/// each draw that was made. The cards of a block are all counted with its first class.
type NodeWeights = FxHashMap<Remainder, IBig>;

pub(super) struct ModelCount {
    mdd: Mdd,
    /// The most weights that a layer may have.
    widest: usize,
    /// The last layers, whose order makes no difference.
    run: Range<usize>,
    /// Where each urn's classes lie among all.
    classes: Vec<Range<usize>>,
    fields: Vec<Field>,
    partitions: Interner<Partition>,
    /// By layer and node, its index in `partitions`. A child's blocks are unions of its parent's.
    blocks: Vec<Vec<usize>>,
    /// The layer whose weights are being passed on.
    at: usize,
    /// By node, those that are yet to be passed on, and those of the next layer so far.
    weights: Vec<NodeWeights>,
    next: Vec<NodeWeights>,
}

/// A child, and the blocks that merge on the way there.
struct Descent {
    child: usize,
    merges: Vec<(Field, Field)>,
}

impl ModelCount {
    /// The diagram must be reduced.
    pub(super) fn new(mdd: Mdd, widest: usize, fuel: &Fuel) -> Attempt<Self> {
        let run = symmetric_run(&mdd, mdd.layers.len(), fuel)?;
        let mut end = 0;
        let next = |sizes: &Vec<u32>| {
            end += sizes.len();
            end - sizes.len()..end
        };
        let classes = mdd.urns.iter().map(next).collect_vec();
        let (partitions, blocks) = blocks_of(&mdd, &classes, fuel)?;

        let sizes = mdd.urns.concat();
        let mut greatest = sizes.clone();
        for partition in &partitions {
            let mut pooled = vec![0; sizes.len()];
            partition.iter().zip(&sizes).for_each(|(&first, size)| pooled[first] += size);
            greatest.iter_mut().zip(pooled).for_each(|(most, size)| *most = size.max(*most));
        }
        let fields = fields_for(&greatest);
        let mut full = Remainder::empty(&fields);
        let firsts = &partitions[blocks[0][mdd.root as usize]];
        firsts.iter().zip(sizes).for_each(|(&first, size)| full.add(fields[first], size));
        let mut weights = vec![NodeWeights::default(); blocks[0].len()];
        weights[mdd.root as usize].insert(full, IBig::ONE);
        Ok(Self {
            widest,
            mdd,
            run,
            classes,
            fields,
            partitions,
            blocks,
            at: 0,
            weights,
            next: vec![],
        })
    }

    /// Whether it is going through the layers, where a pause loses nothing.
    pub(super) fn is_under_way(&self) -> bool {
        self.at < self.run.start
            && self.next.iter().map(NodeWeights::len).sum::<usize>() <= self.widest
    }

    /// The chance of each outcome.
    pub(super) fn advance(&mut self, fuel: &Fuel) -> Attempt<Vec<RBig>> {
        while self.at < self.run.start {
            require(self.is_under_way(), "there are too many ways to have cards left")?;
            self.next.resize_with(self.blocks[self.at + 1].len(), NodeWeights::default);
            while let Some(weights) = self.weights.pop() {
                fuel.spend(self.pass_on(self.weights.len() as Vertex, weights))?;
            }
            (self.at, self.weights) = (self.at + 1, mem::take(&mut self.next));
        }
        let mut chances = vec![RBig::ZERO; self.mdd.outcomes];
        for ((_, outcome, left), weight) in self.through_run(fuel)? {
            chances[outcome as usize] += RBig::from_parts(weight, self.sequences_leaving(&left));
            fuel.spend(48 * STEPS_PER_WEIGHT)?;
        }
        Ok(chances)
    }

    fn partition(&self, at: usize, node: Vertex) -> &Partition {
        &self.partitions[self.blocks[at][node as usize]]
    }

    fn edge(&self, node: Vertex, child: Vertex) -> Descent {
        let (own, later) = (self.partition(self.at, node), self.partition(self.at + 1, child));
        let merging = (0..own.len()).filter(|&class| own[class] == class && later[class] != class);
        let merges = merging.map(|class| (self.fields[class], self.fields[later[class]]));
        Descent { child: child as usize, merges: merges.collect() }
    }

    /// Moves a node's weights to its children, and gives the steps that it took.
    fn pass_on(&mut self, node: Vertex, weights: NodeWeights) -> usize {
        if weights.is_empty() {
            return 1;
        }
        let (layer, own) = (&self.mdd.layers[self.at], self.partition(self.at, node));
        let ways = self.classes[layer.urn].clone().zip(layer.children(node).iter().copied());
        let ways = ways.filter(|&(class, _)| own[class] == class).collect_vec();
        let usual = majority(ways.iter().map(|&(_, child)| child));
        let others = ways.into_iter().filter(|&(_, child)| Some(child) != usual);
        let others = others.map(|(it, child)| (self.fields[it], self.edge(node, child)));
        let (others, usual) = (others.collect_vec(), usual.map(|child| self.edge(node, child)));

        let mut steps = (1 + others.len()) * self.fields.len();
        let mut add = |Descent { child, merges }: &Descent, mut left: Remainder, weight: IBig| {
            merges.iter().for_each(|&(from, into)| left.pool(from, into));
            steps += STEPS_PER_WEIGHT + left.words() + merges.len();
            *self.next[*child].entry(left).or_default() += weight;
        };
        let weights = weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect_vec();
        // An edge at a time, so that its child's table stays in the cache.
        for (block, edge) in &others {
            for (left, weight) in &weights {
                if let size @ 1.. = left.get(*block) {
                    let (share, mut left) = (weight * size, left.copy());
                    left.remove(*block, 1);
                    usual.iter().for_each(|usual| add(usual, left.copy(), -&share));
                    add(edge, left, share);
                }
            }
        }
        if let Some(usual) = &usual {
            weights.into_iter().for_each(|(left, weight)| add(usual, left, weight));
        }
        steps
    }

    /// Counts the last layers, whose order makes no difference. It follows only the sorted
    /// sequences, each of which stands for all its orders. A weight is kept under the draws made,
    /// the node and the cards left.
    fn through_run(&self, fuel: &Fuel) -> Attempt<FxHashMap<(usize, Vertex, Remainder), IBig>> {
        let mut weights = FxHashMap::default();
        for (own, node) in self.weights.iter().zip(0..) {
            fuel.spend(own.len() * STEPS_PER_WEIGHT)?;
            weights.extend(own.iter().map(|(left, it)| ((0, node, left.copy()), it.clone())));
        }
        let run = &self.mdd.layers[self.run.clone()];
        let fields = run.first().map_or(&[][..], |it| &self.fields[self.classes[it.urn].clone()]);
        for (class, &field) in fields.iter().enumerate() {
            for ((drawn, mut node, mut left), mut weight) in mem::take(&mut weights) {
                let (size, wanted) = (left.get(field) as usize, run.len() - drawn);
                let later = fields[class + 1..].iter().map(|&it| left.get(it)).sum::<u32>();
                // Classes that are done with share the first one's field, so that weights merge.
                left.pool(field, fields[0]);
                for taken in 0..=size.min(wanted) {
                    if taken > 0 {
                        node = run[drawn + taken - 1].children(node)[class];
                        weight = weight * ((size + 1 - taken) * (drawn + taken)) / taken;
                        left.remove(fields[0], 1);
                    }
                    if taken + later as usize >= wanted {
                        *weights.entry((drawn + taken, node, left.copy())).or_default() += &weight;
                    }
                    fuel.spend(3 * STEPS_PER_WEIGHT + fields.len())?;
                }
            }
        }
        Ok(weights)
    }

    /// A weight's denominator: how many sequences of cards leave as many in each urn as `left`.
    fn sequences_leaving(&self, left: &Remainder) -> UBig {
        let urns = self.mdd.urns.iter().zip(&self.classes);
        let factors = urns.flat_map(|(sizes, classes)| {
            let fields = self.fields[classes.clone()].iter();
            fields.map(|&it| left.get(it)).sum::<u32>() + 1..=sizes.iter().sum()
        });
        factors.map(UBig::from).product()
    }
}

/// The partitions, and by layer and node the index of its own. The outcomes are a last layer.
fn blocks_of(
    mdd: &Mdd,
    classes: &[Range<usize>],
    fuel: &Fuel,
) -> Attempt<(Interner<Partition>, Vec<Vec<usize>>)> {
    let by_urn = classes.iter().flat_map(|own| own.clone().map(|_| own.start)).collect_vec();
    let mut partitions = Interner::from_iter([by_urn.clone()]);
    let mut blocks = vec![vec![0; mdd.outcomes]];
    for layer in mdd.layers.iter().rev() {
        let (below, mut own) = (&blocks[blocks.len() - 1], Vec::new());
        for row in layer.all_children() {
            let mut children = vec![None; by_urn.len()];
            classes[layer.urn].clone().zip(row).for_each(|(at, it)| children[at] = Some(it));
            let mut partition = split(&by_urn, &children);
            for later in row.iter().map(|&child| below[child as usize]).sorted().dedup() {
                fuel.spend(8 + 2 * by_urn.len())?;
                partition = split(&partition, &partitions[later]);
            }
            own.push(partitions.insert_full(partition).0);
        }
        blocks.push(own);
    }
    blocks.reverse();
    Ok((partitions, blocks))
}

/// The node that makes up more than half of these, if one does.
fn majority(nodes: impl Iterator<Item = Vertex>) -> Option<Vertex> {
    let nodes = nodes.sorted_unstable().collect_vec();
    let middle = nodes[nodes.len() / 2];
    (2 * nodes.iter().filter(|&&node| node == middle).count() > nodes.len()).then_some(middle)
}
