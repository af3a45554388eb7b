//! Cooperative cancellation: long work asks its budget whether it may go on, and knows no clock.
//!
//! A host stops the work in one of two ways. If it has a thread to spare, that thread watches the
//! limits and calls [`Budget::exhaust`]. Nothing is counted then, so asking writes no memory that
//! threads share. If it has none, it supplies a [`Meter`], which the work reads at intervals.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

/// Units of work between two readings of a meter, which may cost a call to the host.
const METER_INTERVAL: u64 = 1 << 12;

/// Why work must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Interrupted,
    OutOfTime(Duration),
    OutOfMemory {
        mebibytes: u64,
    },
    /// The system allows the process this much, and going on could pass it.
    NearTheCap {
        mebibytes: u64,
    },
}

/// Given the units spent so far, says whether to stop. It may look at a clock or the memory too.
type Meter = dyn Fn(u64) -> Option<Reason> + Send + Sync;

/// By default there is no limit until [`Budget::exhaust`] is called.
#[derive(Default)]
pub(crate) struct Budget {
    reason: OnceLock<Reason>,
    meter: Option<Box<Meter>>,
    /// Counted only for a meter.
    spent: AtomicU64,
    progress: AtomicUsize,
}

impl Budget {
    #[cfg(any(test, feature = "playground", not(feature = "cli")))]
    pub(crate) fn metered(meter: impl Fn(u64) -> Option<Reason> + Send + Sync + 'static) -> Self {
        Self { meter: Some(Box::new(meter)), ..Self::default() }
    }

    /// Asks the work to stop. The first reason given stands.
    pub(crate) fn exhaust(&self, reason: Reason) {
        self.reason.get_or_init(|| reason);
    }

    /// Asking costs one unit, so that a loop which only asks still comes to read the meter.
    #[inline]
    pub(crate) fn exhausted(&self) -> Option<Reason> {
        self.spend(1)
    }

    /// Counts work that is about to be done, and gives the reason if it must not be. A unit is
    /// about one instruction, or one entry of a list.
    #[inline]
    pub(crate) fn spend(&self, work: usize) -> Option<Reason> {
        if let Some(meter) = &self.meter {
            self.count(work as u64, meter);
        }
        self.reason.get().copied()
    }

    #[inline(never)]
    fn count(&self, work: u64, meter: &Meter) {
        let before = self.spent.fetch_add(work, Ordering::Relaxed);
        let after = before.saturating_add(work);
        if after / METER_INTERVAL > before / METER_INTERVAL
            && let Some(reason) = meter(after)
        {
            self.exhaust(reason);
        }
    }

    /// Counts states or samples as they are done.
    pub(crate) fn advance(&self, done: usize) {
        self.progress.fetch_add(done, Ordering::Relaxed);
    }

    pub(crate) fn progress(&self) -> usize {
        self.progress.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("reason", &self.reason.get()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited_to(units: u64) -> Budget {
        Budget::metered(move |spent| (spent > units).then_some(Reason::Interrupted))
    }

    #[test]
    fn a_meter_stops_a_loop_within_one_interval_of_its_limit() {
        let budget = limited_to(10_000);
        let rounds = (0..1_000_000).take_while(|_| budget.exhausted().is_none()).count() as u64;
        assert!((10_000..=10_000 + METER_INTERVAL).contains(&rounds), "{rounds}");
    }

    #[test]
    fn too_large_a_piece_of_work_is_refused_before_it_is_done() {
        let budget = limited_to(10_000);
        assert_eq!(budget.spend(9_000), None);
        assert_eq!(budget.spend(9_000), Some(Reason::Interrupted));
    }

    #[test]
    fn the_first_reason_stands() {
        let budget = limited_to(0);
        budget.exhaust(Reason::OutOfMemory { mebibytes: 1 });
        assert_eq!(budget.spend(1_000_000), Some(Reason::OutOfMemory { mebibytes: 1 }));
    }
}
