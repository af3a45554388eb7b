//! Running scripts while the user types on.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::text::Text;
use super::unsaved::Unsaved;
use crate::app::host::{self, Allowance};
use crate::assist::{self, Verdicts};
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Source, Sources};
use crate::script::{self, Rejected, Script};

/// A pause in the typing, before which no check begins.
const PAUSE: Duration = Duration::from_millis(150);
const MEBIBYTES: u64 = 1024;

/// Work on one text. Dropping this cancels it.
pub(super) struct Job {
    files: Arc<Unsaved>,
    thread: Option<JoinHandle<()>>,
}

/// What the work has at hand.
pub(super) struct Task {
    text: Text,
    files: Arc<Unsaved>,
}

impl Job {
    /// Takes one core, and leaves the others to the editor. `None` if the system has no thread.
    pub(super) fn spawn(
        text: Text,
        files: Arc<Unsaved>,
        work: impl FnOnce(&Task) + Send + 'static,
    ) -> Option<Self> {
        let task = Task { text, files: files.clone() };
        let thread =
            thread::Builder::new().spawn(move || _ = host::on_workers(Some(1), || work(&task)));
        Some(Self { files, thread: Some(thread.ok()?) })
    }

    pub(super) fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(super) fn finish(mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.files.disk.mark_outdated();
    }
}

impl Task {
    pub(super) fn is_cancelled(&self) -> bool {
        self.files.disk.is_outdated()
    }

    pub(super) fn within<T>(&self, time: Duration, work: impl FnOnce(&Budget) -> T) -> T {
        let allowance = Allowance { time: Some(time), mebibytes: Some(MEBIBYTES) };
        host::within_reading(&self.files.disk, allowance, work)
    }

    pub(super) fn load(&self, budget: &Budget) -> Result<Script, Rejected> {
        script::load(Source::clone(&self.text.source), &[], &*self.files, budget)
    }

    /// Checks the script's body and then each test, with so much time for each.
    pub(super) fn check(&self, time: Duration, report: impl Fn(Verdicts, &Sources)) {
        thread::sleep(PAUSE);
        if self.is_cancelled() {
            return;
        }
        match self.within(time, |budget| self.load(budget)) {
            Ok(script) => {
                let tests = [None].into_iter().chain(script.tests().iter().map(Some));
                for test in tests.take_while(|_| !self.is_cancelled()) {
                    let verdicts = self.within(time, |budget| assist::judge(&script, test, budget));
                    report(verdicts, script.sources());
                }
            }
            Err(Rejected { sources, mut diagnostics, .. }) => {
                diagnostics.retain(|error| error.code != Code::Undecided);
                report(Verdicts { diagnostics, ..Verdicts::default() }, &sources);
            }
        }
    }
}
