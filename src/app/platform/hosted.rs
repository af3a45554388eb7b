//! With an operating system: the disk, worker threads and a watchdog.

use crate::app::host::{self, Allowance, Disk};
use crate::base::budget::Budget;
use crate::script::Files;

pub(crate) fn files() -> impl Files {
    Disk::default()
}

/// Does the work on threads with stacks deep enough for any script, or says why it can't start.
pub(crate) fn limited<T: Send>(
    allowance: Allowance,
    work: impl FnOnce(&Budget) -> T + Send,
) -> Result<T, String> {
    host::on_workers(None, || host::within(allowance, work))
        .map_err(|refusal| format!("no thread could be started: {refusal}"))
}
