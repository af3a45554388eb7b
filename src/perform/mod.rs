//! One performance, with every card known. A [`Performer`] runs the machine, asks a [`Spectator`]
//! for each choice (random, replayed or typed), and tells an [`Audience`] what happens.

mod audience;
mod decision;
mod evidence;
mod loop_watch;
mod narration;
mod performer;
mod prompt;
mod random;
mod replay;
mod scripted;
mod sights;
mod spectator;
mod steps;

pub(crate) use audience::{Audience, Nobody};
pub(crate) use loop_watch::{LoopWatch, endless_loop};
#[cfg(any(feature = "cli", feature = "playground"))]
pub(crate) use narration::which_of_like_cards;
pub(crate) use performer::Performer;
pub(crate) use prompt::{Prompt, choice_name};
pub(crate) use random::{Bookmark, Random};
pub(crate) use replay::Replay;
pub(crate) use scripted::Scripted;
pub(crate) use spectator::Spectator;

pub(crate) use crate::machine::Answer;
