//! Forking on how many of some draws give each answer.
//!
//! Deal five cards and ask how many are aces. Asking card by card would fork 2⁵ ways. A count
//! fork has five: 0 to 4, with hypergeometric probabilities. The five draws then come from an
//! inner urn that holds just that many aces and others. This is exact, because once a hand's
//! content is given, every order of it is equally likely.

use dashu_int::UBig;
use smallvec::SmallVec;

use super::probability::{Probability, binomial};

/// Every way to take so many draws from groups of these sizes.
#[derive(Clone, Debug)]
pub(crate) struct Counts {
    sizes: SmallVec<[u32; 16]>,
    /// For each way in turn, how many come from each group.
    taken: Vec<u32>,
}

impl Counts {
    /// `None` if there are more than `most` ways.
    pub(super) fn of(sizes: SmallVec<[u32; 16]>, draws: u32, most: usize) -> Option<Self> {
        let (mut taken, mut way) = (Vec::new(), vec![0; sizes.len()]);
        fill_from_the_end(&mut way, &sizes, draws);
        loop {
            taken.extend_from_slice(&way);
            if taken.len() / sizes.len() > most {
                return None;
            }
            // The next way in lexicographic order moves one draw to the last group that can get
            // one from the groups after it.
            let mut after = 0;
            let raised = (0..way.len()).rev().find(|&group| {
                let can_rise = after > 0 && way[group] < sizes[group];
                after += if can_rise { 0 } else { way[group] };
                can_rise
            });
            let Some(group) = raised else { return Some(Self { sizes, taken }) };
            way[group] += 1;
            fill_from_the_end(&mut way[group + 1..], &sizes[group + 1..], after - 1);
        }
    }

    pub(super) fn ways(&self) -> usize {
        self.taken.len() / self.sizes.len()
    }

    pub(super) fn taken(&self, way: usize) -> &[u32] {
        &self.taken[way * self.sizes.len()..][..self.sizes.len()]
    }

    pub(super) fn probability(&self, way: usize) -> Probability {
        let choose = |size: u32, taken: u32| binomial(size as usize, taken as usize);
        let groups = self.sizes.iter().zip(self.taken(way)).filter(|&(_, &taken)| taken > 0);
        let cases: UBig = groups.map(|(&size, &taken)| choose(size, taken)).product();
        Probability::new(cases, choose(self.sizes.iter().sum(), self.taken(way).iter().sum()))
    }
}

fn fill_from_the_end(way: &mut [u32], sizes: &[u32], mut draws: u32) {
    for (taken, &size) in way.iter_mut().zip(sizes).rev() {
        *taken = size.min(draws);
        draws -= *taken;
    }
}
