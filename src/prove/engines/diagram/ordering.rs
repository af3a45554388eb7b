//! Choosing an order of the draws in which a diagram is cheap to count.
//!
//! The cards of a shuffle are exchangeable, so every order gives the same chances.

use std::ops::Range;

use itertools::Itertools;

use super::mdd::{Interner, Mdd, split};
use crate::base::fuel::Fuel;
use crate::prove::query::Attempt;

/// Where all of an urn is drawn, in segments that commute, its order can't matter: any order can be
/// sorted by moving whole segments, which leaves the other urns as random as they were. So two
/// shuffled packs that are turned up side by side are as good as one, beside a pack in order.
pub(super) fn sort_whole_urns(mdd: &mut Mdd, fuel: &Fuel) -> Attempt<()> {
    for urn in 0..mdd.urns.len() {
        let draws = mdd.layers.iter().positions(|layer| layer.urn == urn).collect_vec();
        let [first, second, ..] = draws[..] else { continue };
        let size = second - first;
        let mut is_sortable = draws.len() as u32 == mdd.urns[urn].iter().sum::<u32>();
        for &start in &draws[..draws.len() - 1] {
            is_sortable = is_sortable && mdd.commutes(start, size, fuel)?;
        }
        if is_sortable {
            let sizes = mdd.urns[urn].iter().enumerate();
            let sorted = sizes.flat_map(|(class, &size)| (0..size).map(move |_| class));
            for (&at, class) in draws.iter().zip(sorted) {
                let layer = &mut mdd.layers[at];
                layer.edges.chunks_mut(layer.classes).for_each(|row| row.fill(row[class]));
            }
            fuel.spend(4 * mdd.edges())?;
            mdd.reduce();
        }
    }
    Ok(())
}

/// The orders that are worth a try, the likeliest first. Each gives every layer a rank.
pub(super) fn orders(mdd: &Mdd, fuel: &Fuel) -> Attempt<Vec<Vec<usize>>> {
    let layers = mdd.layers.len();
    let (mut longest, mut end) = (0..0, layers);
    while end > longest.len() {
        let run = symmetric_run(mdd, end, fuel)?;
        end = run.start;
        longest = if run.len() > longest.len() { run } else { longest };
    }
    // A symmetric run is cheap if it comes last.
    let run_last = (longest.len() > 1 && longest.len() > layers - longest.end)
        .then(|| (0..layers).map(|at| usize::from(longest.contains(&at))).collect_vec());

    // A class can be forgotten once the layers that single it out are past, so they go together.
    fuel.spend(4 * mdd.edges())?;
    let mut kinds = Interner::default();
    let grouped = mdd.layers.iter().map(|layer| {
        let blocks =
            layer.all_children().fold(vec![0; layer.classes], |blocks, row| split(&blocks, row));
        kinds.insert_full((layer.urn, blocks)).0
    });
    let as_it_is = vec![0; layers];
    let orders = run_last.into_iter().chain([grouped.collect(), as_it_is.clone()]);
    let plainest = |ranks: Vec<usize>| if ranks.is_sorted() { as_it_is.clone() } else { ranks };
    Ok(orders.map(plainest).unique().collect())
}

/// The longest run of draws up to `end` whose order makes no difference.
pub(super) fn symmetric_run(mdd: &Mdd, end: usize, fuel: &Fuel) -> Attempt<Range<usize>> {
    let mut start = end.saturating_sub(1);
    while start > 0 && mdd.commutes(start - 1, 1, fuel)? {
        start -= 1;
    }
    Ok(start..end)
}

/// The diagram with its layers in the order of their ranks.
pub(super) fn reordered(mdd: &Mdd, mut ranks: Vec<usize>, fuel: &Fuel) -> Attempt<Mdd> {
    let mut mdd = mdd.clone();
    for next in 1..ranks.len() {
        for at in (0..next).rev() {
            if ranks[at] <= ranks[at + 1] {
                break;
            }
            ranks.swap(at, at + 1);
            mdd.swap(at, fuel)?;
        }
    }
    Ok(mdd)
}
