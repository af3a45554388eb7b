//! States as bytes, with everything left out that the rest of the script can't tell.
//!
//! This is counterexample-guided abstraction refinement. What a script can tell is learned, never
//! guessed: a proof begins by remembering nothing about any card. A card that is asked for
//! something forgotten stops the machine with a [`Refinement`](crate::symbolic::Refinement), and
//! the proof begins again, remembering that too. So a proof that gets to its end has never relied
//! on anything forgotten.
//!
//! Take `cut anywhere; assert color(deck[1]) == red`. At the cut, the first attempt stores only
//! that `deck` holds 52 cards. The claim reads the pile, so the second attempt stores its cards,
//! but all as one class. The claim asks a colour, so the third stores each card as red or black.

mod bagging;
mod bytes;
mod canonical;
mod decode;
mod encode;
mod invariant;
mod learning;
mod passed;
mod projection;
mod unordered;

pub(crate) use bagging::Bagging;
pub(crate) use decode::call_stack_in;
pub(crate) use encode::Encoder;
pub(crate) use invariant::LoopInvariant;
pub(crate) use learning::Abstraction;
