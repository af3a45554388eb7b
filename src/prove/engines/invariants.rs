//! Guessing the bags that a loop's rounds preserve, by linear algebra over GF(2).
//!
//! Hummer's moves, cutting and turning the top two over as one, make 5×10¹⁴ patterns of sides in a
//! full pack. But count each card at an even place as lying the other way, and a flip of two only
//! reorders the pack, while a cut of one turns it all over. As a bag of cards that are read like
//! that, the pack has two states. The proof is the search that makes those bags, so a wrong guess
//! can only lead to a failure that means nothing.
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

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::permutations::{ForkSite, Permutation, Survey, site, slots};
use crate::abstraction::LoopInvariant;
use crate::compile::{Pc, Program};
use crate::machine::State;

/// One for each site at which a loop's rounds begin, if any two places there share a bag.
pub(super) fn invariants(survey: &Survey, program: &Program) -> Vec<LoopInvariant> {
    let invariant = |((call_stack, shape), moves): (ForkSite, Option<IndexSet<Permutation>>)| {
        let places = solve(shape.iter().map(|(_, size)| size).sum(), moves?.iter())?;
        let has_a_bag = places.iter().enumerate().any(|(place, &(bag, _))| bag < place);
        has_a_bag.then_some(LoopInvariant { call_stack, shape, places })
    };
    generators(survey, program).into_iter().filter_map(invariant).collect()
}

/// Some moves that generate all that the rounds from each such site can do, or `None` if they mix.
/// Wherever two ways through a round meet, their difference is one (Schreier's lemma).
fn generators(
    survey: &Survey,
    program: &Program,
) -> IndexMap<ForkSite, Option<IndexSet<Permutation>>> {
    let (mut beginnings, mut moves) = (FxHashMap::default(), IndexMap::new());
    let loops =
        survey.nodes.values().map(|node| loop_under_way(&node.state, program)).collect_vec();
    // For each node, the index of the site where its round began, and one way from there.
    let mut origins: Vec<Option<(usize, Permutation)>> = Vec::new();
    for (node, own_loop) in survey.nodes.values().zip(&loops) {
        let site = site(&node.state);
        // A loop's first fork counts as where its rounds begin.
        let begins =
            own_loop.is_some() && *beginnings.entry(own_loop).or_insert(site.0.clone()) == site.0;
        let identity = slots(&node.state.table).enumerate().map(|(place, _)| (place, false));
        origins.push(
            begins.then(|| (moves.insert_full(site, Some(IndexSet::new())).0, identity.collect())),
        );
    }
    for (from, node) in survey.nodes.values().enumerate() {
        let Some((site, so_far)) = origins[from].clone() else { continue };
        for passage in &node.ways {
            let Some((to, Some(moved))) =
                passage.to.as_ref().filter(|it| loops[it.0] == loops[from])
            else {
                continue;
            };
            let way: Permutation =
                moved.iter().map(|&(at, turned)| (so_far[at].0, so_far[at].1 != turned)).collect();
            let (other_site, other) = origins[*to].get_or_insert_with(|| (site, way.clone()));
            match &mut moves[site] {
                known if passage.mixes => *known = None,
                Some(known) if *other_site == site => _ = known.insert(difference(&way, other)),
                _ => {}
            }
        }
    }
    moves
}

/// The move before a round that makes one way of it end as the other does.
fn difference(one: &Permutation, other: &Permutation) -> Permutation {
    let mut moved = one.clone();
    for (&(old, is_turned), &(new, is_other_turned)) in one.iter().zip(other) {
        moved[old] = (new, is_turned != is_other_turned);
    }
    moved
}

/// The outermost `while` or `repeat any` under way, or else the outermost loop of any kind: the
/// calls that lead to it, and then its last instruction.
fn loop_under_way(state: &State, program: &Program) -> Option<Vec<Pc>> {
    let loops = state.call_stack().enumerate().flat_map(|(depth, pc)| {
        program.loops_around(pc).map(move |around| (!around.open_ended, depth, Reverse(around.end)))
    });
    let (_, depth, Reverse(end)) = loops.min()?;
    Some(state.call_stack().take(depth).chain([end]).collect())
}

/// For each place, the number of its bag and its twist. `None` if there is no solution.
fn solve<'a>(
    places: usize,
    moves: impl Iterator<Item = &'a Permutation> + Clone,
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
    use super::*;

    /// Each place as the letter of its bag, in capitals if it is twisted against the bag's first.
    fn bags(size: usize, cut: usize, flip: usize) -> Option<String> {
        let flipped = |place| if place < flip { (flip - 1 - place, true) } else { (place, false) };
        let moves: [Permutation; 2] = [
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
