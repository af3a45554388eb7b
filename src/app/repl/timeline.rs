//! Undo and redo.

use std::mem;

pub(super) struct Timeline<T> {
    now: T,
    /// Each with the deed that lies between it and the present.
    earlier: Vec<(String, T)>,
    later: Vec<(String, T)>,
}

impl<T> Timeline<T> {
    pub(super) fn new(now: T) -> Self {
        Self { now, earlier: Vec::new(), later: Vec::new() }
    }

    pub(super) fn now(&self) -> &T {
        &self.now
    }

    /// For a change too small to be undone by itself.
    pub(super) fn now_mut(&mut self) -> &mut T {
        &mut self.now
    }

    pub(super) fn advance(&mut self, deed: &str, next: T) {
        self.earlier.push((deed.to_owned(), mem::replace(&mut self.now, next)));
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

fn shift<T>(from: &mut Vec<(String, T)>, now: &mut T, to: &mut Vec<(String, T)>) -> Option<String> {
    let (deed, next) = from.pop()?;
    to.push((deed.clone(), mem::replace(now, next)));
    Some(deed)
}
