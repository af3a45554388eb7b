//! The input of a performance.

use super::Prompt;
use crate::diagnostic::Diagnostic;
use crate::machine::Answer;

/// Whoever makes the free choices.
pub(crate) trait Spectator {
    /// An error ends the performance.
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic>;

    /// Whether the performance is being given again, so that patter which can't be evaluated is
    /// passed over.
    fn is_replay(&self) -> bool {
        false
    }
}
