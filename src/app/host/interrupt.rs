//! Ctrl-C, counted, so that each piece of work can tell whether it came since that work began.

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

static PRESSES: AtomicUsize = AtomicUsize::new(0);

/// How often Ctrl-C has been pressed. From the first call on, it no longer ends the process.
pub(super) fn presses() -> usize {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        // Without a handler Ctrl-C still stops the work, only less politely.
        let _ = ctrlc::set_handler(|| {
            PRESSES.fetch_add(1, Ordering::Relaxed);
        });
    });
    PRESSES.load(Ordering::Relaxed)
}

pub(crate) fn was_interrupted() -> bool {
    presses() > 0
}
