//! Faces, suits, their spellings, the named stacks, and pictures of cards as they lie.

mod actor;
mod face;
pub(crate) mod order;
mod stacks;
mod suit;
pub(crate) mod table;
mod tongues;
mod view;

pub(crate) use actor::Actor;
pub(crate) use face::{Face, Printing, rank_name};
pub(crate) use stacks::{ZENER_WORDS, named_stack, named_stacks};
pub(crate) use suit::{Colour, Suit};
pub(crate) use tongues::Tongue;
pub(crate) use view::{CardView, PileView, TableView};
