//! All that the prover does with threads. Without the feature `cli` there are none.

/// The results come in the order of the items, so threads change none.
pub(super) fn map<T: Send, R: Send>(items: Vec<T>, job: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "cli")]
    use rayon::iter::{IntoParallelIterator, ParallelIterator};

    #[cfg(feature = "cli")]
    let items = items.into_par_iter();
    #[cfg(not(feature = "cli"))]
    let items = items.into_iter();
    items.map(job).collect()
}
