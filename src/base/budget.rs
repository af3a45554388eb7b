//! How a door stops a long piece of work and watches it, while the work itself knows no clock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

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

#[derive(Debug, Default)]
pub(crate) struct Budget {
    reason: OnceLock<Reason>,
    progress: AtomicUsize,
}

impl Budget {
    /// Asks the work to stop. The first reason given stands.
    pub(crate) fn exhaust(&self, reason: Reason) {
        self.reason.get_or_init(|| reason);
    }

    #[inline]
    pub(crate) fn exhausted(&self) -> Option<Reason> {
        self.reason.get().copied()
    }

    /// Counts work that is about to be done, and gives the reason if it must not be. A unit is
    /// about one instruction, or one entry of a list.
    #[inline]
    pub(crate) fn spend(&self, _work: usize) -> Option<Reason> {
        self.exhausted()
    }

    /// Counts states or samples as they are done.
    pub(crate) fn advance(&self, done: usize) {
        self.progress.fetch_add(done, Ordering::Relaxed);
    }

    pub(crate) fn progress(&self) -> usize {
        self.progress.load(Ordering::Relaxed)
    }
}
