//! The input of a performance.

use super::Prompt;
use crate::diagnostic::Diagnostic;
use crate::machine::Answer;

/// Whoever makes the free choices.
pub(crate) trait Spectator {
    /// An error ends the performance.
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic>;

    /// In a replay a `say` that fails is skipped, as it was by the check that made the token.
    fn is_replay(&self) -> bool {
        false
    }
}
