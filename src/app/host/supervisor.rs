//! A watchdog thread that polls the clock, the memory and Ctrl-C, and exhausts the work's budget.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::disk::Disk;
use super::{cap, interrupt, progress};
use crate::app::allowance::Allowance;
use crate::base::budget::{Budget, Reason};

/// Work that does nothing but allocate gains a few MiB in this time.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
const BEFORE_PROGRESS: Duration = Duration::from_millis(500);
const BETWEEN_PROGRESS: Duration = Duration::from_millis(100);
/// How long work may ignore Ctrl-C before another one ends the process.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// What a shell reports of a program that Ctrl-C ended.
const ENDED_BY_INTERRUPT: i32 = 130;

/// Does the work on this thread, and asks it to halt on Ctrl-C or when the budget is spent.
///
/// With a `unit`, such as "states", a terminal shows the progress of long work.
pub(crate) fn supervise<T>(
    allowance: Allowance,
    unit: Option<&str>,
    work: impl FnOnce(&Budget) -> T,
) -> T {
    supervise_reading(&Disk::default(), allowance, unit, work)
}

/// The same, and it also halts once the disk is marked as outdated.
pub(crate) fn supervise_reading<T>(
    disk: &Disk,
    allowance: Allowance,
    unit: Option<&str>,
    work: impl FnOnce(&Budget) -> T,
) -> T {
    watched(disk, allowance, unit, Some(interrupt::presses()), work)
}

/// The same inside someone else's program, whose terminal and signals are its own.
pub(crate) fn within<T>(allowance: Allowance, work: impl FnOnce(&Budget) -> T) -> T {
    within_reading(&Disk::default(), allowance, work)
}

/// The same, and it also halts once the disk is marked as outdated.
pub(crate) fn within_reading<T>(
    disk: &Disk,
    allowance: Allowance,
    work: impl FnOnce(&Budget) -> T,
) -> T {
    watched(disk, allowance, None, None, work)
}

fn watched<T>(
    disk: &Disk,
    allowance: Allowance,
    unit: Option<&str>,
    presses: Option<usize>,
    work: impl FnOnce(&Budget) -> T,
) -> T {
    let budget = Budget::default();
    let watchdog =
        Watchdog { disk, allowance, unit, budget: &budget, start: Instant::now(), presses };
    thread::scope(|scope| {
        // Dropping the sender wakes the watcher at once, even if the work panics.
        let (_working, ended) = mpsc::channel();
        if thread::Builder::new().spawn_scoped(scope, move || watchdog.until(&ended)).is_err() {
            let cap = cap::address_space().expect("a thread can be started");
            budget.exhaust(Reason::NearTheCap { mebibytes: cap >> 20 });
        }
        work(&budget)
    })
}

struct Watchdog<'a> {
    disk: &'a Disk,
    allowance: Allowance,
    unit: Option<&'a str>,
    budget: &'a Budget,
    start: Instant,
    /// Of Ctrl-C, before the work began; `None` where it is not listened for.
    presses: Option<usize>,
}

impl Watchdog<'_> {
    fn until(&self, ended: &Receiver<()>) {
        let mut inherited = None;
        let mut interrupted = None;
        let mut next_progress = BEFORE_PROGRESS;
        while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let time = self.start.elapsed();
            let (bytes, reserved) = memory_stats::memory_stats()
                .map_or((0, 0), |memory| (memory.physical_mem as u64, memory.virtual_mem as u64));
            let (inherited_bytes, inherited_reserve) = *inherited.get_or_insert((bytes, reserved));
            self.heed_interrupts(&mut interrupted);
            self.heed_budget(time, bytes, inherited_bytes);
            self.heed_cap(reserved, inherited_reserve);
            if let Some(unit) = self.unit.filter(|_| time >= next_progress) {
                progress::show(self.budget.progress(), unit, time, bytes);
                next_progress = time + BETWEEN_PROGRESS;
            }
        }
        if self.unit.is_some() {
            progress::clear();
        }
    }

    fn heed_interrupts(&self, first: &mut Option<Instant>) {
        let presses = self.presses.map_or(0, |before| interrupt::presses() - before);
        if presses > 0 || self.disk.is_outdated() {
            self.budget.exhaust(Reason::Interrupted);
            if first.get_or_insert_with(Instant::now).elapsed() > GRACE_PERIOD && presses > 1 {
                progress::clear();
                process::exit(ENDED_BY_INTERRUPT);
            }
        }
    }

    fn heed_budget(&self, time: Duration, bytes: u64, inherited: u64) {
        if let Some(limit) = self.allowance.time.filter(|&limit| time >= limit) {
            self.budget.exhaust(Reason::OutOfTime(limit));
        }
        if let Some(mebibytes) =
            self.allowance.mebibytes.filter(|&mebibytes| bytes >= ceiling(mebibytes, inherited))
        {
            self.budget.exhaust(Reason::OutOfMemory { mebibytes });
        }
    }

    /// Work may reserve three fifths of the room that it began with. The rest lets its largest
    /// table double once more.
    fn heed_cap(&self, reserved: u64, inherited: u64) {
        if let Some(cap) = cap::address_space()
            && reserved.saturating_sub(inherited) >= cap.saturating_sub(inherited) / 5 * 3
        {
            self.budget.exhaust(Reason::NearTheCap { mebibytes: cap >> 20 });
        }
    }
}

/// The allocator may keep what earlier work freed, so work that inherits a full budget gets a
/// little room to show that it really needs more.
fn ceiling(mebibytes: u64, inherited: u64) -> u64 {
    let limit = mebibytes.saturating_mul(1 << 20);
    inherited.saturating_add(limit / 32).clamp(limit, limit.saturating_add(limit / 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halted_by(allowance: Allowance) -> Reason {
        supervise(allowance, None, |budget| {
            loop {
                match budget.exhausted() {
                    Some(reason) => return reason,
                    None => thread::yield_now(),
                }
            }
        })
    }

    #[test]
    fn each_spent_budget_halts_the_work_and_says_why() {
        let instant = Duration::from_millis(1);
        assert_eq!(
            halted_by(Allowance { time: Some(instant), mebibytes: None }),
            Reason::OutOfTime(instant)
        );
        assert_eq!(
            halted_by(Allowance { time: None, mebibytes: Some(1) }),
            Reason::OutOfMemory { mebibytes: 1 }
        );
    }
}
