//! The one walk through reveals: all that can be read off a state with unknown cards.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::base::fuel::Fuel;
use crate::machine::{Event, Machine, Reveal, State};
use crate::prove::query::{Attempt, Stop};

/// Reads a machine. If that needs a reveal, it takes each way of it in turn, depth first, and reads
/// again. After an item, the machine stands in the state that gave it.
pub(in crate::prove) fn readings<T>(
    machine: &mut Machine,
    fuel: &Fuel,
    mut read: impl FnMut(&mut Machine) -> ControlFlow<Event, T>,
) -> impl Iterator<Item = Attempt<T>> {
    // Each reveal with the ways that have been taken. `None` before the first reading.
    let mut open = None::<Vec<(State, Reveal, usize)>>;
    std::iter::from_fn(move || {
        loop {
            if let Some(open) = &mut open {
                while open.pop_if(|(_, reveal, taken)| *taken == reveal.ways()).is_some() {}
                let (state, reveal, taken) = open.last_mut()?;
                machine.resume_from(state);
                machine.state.reveal(reveal, *taken);
                *taken += 1;
            }
            let open = open.get_or_insert_default();
            match fuel
                .spend(machine.state.references())
                .map_or(Break(Event::Exhausted), |()| read(machine))
            {
                Continue(value) => return Some(Ok(value)),
                Break(Event::Reveal(it)) => open.push((machine.state.clone(), *it, 0)),
                Break(other) => return Some(Err(Stop::at(other, machine))),
            }
        }
    })
}
