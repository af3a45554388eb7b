//! One performance: a spectator answers each fork, and an audience watches.

mod evidence;
mod loop_watch;
mod narration;
mod performer;
mod prompt;
mod random;
mod replay;
mod scripted;

pub(crate) use loop_watch::{LoopWatch, endless_loop};
pub(crate) use performer::Performer;
pub(crate) use prompt::{Prompt, choice_name};
pub(crate) use random::{Bookmark, Random};
pub(crate) use replay::Replay;
pub(crate) use scripted::Scripted;

use crate::diagnostic::Diagnostic;
pub(crate) use crate::machine::Answer;
use crate::outcome::Happening;

/// Whoever makes the free choices.
pub(crate) trait Spectator {
    /// An error ends the performance.
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic>;

    /// Whether the performance is being given again, so that patter which can't be evaluated is passed over.
    fn is_replay(&self) -> bool {
        false
    }
}

pub(crate) trait Audience {
    /// Steps are costly, since each holds a picture of the table.
    fn wants_steps(&self) -> bool;

    fn notice(&mut self, happening: Happening);
}

/// An audience that isn't looking.
pub(crate) struct Nobody;

impl Audience for Nobody {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, _: Happening) {}
}
