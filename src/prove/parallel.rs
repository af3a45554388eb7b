//! All that the prover does with threads. Without the feature `cli` there are none, and each job
//! is done on the spot. Results are taken in the order of the jobs, so threads change none.

pub(super) use backend::{map, scope};

#[cfg(feature = "cli")]
mod backend {
    use std::ops::Range;
    use std::sync::mpsc::{self, Receiver};

    use rayon::prelude::*;
    use rayon::{ScopeFifo, Yield};

    pub(in crate::prove) struct Spawner<'a, 's>(&'a ScopeFifo<'s>);

    /// The result of a job that some thread is doing, or will.
    pub(in crate::prove) struct Pending<T>(Receiver<T>);

    pub(in crate::prove) fn map<T: Send>(
        indexes: Range<u64>,
        job: impl Fn(u64) -> T + Send + Sync,
    ) -> Vec<T> {
        indexes.into_par_iter().map(job).collect()
    }

    /// Returns once every job that the body has spawned is done.
    pub(in crate::prove) fn scope<'s>(body: impl FnOnce(Spawner<'_, 's>)) {
        rayon::in_place_scope_fifo(|scope| body(Spawner(scope)));
    }

    impl<'s> Spawner<'_, 's> {
        pub(in crate::prove) fn spawn<T: Send + 's>(
            &self,
            job: impl FnOnce() -> T + Send + 's,
        ) -> Pending<T> {
            let (sender, receiver) = mpsc::sync_channel(1);
            self.0.spawn_fifo(move |_| _ = sender.send(job()));
            Pending(receiver)
        }
    }

    impl<T> Pending<T> {
        /// Does other jobs meanwhile. When there are none, another thread has this one.
        pub(in crate::prove) fn wait(self) -> T {
            loop {
                if let Ok(result) = self.0.try_recv() {
                    return result;
                }
                if rayon::yield_now() != Some(Yield::Executed) {
                    return self.0.recv().expect("a job sends its result");
                }
            }
        }
    }
}

#[cfg(not(feature = "cli"))]
mod backend {
    use std::ops::Range;

    pub(in crate::prove) struct Spawner;

    pub(in crate::prove) struct Pending<T>(T);

    pub(in crate::prove) fn map<T>(indexes: Range<u64>, job: impl Fn(u64) -> T) -> Vec<T> {
        indexes.map(job).collect()
    }

    pub(in crate::prove) fn scope(body: impl FnOnce(Spawner)) {
        body(Spawner);
    }

    impl Spawner {
        pub(in crate::prove) fn spawn<T>(&self, job: impl FnOnce() -> T) -> Pending<T> {
            Pending(job())
        }
    }

    impl<T> Pending<T> {
        pub(in crate::prove) fn wait(self) -> T {
            self.0
        }
    }
}
