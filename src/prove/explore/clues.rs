//! Reading the values of the `deduce` that a machine stands at: its target, and then its clues.
//!
//! A value may hold unknown cards. Reading it then gives the event that would settle them.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::machine::{Event, Machine, Plain, Refinement, Reveal, State};

type Read<T> = ControlFlow<Event, T>;

/// On a plain machine, where every card is known.
pub(in crate::prove) fn plain(machine: &Machine) -> Vec<Plain> {
    machine.deduced_values().filter_map(|value| machine.settled(value).continue_value()).collect()
}

/// What the abstraction would have to keep for the values to be read.
pub(super) fn forgotten<'a>(machine: &'a Machine) -> impl Iterator<Item = Refinement> + 'a {
    machine.deduced_values().filter_map(|value| match machine.settled(value) {
        Break(Event::Refine(refinement)) => Some(refinement),
        _ => None,
    })
}

/// Each value in a form that is equal only for equal values, from one state to another.
pub(in crate::prove) fn comparable(machine: &Machine) -> Vec<Read<Plain>> {
    machine.deduced_values().map(|value| machine.told_apart(value)).collect()
}

/// The same with the target last, as far as the first value that can't be read.
pub(in crate::prove) fn clues_then_target(machine: &Machine) -> Read<Vec<Plain>> {
    let mut values = Vec::new();
    for value in machine.deduced_values().skip(1).chain(machine.deduced_values().take(1)) {
        values.push(machine.told_apart(value)?);
    }
    Continue(values)
}

/// For each clue, whether it equals the target.
pub(in crate::prove) fn equal_to_target(machine: &Machine) -> Vec<Read<bool>> {
    let values: Vec<_> = machine.deduced_values().collect();
    values[1..].iter().map(|clue| machine.are_equal(values[0], clue)).collect()
}

/// Whether the values are these.
pub(in crate::prove) fn are(machine: &Machine, wanted: &[Plain]) -> Read<bool> {
    for (value, wanted) in machine.deduced_values().zip(wanted) {
        if !machine.are_equal(value, &wanted.into())? {
            return Continue(false);
        }
    }
    Continue(true)
}

/// A depth-first walk through the ways of nested reveals.
#[derive(Default)]
pub(in crate::prove) struct RevealStack(Vec<(State, Reveal, usize)>);

impl RevealStack {
    pub(in crate::prove) fn push(&mut self, machine: &Machine, reveal: Reveal) {
        self.0.push((machine.state.clone(), reveal, 0));
    }

    /// Makes the machine take the next way, and gives whether there was one.
    pub(in crate::prove) fn take_next(&mut self, machine: &mut Machine) -> bool {
        while let Some((state, reveal, taken)) = self.0.last_mut() {
            if *taken < reveal.ways() {
                machine.resume_from(state);
                machine.state.reveal(reveal, *taken);
                *taken += 1;
                return true;
            }
            self.0.pop();
        }
        false
    }
}
