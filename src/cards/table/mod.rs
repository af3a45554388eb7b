//! Piles and physical moves, blind to what a card is.

mod dealing;
mod moves;
mod peirce;
mod pile;
#[cfg(test)]
mod properties;
mod slot;
mod state;

pub(crate) use moves::{Packet, faro, flip};
pub(crate) use pile::{Pile, PileId, Place};
pub(crate) use slot::{CardId, Side, Slot};
pub(crate) use state::{Deal, Obstacle, Table};
