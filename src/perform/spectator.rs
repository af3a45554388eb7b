//! The input of a performance.

use super::Prompt;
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
}
