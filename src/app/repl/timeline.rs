//! Undo and redo.

use std::mem;

use super::draft::Draft;

pub(super) struct Timeline {
    now: Draft,
    /// Each with the deed that lies between it and the present.
    earlier: Vec<(String, Draft)>,
    later: Vec<(String, Draft)>,
}

impl Timeline {
    pub(super) fn new(now: Draft) -> Self {
        Self { now, earlier: Vec::new(), later: Vec::new() }
    }

    pub(super) fn now(&self) -> &Draft {
        &self.now
    }

    /// For a change too small to be undone by itself.
    pub(super) fn now_mut(&mut self) -> &mut Draft {
        &mut self.now
    }

    pub(super) fn advance(&mut self, deed: &str, next: Draft) {
        self.earlier.push((deed.to_owned(), leave(&mut self.now, next)));
        self.later.clear();
    }

    /// Gives the deed that was undone.
    pub(super) fn undo(&mut self) -> Option<String> {
        shift(&mut self.earlier, &mut self.now, &mut self.later)
    }

    pub(super) fn redo(&mut self) -> Option<String> {
        shift(&mut self.later, &mut self.now, &mut self.earlier)
    }
}

fn shift(
    from: &mut Vec<(String, Draft)>,
    now: &mut Draft,
    to: &mut Vec<(String, Draft)>,
) -> Option<String> {
    let (deed, next) = from.pop()?;
    to.push((deed.clone(), leave(now, next)));
    Some(deed)
}

fn leave(now: &mut Draft, next: Draft) -> Draft {
    now.view.take();
    mem::replace(now, next)
}
