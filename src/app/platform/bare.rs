//! Without an operating system: no files, and a count of the work in place of a clock.

use std::io;
use std::time::Duration;

use crate::app::allowance::Allowance;
use crate::base::budget::{Budget, Reason};
use crate::script::{File, Files};

/// Roughly what a unit of the budget takes.
const NANOSECONDS_A_UNIT: u64 = 50;

pub(crate) fn files() -> impl Files {
    NoFiles
}

/// Does the work on the caller's thread, so it can always start.
pub(crate) fn limited<T>(
    allowance: Allowance,
    work: impl FnOnce(&Budget) -> T,
) -> Result<T, String> {
    Ok(work(&Budget::metered(move |spent| {
        let estimate = Duration::from_nanos(spent.saturating_mul(NANOSECONDS_A_UNIT));
        allowance.time.filter(|&limit| estimate >= limit).map(Reason::OutOfTime)
    })))
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> io::Result<File> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this build of Patter reads no files"))
    }
}
