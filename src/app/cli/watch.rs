//! `--watch`: doing the same again whenever a file that matters is saved.
//!
//! It polls. The system's notices are tied to one folder or file, and so miss a folder that is made
//! anew, a link that is turned elsewhere, and network drives. Looking again by name misses none.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use super::discover;
use crate::app::host::{self, Disk, Stream, Version};
use crate::diagnostic::Diagnostic;
use crate::outcome::Verdict;
use crate::render::Ink;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// However large the folders, looking takes no more than one part in this many of the time.
const IDLE_SHARE: u32 = 20;
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Repeats `work` until Ctrl-C, and gives its last verdict. `paths` are scripts, or folders of
/// them. A change marks the work's disk as outdated, and then it should end without a word.
pub(super) fn watch(
    paths: &[PathBuf],
    work: impl Fn(&Disk) -> Verdict,
) -> Result<Verdict, Diagnostic> {
    for path in paths {
        host::folder_of(path).metadata().map_err(|error| host::unreadable(path, &error))?;
    }
    loop {
        if Stream::Out.is_terminal() && Stream::Out.style().colour {
            Stream::Out.print(CLEAR_SCREEN);
        }
        let (disk, scripts) = (Disk::default(), discover::scripts(paths));
        let has_changed = || disk.has_changed() || discover::scripts(paths) != scripts;
        let verdict = thread::scope(|scope| {
            scope.spawn(|| poll_until(has_changed).then(|| disk.mark_outdated()));
            let verdict = work(&disk);
            if !host::was_interrupted() && !disk.is_outdated() {
                let remark = "Watching for changes; Ctrl-C stops.";
                Stream::Err
                    .print(&format!("\n{}\n", Stream::Err.style().paint(Ink::Faint, remark)));
            }
            verdict
        });
        if host::was_interrupted() {
            return Ok(verdict);
        }
        await_quiet(&disk.paths());
    }
}

/// Gives `false` on Ctrl-C.
fn poll_until(mut is_so: impl FnMut() -> bool) -> bool {
    let mut next = Instant::now();
    loop {
        thread::sleep(POLL_INTERVAL);
        let start = Instant::now();
        if host::was_interrupted() {
            return false;
        } else if start >= next {
            if is_so() {
                return true;
            }
            next = start + start.elapsed() * IDLE_SHARE;
        }
    }
}

/// Editors save in several steps.
fn await_quiet(files: &[PathBuf]) {
    let versions = || Vec::from_iter(files.iter().map(|file| Version::of(file)));
    let mut last = versions();
    poll_until(|| std::mem::replace(&mut last, versions()) == last);
}
