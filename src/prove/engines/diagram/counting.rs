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

use std::mem;
use std::ops::Range;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::mdd::{Interner, Layer, Mdd, Meter, Node, Partition, split};
use super::ordering::symmetric_run;

/// The steps that it takes to add a weight to a table, apart from reading the counts.
const STEPS_PER_WEIGHT: usize = 32;

/// For the classes of all urns in turn, how many cards are left. A block's are all with its first.
type Left = Vec<u32>;

/// The weight of a state counts sequences of real cards, one for each draw that was made.
type Weights<At> = FxHashMap<(At, Left), IBig>;

/// The chance of each outcome of a reduced diagram. `None` if the allowance runs out.
pub(super) fn chances(mdd: &Mdd, meter: &mut Meter) -> Option<Vec<RBig>> {
    let run = symmetric_run(mdd, mdd.layers.len(), meter)?;
    let mut counter = Counter::new(mdd, meter)?;
    let full = counter.pooled(&mdd.urns.concat(), 0, mdd.root);
    let mut weights = Weights::from_iter([((mdd.root, full), IBig::ONE)]);
    for at in 0..run.start {
        weights = counter.through_layer(at, weights)?;
    }
    if !run.is_empty() {
        weights = counter.through_run(&mdd.layers[run], weights)?;
    }
    let mut chances = vec![RBig::ZERO; mdd.outcomes];
    for ((outcome, left), weight) in weights {
        chances[outcome as usize] += RBig::from_parts(weight, counter.sequences_leaving(&left));
        counter.meter.spend(16 * STEPS_PER_WEIGHT)?;
    }
    Some(chances)
}

struct Counter<'a> {
    mdd: &'a Mdd,
    meter: &'a mut Meter,
    /// Where each urn's classes lie among all.
    classes: Vec<Range<usize>>,
    partitions: Interner<Partition>,
    /// By layer and node, its index in `partitions`. A child's blocks are unions of its parent's.
    blocks: Vec<Vec<usize>>,
}

impl<'a> Counter<'a> {
    fn new(mdd: &'a Mdd, meter: &'a mut Meter) -> Option<Self> {
        let mut end = 0;
        let next = |sizes: &Vec<u32>| {
            end += sizes.len();
            end - sizes.len()..end
        };
        let classes = mdd.urns.iter().map(next).collect_vec();
        let by_urn = classes.iter().flat_map(|own| own.clone().map(|_| own.start)).collect_vec();
        let mut partitions = Interner::from_iter([by_urn.clone()]);
        let mut blocks = vec![vec![0; mdd.outcomes]];
        for layer in mdd.layers.iter().rev() {
            let (below, mut own) = (&blocks[blocks.len() - 1], Vec::new());
            for row in layer.rows() {
                let mut children = vec![None; by_urn.len()];
                classes[layer.urn].clone().zip(row).for_each(|(at, it)| children[at] = Some(it));
                let mut partition = split(&by_urn, &children);
                for later in row.iter().map(|&child| below[child as usize]).sorted().dedup() {
                    meter.spend(8 + 2 * by_urn.len())?;
                    partition = split(&partition, &partitions[later]);
                }
                own.push(partitions.insert_full(partition).0);
            }
            blocks.push(own);
        }
        blocks.reverse();
        Some(Self { mdd, meter, classes, partitions, blocks })
    }

    fn partition(&self, at: usize, node: Node) -> &Partition {
        &self.partitions[self.blocks[at][node as usize]]
    }

    fn pooled(&self, left: &[u32], at: usize, node: Node) -> Left {
        let mut pooled = vec![0; left.len()];
        self.partition(at, node).iter().zip(left).for_each(|(&first, left)| pooled[first] += left);
        pooled
    }

    fn through_layer(&mut self, at: usize, weights: Weights<Node>) -> Option<Weights<Node>> {
        let (layer, mut next) = (&self.mdd.layers[at], Weights::default());
        let classes = self.classes[layer.urn].clone();
        for ((node, mut left), weight) in weights {
            let ways = classes.clone().zip(layer.children(node).iter().copied());
            let ways = ways.filter(|&(it, _)| self.partition(at, node)[it] == it).collect_vec();
            let usual = majority(ways.iter().map(|&(_, child)| child));
            let mut added = 1;
            let mut add = |child: Node, left: &[u32], weight: IBig| {
                *next.entry((child, self.pooled(left, at + 1, child))).or_default() += weight;
                added += 1;
            };
            for (block, child) in ways {
                if Some(child) != usual && left[block] > 0 {
                    let share = &weight * left[block];
                    left[block] -= 1;
                    usual.into_iter().for_each(|usual| add(usual, &left, -&share));
                    add(child, &left, share);
                    left[block] += 1;
                }
            }
            usual.into_iter().for_each(|usual| add(usual, &left, weight.clone()));
            self.meter.spend(added * (STEPS_PER_WEIGHT + left.len()))?;
        }
        next.retain(|_, weight| !weight.is_zero());
        Some(next)
    }

    /// Follows only the sorted sequences, each of which stands for all its orders.
    fn through_run(&mut self, run: &[Layer], weights: Weights<Node>) -> Option<Weights<Node>> {
        let classes = self.classes[run[0].urn].clone();
        let begun = weights.into_iter().map(|((node, left), weight)| (((0, node), left), weight));
        let mut weights: Weights<(usize, Node)> = begun.collect();
        for class in classes.clone() {
            for (((drawn, mut node), mut left), mut weight) in mem::take(&mut weights) {
                let (size, wanted) = (mem::take(&mut left[class]) as usize, run.len() - drawn);
                let later = left[class..classes.end].iter().sum::<u32>() as usize;
                // The first class has had its turn, so it can hold all the cards passed by.
                left[classes.start] += size as u32;
                for taken in 0..=size.min(wanted) {
                    if taken > 0 {
                        node = run[drawn + taken - 1].children(node)[class - classes.start];
                        weight = weight * ((size + 1 - taken) * (drawn + taken)) / taken;
                        left[classes.start] -= 1;
                    }
                    if taken + later >= wanted {
                        *weights.entry(((drawn + taken, node), left.clone())).or_default() +=
                            &weight;
                    }
                    self.meter.spend(STEPS_PER_WEIGHT + left.len())?;
                }
            }
        }
        Some(weights.into_iter().map(|(((_, node), left), sum)| ((node, left), sum)).collect())
    }

    /// How many sequences of cards there are with as many draws from each urn.
    fn sequences_leaving(&self, left: &[u32]) -> UBig {
        let urns = self.mdd.urns.iter().zip(&self.classes);
        let factors = urns.flat_map(|(sizes, classes)| {
            left[classes.clone()].iter().sum::<u32>() + 1..=sizes.iter().sum()
        });
        factors.map(UBig::from).product()
    }
}

/// The node that makes up more than half of these, if one does.
fn majority(nodes: impl Iterator<Item = Node>) -> Option<Node> {
    let nodes = nodes.sorted_unstable().collect_vec();
    let middle = nodes[nodes.len() / 2];
    (2 * nodes.iter().filter(|&&node| node == middle).count() > nodes.len()).then_some(middle)
}
