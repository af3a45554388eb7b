//! The threads that all work runs on.

use std::thread;

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use super::cap;

/// Room for the deepest nesting that the limits allow, in a build without optimisation too.
const STACK_BYTES: usize = 32 << 20;
/// A thread's stack and the allocator's arena for it reserve about a quarter of this, used or not.
const ADDRESS_SPACE_A_THREAD: u64 = 400 << 20;

/// Does the work within a pool of that many threads, by default one for each core.
pub(crate) fn on_workers<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, ThreadPoolBuildError> {
    let pool =
        |threads| ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    // No answer depends on the number of threads, so fewer will do where the system has no room for
    // more.
    let wanted = threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let room =
        cap::address_space().and_then(|cap| usize::try_from(cap / ADDRESS_SPACE_A_THREAD).ok());
    Ok(pool(room.map_or(wanted, |room| room.clamp(1, wanted))).or_else(|_| pool(1))?.install(work))
}
