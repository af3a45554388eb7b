//! Deciding whether performances are to merge at the heads of long loops.
//!
//! States are stored at forks, so performances that become alike inside a long loop with no fork
//! each finish it alone. In Bulgarian solitaire, the heaps 4, 2 and 3, 2, 1 are both 3, 2, 1 after
//! one round, and only one of them need play on. Storing states every few rounds sees to that, and
//! is sound: it only adds nodes with one way out. But in many loops no two performances meet, and
//! it would fill the memory for nothing. So it is tried, and dropped if it doesn't pay.

use super::frontier::Frontier;
use crate::base::tuning::Mechanisms;
use crate::prove::query::Query;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Merging {
    Untried,
    On,
    Dropped,
}

impl Merging {
    /// What the search should begin again with, if anything.
    pub(super) fn change(
        self,
        Query { tuning, reductions, .. }: Query,
        frontier: &Frontier,
    ) -> Option<Self> {
        let Frontier { sightings, queue, .. } = frontier;
        let (taken, long_runs) = (sightings.stats.ways, sightings.long_runs);
        match self {
            Self::Untried if long_runs * tuning.ways_to_a_long_run > taken => {
                // A restart must cost less than the work that lies ahead.
                let ahead = tuning.ways_before_merging.max(taken / 4);
                (reductions.contains(Mechanisms::LOOP_MERGING) && queue.has_waiting(ahead))
                    .then_some(Self::On)
            }
            Self::On => {
                let [new, met] = frontier.at_heads;
                (new > tuning.states_before_dropping && new > 8 * met).then_some(Self::Dropped)
            }
            _ => None,
        }
    }
}
