//! Bipartite matching: giving each place of a partly decided stack a card of its own. The stack's
//! cards are its *members*, and a place is *open* while any member may lie there.

use fixedbitset::FixedBitSet;

use crate::machine::{PartialStack, Pick};

/// For each member, the restricted place that gets it. `None` if they can't all be served.
pub(in crate::prove) fn assignment(stack: &PartialStack) -> Option<Vec<Option<usize>>> {
    let size = stack.members.len();
    let mut places = vec![None; size];
    let mut restricted = (0..size).filter(|&place| !stack.is_open(place));
    restricted
        .all(|place| serve(place, stack, &mut places, &mut FixedBitSet::with_capacity(size)))
        .then_some(places)
}

/// Kuhn's augmenting path: takes a free member, or one whose place can be served otherwise.
fn serve(
    place: usize,
    stack: &PartialStack,
    places: &mut [Option<usize>],
    tried: &mut FixedBitSet,
) -> bool {
    let free = stack.candidates(place).find(|&member| places[member].is_none());
    let freed = || {
        stack.candidates(place).find(|&member| {
            !tried.put(member)
                && places[member].is_some_and(|other| serve(other, stack, places, tried))
        })
    };
    free.or_else(freed).map(|member| places[member] = Some(place)).is_some()
}

/// The member at each place. The open places get the cards that are left, in their old order.
pub(in crate::prove) fn arrangement(stack: &PartialStack) -> Vec<usize> {
    let places = assignment(stack).unwrap_or_default();
    let mut members = vec![None; places.len()];
    for (member, place) in places.iter().enumerate() {
        place.iter().for_each(|&place| members[place] = Some(member));
    }
    let mut left = (0..places.len()).filter(|&member| places[member].is_none());
    members.into_iter().filter_map(|member| member.or_else(|| left.next())).collect()
}

/// A plan with every place of every stack decided.
pub(in crate::prove) fn completed(plan: &[Pick]) -> Vec<Pick> {
    let mut plan = plan.to_vec();
    for pick in &mut plan {
        if let Pick::Stack(stack) = pick {
            arrangement(stack).into_iter().zip(0..).for_each(|(it, at)| stack.restrict(at, &[it]));
        }
    }
    plan
}
