//! From the moves of a loop to the bags that they preserve, by linear algebra over GF(2).
//!
//! Give each place a bit, its *twist*, and read a card's side relative to it. A move preserves a
//! bag if it changes the relative side of all its cards or of none:
//!
//! ```text
//! twist[old place] + turned + twist[new place] = the same for each card of the bag
//! ```
//!
//! For `cut 1` and `flip deck[1..2]` on an even pile, the twist is 1 at every other place: the cut
//! changes every relative side, and the flip none.
//!
//! There may be several solutions, as with `cut 2` and `flip deck[1..4]`. Two places share a bag
//! only if all solutions agree on whether their twists differ, so the bags hold what each one says.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;

/// For each place, the place that its card goes to, and whether it is turned over.
pub(super) type Rearrangement = Box<[(usize, bool)]>;

/// For each place, the number of its bag and its twist. `None` if there is no solution.
pub(super) fn solve<'a>(
    places: usize,
    moves: impl Iterator<Item = &'a Rearrangement> + Clone,
) -> Option<Vec<(usize, bool)>> {
    let mut orbits = UnionFind::<usize>::new(places);
    for (old, &(new, _)) in moves.clone().flat_map(|moved| moved.iter().enumerate()) {
        orbits.union(old, new);
    }
    let representatives = orbits.into_labeling();

    // Each twist is a sum of the unknowns that are still free. The last bit stands for 1.
    let one = places;
    let mut twists = vec![FixedBitSet::with_capacity(places + 1); places];
    twists.iter_mut().enumerate().for_each(|(place, twist)| twist.insert(place));
    let mut zero = FixedBitSet::with_capacity(places + 1);
    for moved in moves {
        for (place, &representative) in representatives.iter().enumerate() {
            zero.clear();
            for old in [place, representative] {
                let (new, is_turned) = moved[old];
                zero ^= &twists[old];
                zero ^= &twists[new];
                zero.set(one, zero[one] != is_turned);
            }
            match zero.minimum() {
                None => {}
                Some(unknown) if unknown == one => return None,
                Some(unknown) => {
                    twists.iter_mut().filter(|it| it[unknown]).for_each(|twist| *twist ^= &zero);
                }
            }
        }
    }

    let mut bags = IndexSet::new();
    let bag_and_twist = |mut twist: FixedBitSet| {
        let constant = twist[one];
        twist.remove(one);
        (bags.insert_full(twist).0, constant)
    };
    Some(twists.into_iter().map(bag_and_twist).collect())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Each place as the letter of its bag, in capitals if it is twisted against the bag's first.
    fn bags(size: usize, cut: usize, flip: usize) -> Option<String> {
        let flipped = |place| if place < flip { (flip - 1 - place, true) } else { (place, false) };
        let moves: [Rearrangement; 2] = [
            (0..size).map(|place| ((place + size - cut) % size, false)).collect(),
            (0..size).map(flipped).collect(),
        ];
        let places = solve(size, moves.iter())?;
        let letter = |&(bag, twist): &(usize, bool)| {
            let is_like_first = places.iter().find(|it| it.0 == bag) == Some(&(bag, twist));
            char::from(if is_like_first { b'a' } else { b'A' } + bag as u8)
        };
        Some(places.iter().map(letter).join(""))
    }

    #[test]
    fn a_cut_and_an_even_flip_twist_every_other_place() {
        assert_eq!(bags(8, 1, 2).unwrap(), "aAaAaAaA");
    }

    #[test]
    fn several_solutions_make_several_bags() {
        assert_eq!(bags(8, 2, 4).unwrap(), "abBAabBA");
    }

    #[test]
    fn places_that_never_move_stay_apart() {
        assert_eq!(bags(4, 0, 0).unwrap(), "abcd");
    }

    #[test]
    fn an_odd_flip_or_an_odd_pile_has_no_twist() {
        assert_eq!((bags(8, 1, 3), bags(7, 1, 2)), (None, None));
    }
}
