//! Importance sampling: real draws that lead to an outcome, however rare it is.
//!
//! Going up the diagram gives each node its chance of the outcome if cards are put back. Going down
//! with the real pack, each card is then as likely as that chance after it. Left to itself this
//! would spend the four aces at once and then be stuck, so between rounds a class that is wanted
//! more often than the pack has it is made less likely (iterative proportional fitting).

use itertools::Itertools;

use super::mdd::{Mdd, Vertex};
use crate::base::fuel::Fuel;
use crate::machine::{Answer, Ways};
use crate::perform::Random;
use crate::prove::query::Attempt;

/// A round takes at least so many samples, and more on a large diagram.
const FEWEST_SAMPLES: usize = 8;

pub(super) struct ImportanceSampler {
    mdd: Mdd,
    goal: Vertex,
    /// By urn and class, what the chance of drawing one of its cards is multiplied by.
    biases: Vec<Vec<f64>>,
    random: Random,
}

impl ImportanceSampler {
    pub(super) fn new(mdd: Mdd, goal: Vertex) -> Self {
        let biases = mdd.urns.iter().map(|sizes| vec![1.0; sizes.len()]).collect();
        Self { mdd, goal, biases, random: Random::seeded(0) }
    }

    /// The class of each layer's draw.
    pub(super) fn find(&mut self, fuel: &Fuel) -> Attempt<Vec<usize>> {
        let edges = self.mdd.edges();
        let per_sample: usize = self.mdd.layers.iter().map(|layer| 8 + layer.classes).sum();
        let samples = FEWEST_SAMPLES.max(edges / per_sample);
        loop {
            fuel.spend(2 * (edges + samples * per_sample))?;
            let prospects = self.prospects();
            if let Some(draws) = (0..samples).find_map(|_| self.sample(&prospects)) {
                return Ok(draws);
            }
            self.fit(&prospects);
        }
    }

    /// For each class, how likely it is to be drawn from these cards and then lead to the goal.
    fn promise<'a>(
        &'a self,
        (at, node): (usize, Vertex),
        sizes: &'a [Vec<u32>],
        below: &'a [f64],
    ) -> impl Iterator<Item = f64> + 'a {
        let layer = &self.mdd.layers[at];
        itertools::izip!(layer.children(node), &sizes[layer.urn], &self.biases[layer.urn])
            .map(|(&child, &size, bias)| f64::from(size) * bias * below[child as usize])
    }

    /// By layer and node, its chance of the goal as a share of the layer's best, lest it underflow.
    fn prospects(&self) -> Vec<Vec<f64>> {
        let mut prospects = vec![vec![0.0; self.mdd.outcomes]; self.mdd.layers.len() + 1];
        prospects[self.mdd.layers.len()][self.goal as usize] = 1.0;
        for (at, layer) in self.mdd.layers.iter().enumerate().rev() {
            let chance = |node| self.promise((at, node), &self.mdd.urns, &prospects[at + 1]).sum();
            let chances: Vec<f64> = (0..layer.width() as Vertex).map(chance).collect();
            let best = chances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            prospects[at] = chances.iter().map(|chance| chance / best).collect();
        }
        prospects
    }

    /// `None` if the cards that are left can't lead to the goal.
    fn sample(&mut self, prospects: &[Vec<f64>]) -> Option<Vec<usize>> {
        const GRAIN: u64 = 1 << 31;
        let (mut left, mut node, mut draws) = (self.mdd.urns.clone(), self.mdd.root, Vec::new());
        for (at, layer) in self.mdd.layers.iter().enumerate() {
            let Answer::Way(point) = self.random.pick(Ways::Even(GRAIN)) else { return None };
            let promise = || self.promise((at, node), &left, &prospects[at + 1]);
            let mut rest = promise().sum::<f64>() * (point as f64 / GRAIN as f64);
            let class = promise().position(|share| {
                rest -= share;
                rest < 0.0
            })?;
            left[layer.urn][class] -= 1;
            node = layer.children(node)[class];
            draws.push(class);
        }
        Some(draws)
    }

    /// Works out how often each class is drawn on the way to the goal, and corrects its bias.
    fn fit(&mut self, prospects: &[Vec<f64>]) {
        let mut uses = self.biases.iter().map(|biases| vec![0.0; biases.len()]).collect_vec();
        let mut flow = vec![1.0];
        for (at, layer) in self.mdd.layers.iter().enumerate() {
            let mut next = vec![0.0; prospects[at + 1].len()];
            for (node, flow) in (0..).zip(flow) {
                let promise = || self.promise((at, node), &self.mdd.urns, &prospects[at + 1]);
                let total = promise().sum::<f64>().max(f64::MIN_POSITIVE);
                for (class, share) in promise().map(|it| flow * (it / total)).enumerate() {
                    uses[layer.urn][class] += share;
                    next[layer.children(node)[class] as usize] += share;
                }
            }
            flow = next;
        }
        let sizes = self.mdd.urns.iter().flatten();
        for (bias, &size, uses) in
            itertools::izip!(self.biases.iter_mut().flatten(), sizes, uses.concat())
        {
            // The square root damps the correction, which would otherwise oscillate.
            *bias = (*bias * (f64::from(size) / uses).sqrt()).clamp(1e-30, 1.0);
        }
    }
}
