//! Reading the values of the `deduce` that a machine stands at: its target, and then its clues.
//!
//! A value may hold unknown cards. Reading it then gives the event that would settle them.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::machine::{Event, Machine, Plain, Refinement};

/// On a plain machine. `None` if a value is at an open place of a sought stack.
pub(in crate::prove) fn plain(machine: &Machine) -> Option<Vec<Plain>> {
    machine.deduced_values().map(|value| machine.settled(value).continue_value()).collect()
}

/// What the abstraction would have to keep for the values to be read.
pub(super) fn forgotten<'a>(machine: &'a Machine) -> impl Iterator<Item = Refinement> + 'a {
    machine.deduced_values().filter_map(|value| match machine.settled(value) {
        Break(Event::Refine(refinement)) => Some(refinement),
        _ => None,
    })
}

/// The same with the target last, as far as the first value that can't be read.
pub(in crate::prove) fn clues_then_target(machine: &Machine) -> ControlFlow<Event, Vec<Plain>> {
    let mut values = Vec::new();
    for value in machine.deduced_values().skip(1).chain(machine.deduced_values().take(1)) {
        values.push(machine.told_apart(value)?);
    }
    Continue(values)
}

/// Whether the values are these.
pub(in crate::prove) fn are(machine: &Machine, wanted: &[Plain]) -> ControlFlow<Event, bool> {
    for (value, wanted) in machine.deduced_values().zip(wanted) {
        if !machine.are_equal(value, &wanted.into())? {
            return Continue(false);
        }
    }
    Continue(true)
}
