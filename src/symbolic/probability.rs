//! The exact probability of one way of a fork.

use std::iter::repeat_n;

use dashu_int::UBig;
use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

/// So many cases out of so many. It is left unreduced, so that a fork's ways share a denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Probability {
    Small(u32, u32),
    Large(Box<(UBig, UBig)>),
}

impl Probability {
    pub(crate) const CERTAIN: Self = Self::Small(1, 1);
    /// In an overhand shuffle, one gap between cards in so many is a break, on average.
    pub(crate) const GAPS_TO_A_BREAK: u32 = 5;

    pub(crate) fn new(cases: UBig, all: UBig) -> Self {
        match (u32::try_from(&cases), u32::try_from(&all)) {
            (Ok(cases), Ok(all)) => Self::Small(cases, all),
            _ => Self::Large(Box::new((cases, all))),
        }
    }

    pub(crate) fn fraction(&self) -> RBig {
        match self {
            Self::Small(cases, all) => RBig::from_parts((*cases).into(), (*all).into()),
            Self::Large(large) => RBig::from_parts(large.0.clone().into(), large.1.clone()),
        }
    }

    /// That an overhand shuffle's next packet has `taken` of the `cards` that are left.
    pub(crate) fn of_overhand_packet(cards: usize, taken: usize) -> Self {
        let odds = UBig::from(Self::GAPS_TO_A_BREAK);
        // The last packet needs no break after it.
        Self::new((&odds - 1_u8).pow(taken - 1), odds.pow(taken.min(cards - 1)))
    }

    /// That a binomial cut of `cards` takes `taken`.
    pub(crate) fn of_cut(cards: usize, taken: usize) -> Self {
        Self::new(binomial(cards, taken), UBig::ONE << cards)
    }
}

/// The ways to take `taken` of `count`, which is at least as many.
pub(super) fn binomial(count: usize, taken: usize) -> UBig {
    /// Beyond this, dividing one product by another takes longer than a sieve.
    const MOST_DIVIDED: usize = 256;
    /// Up to this count, every product on the way fits a machine word.
    const MOST_IN_A_WORD: usize = 60;
    let taken = taken.min(count - taken);
    if count <= MOST_IN_A_WORD {
        let left = (count - taken) as u64;
        return (1..=taken as u64).fold(1, |ways, drawn| ways * (left + drawn) / drawn).into();
    }
    if taken <= MOST_DIVIDED {
        let run = |first: usize| product(&(first..first + taken).collect::<SmallVec<[_; 32]>>());
        return run(count - taken + 1) / run(1);
    }
    let (mut is_composite, mut factors) = (FixedBitSet::with_capacity(count + 1), Vec::new());
    for prime in 2..=count {
        if !is_composite[prime] {
            is_composite.extend((prime..=count).step_by(prime));
            let times = |number| times_in_factorial(prime, number);
            factors.extend(repeat_n(prime, times(count) - times(taken) - times(count - taken)));
        }
    }
    product(&factors)
}

/// How often a prime divides the factorial of a number, by Legendre's formula.
fn times_in_factorial(prime: usize, number: usize) -> usize {
    if number < prime { 0 } else { number / prime + times_in_factorial(prime, number / prime) }
}

/// Multiplies as a balanced tree, which is far quicker for a large pack.
fn product(factors: &[usize]) -> UBig {
    if factors.len() < 16 {
        return factors.iter().fold(UBig::ONE, |product, &factor| product * factor);
    }
    let (low, high) = factors.split_at(factors.len() / 2);
    product(low) * product(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_binomials_adds_up_to_a_power_of_two() {
        for count in [0, 1, 52, 60, 61, 625] {
            let row = (0..=count).map(|taken| binomial(count, taken));
            assert_eq!(row.sum::<UBig>(), UBig::ONE << count);
        }
    }
}
