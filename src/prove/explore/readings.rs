//! The one walk through reveals: all that can be read off a state with unknown cards.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::base::fuel::Fuel;
use crate::machine::{Event, Machine, Reveal, State};
use crate::prove::query::{Attempt, Stop};

/// Reads a machine. If that needs a reveal, it takes each way of it in turn, depth first, and reads
/// again. After an item, the machine stands in the state that gave it.
pub(in crate::prove) struct Readings<'m, 'a, F> {
    machine: &'m mut Machine<'a>,
    fuel: &'m Fuel<'m>,
    read: F,
    /// Each with the ways that have been taken. `None` before the first reading.
    open: Option<Vec<(State, Reveal, usize)>>,
}

impl<'m, 'a, T, F: FnMut(&mut Machine) -> ControlFlow<Event, T>> Readings<'m, 'a, F> {
    pub(in crate::prove) fn new(machine: &'m mut Machine<'a>, fuel: &'m Fuel, read: F) -> Self {
        Self { machine, fuel, read, open: None }
    }
}

impl<T, F: FnMut(&mut Machine) -> ControlFlow<Event, T>> Iterator for Readings<'_, '_, F> {
    type Item = Attempt<T>;

    fn next(&mut self) -> Option<Attempt<T>> {
        loop {
            if let Some(open) = &mut self.open {
                while open.pop_if(|(_, reveal, taken)| *taken == reveal.ways()).is_some() {}
                let (state, reveal, taken) = open.last_mut()?;
                self.machine.resume_from(state);
                self.machine.state.reveal(reveal, *taken);
                *taken += 1;
            }
            let open = self.open.get_or_insert_default();
            if let Err(exhausted) = self.fuel.spend(self.machine.state.references()) {
                return Some(Err(exhausted.into()));
            }
            match (self.read)(self.machine) {
                Continue(value) => return Some(Ok(value)),
                Break(Event::Reveal(it)) => open.push((self.machine.state.clone(), it, 0)),
                Break(other) => return Some(Err(Stop::at(other, self.machine))),
            }
        }
    }
}
