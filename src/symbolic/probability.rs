//! Exact probabilities.

use std::ops::Range;

use dashu_base::Gcd;
use dashu_int::UBig;
use dashu_ratio::RBig;

/// So many cases out of so many. It is left unreduced, so that a fork's ways share a denominator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Probability {
    pub(crate) cases: UBig,
    /// Zero in the default, which is a sum of nothing.
    pub(crate) all: UBig,
}

impl Probability {
    pub(crate) const CERTAIN: Self = Self { cases: UBig::ONE, all: UBig::ONE };

    /// In an overhand shuffle, one gap between cards in so many is a break, on average.
    pub(crate) const GAPS_TO_A_BREAK: u32 = 5;

    pub(crate) fn new(cases: impl Into<UBig>, all: impl Into<UBig>) -> Self {
        Self { cases: cases.into(), all: all.into() }
    }

    pub(crate) fn fraction(&self) -> RBig {
        RBig::from_parts(self.cases.clone().into(), (&self.all).max(&UBig::ONE).clone())
    }

    #[inline]
    pub(crate) fn add(&mut self, cases: UBig, all: &UBig) {
        if self.all == *all {
            self.cases += cases;
        } else if self.all.is_zero() {
            *self = Self { cases, all: all.clone() };
        } else if !all.is_zero() {
            let shared = (&self.all).gcd(all);
            let (mine, theirs) = (all / &shared, &self.all / shared);
            self.cases = &self.cases * &mine + cases * theirs;
            self.all *= mine;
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
    /// Up to this count, every product on the way fits a machine word.
    const MOST_IN_A_WORD: usize = 60;
    let taken = taken.min(count - taken);
    if count <= MOST_IN_A_WORD {
        let left = (count - taken) as u64;
        return (1..=taken as u64).fold(1, |ways, drawn| ways * (left + drawn) / drawn).into();
    }
    product(count - taken + 1..count + 1) / product(1..taken + 1)
}

/// Multiplies as a balanced tree, which is far quicker for a large pack.
fn product(factors: Range<usize>) -> UBig {
    if factors.len() < 16 {
        return factors.fold(UBig::ONE, |product, factor| product * factor);
    }
    let middle = factors.start.midpoint(factors.end);
    product(factors.start..middle) * product(middle..factors.end)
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
