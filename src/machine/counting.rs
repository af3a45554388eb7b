//! Counting combinations and orders, and picking the nth without listing the others. Counts and
//! ranks have 64 bits on every machine, so that a seed gives the same performance in a browser.

use smallvec::SmallVec;

pub(super) type Picked = SmallVec<[usize; 8]>;

/// `None` if it is more than a script's numbers can count.
pub(crate) fn factorial(count: usize) -> Option<u64> {
    (1..=count as i64).try_fold(1, i64::checked_mul).map(i64::unsigned_abs)
}

pub(crate) fn binomial(count: usize, chosen: usize) -> Option<u64> {
    let Some(left) = count.checked_sub(chosen) else { return Some(0) };
    (0..chosen.min(left)).try_fold(1, |ways, taken| {
        let ways = u128::from(ways) * (count - taken) as u128 / (taken + 1) as u128;
        i64::try_from(ways).ok().map(i64::unsigned_abs)
    })
}

/// The order of `0..count` that is `rank` places after the first, in lexicographic order.
pub(crate) fn nth_order(count: usize, mut rank: u64) -> Picked {
    let mut order: Picked = (0..count).collect();
    let mut digits = Picked::new();
    while rank > 0 {
        let base = digits.len() as u64 + 1;
        digits.push((rank % base) as usize);
        rank /= base;
    }
    for (from_end, &skipped) in digits.iter().enumerate().rev() {
        let place = count - 1 - from_end;
        order[place..=place + skipped].rotate_right(1);
    }
    order
}

/// The same for the `total` ways to take `chosen` of `0..count`.
pub(crate) fn nth_combination(count: usize, chosen: usize, total: u64, rank: u64) -> Picked {
    let mut taken = Picked::new();
    let (mut ways, mut rank) = (total, rank);
    for candidate in 0..count {
        let (wanted, left) = ((chosen - taken.len()) as u64, (count - candidate) as u64);
        // The last one needs no division.
        if wanted <= 1 {
            taken.extend((wanted == 1).then_some(candidate + rank as usize));
            break;
        }
        let with_it = match ways.checked_mul(wanted) {
            Some(product) => product / left,
            None => (u128::from(ways) * u128::from(wanted) / u128::from(left)) as u64,
        };
        if rank < with_it {
            taken.push(candidate);
            ways = with_it;
        } else {
            rank -= with_it;
            ways -= with_it;
        }
    }
    taken
}

/// The same for the ways to cut `cards` into `packets`, as the packets' sizes.
pub(crate) fn nth_cutting(cards: usize, packets: usize, rank: u64) -> Option<Vec<usize>> {
    let (gaps, cuts) = (cards.checked_sub(1)?, packets.checked_sub(1)?);
    let cut_gaps = nth_combination(gaps, cuts, binomial(gaps, cuts)?, rank);
    let depths = cut_gaps.into_iter().map(|gap| gap + 1).chain([cards]);
    Some(depths.scan(0, |above, depth| Some(depth - std::mem::replace(above, depth))).collect())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn picking_the_nth_agrees_with_listing_them_all() {
        for count in 0..7 {
            let orders = (0..factorial(count).unwrap()).map(|rank| nth_order(count, rank).to_vec());
            assert!(orders.eq((0..count).permutations(count)));
            for chosen in 0..=count + 1 {
                let total = binomial(count, chosen).unwrap();
                let picked =
                    (0..total).map(|rank| nth_combination(count, chosen, total, rank).to_vec());
                assert!(picked.eq((0..count).combinations(chosen)));
            }
        }
    }
}
