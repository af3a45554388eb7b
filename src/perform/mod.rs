//! One performance, with every card known. A [`Performer`] runs the machine, asks a [`Spectator`]
//! for each choice (random, replayed or typed), and tells an [`Audience`] what happens.
//!
//! A [`Viewpoint`] reduces that to what one person sees. A [`Participant`] is a person who sees
//! only that: the spectator in `play`, or the performer in `rehearsal`.

mod appearance;
mod audience;
mod decision;
mod evidence;
mod loop_watch;
mod narration;
mod performer;
mod play;
mod prompt;
mod question;
mod random;
#[cfg(any(feature = "cli", feature = "playground"))]
mod rehearsal;
mod replay;
mod scripted;
mod sights;
mod snapshots;
mod spectator;
mod speech;
mod steps;
mod viewpoint;

pub(crate) use audience::{Audience, Nobody};
pub(crate) use loop_watch::{LoopWatch, endless_loop};
pub(crate) use performer::Performer;
pub(crate) use prompt::{Prompt, choice_name};
pub(crate) use question::Participant;
#[cfg(feature = "cli")]
pub(crate) use question::Way;
pub(crate) use random::{Bookmark, Random};
pub(crate) use replay::Replay;
pub(crate) use scripted::Scripted;
pub(crate) use spectator::Spectator;
#[cfg(any(feature = "cli", feature = "playground"))]
pub(crate) use {
    narration::which_of_like_cards,
    question::{Complaint, Form, Question, Reply},
    rehearsal::{Rehearsal, Score},
    speech::as_in_a_book,
    viewpoint::Viewpoint,
};

pub(crate) use crate::machine::Answer;
