//! What moves do. A move works out its operands and asks every question before it touches a card,
//! so it can be tried again.

mod deciding;
mod gathering;
mod handling;
mod laying;
mod mixing;
mod mover;

mod sizes;
mod stacking;

pub(super) use mover::Mover;
