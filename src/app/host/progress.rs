//! The line on a terminal that shows that long work is going on.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::render::grouped;

static SHOWING: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn showing() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Draws nothing unless standard error is a terminal.
pub(super) fn show(done: usize, unit: &str, time: Duration, bytes: u64) {
    let count =
        if done == 0 { String::new() } else { format!("{} {unit} · ", grouped(done as u64)) };
    let mut showing = showing();
    let spinner = showing.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{spinner} {wide_msg}")
            .expect("the template is well formed");
        ProgressBar::new_spinner().with_style(style.tick_chars("♣♣♥♥♠♠♦♦ "))
    });
    spinner.set_message(format!(
        "{count}{} s · {} MiB · Ctrl-C stops",
        time.as_secs(),
        grouped(bytes >> 20)
    ));
    spinner.tick();
}

pub(super) fn clear() {
    aside(|| ());
}

/// Keeps the line off the screen while something else is written there.
pub(super) fn aside<T>(write: impl FnOnce() -> T) -> T {
    let mut showing = showing();
    if let Some(spinner) = showing.take() {
        spinner.finish_and_clear();
    }
    write()
}
