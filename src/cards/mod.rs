//! Faces, suits, their spellings, the named stacks, and pictures of cards as they lie.

mod face;
mod stacks;
mod suit;
mod view;

pub(crate) use face::{Face, rank_name};
pub(crate) use stacks::{named_stack, named_stacks};
pub(crate) use suit::{Colour, Suit};
pub(crate) use view::{CardView, PileView, TableView};
