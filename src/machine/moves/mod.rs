//! What moves do. A move works out its operands and asks every question before it touches a card,
//! so it can be tried again.

mod choosing;
mod deciding;
mod gathering;
mod handling;
mod laying;
mod mixing;

mod sizes;
mod stacking;
