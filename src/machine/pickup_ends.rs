//! The ways of a `pickup any order` of which only the ends are told apart.
//!
//! Twelve piles have 12! orders. If only the top card is read, all that matters is which pile goes
//! on top. So a proof forks on the few piles at each end, and keeps those between as a bag. If the
//! script asks for their order, the proof starts again with more piles at the ends.

use itertools::Itertools;

use super::counting::{binomial, factorial, nth_combination, nth_order};
use crate::base::tuning::{Mechanisms, Tuning};

/// How many piles are told apart at the top and at the bottom.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PickupEnds {
    pub(super) top: usize,
    pub(super) bottom: usize,
    /// Every order of so few piles is listed all the same.
    listed: usize,
}

impl PickupEnds {
    pub(crate) fn first(tuning: &Tuning) -> Option<Self> {
        let none = Self { top: 0, bottom: 0, listed: tuning.piles_listed };
        tuning.allows(Mechanisms::PICKUP_BAGS).then_some(none)
    }

    /// `None` if every order is to be listed.
    pub(crate) fn refined(self) -> Option<Self> {
        let (top, bottom) =
            [(1, 1), (2, 1), (2, 2)].into_iter().find(|&it| it > (self.top, self.bottom))?;
        Some(Self { top, bottom, ..self })
    }

    /// `None` if so many piles leave too few between the ends.
    pub(crate) fn ways(self, piles: usize) -> Option<usize> {
        let between = piles
            .checked_sub(self.top + self.bottom)
            .filter(|&it| it > 1 && piles > self.listed)?;
        (between + 1..=piles).try_fold(1, usize::checked_mul)
    }

    /// The first order of all those that a way stands for, from 0. Later ways have later orders.
    pub(crate) fn order(self, piles: usize, mut way: usize) -> Option<Vec<usize>> {
        let (mut left, mut order, mut ways) =
            ((0..piles).collect_vec(), Vec::new(), self.ways(piles)?);
        for _ in 0..self.top {
            ways /= left.len();
            order.push(left.remove(way / ways));
            way %= ways;
        }
        let (between, orders) = (left.len() - self.bottom, factorial(self.bottom)? as usize);
        let total = binomial(left.len(), between)?;
        let taken = nth_combination(left.len(), between, total, (way / orders) as u64);
        let bottom = (0..left.len()).filter(|at| !taken.contains(at)).collect_vec();
        let bottom = nth_order(self.bottom, (way % orders) as u64).into_iter().map(|at| bottom[at]);
        order.extend(taken.iter().copied().chain(bottom).map(|at| left[at]));
        Some(order)
    }
}
