//! The input of a performance.

use super::{Participant, Prompt};
use crate::diagnostic::Diagnostic;
use crate::machine::Answer;

/// Whoever makes the free choices.
pub(crate) trait Spectator {
    /// An error ends the performance.
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic>;

    /// A replay must get to the failure that the check reported, which comes before any of the
    /// patter.
    fn skips_failing_patter(&self) -> bool {
        false
    }

    /// The person who plays the part, if one does. [`Self::answer`] then gets only the choices
    /// that they pass or don't make.
    fn participant(&mut self) -> Option<&mut dyn Participant> {
        None
    }

    /// Whether this choice was fixed beforehand, so that no participant makes it.
    fn has_answer_for(&self, _: &Prompt) -> bool {
        false
    }
}
