//! The linear equations of a cycle that is left with chance 1, solved by Gaussian elimination.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use crate::base::fuel::Fuel;
use crate::prove::query::Attempt;

const STEPS_PER_TERM: usize = 8;

/// For each of some nodes, `x(node) = constant + Σ share · x(other)`.
pub(in crate::prove) struct LinearSystem<N>(BTreeMap<N, Equation<N>>);

struct Equation<N> {
    constant: RBig,
    terms: BTreeMap<N, RBig>,
    used_by: BTreeSet<N>,
}

impl<N> Equation<N> {
    fn cost(&self) -> usize {
        self.terms.len() * self.used_by.len()
    }
}

impl<N: Copy + Ord> LinearSystem<N> {
    pub(in crate::prove) fn of(nodes: impl Iterator<Item = N>) -> Self {
        let empty =
            || Equation { constant: RBig::ZERO, terms: BTreeMap::new(), used_by: BTreeSet::new() };
        Self(nodes.map(|node| (node, empty())).collect())
    }

    pub(in crate::prove) fn add_constant(&mut self, node: N, constant: RBig) {
        self.0.entry(node).and_modify(|equation| equation.constant += constant);
    }

    /// Does nothing for a node that has no equation.
    pub(in crate::prove) fn add_term(&mut self, node: N, other: N, share: RBig) {
        if let Some(equation) = self.0.get_mut(&node) {
            *equation.terms.entry(other).or_default() += share;
            self.0.entry(other).and_modify(|source| _ = source.used_by.insert(node));
        }
    }

    pub(in crate::prove) fn solve(mut self, fuel: &Fuel) -> Attempt<BTreeMap<N, RBig>> {
        let mut eliminated = Vec::new();
        let mut cheapest: BTreeSet<(usize, N)> =
            self.0.iter().map(|(&node, equation)| (equation.cost(), node)).collect();
        while let Some((cost, node)) = cheapest.pop_first() {
            // Taking the node with the fewest connections first keeps the equations short.
            let now = self.0[&node].cost();
            if now > cost {
                cheapest.insert((now, node));
            } else if let Some(equation) = self.0.remove(&node) {
                eliminated.push((node, self.eliminate(node, equation, fuel)?));
            }
        }
        let mut solved = BTreeMap::new();
        for (node, Equation { constant, terms, .. }) in eliminated.into_iter().rev() {
            fuel.spend(STEPS_PER_TERM * (1 + terms.len()))?;
            let value =
                terms.iter().fold(constant, |sum, (from, share)| sum + share * &solved[from]);
            solved.insert(node, value);
        }
        Ok(solved)
    }

    /// Solves one equation for its own node, and puts that into the others.
    fn eliminate(&mut self, node: N, mut own: Equation<N>, fuel: &Fuel) -> Attempt<Equation<N>> {
        let leaving = RBig::ONE - own.terms.remove(&node).unwrap_or_default();
        own.constant /= &leaving;
        own.terms.values_mut().for_each(|share| *share /= &leaving);
        for from in own.terms.keys() {
            self.0.entry(*from).and_modify(|source| _ = source.used_by.remove(&node));
        }
        for &user in &own.used_by {
            fuel.spend(STEPS_PER_TERM * (1 + own.terms.len()))?;
            let Some(equation) = self.0.get_mut(&user) else { continue };
            let share = equation.terms.remove(&node).unwrap_or_default();
            equation.constant += &share * &own.constant;
            own.terms.iter().for_each(|(&from, onward)| self.add_term(user, from, &share * onward));
        }
        Ok(own)
    }
}
