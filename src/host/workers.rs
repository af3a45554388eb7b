//! The threads that all work runs on.

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// Room for the deepest nesting that the limits allow, in a build without optimisation too.
const STACK_BYTES: usize = 32 << 20;

/// Does the work within a pool of that many threads, by default one for each core.
pub(crate) fn on_workers<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, ThreadPoolBuildError> {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    // No answer depends on the number of threads, so one will do where the system refuses more.
    Ok(pool(threads.unwrap_or(0)).or_else(|_| pool(1))?.install(work))
}
