//! The exact probability of one way of a fork.

use std::ops::Range;

use dashu_int::UBig;
use dashu_ratio::RBig;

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
        let (odds, gaps) = (UBig::from(Self::GAPS_TO_A_BREAK), cards - 1);
        let unbroken = (&odds - 1_u8).pow(taken - 1);
        Self::new(unbroken * odds.pow(gaps.saturating_sub(taken)), odds.pow(gaps))
    }

    /// That a binomial cut of `cards` takes `taken`.
    pub(crate) fn of_cut(cards: usize, taken: usize) -> Self {
        Self::new(binomial(cards, taken), UBig::ONE << cards)
    }
}

/// The ways to take `taken` of `count`, which is at least as many.
pub(super) fn binomial(count: usize, taken: usize) -> UBig {
    // A product is multiplied as a balanced tree, which is far quicker for a large pack.
    fn product(factors: Range<usize>) -> UBig {
        let middle = factors.start.midpoint(factors.end);
        match factors.len() {
            ..16 => factors.fold(UBig::ONE, |product, factor| product * factor),
            _ => product(factors.start..middle) * product(middle..factors.end),
        }
    }
    let taken = taken.min(count - taken);
    product(count - taken + 1..count + 1) / product(1..taken + 1)
}
