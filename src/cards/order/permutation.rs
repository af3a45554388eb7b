//! Permutations: inverse, relative order, cycles and period.

use std::hash::Hash;

use dashu_base::{ExtendedGcd, Gcd};
use dashu_int::UBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// How many repeats of an order restore the pack, if it is a permutation.
pub(crate) fn period(order: &[usize]) -> Option<UBig> {
    Some(common_period(&cycles(&destinations(order)?)))
}

/// The number in `0..n` whose product with `k` is 1 modulo `n`.
pub(crate) fn inverse(k: i64, n: i64) -> Option<i64> {
    let modulus = u128::try_from(n).ok().filter(|&modulus| modulus > 0)?;
    let (divisor, factor, _) = (k.rem_euclid(n) as u128).gcd_ext(modulus);
    (divisor == 1).then(|| factor.rem_euclid(n.into()) as i64)
}

/// The order of `actual`, had the pack started as `wanted`: whatever restores it turns `actual`
/// into `wanted`.
///
/// There is none unless both hold the same cards, each once.
pub(crate) fn relative<T: Eq + Hash>(actual: &[T], wanted: &[T]) -> Option<Vec<usize>> {
    if actual.len() != wanted.len() {
        return None;
    }
    let mut places: FxHashMap<&T, usize> = wanted.iter().zip(1..).collect();
    actual.iter().map(|card| places.remove(card)).collect()
}

/// Where each card went: the one from place `i` lies at `destinations[i - 1]`. Only a permutation
/// has them.
pub(super) fn destinations(order: &[usize]) -> Option<Vec<usize>> {
    let mut places = vec![0; order.len()];
    for (&home, place) in order.iter().zip(1..) {
        *places.get_mut(home.checked_sub(1)?)? = place;
    }
    (!places.contains(&0)).then_some(places)
}

/// The permutation's cycles, each from its topmost place. A fixed point is a cycle of one.
pub(super) fn cycles(destinations: &[usize]) -> Vec<Vec<usize>> {
    let mut visited = vec![false; destinations.len()];
    let follow = |mut place: usize| {
        let mut cycle = Vec::new();
        while !std::mem::replace(&mut visited[place - 1], true) {
            cycle.push(place);
            place = destinations[place - 1];
        }
        cycle
    };
    (1..=destinations.len()).map(follow).filter(|cycle| !cycle.is_empty()).collect()
}

pub(super) fn common_period(cycles: &[Vec<usize>]) -> UBig {
    let lengths = cycles.iter().map(Vec::len).unique().map(UBig::from);
    lengths.fold(UBig::ONE, |period, length| &period / (&period).gcd(&length) * length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_least_common_multiple_of_the_cycles() {
        assert_eq!(period(&[2, 1, 4, 5, 6, 3, 8, 9, 7]), Some(12u8.into()));
        assert_eq!(period(&[]), Some(UBig::ONE));
    }

    #[test]
    fn only_a_permutation_has_a_period() {
        for order in [[1, 1], [0, 1], [2, 3]] {
            assert_eq!(period(&order), None);
        }
    }

    #[test]
    fn inverses_agree_with_a_search() {
        for (k, n) in (-30..30i64).cartesian_product(-2..30i64) {
            assert_eq!(inverse(k, n), (0..n).find(|x| (x * k - 1) % n == 0), "{k} mod {n}");
        }
        assert_eq!(inverse(i64::MIN, i64::MAX), Some(i64::MAX - 1));
    }

    #[test]
    fn a_relative_order_needs_the_same_cards() {
        assert_eq!(relative(&[7, 9, 4], &[4, 7, 9]), Some(vec![2, 3, 1]));
        assert_eq!(relative(&[7, 7], &[7, 7]), None);
        assert_eq!(relative(&[7], &[7, 9]), None);
    }
}
