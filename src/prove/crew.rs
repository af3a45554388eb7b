//! Handing batches to other threads, and getting them back.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use rayon::{ScopeFifo, Yield};

use super::Case;
use super::batch::Batch;
use super::stepper::Stepper;
use super::worker::Worker;
use crate::abstraction::Abstraction;

pub(super) struct Crew<'a> {
    case: Case<'a>,
    abstraction: &'a Abstraction,
    idle: Mutex<Vec<Worker<'a>>>,
}

/// A batch that some thread is following, or will.
pub(super) struct Errand(Receiver<Batch>);

impl<'a> Crew<'a> {
    pub(super) fn new(case: Case<'a>, abstraction: &'a Abstraction) -> Self {
        Self { case, abstraction, idle: Mutex::default() }
    }

    /// Fills in a batch's findings on this thread.
    pub(super) fn follow(&self, mut batch: Batch) -> Batch {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let at_hand = idle().pop();
        let mut worker = at_hand.unwrap_or_else(|| Worker::new(self.case, self.abstraction));
        worker.work(&mut batch);
        idle().push(worker);
        batch
    }

    pub(super) fn send<'s>(&'s self, batch: Batch, scope: &ScopeFifo<'s>) -> Errand {
        let (sender, receiver) = mpsc::sync_channel(1);
        scope.spawn_fifo(move |_| _ = sender.send(self.follow(batch)));
        Errand(receiver)
    }

    pub(super) fn into_steppers(self) -> impl Iterator<Item = Stepper<'a>> {
        self.idle
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .map(|worker| worker.stepper)
    }
}

impl Errand {
    /// Works on other errands meanwhile. When there are none, this one is in another thread's hands.
    pub(super) fn wait(self) -> Batch {
        loop {
            if let Ok(batch) = self.0.try_recv() {
                return batch;
            }
            if rayon::yield_now() != Some(Yield::Executed) {
                return self.0.recv().expect("a worker returns its batch");
            }
        }
    }
}
